// Cuts a launch into dispatches that a device allows, and that are short enough not to have it reset.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/backend.hpp"

namespace sheen::detail::vulkan {

/// In groups, along x, y and z.
using group_triple = std::array<std::uint32_t, 3>;

struct dispatch_part {
  group_triple first;
  group_triple count;
  std::uint64_t elements;  ///< Or threads: a measure of its work.
};

std::vector<dispatch_part> split_launch(const generator::kernel_description& kernel, const launch& work,
                                        const group_triple& limits);

}  // namespace sheen::detail::vulkan
