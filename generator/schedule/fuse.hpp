// Groups stages into kernels. A stage fuses with a reader that takes it as an element, at the same position. Any other
// reader would compute it several times or not at all, and so would readers in several kernels: then it is stored.
#pragma once

#include <sheen/generator/schedule/find_twins.hpp>

namespace sheen::generator::schedule {

class fusion {
 public:
  constexpr explicit fusion(graph& all) : all_(all) {
    for (int i = 0; i < all.nodes.size(); ++i) {
      kernels_.push(0);
      is_flat_.push(true);
    }
  }

  /// With `stores_contested`, twins in different kernels are stored, so that the run time can compute just one.
  constexpr void run(bool stores_contested) {
    for (int reader = 1; reader < all_.nodes.size(); ++reader) store_inputs(reader);
    assign_kernels();
    while (mark_contested(stores_contested) && stores_contested) assign_kernels();
    link_stages();
  }

 private:
  using enum kernel_abi::node_kind;
  using reason = kernel_abi::stored_for;
  static constexpr int several = -1;

  constexpr void store(int number, reason why) {
    if (all_[number].is_fused()) all_[number].stored = why;
  }

  [[nodiscard]] constexpr reason need_of(int reader, const kernel_abi::edge& input) const {
    const kernel_abi::node& it = all_[reader];
    const bool is_element = input.read.kind == kernel_abi::read_kind::element;
    switch (it.kind) {
      case stage:
        if (is_element) return it.extents == kernel_abi::extents_from::input ? reason::nothing : reason::own_extents;
        return input.read.kind == kernel_abi::read_kind::window ? reason::window : reason::gather;
      case algorithm: return is_element && is_flat_[input.node] ? reason::nothing : reason::algorithm;
      case kernel: return reason::workgroup_kernel;
      case repeat:
        return it.trips == kernel_abi::trip_count::all_but_one && feeds_window(reader) ? reason::window
                                                                                       : reason::repeat;
      case loop_test: return reason::repeat;
      case end_repeat:
        return it.trips != kernel_abi::trip_count::at_most_one && feeds_window(it.partner) ? reason::window
                                                                                           : reason::repeat;
      case result: return reason::result;
      default: return reason::host_step;
    }
  }

  [[nodiscard]] constexpr bool feeds_window(int number) const {
    return all_.reads_only(all_.only_reader(number), kernel_abi::read_kind::window);
  }

  constexpr void store_inputs(int reader) {
    for (int i = 0; i < all_[reader].edge_count(); ++i) {
      const kernel_abi::edge& input = all_.edge_of(reader, i);
      const reason why = need_of(reader, input);
      if (why != reason::nothing) store(input.node, why);
      const bool is_in_step = why == reason::nothing && (is_flat_[input.node] || !all_[input.node].is_fused());
      is_flat_[reader] = is_flat_[reader] && (input.read.kind == kernel_abi::read_kind::gather || is_in_step);
    }
  }

  /// From the last node to the first, each tells its inputs which kernel reads them.
  constexpr void assign_kernels() {
    for (int& each : kernels_) each = 0;
    for (int at = all_.nodes.size() - 1; at > 0; --at) {
      const kernel_abi::node& it = all_[at];
      if (it.is_part && !are_siblings(at, at + 1)) assign_parts(at);
      if (it.kind == stage && !it.is_part) {
        if (kernels_[at] == several) store(at, reason::several_kernels);
        if (!it.is_fused()) kernels_[at] = at;
      }
      if (it.kind == stage && kernels_[at] == 0) continue;
      for (int i = 0; i < it.input_count; ++i) {
        // Each input of an algorithm is fused by itself.
        const int reader = it.kind == stage ? kernels_[at] : all_.nodes.size() + it.first_edge + i;
        int& wanted = kernels_[all_.edge_of(at, i).node];
        wanted = wanted == 0 || wanted == reader ? reader : several;
      }
    }
  }

  [[nodiscard]] constexpr bool are_siblings(int first, int second) const {
    return all_[first].is_part && all_[second].is_part && all_.edge_of(first).node == all_.edge_of(second).node;
  }

  /// The stored parts of a tuple are the outputs of one kernel. Rather than the tuple, all of them are stored.
  constexpr void assign_parts(int last) {
    int first = last;
    while (are_siblings(first - 1, last)) --first;
    int common = 0;
    for (int at = first; at <= last; ++at) {
      if (kernels_[at] == several) store(at, reason::several_kernels);
      const int own = all_[at].is_fused() ? kernels_[at] : several;
      if (own != 0) common = common == 0 || common == own ? own : several;
    }
    const bool stores_all = common == several && all_[all_.edge_of(last).node].is_fused();
    for (int at = last, kernel_end = 0; at >= first; --at) {
      if (stores_all && kernels_[at] != 0) store(at, reason::several_kernels);
      if (!all_[at].is_fused()) kernels_[at] = kernel_end != 0 ? kernel_end : kernel_end = at;
    }
  }

  /// Whether sharing its reader shares it too, whatever the run time finds.
  [[nodiscard]] constexpr bool is_covered(int earlier, int later) const {
    const int reader = all_.only_reader(later);
    const kernel_abi::node& it = all_[reader];
    return it.is_user_code && !it.has_values && it.edge_count() == 1 && all_.only_reader(earlier) != 0 &&
           are_twins(all_, all_.only_reader(earlier), reader);
  }

  /// Tells whether there are any.
  constexpr bool mark_contested(bool stores) {
    bool found = false;
    for (int later = 1; later < all_.nodes.size(); ++later) {
      kernel_abi::node& it = all_[later];
      for (int earlier = it.is_user_code ? it.twin : 0; earlier != 0; earlier = all_[earlier].twin) {
        const bool are_apart = kernels_[earlier] != kernels_[later] && kernels_[earlier] != 0 && kernels_[later] != 0;
        if (!are_apart || all_[earlier].scope != it.scope || is_covered(earlier, later)) continue;
        if (!it.is_fused() && !all_[earlier].is_fused()) continue;
        found = true;
        it.is_contested = !stores;
        if (!stores) continue;
        store(earlier, reason::several_kernels);
        store(later, reason::several_kernels);
      }
    }
    return found;
  }

  constexpr void link_stages() {
    list<int> last_stages;  // Of each kernel so far.
    for (int i = 0; i < all_.nodes.size() + all_.edges.size(); ++i) last_stages.push(0);
    for (int at = 1; at < all_.nodes.size(); ++at) {
      kernel_abi::node& it = all_[at];
      if (it.kind != stage || kernels_[at] == 0) continue;
      int& last = last_stages[kernels_[at]];
      it.first_fused = last != 0 ? all_[last].first_fused : at;
      if (last != 0) all_[last].next_fused = at;
      last = at;
      it.launched_by = kernels_[at] < all_.nodes.size() ? kernels_[at] : algorithm_after(at);
      for (int other = it.is_user_code ? it.twin : 0; other != 0 && it.fused_twin == 0; other = all_[other].twin) {
        if (kernels_[other] == kernels_[at]) it.fused_twin = other;
      }
    }
  }

  [[nodiscard]] constexpr int algorithm_after(int stage_number) const {
    const int input = kernels_[stage_number] - all_.nodes.size();
    int at = stage_number;
    while (all_[at].first_edge + all_[at].edge_count() <= input) ++at;
    return at;
  }

  graph& all_;
  list<int> kernels_;   ///< Of each stage: the last stage of its kernel, or past the nodes an edge of an algorithm.
  list<bool> is_flat_;  ///< It is computed without windows, from arrays of its own extents.
};

}  // namespace sheen::generator::schedule
