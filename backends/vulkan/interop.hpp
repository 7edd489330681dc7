// What the functions of <sheen/vulkan.hpp> share.
#pragma once

#include <cstddef>
#include <memory>

#include <sheen/vulkan.hpp>

#include "vulkan/open_device.hpp"

namespace sheen::detail::vulkan {

/// Throws an `error` that names the function unless the device is an application's.
open_device& adopted_device(backend& device, const char* function);

sheen::vulkan::exposed_buffer exposed(const block& contents, std::size_t size, std::shared_ptr<const void> owner);

}  // namespace sheen::detail::vulkan
