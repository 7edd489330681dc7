// Cuts a launch into dispatches that a device allows, and that are short enough not to have it reset.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/kernels/invocation_shape.hpp"
#include "vulkan/commands.hpp"

namespace sheen::detail::vulkan {

struct dispatch_part {
  group_triple first;
  group_triple count;
  std::uint64_t elements;  ///< Or threads: a measure of its work.
};

std::vector<dispatch_part> split_launch(const kernel_abi::kernel_description& kernel, const launch& work,
                                        std::uint32_t group_size, invocation_shape shape, const group_triple& limits);

}  // namespace sheen::detail::vulkan
