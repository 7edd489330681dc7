// The device's one queue. Commands are recorded into batches, which are numbered in the order in which they run; a
// timeline semaphore counts those that have finished.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "vulkan/adapter.hpp"
#include "vulkan/api.hpp"

namespace sheen::detail::vulkan {

/// Once a call on the queue has failed, work is lost that anyone may depend on. From then on, whatever would record,
/// submit or wait for unfinished work throws the same `error`.
class timeline {
 public:
  /// A batch is submitted when it has computed this many elements, since a desktop resets a device that is busy with
  /// one submission for about two seconds.
  static constexpr std::uint64_t elements_in_a_batch = std::uint64_t{1} << 24;

  timeline(const vk::raii::Device& device, const adapter& chosen);

  /// Calls `command` with a command buffer and the number of its batch. It sees what all earlier commands wrote.
  template <class Command> void record(std::uint64_t elements, Command command) {
    const std::scoped_lock lock(mutex_);
    const vk::raii::CommandBuffer& commands = prepare();
    command(commands, submitted_ + 1);
    recorded(elements);
  }

  void submit();

  /// Submits the batch if need be, and waits until the host can read what it wrote.
  void wait(std::uint64_t batch);

  /// Submits and waits for everything.
  void finish();

  /// Whether the device has stopped using the batch's memory, which a lost device has too.
  [[nodiscard]] bool released(std::uint64_t batch) noexcept { return finished(batch) || lost_; }

 private:
  struct slot {
    vk::raii::CommandPool pool;
    vk::raii::CommandBuffer commands;
  };

  const vk::raii::CommandBuffer& prepare();
  void recorded(std::uint64_t elements);
  void submit_locked();
  void wait_for_submitted(std::uint64_t batch);
  void poll();
  bool finished(std::uint64_t batch) noexcept;

  void check() const;
  void note_failure(const vk::SystemError& failure) noexcept;
  template <class Action> void guarded(Action action);

  const vk::raii::Device* device_;
  std::string name_;
  vk::raii::Queue queue_;
  vk::raii::Semaphore semaphore_;

  std::mutex mutex_;  // Guards the queue, the slots and the open batch.
  std::vector<slot> slots_;
  std::uint32_t open_commands_ = 0;
  std::uint64_t open_elements_ = 0;
  std::atomic<std::uint64_t> submitted_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;

  std::atomic<bool> lost_ = false;
  std::atomic<vk::Result> failure_ = vk::Result::eSuccess;
};

}  // namespace sheen::detail::vulkan
