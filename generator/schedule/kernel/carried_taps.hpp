// An invocation that goes down a strip of rows loads a window's scalar once, when its lowest neighbour needs it, and
// carries it to the rows that follow.
#pragma once

#include <sheen/generator/schedule/kernel/tap_loader.hpp>

namespace sheen::generator::schedule {

class carried_taps {
 public:
  /// For segments of `length` elements of an output of rank `rank`.
  constexpr carried_taps(ir::kernel& code, const list<tap>& taps, int rank, int length)
      : code_(code), taps_(taps), axis_(rank - 2), length_(length) {
    bool has_height = false;
    for (const ir::window& each : code.windows) has_height = has_height || can_carry(each);
    if (!has_height) return;
    table<int> numbers;
    for (const tap& each : taps) {
      const neighbour& near = each.near;
      const int row = near.distance[axis_];
      const std::uint64_t layer = axis_ > 0 ? std::uint32_t(near.distance[0]) : 0;
      for (int element = 0; element < length; ++element) {
        const std::uint64_t column = std::uint32_t(element + near.distance[axis_ + 1]);
        int& number = numbers[(layer << 32) | column, (each.scalar.offset * code.windows.size()) + near.window];
        if (!number) {
          trails_.push({&each, element, row, row});
          number = trails_.size();
        }
        trail& found = trails_[number - 1];
        if (row > found.last) found = {&each, element, found.first, row};
        if (row < found.first) found.first = row;
        trail_of_.push(can_carry(code.windows[near.window]) ? number - 1 : -1);
      }
    }
    int held = 0;
    for (trail& each : trails_) {
      if (!can_carry(code.windows[each.newest->near.window])) each.first = each.last;
      held += each.last - each.first;
      depth_ = each.last - each.first > depth_ ? each.last - each.first : depth_;
    }
    if (held > register_limit) depth_ = 0;
  }

  /// The turns that only load, before the first row of a strip can be computed. Zero if nothing is worth carrying.
  [[nodiscard]] constexpr int depth() const { return depth_; }

  /// Goes one row down, in a trip of a loop.
  constexpr void advance(value loop, tap_loader& loader) {
    values_.truncate(0);
    // A software driver waits for each load in turn. Those past the segment bring in its own cache lines too.
    for (const trail& each : trails_) {
      const int column = each.element + each.newest->near.distance[axis_ + 1];
      if (each.first != each.last && column >= length_) loader.load(*each.newest, each.element);
    }
    for (trail& each : trails_) {
      if (each.first == each.last) continue;
      const value newest = loader.load(*each.newest, each.element);
      each.start = values_.size();
      for (int row = each.first; row < each.last; ++row) values_.push(code_.carry(loop, code_.at[newest].of));
      values_.push(newest);
    }
  }

  /// Once that loop has ended.
  constexpr void pass_on(value loop) {
    for (const trail& each : trails_) {
      for (int i = each.start; i < each.start + each.last - each.first; ++i)
        code_.yield_before(code_.at[loop].region, values_[i], values_[i + 1]);
    }
  }

  /// The value of a tap for an element of the segment, unless it is not carried.
  constexpr value find(int which, int element) {
    const int number = trail_of_[(which * length_) + element];
    if (number < 0 || trails_[number].first == trails_[number].last) return {};
    const int row = taps_[which].near.distance[axis_];
    return values_[trails_[number].start + row - trails_[number].first];
  }

 private:
  static constexpr int register_limit = 72;

  /// One scalar of one column, from the first row that a tap reads it in to the last.
  struct trail {
    const tap* newest = nullptr;
    int element = 0;
    int first = 0, last = 0;
    int start = 0;  ///< In `values_`.
  };

  [[nodiscard]] constexpr bool can_carry(const ir::window& it) const {
    return axis_ >= 0 && !it.has_own_extents && it.shape.rank == axis_ + 2 && it.shape.radius[axis_] > 0;
  }

  ir::kernel& code_;
  const list<tap>& taps_;
  int axis_, length_;
  int depth_ = 0;
  list<trail> trails_;
  list<int> trail_of_;  ///< For each tap, for each element.
  list<value> values_;
};

}  // namespace sheen::generator::schedule
