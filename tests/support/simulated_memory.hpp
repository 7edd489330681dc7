#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>

#include "support/simulated_driver.hpp"

namespace sheen::test {

/// The stand-in for a Vulkan function under this memory model, or null if the driver's own will do.
PFN_vkVoidFunction simulated_memory_function(simulated_driver& driver, std::string_view name);

}  // namespace sheen::test
