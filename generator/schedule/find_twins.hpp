// A chain is a value, so one that is used twice appears twice in the graph. Its copies have one type, but so have other
// chains: only the run time can tell which of these twins are the same.
#pragma once

#include <sheen/generator/schedule/graph.hpp>

namespace sheen::generator::schedule {

/// Whether `earlier` is among the twins of a node.
constexpr bool are_twins(const graph& all, int earlier, int later) {
  while (later > earlier) later = all[later].twin;
  return later == earlier;
}

constexpr void find_twins(graph& all) {
  list<int> eldest;  // Of each node's twins.
  eldest.push(0);
  for (int later = 1; later < all.nodes.size(); ++later) {
    kernel_abi::node& it = all[later];
    for (int earlier = later - 1; earlier > 0 && it.twin == 0; --earlier) {
      kernel_abi::node& other = all[earlier];
      if (other.code != it.code) continue;
      bool matches = other.kind == it.kind && other.trips == it.trips && other.edge_count() == it.edge_count();
      for (int i = 0; matches && i < it.edge_count(); ++i)
        matches = eldest[all.edge_of(earlier, i).node] == eldest[all.edge_of(later, i).node];
      if (!matches) continue;
      it.twin = earlier;
      other.has_later_twin = true;
    }
    eldest.push(it.twin != 0 ? eldest[it.twin] : later);
  }
}

}  // namespace sheen::generator::schedule
