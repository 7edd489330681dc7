// Cuts a launch into dispatches that a device allows, and that are short enough not to have it reset.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/kernels/invocation_shape.hpp"
#include "vulkan/adapter.hpp"
#include "vulkan/commands.hpp"

namespace sheen::detail::vulkan {

/// A batch is submitted when it has computed this many elements, or so many instructions as a small GPU of its kind
/// runs in a tenth of a second. Systems reset a device that is busy with one for half a second to two seconds.
inline constexpr std::uint64_t elements_in_a_batch = std::uint64_t{1} << 24;
constexpr double instructions_in_a_batch(device_kind kind) {
  return kind == device_kind::discrete_gpu ? 0x1p37 : 0x1p33;
}

struct dispatch_part {
  group_triple first;
  group_triple count;
  std::uint64_t elements;  ///< Or threads.
  double load;             ///< The part of a batch that it fills.
};

/// `instructions` are those for each element or thread.
std::vector<dispatch_part> split_launch(const kernel_abi::kernel_description& kernel, const launch& work,
                                        std::uint32_t group_size, invocation_shape shape, double instructions,
                                        const adapter& device);

}  // namespace sheen::detail::vulkan
