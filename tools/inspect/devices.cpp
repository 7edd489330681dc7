#include "inspect/devices.hpp"

#include <string_view>

#include <sheen/array.hpp>
#include <sheen/device.hpp>
#include <sheen/error.hpp>

#include "runtime/backend.hpp"

namespace sheen::inspect {
namespace {

std::string cause_of(const error& failure) {
  constexpr std::string_view prefix = "sheen: ";
  const std::string_view message = failure.what();
  return std::string(message.substr(message.starts_with(prefix) ? prefix.size() : 0));
}

std::vector<std::string> obstacles_on(const device& opened, std::span<const found_kernel> kernels) {
  std::vector<std::string> obstacles;
  for (const found_kernel& kernel : kernels) {
    try {
      detail::access::unwrap(opened)->check_support(kernel);
    } catch (const error& failure) {
      obstacles.push_back(cause_of(failure));
    }
  }
  return obstacles;
}

}  // namespace

std::vector<device_answer> ask_devices(std::span<const found_kernel> kernels) {
  std::vector<device_answer> answers;
  for (const device_info& each : device::list()) {
    try {
      answers.push_back({each.id, each.name, obstacles_on(device::open(each.id), kernels)});
    } catch (const error& failure) {
      answers.push_back({each.id, each.name, {cause_of(failure)}});
    }
  }
  return answers;
}

}  // namespace sheen::inspect
