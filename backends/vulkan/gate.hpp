// A shader that Sheen did not generate cannot heed the alarm. So one that has loops, and may be given what a failed
// kernel wrote, is dispatched indirectly, with the counts that a tiny kernel before it has either copied or set to
// zero.
#pragma once

#include <array>
#include <cstdint>

#include <sheen/abi/kernel_description.hpp>

namespace sheen::detail::vulkan {

/// The shader's ticket, and room for those counts.
struct gate_ticket {
  kernel_abi::launch_ticket launch;
  std::array<std::uint32_t, 3> groups;
};

struct gate_arguments {
  std::uint64_t alarm, ticket;
  std::array<std::uint32_t, 3> groups;
  std::uint32_t unused = 0;
};

/// It is one invocation.
const kernel_abi::kernel_description& gate_kernel();

}  // namespace sheen::detail::vulkan
