#include "support/every_device.hpp"
#include <algorithm>

namespace sheen::test {
namespace {

driver_options options_for(const std::string& setup) {
  if (setup == "staged") return {.memory = memory_model::discrete, .max_group_count = 61, .copying_queues = 2};
  if (setup == "non_coherent") return {.memory = memory_model::shared_non_coherent, .hides_driver = true};
  return {};
}

/// A test's name cannot hold the colon of "checked:4".
std::string device_for(std::string setup) {
  std::ranges::replace(setup, '_', ':');
  return setup == "cpu" || setup == "host" || setup.starts_with("checked") ? setup : "vulkan";
}

}  // namespace

on_every_device::on_every_device() : driver(options_for(GetParam())), target(device::open(device_for(GetParam()))) {}

std::string setup_name(const testing::TestParamInfo<std::string>& setup) { return setup.param; }

}  // namespace sheen::test
