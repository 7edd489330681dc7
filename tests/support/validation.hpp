#pragma once

namespace sheen::test {

/// From now on, Sheen's Vulkan instances run under the Khronos validation layer with synchronisation validation, and
/// each of its warnings and errors fails the current test. `SHEEN_TEST_VALIDATION=0` leaves the layer out, for a
/// machine that lacks it. The name of each device is printed, and must contain `SHEEN_TEST_DEVICE_NAME` if that is set.
void enable_validation();

/// Whether the layer is in use.
bool validating();

}  // namespace sheen::test
