// SwiftShader goes on computing for the lanes that have left a loop, and keeps only the values that meet at its end
// from several ways out. So each loop gets a further way out, which is never taken.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sheen::detail::vulkan {

/// Takes a valid module that the generator made.
std::vector<std::uint32_t> adapt_to_swiftshader(std::span<const std::uint32_t> module);

}  // namespace sheen::detail::vulkan
