#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <sheen/abi/kernel_description.hpp>

namespace sheen::detail::vulkan {

/// The module of `kernel`, changed so that no load reaches beyond its buffer, even one that the program skips.
std::vector<std::uint32_t> with_clamped_reads(std::span<const std::uint32_t> module,
                                              const kernel_abi::kernel_description& kernel);

}  // namespace sheen::detail::vulkan
