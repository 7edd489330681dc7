// The values that a chain's steps work on, while its graph is built.
#pragma once

#include <cstddef>
#include <meta>
#include <span>

#include <sheen/detail/graph/stage_nodes.hpp>

namespace sheen::detail {

/// A stack of bundles. A bundle is one value, or several that the next step takes together.
class operand_stack {
 public:
  consteval explicit operand_stack(typed_graph& graph) : graph_(graph) {}

  consteval std::span<graph_value> top() { return {values_.begin() + bundles_.back().first, values_.end()}; }
  [[nodiscard]] consteval int depth() const { return bundles_.size(); }

  /// Whether those on top are arrays of their own. Those of a zip are the parts of tuples.
  consteval bool& is_apart() { return bundles_.back().is_apart; }

  consteval void push(graph_value value) {
    bundles_.push({values_.size()});
    values_.push(value);
  }

  consteval void push(const graph_values& several, bool are_apart) {
    bundles_.push({values_.size(), are_apart});
    for (const graph_value& each : several) values_.push(each);
  }

  consteval graph_values pop() {
    graph_values taken;
    for (const graph_value& each : top()) taken.push(each);
    values_.truncate(bundles_.pop().first);
    return taken;
  }

  consteval void replace_top(graph_value value) {
    values_.truncate(bundles_.pop().first);
    push(value);
  }

  consteval void zip(int count) {
    if (count == 1) return pack();
    bundles_.truncate(bundles_.size() - count + 1);
    is_apart() = false;
  }

  consteval void unzip() {
    give_elements();
    if (top().size() == 1) {
      if (!holds_tuples()) refuse({"sheen::unzip needs an array of tuples or pairs, not of ", top()[0].type.element});
      take_apart();
    }
    is_apart() = true;
  }

  /// Makes the bundle one array of tuples.
  consteval void pack() {
    if (top().size() > 1) {
      const planned_arguments none;
      const chosen_stage chosen = packing::choose(types(), none);
      give_elements(takes_index(call_operator_of(chosen.object)));
      replace_top(add_own_stage(graph_, top(), packing::name, chosen));
    }
    is_apart() = false;
  }

  /// Whether it is one array of tuples or pairs, with so many parts if `count` is given.
  consteval bool holds_tuples(int count = 0) {
    if (top().size() != 1 || top()[0].type.element == std::meta::info{}) return false;
    const auto parts = static_cast<int>(parts_of(top()[0].type.element).size());
    return count == 0 ? parts > 0 : count > 1 && parts == count;
  }

  consteval void take_apart() {
    const graph_value whole = values_.pop();
    for (std::size_t which = 0, count = parts_of(whole.type.element).size(); which < count; ++which) {
      values_.push(add_own_stage(graph_, {&whole, 1}, "unzip", {part_reader(which, whole.type.element)}));
      graph_.shape[values_.back().node].is_part = true;
    }
  }

  /// Makes each `indices` an array of its positions, but for a first one that a stage takes as its index.
  consteval void give_elements(bool keeps_first = false) {
    for (graph_value& each : top().subspan(keeps_first ? 1 : 0)) {
      if (each.type.element != std::meta::info{}) continue;
      const int rank = each.type.rank;
      each = add_own_stage(
          graph_, {&each, 1}, "indices",
          {std::meta::substitute(^^kernels::position, {
                                                          position_type(rank), std::meta::reflect_constant(rank)})});
    }
  }

  /// As they would be after `give_elements`.
  consteval item_types types() {
    item_types found;
    for (const graph_value& each : top()) {
      const int rank = each.type.rank;
      found.push(each.type.element != std::meta::info{} ? each.type
                                                        : item_facts{position_type(rank), rank, ^^void, true});
    }
    return found;
  }

  consteval graph_value only_array() {
    pack();
    give_elements();
    return top()[0];
  }

  /// Adds a node that takes the whole bundle as arrays.
  consteval graph_value add_reader(typed_node made) {
    made.planned.node.input_count = static_cast<int>(top().size());
    const graph_value added = graph_.add(made);
    for (const graph_value& each : top()) graph_.join(each);
    return added;
  }

 private:
  struct bundle {
    int first = 0;  ///< In `values_`.
    bool is_apart = false;
  };

  typed_graph& graph_;
  graph_values values_;
  generator::list<bundle> bundles_;
};

}  // namespace sheen::detail
