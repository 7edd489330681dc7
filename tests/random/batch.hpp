// Many programs as one translation unit, whose main compares the device with the host.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "program.hpp"

namespace random_programs {

struct batch {
  std::string source;
  std::vector<int> first_lines;  ///< Of each program, and then of what follows the last.
};

/// Each kernel has a cost of its own, so one stage calls up to `group_size` programs. A program is reported by its
/// position in `programs`. Given the position of one that is no plain function, the executable runs only that.
batch make_batch(std::span<const program> programs, int group_size);

}  // namespace random_programs
