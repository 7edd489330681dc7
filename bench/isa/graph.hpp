// Dominators and loops of a graph of blocks, whose first block is its entry.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace bench::isa {

/// For each block, those that may follow it.
using graph = std::vector<std::vector<int>>;

inline graph reversed(const graph& edges) {
  graph result(edges.size());
  for (std::size_t from = 0; from < edges.size(); ++from) {
    for (const int to : edges[from]) result[to].push_back(static_cast<int>(from));
  }
  return result;
}

/// The blocks that are reached from `start` without passing `avoided`.
inline std::vector<bool> reached(const graph& edges, int start, int avoided = -1) {
  std::vector<bool> seen(edges.size());
  for (std::vector<int> open{start}; !open.empty();) {
    const int next = open.back();
    open.pop_back();
    if (next == avoided || seen[next]) continue;
    seen[next] = true;
    open.append_range(edges[next]);
  }
  return seen;
}

/// At `[a][b]`, whether every path from `start` to `b` passes `a`. Kernels have few enough blocks for a search each.
inline std::vector<std::vector<bool>> dominance(const graph& edges, int start) {
  const std::vector<bool> all = reached(edges, start);
  std::vector<std::vector<bool>> result;
  for (std::size_t block = 0; block < edges.size(); ++block) {
    std::vector<bool>& row = result.emplace_back(reached(edges, start, static_cast<int>(block)));
    for (std::size_t other = 0; other < edges.size(); ++other) row[other] = all[other] && !row[other];
  }
  return result;
}

class structure {
 public:
  explicit structure(const graph& edges)
      : dominates(dominance(edges, 0)), loop_of(edges.size(), -1), outer_loop_(loop_of) {
    for (int block = 0; std::cmp_less(block, edges.size()); ++block) {
      if (dominates[0][block]) order.push_back(block);
    }
    std::ranges::stable_sort(order, std::greater(),
                             [&](int block) { return std::ranges::count(dominates[block], true); });
    const graph backwards = reversed(edges);
    for (const int header : order) {
      outer_loop_[header] = loop_of[header];
      for (const int latch : backwards[header]) {
        if (!dominates[header][latch]) continue;
        const std::vector<bool> body = reached(backwards, latch, header);
        for (const int block : order) loop_of[block] = body[block] || block == header ? header : loop_of[block];
      }
    }
  }

  [[nodiscard]] bool is_within(int block, int header) const {
    int loop = loop_of[block];
    while (loop >= 0 && loop != header) loop = outer_loop_[loop];
    return loop == header;
  }

  std::vector<std::vector<bool>> dominates;
  std::vector<int> order;    ///< The blocks that can be reached, each after its dominators.
  std::vector<int> loop_of;  ///< The header of the innermost loop around each block, or -1.

 private:
  std::vector<int> outer_loop_;
};

}  // namespace bench::isa
