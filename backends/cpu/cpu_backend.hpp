// Runs the host compiler's build of each stage, on oneTBB's threads. Work is done by the time it has been enqueued.
#pragma once

#include <memory>

#include "runtime/backend.hpp"

namespace sheen::detail::cpu {

std::shared_ptr<backend> open();

}  // namespace sheen::detail::cpu
