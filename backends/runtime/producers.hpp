// What becomes of a kernel whose output the next one reads through a window. Its launch is held back until that is
// known.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/launching.hpp"

namespace sheen::detail {

enum class producer_fate : std::uint8_t {
  stored,
  tiled,       ///< Both run a tile at a time, which stays in the cache.
  recomputed,  ///< The reader computes it again for each neighbour.
};

/// Of the last of `held_back`, whose output `reader` takes. Their arrays need have no elements.
producer_fate fate_of(const backend& device, std::span<const stage_call> held_back, const stage_call& reader);

/// One call that does the work of both, for `producer_fate::recomputed`.
stage_call recomputing_call(stage_call producer, stage_call reader);

/// Adds a call to those that are held back, and launches the others if it gains nothing by them.
void hold_back(backend& device, std::vector<stage_call>& held_back, stage_call call);

/// Launches them all, and gives the output of the last.
untyped_array release(backend& device, std::vector<stage_call>& held_back);

/// Puts that output in the place that waits for it.
void supply(std::span<pending_argument> arguments, untyped_array produced);

}  // namespace sheen::detail
