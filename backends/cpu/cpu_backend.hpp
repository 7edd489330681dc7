// Runs each kernel's vector program, on oneTBB's threads.
#pragma once

#include <memory>

#include "runtime/backend.hpp"

namespace sheen::detail::cpu {

std::shared_ptr<backend> open();

}  // namespace sheen::detail::cpu
