#include "support/interposer.hpp"

#include <gtest/gtest.h>

#include "vulkan/entry_point.hpp"

namespace sheen::test {

interposer::interposer() : outer_(std::exchange(detail::vulkan::entry_point(), find_function)) {
  EXPECT_EQ(std::exchange(active, this), nullptr) << "there can be only one interposer at a time";
  replace<PFN_vkGetDeviceProcAddr>("vkGetDeviceProcAddr", [this](auto next, VkDevice device, const char* name) {
    return in_place_of(next(device, name), name);
  });
}

interposer::~interposer() {
  detail::vulkan::entry_point() = outer_;
  active = nullptr;
}

PFN_vkVoidFunction interposer::find_function(VkInstance instance, const char* name) {
  return active->in_place_of(active->outer_(instance, name), name);
}

PFN_vkVoidFunction interposer::in_place_of(PFN_vkVoidFunction next, std::string_view name) const {
  const auto found = replacements_.find(name);
  if (next == nullptr || found == replacements_.end()) return next;
  *found->second.next = next;
  return found->second.own;
}

}  // namespace sheen::test
