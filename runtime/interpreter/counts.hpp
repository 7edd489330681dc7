// What a workgroup kernel did on the checked device, so that a test can compare two ways of writing it.
#pragma once

#include <cstdint>

namespace sheen::detail::interpreter {

/// Instructions, summed over all threads. Locals, constant tables and the argument block are left out.
struct launch_counts {
  std::uint64_t shared_loads = 0, shared_stores = 0;
  std::uint64_t device_loads = 0, device_stores = 0;
  std::uint64_t atomics = 0;

  // Each counts once for the whole group or subgroup that passes it.
  std::uint64_t group_barriers = 0, subgroup_barriers = 0, subgroup_operations = 0;

  bool operator==(const launch_counts&) const = default;
};

/// Of the last workgroup kernel that the calling thread ran to its end on a checked device.
launch_counts last_launch();

}  // namespace sheen::detail::interpreter
