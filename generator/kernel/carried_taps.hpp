// An invocation that goes down a strip of rows loads a window's scalar once, when its lowest neighbour needs it, and
// keeps it in a variable for the rows that follow.
#pragma once

#include <sheen/generator/kernel/tap_loader.hpp>

namespace sheen::generator::kernel {

class carried_taps {
 public:
  /// For stretches of `length` elements of an output of rank `rank`.
  constexpr carried_taps(inputs& read, int rank, int length) : inputs_(read), axis_(rank - 2), length_(length) {
    bool has_height = false;
    for (const input& each : read.arrays) has_height = has_height || can_carry(each);
    if (!has_height) return;
    table<int> numbers;
    for (const tap& each : read.taps) {
      const neighbour& near = read.neighbours[each.neighbour];
      const int row = near.distance[axis_];
      const std::uint64_t layer = axis_ > 0 ? std::uint32_t(near.distance[0]) : 0;
      for (int element = 0; element < length; ++element) {
        const std::uint64_t column = std::uint32_t(element + near.distance[axis_ + 1]);
        int& number = numbers[(layer << 32) | column, (each.scalar.offset * read.arrays.size()) + near.input];
        if (!number) {
          trails_.push({&each, element, row, row});
          number = trails_.size();
        }
        trail& found = trails_[number - 1];
        if (row > found.last) found = {&each, element, found.first, row};
        if (row < found.first) found.first = row;
        trail_of_.push(can_carry(read.arrays[near.input]) ? number - 1 : -1);
      }
    }
    int held = 0;
    for (trail& each : trails_) {
      if (!can_carry(read.arrays[read.neighbours[each.newest->neighbour].input])) each.first = each.last;
      held += each.last - each.first;
      depth_ = each.last - each.first > depth_ ? each.last - each.first : depth_;
    }
    if (held > register_limit) depth_ = 0;
  }

  /// The turns that only load, before the first row of a strip can be computed. Zero if nothing is worth carrying.
  [[nodiscard]] constexpr int depth() const { return depth_; }

  /// Goes one row down.
  constexpr void advance(spirv::builder& code, tap_loader& loader) {
    values_.truncate(0);
    // A software driver waits for each load in turn. Those past the stretch bring in its own cache lines too.
    for (const trail& each : trails_) {
      const int column = each.element + inputs_.neighbours[each.newest->neighbour].distance[axis_ + 1];
      if (each.first != each.last && column >= length_) loader.load(*each.newest, each.element);
    }
    for (trail& each : trails_) {
      if (each.first == each.last) continue;
      const id newest = loader.load(*each.newest, each.element);
      const id type = code.at[newest].type;
      each.start = values_.size();
      list<id> variables;
      for (int row = each.first; row < each.last; ++row) {
        variables.push(code.variable(type));
        code.at[variables.back()].is_watched = true;
        values_.push(code.emit(SpvOpLoad, type, variables.back()));
      }
      values_.push(newest);
      for (int i = 0; i < variables.size(); ++i) code.emit(SpvOpStore, {}, variables[i], values_[each.start + i + 1]);
    }
  }

  /// The value of a tap for an element of the stretch, unless it is not carried.
  constexpr id find(int which, int element) {
    const int number = trail_of_[(which * length_) + element];
    if (number < 0 || trails_[number].first == trails_[number].last) return {};
    const int row = inputs_.neighbours[inputs_.taps[which].neighbour].distance[axis_];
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

  [[nodiscard]] constexpr bool can_carry(const input& it) const {
    return axis_ >= 0 && !it.has_own_extents && it.shape.rank == axis_ + 2 && it.shape.radius[axis_] > 0;
  }

  inputs& inputs_;
  int axis_, length_;
  int depth_ = 0;
  list<trail> trails_;
  list<int> trail_of_;  ///< For each tap, for each element.
  list<id> values_;
};

}  // namespace sheen::generator::kernel
