// A fixture that runs a test on each back end, and on Vulkan with each memory model.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include <sheen/device.hpp>

#include "support/simulated_driver.hpp"

namespace sheen::test {

/// Derive a suite from it, and instantiate that with `every_setup()` and `setup_name`.
class on_every_device : public testing::TestWithParam<std::string> {
 protected:
  on_every_device();

  [[nodiscard]] bool on_cpu() const { return target.info().kind == device_kind::cpu; }

  /// It lacks the checks that only Sheen makes, and cannot tell which thread of a group failed.
  [[nodiscard]] bool on_host() const { return target.info().id == "host"; }

  simulated_driver driver;
  const device target;
};

/// "staged" also has queues for copies, and a limit of a few groups in a dispatch, so that all but the smallest are
/// split. "non_coherent" runs modules that are not rewritten for lavapipe.
inline auto every_setup() { return testing::Values("cpu", "host", "vulkan", "non_coherent", "staged", "checked"); }

std::string setup_name(const testing::TestParamInfo<std::string>& setup);

}  // namespace sheen::test
