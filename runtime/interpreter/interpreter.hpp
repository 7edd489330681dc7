// Runs a workgroup kernel's module: group after group, and within one, each thread in turn until it must wait.
#pragma once

#include <optional>
#include <span>

#include <sheen/error.hpp>

#include "runtime/backend.hpp"
#include "runtime/interpreter/counts.hpp"

namespace sheen::detail::interpreter {

/// Throws `error` for the first fault that it finds, and then leaves the output as it was.
/// A check that fails is no such fault: the output gets it as its verdict.
void interpret(const launch& work, int subgroup_size);

/// Runs the module of any kernel for its checks alone, and writes nothing. `groups` are ascending; none means all.
std::optional<contract_violation> find_violation(const launch& work, std::span<const int> groups = {});

}  // namespace sheen::detail::interpreter
