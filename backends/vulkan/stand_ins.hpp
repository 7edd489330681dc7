// Puts instructions in place of a module's stand-ins, where the device gives the same bits.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "vulkan/module.hpp"

namespace sheen::detail::vulkan {

struct native_module {
  std::vector<std::uint32_t> words;
  bool fuses = false;  ///< It now has `OpFmaKHR`, but not yet the capability.
};

/// Takes a valid module.
native_module without_stand_ins(std::span<const std::uint32_t> module, const module_controls& device);

}  // namespace sheen::detail::vulkan
