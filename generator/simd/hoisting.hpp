// Moves what is the same for all elements, or for a row, out of a stage's loops. The host compiler does so for
// arithmetic, but not for branches, calls and reads, and so not for a maths function of a bound argument.
#pragma once

#include <algorithm>
#include <cstdint>

#include <sheen/generator/simd/graph.hpp>

namespace sheen::generator::simd {

class hoisting {
 public:
  /// What follows from `row` alone goes before `row_marker`.
  constexpr hoisting(graph& code, int row, int row_marker) : code_(code), row_marker_(row_marker) {
    if (row) depths_[row] = in_row;
  }

  /// After `shapes`.
  constexpr void run() {
    const graph_function& whole = code_.functions[0];
    bool is_inside = false;
    for (int each = at_[whole.prologue].next, next = 0; each != whole.last; each = next) {
      is_inside = is_inside || each == row_marker_;
      int last = each;
      const depth found = depth_of_unit(each, last);
      if (found == in_element) last = each;
      next = at_[last].next;
      for (int part = each; part != next; part = at_[part].next) depths_[part] = depths_[part] ? depths_[part] : found;
      if (found == in_element) {
        follow(each);
      } else if (is_inside || found == in_kernel) {
        code_.cursor = found == in_kernel ? whole.prologue : row_marker_;
        code_.move(each, last);
      }
    }
  }

 private:
  enum depth : std::uint8_t { in_kernel, in_row, in_element };

  /// Of a node, or of a whole region with its results.
  constexpr depth depth_of_unit(int first, int& last) {
    const opcode code = at_[first].code;
    if (code != opcode::if_ && code != opcode::block)
      return code < opcode::result || code == opcode::call ? depth_of(at_[first]) : in_element;
    for (last = at_[first].region; at_[at_[last].next].code == opcode::result;) last = at_[last].next;
    depth deepest = in_kernel;
    for (int each = first; deepest != in_element && each != at_[last].next; each = at_[each].next) {
      const node& it = at_[each];
      if (it.code >= opcode::if_ && it.code <= opcode::loop) units_[each] = first;
      deepest = it.code >= opcode::break_ && units_[it.region] != first ? in_element : std::max(deepest, depth_of(it));
    }
    return deepest;
  }

  [[nodiscard]] constexpr depth depth_of(const node& it) const {
    const bool may_fail = it.code == opcode::read || it.code == opcode::call || it.code == opcode::loop;
    const bool has_effects = it.code > opcode::call && it.code < opcode::if_ && it.code != opcode::yield;
    if (it.stride != 0 || has_effects || it.code == opcode::marker || it.code == opcode::load || it.is_writable ||
        it.has_checks || (may_fail && guards_ > 0))
      return in_element;
    depth deepest = std::max(depths_[it.a], std::max(depths_[it.b], depths_[it.c]));
    for (int i = it.parts; code_.parts[i]; ++i) deepest = std::max(deepest, depths_[code_.parts[i]]);
    return deepest;
  }

  /// Counts the reasons for which the code that follows may not run. The loops over the elements have a first trip.
  constexpr void follow(int each) {
    const node& it = at_[each];
    if (it.is_padded && it.code == opcode::if_) guards_ = 0;
    const int guard = it.code >= opcode::break_ ? it.region : it.code == opcode::if_ && !it.is_padded ? each : 0;
    if (guard && !std::exchange(is_guard_[guard], true)) ++guards_;
    if (it.code == opcode::end && is_guard_[it.region]) --guards_;
    // What follows a loop or a check may rely on it.
    if (it.code == opcode::loop || it.code == opcode::check || it.has_checks) ++guards_;
  }

  graph& code_;
  items_of<node>& at_ = code_.at;
  int row_marker_;
  int guards_ = 0;
  zeroed<depth> depths_;
  zeroed<int> units_;  ///< Of an opener: the region as a part of which it was last looked at.
  zeroed<bool> is_guard_;
};

}  // namespace sheen::generator::simd
