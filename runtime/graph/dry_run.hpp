// Finds out what a chain would do, by running it on arrays that have no elements and a device that only takes notes.
// The decisions are thus those of a real run.
#pragma once

#include "runtime/backend.hpp"
#include "runtime/graph/bound_graph.hpp"
#include "runtime/graph/explanation.hpp"

namespace sheen::detail {

/// It calls no source, host stage or sink, and gives the device no work.
explained_run dry_run(bound_graph graph, const backend& device);

}  // namespace sheen::detail
