// Finds out what a chain would do, by running it on arrays that have no elements and a device that only takes notes.
// The decisions are thus those of a real run.
#pragma once

#include <span>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/itinerary.hpp"
#include "runtime/step_state.hpp"

namespace sheen::detail {

/// It calls no source, host stage or sink, and gives the device no work.
itinerary rehearse(std::span<const operation> plan, std::vector<step_state> states, const backend& device);

}  // namespace sheen::detail
