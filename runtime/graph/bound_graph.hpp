// A scheduled graph with its steps' values. Those tell which twins are one value, which is then computed once.
#pragma once

#include <span>
#include <vector>

#include <sheen/detail/runtime/operation.hpp>

#include "runtime/graph/step_state.hpp"

namespace sheen::detail {

class bound_graph {
 public:
  bound_graph(const chain_plan& plan, recipe steps);

  [[nodiscard]] int size() const { return static_cast<int>(graph_.operations.size()); }
  const operation& operator[](int number) const { return graph_.operations[number]; }
  [[nodiscard]] const kernel_abi::node& node(int number) const { return graph_.operations[number].node; }
  [[nodiscard]] step_state& state(int number) { return states_[node(number).step]; }
  [[nodiscard]] const step_state& state(int number) const { return states_[node(number).step]; }

  [[nodiscard]] std::span<const kernel_abi::edge> edges(int number) const {
    return {graph_.edges + node(number).first_edge, graph_.edges + node(number).first_edge + node(number).edge_count()};
  }
  [[nodiscard]] std::span<const kernel_abi::edge> inputs(int number) const {
    return edges(number).first(node(number).input_count);
  }

  /// The node whose array holds this one's value: itself, or else a twin, and then it is not run.
  [[nodiscard]] int holder(int number) const { return facts_[number].holder; }

  /// The last node that needs a holder's array.
  [[nodiscard]] int last_use(int number) const { return facts_[number].last_use; }

  /// The holders whose last use a node is form a list. It starts with `first_released`, and ends with zero.
  [[nodiscard]] int first_released(int user) const { return facts_[user].first_released; }
  [[nodiscard]] int next_released(int number) const { return facts_[number].next_released; }

  /// The word of a stage that has a `fused_twin`.
  [[nodiscard]] const int& twin_word(int number) const { return facts_[number].twin_word; }

 private:
  struct node_facts {
    int value = 0;  ///< The first node that has the same.
    int holder = 0, last_use = 0, first_released = 0, next_released = 0, twin_word = 0;
  };

  /// Gives whether a contested node is among those that repeat a value.
  bool number_values();
  [[nodiscard]] bool have_one_value(int earlier, int later) const;
  void choose_holders();
  [[nodiscard]] int stored_twin(int number) const;

  /// The start of the innermost loop in each trip of which a node reads its inputs, or zero.
  [[nodiscard]] int loop_around(int reader) const;
  void find_last_uses();

  std::vector<step_state> states_;
  scheduled_graph graph_;
  std::vector<node_facts> facts_;
};

/// Consecutive nodes. The first may read the one before it, and the node after them reads their result.
struct section {
  bound_graph* graph = nullptr;
  int first = 0, last = 0;
};

}  // namespace sheen::detail
