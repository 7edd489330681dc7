// The extents of a stage whose inputs differ in theirs.
#pragma once

#include "runtime/graph/bound_graph.hpp"

namespace sheen::detail {

/// By NumPy's rule, an axis of one element takes the other's length. Where they disagree, `first` stays.
shape broadcast_shape(const shape& first, const shape& second);

/// Throws `error` unless a stage with these extents can read an input with the `given` ones by position.
void check_positions(const bound_graph& graph, int stage, const shape& extents, const kernel_abi::edge& input,
                     const shape& given);

}  // namespace sheen::detail
