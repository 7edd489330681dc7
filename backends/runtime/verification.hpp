// `SHEEN_VERIFY=1`: compares samples of what a device computed with the host compiler's build of the same stages.
#pragma once

#include <cstddef>

#include "runtime/backend.hpp"

namespace sheen::detail {

/// Whether the environment asks for it. Throws `error` for a value that is neither 0 nor 1.
bool verification_requested();

/// `work` is a launch whose arrays the host can see, and `computed` is its output as the device gave it. Throws an
/// `error` that shows the first difference. Only warns if the differences are few and rounding could explain them.
void verify(const launch& work, const std::byte* computed, const device_info& device);

}  // namespace sheen::detail
