// A loop's count is known only at run time, so nothing fuses across its ends. Where a body is `a | b` and `a` works on
// elements, `a, (b | a) x (n - 1), b` saves a kernel on each trip.
#pragma once

#include <sheen/generator/schedule/graph.hpp>

namespace sheen::generator::schedule {

/// Copies a graph, and gives each node its origin and its scope.
class loop_rotation {
 public:
  constexpr loop_rotation(const graph& from, graph& to) : from_(from), to_(to) {
    for (int i = 0; i < from.nodes.size(); ++i) copies_.push(0);
  }

  constexpr void run() { copy_range(1, from_.nodes.size()); }

 private:
  using enum kernel_abi::node_kind;

  constexpr void copy_range(int first, int last) {
    for (int at = first; at < last; ++at) {
      if (from_[at].kind != repeat) {
        copy(at);
        continue;
      }
      const int turn = turning_point(at);
      const int outer = open(copy(at), turn != 0 ? kernel_abi::trip_count::at_most_one : kernel_abi::trip_count::all);
      turn != 0 ? rotate(at, turn) : copy_range(at + 1, from_[at].partner);
      close(outer, copy(at = from_[at].partner));
    }
  }

  /// The first node of `b`, or none. An empty `a` is worth it if the array can then go round field by field.
  [[nodiscard]] constexpr int turning_point(int start) const {
    const int end = from_[start].partner;
    if (from_[start].further_outputs > 0 || from_[end].argument_count > 0) return 0;
    int turn = start + 1;
    while (from_.only_reader(turn - 1) == turn && from_.reads_only(turn, kernel_abi::read_kind::element)) ++turn;
    if (from_[turn].kind != stage) return 0;
    const bool gains_planes = from_[start].scalar_size != 0 && from_.only_reader(start) == turn &&
                              from_.reads_only(turn, kernel_abi::read_kind::window) &&
                              from_[from_.edge_of(end).node].kind == stage;
    return turn > start + 1 || gains_planes ? turn : 0;
  }

  constexpr void rotate(int start, int turn) {
    const int end = from_[start].partner;
    const int head = turn - 1;
    if (head == start) to_[stand_in(head, stage, copies_[start])].is_copy = true;
    copy_range(start + 1, turn);

    const int outer = open(stand_in(head, repeat, copies_[head]), kernel_abi::trip_count::all_but_one);
    to_[scope_].step = from_[start].step;
    copy_range(turn, end);
    copies_[start] = copies_[from_.edge_of(end).node];
    copy_range(start + 1, turn);
    close(outer, stand_in(head, end_repeat, copies_[head]));
    copy_range(turn, end);
  }

  /// Gives the scope around it.
  constexpr int open(int start, kernel_abi::trip_count trips) {
    const int outer = scope_;
    to_[start].trips = trips;
    to_[start].scope = scope_ = start;
    ++depth_;
    return outer;
  }

  constexpr void close(int outer, int end) {
    to_[end].partner = scope_;
    to_[end].trips = to_[scope_].trips;
    to_[scope_].partner = end;
    to_[end].scope = scope_ = outer;
    --depth_;
  }

  constexpr int add(int original, const kernel_abi::node& made) {
    const int number = copies_[original] = to_.add(made);
    kernel_abi::node& it = to_[number];
    if (it.is_station) scope_ = number;
    it.origin = original;
    it.scope = scope_;
    it.is_in_loop = depth_ > 0;
    return number;
  }

  constexpr int copy(int original) {
    const int made = add(original, from_[original]);
    for (int i = 0; i < from_[original].edge_count(); ++i) {
      const kernel_abi::edge& each = from_.edge_of(original, i);
      to_.join({copies_[each.node], each.read});
    }
    return made;
  }

  /// A node of the same type as the original, which passes its input on.
  constexpr int stand_in(int original, kernel_abi::node_kind kind, int input) {
    const kernel_abi::node& it = from_[original];
    const int made = add(original, {.kind = kind,
                                    .rank = it.rank,
                                    .element_size = it.element_size,
                                    .scalar_size = it.scalar_size,
                                    .input_count = 1});
    to_.join({input, {kind == stage ? kernel_abi::read_kind::element : kernel_abi::read_kind::gather}});
    return made;
  }

  const graph& from_;
  graph& to_;
  list<int> copies_;  ///< The latest of each.
  int scope_ = 0, depth_ = 0;
};

}  // namespace sheen::generator::schedule
