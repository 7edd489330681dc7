// Where each lane is: the loops over a stage's elements, and the IR's built-in values.
#pragma once

#include <cstddef>

#include <sheen/generator/simd/arrays.hpp>

namespace sheen::generator::simd {

/// On every processor and on "host", so that no result depends on which it is.
inline constexpr int subgroup_size = 32;

class positions {
 public:
  constexpr positions(graph& code, arrays& memory) : code_(code), memory_(memory) {}

  constexpr void begin_loops(int rank, bool prefetches) {
    rank_ = rank;
    if (rank > 1) rows_ = begin_loop(memory_.row, ir::int32);
    memory_.row_marker = code_.marker();
    vectors_ = begin_loop(first_, ir::int64);
    memory_.x = code_.add(code_.convert(first_, ir::int32), code_.built_in(source::lane));
    at_[memory_.x].twin = first_;
    if (prefetches) prefetch(first_);
    inside_ = code_.emit(opcode::if_, ir::none, below(memory_.x, columns()));
    at_[inside_].is_padded = at_[memory_.x].is_natural = true;
  }

  constexpr void end_loops() {
    code_.control(opcode::end, inside_);
    end_loop(vectors_, first_, code_.built_in(source::lane_count), columns());
    if (rows_) end_loop(rows_, memory_.row, code_.number(1), code_.given(ir::int32, offsetof(call, rows)));
  }

  constexpr int element_number() {
    const int rows = code_.multiply(memory_.row, code_.given(ir::int32, offsetof(call, row_length)));
    return code_.add(memory_.x, code_.add(rows, code_.given(ir::int32, offsetof(call, first_element))));
  }

  constexpr int built_in(ir::built_in which, int axis) {
    using enum ir::built_in;
    const auto given = [&](int of_three) { return code_.given(ir::int32, offsetof(call, position) + (4 * of_three)); };
    int made = 0;
    switch (which) {
      case element_index: made = memory_.output_index(); break;
      case coordinate:
        axis += 3 - rank_;
        made = code_.add(axis == 2 ? memory_.x : axis == 1 ? memory_.row : 0, given(axis));
        break;
      case group_position: made = given(2 - axis); break;
      case local_index: return code_.built_in(source::thread);
      case lane: made = code_.with(opcode::remainder, code_.built_in(source::thread), simd::subgroup_size); break;
      case subgroup: made = code_.with(opcode::divide, code_.built_in(source::thread), simd::subgroup_size); break;
      case has_alarm: return code_.number(0);
      case subgroup_size: return code_.number(simd::subgroup_size);
      case group_size: return code_.number(memory_.subgroups * simd::subgroup_size);
      default: return code_.number(memory_.subgroups);
    }
    at_[made].is_natural = true;
    return made;
  }

 private:
  using call = vector_abi::call;

  constexpr int columns() { return code_.given(ir::int32, offsetof(call, columns)); }

  constexpr int below(int a, int b) {
    const int made = code_.emit(opcode::less, ir::boolean, a, b);
    at_[made].is_signed = true;
    return made;
  }

  constexpr int begin_loop(int& counter, ir::type of) {
    counter = code_.declare(opcode::carried, of);
    code_.emit(opcode::yield, ir::none, counter, code_.constant(of, 0));
    const int loop = at_[counter].region = code_.emit(opcode::loop, ir::none);
    code_.place(counter);
    return loop;
  }

  constexpr void end_loop(int loop, int counter, int step, int limit) {
    const ir::type of = at_[counter].of;
    const int next = code_.emit(opcode::add, of, counter, code_.convert(step, of));
    const int goes_on = below(next, code_.convert(limit, of));
    code_.emit(opcode::yield, ir::none, counter, next);
    code_.control(opcode::break_unless, loop, goes_on);
    code_.control(opcode::end, loop);
  }

  /// From within the loop, since a burst of requests would stall.
  constexpr void prefetch(int column) {
    const int rows = code_.multiply(memory_.row, code_.given(ir::int32, offsetof(call, row_length)));
    const int element = rows ? code_.emit(opcode::add, ir::int64, code_.convert(rows, ir::int64), column) : column;
    const int distance =
        code_.emit(opcode::multiply, ir::int64, element, code_.given(ir::int64, offsetof(call, ahead_step)));
    code_.emit(opcode::write, ir::none,
               code_.emit(opcode::add, ir::int64, code_.given(ir::int64, offsetof(call, ahead)), distance));
  }

  graph& code_;
  items_of<node>& at_ = code_.at;
  arrays& memory_;
  int rank_ = 0;
  int rows_ = 0, vectors_ = 0, inside_ = 0;  ///< The regions.
  int first_ = 0;                            ///< The column of the first lane.
};

}  // namespace sheen::generator::simd
