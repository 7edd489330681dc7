#include "vulkan/vulkan_backend.hpp"

#include <utility>

#include <sheen/error.hpp>

#include "vulkan/adapter.hpp"
#include "vulkan/open_device.hpp"

namespace sheen::detail::vulkan {

std::vector<device_info> list() {
  std::vector<device_info> devices;
  try {
    const instance vulkan;
    for (const adapter& each : vulkan.adapters()) {
      if (each.lacks.empty()) devices.push_back(each.info);
    }
  } catch (const error&) {
    return {};
  }
  return devices;
}

std::shared_ptr<backend> open(std::string_view id) {
  auto vulkan = std::make_unique<const instance>();
  adapter chosen = vulkan->choose(id);
  return open_device::make(std::move(vulkan), std::move(chosen), VK_NULL_HANDLE);
}

}  // namespace sheen::detail::vulkan
