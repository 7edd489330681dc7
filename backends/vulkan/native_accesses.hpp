// A module stores 8 or 16 bits by two atomic operations, and adds to a float by a loop of them. This puts single
// instructions in their place, for a device that has those.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sheen::detail::vulkan {

/// The device must also have 64-bit integers.
struct native_accesses {
  bool narrow_stores = false, float_additions = false;
};

std::vector<std::uint32_t> with_native_accesses(native_accesses wanted, std::span<const std::uint32_t> module);

}  // namespace sheen::detail::vulkan
