#pragma once

#include <vulkan/vulkan_core.h>

namespace sheen::detail::vulkan {

/// Where a device that is opened from now on gets every Vulkan function: the loader, unless a test has put itself in
/// between to add validation, or to play a driver with other memory, lower limits or faults.
PFN_vkGetInstanceProcAddr& entry_point();

}  // namespace sheen::detail::vulkan
