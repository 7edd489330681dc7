// Structs that only a window reads are laid out field by field: a window mostly takes other fields from each neighbour,
// and can then load them as vectors. Outside a loop, a struct that fits in a vector stays whole.
#pragma once

#include <sheen/generator/schedule/graph.hpp>

namespace sheen::generator::schedule {

constexpr void choose_layout(graph& all) {
  using enum kernel_abi::node_kind;
  // Only a rotated loop has stages on both ways into it, which can agree on the layout.
  const auto is_turn = [&](int number) { return all[number].trips == kernel_abi::trip_count::all_but_one; };
  for (int at = 1; at < all.nodes.size(); ++at) {
    kernel_abi::node& it = all[at];
    if (it.scalar_size == 0 || (!it.is_in_loop && it.element_size <= 16) || it.is_fused() ||
        (it.kind != stage && !is_turn(at)))
      continue;
    int reader = all.only_reader(at);
    if (is_turn(reader)) reader = all.only_reader(reader);
    if (all.reads_only(reader, kernel_abi::read_kind::window)) it.plane_unit = it.scalar_size;
  }
  for (kernel_abi::edge& each : all.edges) each.read.plane_unit = all[each.node].plane_unit;
}

}  // namespace sheen::generator::schedule
