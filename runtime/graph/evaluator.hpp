// Runs a graph's nodes in their order.
#pragma once

#include <sheen/detail/runtime/untyped_array.hpp>

#include "runtime/backend.hpp"
#include "runtime/graph/bound_graph.hpp"
#include "runtime/graph/launching.hpp"

namespace sheen::detail {

/// Enqueues a graph that starts with its own arrays, which it takes out of their states.
array_list evaluate(bound_graph& graph, backend& device);

/// Enqueues a part of a stream, whose states stay as they are.
untyped_array evaluate(const section& nodes, backend& device, untyped_array input);

}  // namespace sheen::detail
