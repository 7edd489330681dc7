// Decides which launches share bands, and shares the bands among the threads.
#pragma once

#include <span>

#include "runtime/launch.hpp"

namespace sheen::detail::cpu {

/// As `backend::can_tile`.
bool gains_by_bands(std::span<const launch> chain);

/// Whether one launch is quicker in bands, which pad each row once.
bool gains_by_a_band(const launch& work);

/// Computes the output of the last launch. False if a check failed.
bool run_in_bands(std::span<const launch> chain);

}  // namespace sheen::detail::cpu
