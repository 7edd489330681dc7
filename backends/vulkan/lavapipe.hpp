// What lavapipe needs changed in a module. Its results stay the same.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sheen::detail::vulkan {

/// Takes a valid module that the generator made.
std::vector<std::uint32_t> adapt_to_lavapipe(std::span<const std::uint32_t> module, bool has_int64);

}  // namespace sheen::detail::vulkan
