// Runs a kernel's module: group after group in an odd order, and within one, each thread in turn until it must wait.
#pragma once

#include "runtime/backend.hpp"
#include "runtime/interpreter/counts.hpp"

namespace sheen::detail::interpreter {

/// Throws `error` for the first fault that it finds, and then leaves the output as it was.
/// A check that fails is no such fault: the output gets it as its verdict.
void interpret(const launch& work, int subgroup_size);

}  // namespace sheen::detail::interpreter
