#include "runtime/graph/broadcasting.hpp"

#include <algorithm>
#include <string>

#include <sheen/error.hpp>

#include "runtime/memory/shape.hpp"

namespace sheen::detail {
namespace {

/// Whether what an edge reads can be had for longer axes, by stretching the arrays that it comes from.
// NOLINTNEXTLINE(misc-no-recursion): as deep as stages fuse.
bool can_stretch(const bound_graph& graph, const kernel_abi::edge& input) {
  const kernel_abi::node& source = graph.node(input.node);
  if (input.read.kind == read_kind::window || source.kind == node_kind::indices) return false;
  if (!source.is_fused() || source.stretches) return true;
  if (source.reads_index || source.extents != extents_from::input) return false;
  bool all_can = true;
  for (const kernel_abi::edge& each : graph.inputs(input.node)) all_can = all_can && can_stretch(graph, each);
  return all_can;
}

std::string inputs_of(const operation& stage) {
  if (stage.node.is_user_code) return std::string("the inputs of stage '") + stage.name + "'";
  return std::string("the operands of '") + stage.name + "'";
}

}  // namespace

shape broadcast_shape(const shape& first, const shape& second) {
  if (first == second) return first;
  long long both[max_rank]{};
  for (int axis = 0; axis < first.rank; ++axis)
    both[axis] = first.extents[axis] == 1 ? second.extents[axis] : first.extents[axis];
  return checked_shape(std::span(both).first(first.rank));
}

void check_positions(const bound_graph& graph, int stage, const shape& extents, const kernel_abi::edge& input,
                     const shape& given) {
  const operation& it = graph[stage];
  if (given == extents) return;
  if (it.extents.from != extents_from::input) {
    if (std::ranges::equal(extents.extents, given.extents, std::ranges::less_equal())) return;
    throw error(std::string("sheen: stage '") + it.name + "' has an output of " + to_string(extents) +
                ", but reads an input of only " + to_string(given) +
                " by position; read it through a span or an mdspan");
  }
  if (!it.node.broadcasts || broadcast_shape(given, extents) != extents) {
    throw error("sheen: " + inputs_of(it) + " must have the same extents, but have " + to_string(extents) + " and " +
                to_string(given) +
                (it.node.broadcasts && extents.rank > 1
                     ? "; axes are matched from the last, and only one that is missing or of length 1 is broadcast"
                     : ""));
  }
  if (can_stretch(graph, input)) return;
  throw error("sheen: one of " + inputs_of(it) + " has " + to_string(given) + " elements, and cannot be stretched to " +
              to_string(extents) + ", because it goes by its positions; pass it through sheen::reshape");
}

}  // namespace sheen::detail
