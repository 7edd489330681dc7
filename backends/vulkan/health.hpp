#pragma once

#include <atomic>
#include <string>
#include <utility>

#include <sheen/error.hpp>

#include "vulkan/api.hpp"
#include "vulkan/process_exit.hpp"

namespace sheen::detail::vulkan {

/// Once a call on a queue has failed, work is lost that anyone may depend on. From then on, whatever would record,
/// submit or wait for unfinished work throws the same `error`.
class health {
 public:
  explicit health(std::string device_name) : name_(std::move(device_name)) {}

  /// Runs `action` unless the device has failed, and makes a failure in it the device's.
  template <class Action> void guard(Action action) {
    check();
    try {
      action();
    } catch (const vk::SystemError& failure) {
      note(failure);
      check();
    }
  }

  /// Runs `action`, whose failure loses no work, and so is not the device's unless that is lost. `subject` gives the
  /// start of the message.
  template <class Action, class Subject> auto attempt(Action action, Subject subject) {
    try {
      return action();
    } catch (const vk::SystemError& failure) {
      check_loss(failure);
      throw error(subject() + " failed on device '" + name_ + "' (" + failure.what() + ")");
    }
  }

  /// Throws if this failure is the loss of the device.
  void check_loss(const vk::SystemError& failure) {
    if (failure.code() != vk::Result::eErrorDeviceLost) return;
    note(failure);
    check();
  }

  /// Whether it was opened before a `fork` that made this process, which has none of the driver's threads.
  [[nodiscard]] bool is_inherited() const { return forks_ != fork_count(); }

  void check_process() const {
    if (!is_inherited()) return;
    throw error("sheen: device '" + name_ + "' belongs to the process that this one was forked from; open it again");
  }

  [[nodiscard]] bool has_failed() const { return failure_ != vk::Result::eSuccess || is_inherited(); }

  void check() const {
    check_process();
    if (const vk::Result failure = failure_; failure != vk::Result::eSuccess) {
      throw error("sheen: device '" + name_ + "' failed with " + vk::to_string(failure) +
                  ", and its unfinished work is lost; open it again to go on");
    }
  }

  void note(const vk::SystemError& failure) noexcept {
    const auto result = static_cast<vk::Result>(failure.code().value());
    vk::Result none = vk::Result::eSuccess;
    failure_.compare_exchange_strong(none, result);
    if (result == vk::Result::eErrorDeviceLost) lost_ = true;
  }

  /// After any other failure, what was submitted still runs to its end.
  [[nodiscard]] bool lost() const { return lost_; }

 private:
  std::string name_;
  unsigned forks_ = fork_count();
  std::atomic<bool> lost_ = false;
  std::atomic<vk::Result> failure_ = vk::Result::eSuccess;
};

}  // namespace sheen::detail::vulkan
