// Puts a module's accesses to buffers in the form that costs a GPU the fewest instructions.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sheen::detail::vulkan {

/// A module's own subscripts have a sign, and a driver extends them to 64 bits before it scales them.
enum class address_form : std::uint8_t {
  byte_offset,     ///< For a GPU that adds 32 bits to a base as a part of the access, or that has no 64-bit shift.
  unsigned_index,  ///< For one that scales and adds in one step.
};

/// The device must have 64-bit integers.
std::vector<std::uint32_t> with_addresses_as(address_form form, std::span<const std::uint32_t> module);

}  // namespace sheen::detail::vulkan
