#pragma once

#include "runtime/backend.hpp"
#include "runtime/evaluator.hpp"

namespace sheen::detail {

/// Runs a chain from a source to a sink. Returns or throws only when every thread has ended and the device is drained.
void run_stream(section steps, backend& device);

}  // namespace sheen::detail
