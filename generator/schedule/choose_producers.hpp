// What becomes of an array that a window reads. It is stored, unless one of these gains:
//
// - The reader computes it again for each neighbour. That is decided when the producer's cost is known, and only the
//   one module is then generated.
// - Both run a tile at a time, which stays in a processor's cache. That depends on the extents, so the run time asks
//   the back end.
#pragma once

#include <cstddef>

#include <sheen/generator/schedule/graph.hpp>

namespace sheen::generator::schedule {

/// The most instructions that a producer may have to be computed again.
constexpr int recomputing_cost_limit(const kernel_abi::window_shape& window, std::size_t element_size) {
  // Instructions that are worth a byte's trip to memory and back: where the rows above are kept, and where they are
  // not.
  constexpr long long in_strips = 12, at_worst = 64;
  const auto size = static_cast<long long>(element_size);
  const long long together = size < 16 ? 16 / size : 1;
  const auto limit = [&](long long worth, long long rows) {
    const long long added = (rows * (together + (2LL * kernel_abi::row_radius_of(window)))) - together;
    return added == 0 ? 1 << 20 : worth * size * together / added;
  };
  const int rows = kernel_abi::rows_of(window);
  const long long kept = limit(in_strips, window.rank > 1 ? rows / ((2 * window.radius[window.rank - 2]) + 1) : rows);
  const long long unkept = limit(at_worst, rows);
  return static_cast<int>(kept < unkept ? kept : unkept);
}

/// Whether one window on another is a window too. Along a shared axis, the border would apply twice.
constexpr bool are_crosswise(const kernel_abi::window_shape& inner, const kernel_abi::window_shape& outer) {
  for (int axis = 0; axis < inner.rank; ++axis) {
    if (inner.radius[axis] > 0 && outer.radius[axis] > 0) return false;
  }
  return inner.rank == outer.rank && inner.edge == outer.edge;
}

/// Whether a kernel reads one array in this way, and passes each element from stage to stage.
constexpr bool is_straight(const graph& all, int last, kernel_abi::read_kind kind) {
  const int first = all[last].first_fused;
  for (int at = first + 1; at <= last; ++at) {
    if (!all.reads_only(at, kernel_abi::read_kind::element) || all.edge_of(at).node != at - 1 ||
        !all[at - 1].is_fused())
      return false;
  }
  return all.reads_only(first, kind);
}

constexpr void choose_producers(graph& all) {
  for (int at = 1; at < all.nodes.size(); ++at) {
    kernel_abi::node& it = all[at];
    if (it.kind != kernel_abi::node_kind::stage || it.launched_by != at ||
        !is_straight(all, at, kernel_abi::read_kind::window))
      continue;
    it.follows_window = true;

    const kernel_abi::edge& input = all.edge_of(it.first_fused);
    const kernel_abi::node& producer = all[input.node];
    const bool is_private =
        all.only_reader(input.node) == input.node + 1 && producer.twin == 0 && !producer.has_later_twin;
    // A zero beyond the border is no result of the producer.
    if (producer.kind != kernel_abi::node_kind::stage || !is_private ||
        input.read.window.edge == kernel_abi::border::zero)
      continue;
    const kernel_abi::reading& inner = all.edge_of(producer.first_fused).read;
    if (it.plane_unit != 0 || producer.plane_unit != 0 || inner.plane_unit != 0) continue;
    if (all[producer.first_fused].is_guarded || producer.is_guarded) continue;
    it.may_recompute = producer.follows_window ? are_crosswise(inner.window, input.read.window)
                                               : is_straight(all, input.node, kernel_abi::read_kind::element);
  }
}

}  // namespace sheen::generator::schedule
