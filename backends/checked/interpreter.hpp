// Runs a workgroup kernel's module: group after group, and within one, each thread in turn until it must wait.
#pragma once

#include "checked/counts.hpp"
#include "runtime/backend.hpp"

namespace sheen::detail::checked {

/// Throws `error` for the first fault that it finds, and then leaves the output as it was.
launch_counts interpret(const launch& work, int subgroup_size);

}  // namespace sheen::detail::checked
