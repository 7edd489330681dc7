// `SHEEN_VERIFY=1`: compares samples of what a device computed with the host compiler's build of the same stages.
#pragma once

#include <cstddef>

#include "runtime/backend.hpp"

namespace sheen::detail {

/// Whether the environment asks for it. Throws `error` for a value that is neither 0 nor 1.
bool verification_requested();

/// Enqueues a launch and waits for it. Throws an `error` that shows the first difference
/// from the host. Only warns if the differences are few and rounding could explain them.
void dispatch_and_verify(const launch& work, backend& device);

}  // namespace sheen::detail
