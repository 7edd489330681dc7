// Compiles and runs batches, and finds out which programs fail.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "program.hpp"

namespace random_programs {

struct workshop {
  std::filesystem::path folder;  ///< For the source, the executable and the logs.
  std::string flags;             ///< For the compiler, after the usual ones.
};

/// For each program, why it fails, or nothing. The first word is "differs", "throws", "refused", "invalid" or
/// "crashes".
std::vector<std::string> try_programs(const workshop& place, std::span<const program> programs, int group_size);

}  // namespace random_programs
