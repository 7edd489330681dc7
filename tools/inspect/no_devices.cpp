// In place of devices.cpp, where there is no run time.
#include <stdexcept>

#include "inspect/devices.hpp"

namespace sheen::inspect {

std::vector<device_answer> ask_devices(std::span<const found_kernel> /*kernels*/) {
  throw std::runtime_error("this inspector knows no devices, since Sheen was built with SHEEN_BUILD_RUNTIME off");
}

}  // namespace sheen::inspect
