// A pipeline's graph while it is built and scheduled.
#pragma once

#include <sheen/abi/graph.hpp>
#include <sheen/generator/support/list.hpp>

namespace sheen::generator::schedule {

struct graph {
  constexpr graph() { add({}); }

  /// Its edges are those that are joined next.
  constexpr int add(const kernel_abi::node& made) {
    nodes.push(made);
    nodes.back().first_edge = edges.size();
    reader_counts_.push(0);
    last_readers_.push(0);
    return nodes.size() - 1;
  }

  constexpr void join(const kernel_abi::edge& made) {
    edges.push(made);
    ++reader_counts_[made.node];
    last_readers_[made.node] = nodes.size() - 1;
  }

  constexpr kernel_abi::node& operator[](int number) const { return nodes[number]; }
  [[nodiscard]] constexpr kernel_abi::edge& edge_of(int reader, int which = 0) const {
    return edges[nodes[reader].first_edge + which];
  }
  [[nodiscard]] constexpr int only_reader(int number) const {
    return reader_counts_[number] == 1 ? last_readers_[number] : 0;
  }

  /// Whether a node is a stage that reads one input in this way and nothing else, and keeps its extents.
  [[nodiscard]] constexpr bool reads_only(int number, kernel_abi::read_kind kind) const {
    const kernel_abi::node& it = nodes[number];
    return it.kind == kernel_abi::node_kind::stage && it.edge_count() == 1 &&
           it.extents == kernel_abi::extents_from::input && edges[it.first_edge].read.kind == kind;
  }

  list<kernel_abi::node> nodes;
  list<kernel_abi::edge> edges;

 private:
  list<int> reader_counts_, last_readers_;
};

}  // namespace sheen::generator::schedule
