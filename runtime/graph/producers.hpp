// The last step of scheduling, which needs the device and the extents: what becomes of a kernel whose output the next
// one reads through a window. Its launch is held back until that is known.
#pragma once

#include <vector>

#include "runtime/graph/launching.hpp"

namespace sheen::detail {

/// Adds a call that reads the last of those that are held back, if any are. Launches them if it gains nothing by them.
void hold_back(backend& device, std::vector<stage_call>& held_back, stage_call call);

/// Launches them all, and gives the outputs of the last.
array_list launch_held_back(backend& device, std::vector<stage_call>& held_back);

}  // namespace sheen::detail
