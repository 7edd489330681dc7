// NVK has each invocation copy a small table of constants to memory of its own, but reads a larger one where it is.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sheen::detail::vulkan {

/// Takes a valid module.
std::vector<std::uint32_t> with_padded_tables(std::span<const std::uint32_t> module);

}  // namespace sheen::detail::vulkan
