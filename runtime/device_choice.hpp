#pragma once

#include <span>
#include <string>

#include <sheen/device.hpp>

namespace sheen::detail {

/// The id of the device that `run()` uses when `SHEEN_DEVICE` is not set.
std::string default_device_id(std::span<const device_info> available);

/// As in `vulkan:0 (Radeon), cpu (CPU, 8 threads)`, for messages.
std::string to_string(std::span<const device_info> devices);

}  // namespace sheen::detail
