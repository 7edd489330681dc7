// Runs the host compiler's build of each function in plain loops, on the caller's thread, where a debugger can follow
// it.
#pragma once

#include <memory>

#include "runtime/backend.hpp"

namespace sheen::detail::host {

std::shared_ptr<backend> open();

}  // namespace sheen::detail::host
