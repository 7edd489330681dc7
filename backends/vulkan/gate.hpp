// A kernel must not run on what a failed one wrote, and the host does not wait to find out. So such a kernel is
// dispatched indirectly, with the counts that a tiny kernel before it has either copied or set to zero.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <sheen/abi/kernel_description.hpp>

namespace sheen::detail::vulkan {

/// Comes before a launch's report, in one buffer that starts as zeros.
struct launch_status {
  std::array<std::uint32_t, 3> groups;
  std::uint32_t is_skipped;
};

/// Of that buffer.
inline std::size_t status_size(const kernel_abi::kernel_description& kernel) {
  return sizeof(launch_status) + std::max(kernel.report.size(), sizeof(kernel_abi::report_header));
}

/// The addresses are those of statuses.
struct gate_arguments {
  std::uint64_t earlier, own;
  std::array<std::uint32_t, 3> groups;
  std::uint32_t unused = 0;
};

/// Skips the launch `own` if `earlier` has failed or was skipped. It is one invocation.
const kernel_abi::kernel_description& gate_kernel();

}  // namespace sheen::detail::vulkan
