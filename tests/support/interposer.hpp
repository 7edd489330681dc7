// Lets one test watch or change a few of Sheen's Vulkan calls.
#pragma once

#include <vulkan/vulkan_core.h>

#include <atomic>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "support/function_table.hpp"

namespace sheen::test {

/// While one lives, each device that is opened calls through it, and then through what was there before, such as a
/// simulated driver. Those devices must be closed before it ends.
class interposer {
 public:
  interposer();
  interposer(const interposer&) = delete;
  interposer& operator=(const interposer&) = delete;
  ~interposer();

  /// `action` gets the function that it replaces, and then the arguments. Each name needs a lambda of its own.
  template <class Pointer, class Action> void replace(std::string_view name, Action action) {
    using own = relay<Action, Pointer>;
    own::action = std::move(action);
    replacements_[name] = {untyped(own::call), &own::next};
  }

 private:
  template <class Key, class Pointer> struct relay;
  template <class Key, class Result, class... Parameters> struct relay<Key, Result (*)(Parameters...)> {
    using pointer = Result (*)(Parameters...);
    static Result call(Parameters... arguments) { return action(typed<pointer>(next), arguments...); }

    static inline std::function<Result(pointer, Parameters...)> action;
    static inline std::atomic<PFN_vkVoidFunction> next;
  };

  struct replacement {
    PFN_vkVoidFunction own;
    std::atomic<PFN_vkVoidFunction>* next;
  };

  static PFN_vkVoidFunction find_function(VkInstance instance, const char* name);
  PFN_vkVoidFunction in_place_of(PFN_vkVoidFunction next, std::string_view name) const;

  static inline interposer* active = nullptr;
  PFN_vkGetInstanceProcAddr outer_;
  std::map<std::string_view, replacement> replacements_;
};

}  // namespace sheen::test
