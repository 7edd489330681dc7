#pragma once

#include <string>

namespace bench {

struct vulkan_device {
  std::string name;
  bool is_software;
};

/// The device that `sheen::device::open(selector)` gives. Throws if there is none, or if it is not a Vulkan device.
vulkan_device find_vulkan_device(const std::string& selector);

}  // namespace bench
