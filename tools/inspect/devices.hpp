// Asks this machine's devices whether they can run some kernels.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "inspect/kernels.hpp"

namespace sheen::inspect {

struct device_answer {
  std::string id, name;
  std::vector<std::string> obstacles;  ///< None if it can run them all.
};

/// Throws `std::runtime_error` if Sheen was built without its run time.
std::vector<device_answer> ask_devices(std::span<const found_kernel> kernels);

}  // namespace sheen::inspect
