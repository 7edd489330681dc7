// Makes one Vulkan call fail, of all those that Sheen and its allocator make and that have a result.
#pragma once

#include <vulkan/vulkan_core.h>

#include <atomic>
#include <mutex>
#include <set>
#include <string_view>

#include "support/interposer.hpp"

namespace sheen::test {

/// It stands on a `simulated_driver`. Running out of memory fails the one call. A device that is lost stays so, and
/// drops the work that it has not done.
class fault_injector {
 public:
  fault_injector();

  /// For the devices that are opened from now on.
  void arm(VkResult failure, int calls_before);

  /// The function that failed, if any has since `arm`.
  [[nodiscard]] std::string_view struck() const;

  /// The functions that it can fail, but never has.
  [[nodiscard]] std::set<std::string_view> spared() const;

  /// Instances and devices. The validation layer names whatever a device still has when it is destroyed.
  [[nodiscard]] int open_objects() const { return open_objects_; }

 private:
  template <class Pointer, class Unique = decltype([] {})> void add(std::string_view name);
  VkResult outcome_of(std::string_view name);

  interposer calls_;
  std::atomic<int> open_objects_ = 0;

  mutable std::mutex mutex_;
  VkResult failure_ = VK_SUCCESS;
  int calls_left_ = -1;
  std::string_view struck_;
  std::set<std::string_view> spared_;
};

}  // namespace sheen::test
