#pragma once

#include <cstddef>

#include "runtime/backend.hpp"

namespace sheen::detail::cpu {

/// Runs all the groups of a workgroup kernel, several at once, with `output` as the result.
void run_groups(const launch& work, std::byte* output);

}  // namespace sheen::detail::cpu
