// Runs kernels' SPIR-V on a Vulkan 1.2 device.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "runtime/backend.hpp"

namespace sheen::detail::vulkan {

/// The devices that can run kernels. Empty if there is no driver.
std::vector<device_info> list();

/// Opens "vulkan" or "vulkan:N". Throws an `error` that holds the cause alone.
std::shared_ptr<backend> open(std::string_view id);

}  // namespace sheen::detail::vulkan
