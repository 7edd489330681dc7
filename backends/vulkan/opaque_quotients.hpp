// Lavapipe takes a zero that it can see for granted: `0 / x` gives 0 whatever `x` is, and `x / 0` gives rubbish.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sheen::detail::vulkan {

/// The module, with a zero that no compiler can know subtracted from the operands of each exact division.
std::vector<std::uint32_t> with_opaque_quotients(std::span<const std::uint32_t> module);

}  // namespace sheen::detail::vulkan
