#include "harness/devices.hpp"

#include <sheen/device.hpp>
#include <stdexcept>

namespace bench {

vulkan_device find_vulkan_device(const std::string& selector) {
  const sheen::device_info found = sheen::device::open(selector).info();
  if (found.kind == sheen::device_kind::cpu) {
    throw std::runtime_error(
        "--device takes vulkan or vulkan:N; for the CPU back end alone, add "
        "--benchmark_filter='sheen_cpu|openmp'");
  }
  return {found.name, found.kind == sheen::device_kind::software};
}

}  // namespace bench
