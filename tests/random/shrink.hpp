#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "program.hpp"

namespace random_programs {

/// Says of each program whether it fails. Programs come many at a time, since a compiler is slow to start.
using failure_test = std::function<std::vector<bool>(std::span<const program>)>;

/// A program that still fails, and of which no single step makes a smaller one that does.
program shrink(program failing, const failure_test& fails);

}  // namespace random_programs
