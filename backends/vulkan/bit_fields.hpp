// C++ spreads one bit over a word with two shifts, and GPUs have an instruction for that, which drivers do not find.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sheen::detail::vulkan {

/// Takes a valid module.
std::vector<std::uint32_t> with_bit_fields(std::span<const std::uint32_t> module);

}  // namespace sheen::detail::vulkan
