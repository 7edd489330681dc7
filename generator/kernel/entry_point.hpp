// The entry point. Each invocation owns a stretch of consecutive output elements that fills whole words. It computes
// them together if they lie in one row, and otherwise one at a time, so no stage ever runs past the end. Specialisation
// constants can give it a longer stretch, and the same stretch of several rows.
#pragma once

#include <sheen/generator/kernel/stretch_writer.hpp>

namespace sheen::generator::kernel {

/// The largest that every device has.
inline constexpr std::uint32_t group_size = 128;

class entry_point {
 public:
  constexpr entry_point(lower::memory& store, argument_block& block, inputs& read, const element_function& element,
                        int rank)
      : memory_(store),
        block_(block),
        inputs_(read),
        element_(element),
        rank_(rank),
        writer_(store, block, read, element, rank) {
    choose_lengths();
  }

  /// The number of elements in a stretch.
  [[nodiscard]] constexpr int length() const { return length_; }

  constexpr id build() {
    code_.set_group_size(code_.specialization_constant(invocation_count_constant, group_size));
    const spirv::function_code outer = code_.begin_function();
    code_.current.label = "main";
    carried_taps carried(inputs_, is_straight() && is_together() ? rank_ : 0, length_);
    shapes.has_strips = carried.depth() > 0;
    if (shapes.has_strips) strip_length_ = code_.specialization_constant(strip_length_constant, 1);
    const id length = shapes.long_stretch > 0 ? code_.specialization_constant(stretch_length_constant, length_)
                                              : code_.number(length_);
    const id number = compute_.add(invocation(), block_.first_invocation());
    const site start = start_of(compute_.multiply(number, length));
    const lower::fork any = flow_.begin_if(compute_.below(start.index, block_.element_count()));
    if (shapes.has_strips && memory_.written.checks_emitted > 0 && memory_.written.prints_emitted == 0) {
      compute_checked_strip({start, number, length_}, length, carried);
    } else if (length_ == 1) {
      compute_together({start, number, 1}, carried);
    } else if (!is_together()) {
      compute_singly(start.index, length);
    } else {
      lower::fork together = flow_.begin_if(is_one_stretch(start, length));
      compute_either_length({start, number, length_}, length, carried);
      flow_.begin_else(together);
      compute_singly(start.index, length);
      flow_.end_if(together);
    }
    flow_.end_if(any);
    return code_.end_function(outer, {}, {});
  }

  invocation_shapes shapes;

 private:
  static constexpr int vector_size = 16, longest_stretch = 16;

  /// In instructions. A driver copies the element function into each call.
  static constexpr int stretch_cost_limit = 1024, unrolled_cost_limit = 4096;

  /// In bytes of results, all of which are in registers at once.
  static constexpr int planar_size_limit = 192;

  [[nodiscard]] constexpr bool is_straight() const { return !element_.has_loops && !element_.stores_result; }
  [[nodiscard]] constexpr bool is_together() const {
    return length_ == 1 || (!element_.stores_result && length_ * element_.cost <= unrolled_cost_limit);
  }

  // A cheap stage gets a whole vector of output, since memory is what limits it. One that reads buffers itself does
  // not, because neighbouring invocations would then read far apart.
  constexpr void choose_lengths() {
    const bool is_planar = block_.is_planar(argument_block::output);
    const int size = stride_of(argument_block::output, *element_.result);
    length_ = 4 / static_cast<int>(lower::common_divisor(size, 4));
    int widest = size;
    const int cost = element_.cost + inputs_.taps.size();
    bool has_rows = inputs_.own.coordinates[0] || inputs_.own.coordinates[1] || inputs_.own.coordinates[2];
    for (const input& each : inputs_.arrays) {
      const int stride = stride_of(each.array, *each.stored);
      widest = stride > widest ? stride : widest;
      has_rows = has_rows || each.is_window || each.has_own_extents;
    }
    shapes.has_rows = has_rows && rank_ > 1;
    if (element_.has_loops || element_.reads_buffers) return;
    const int cost_limit = is_planar ? unrolled_cost_limit : stretch_cost_limit;
    while (2 * length_ * size <= vector_size && 2 * length_ * widest <= 4 * vector_size &&
           2 * length_ * cost <= cost_limit &&
           (!is_planar || 2 * length_ * element_.result->size <= planar_size_limit)) {
      length_ *= 2;
    }
    const bool is_light = longest_stretch * cost <= cost_limit && widest <= 4;
    if (length_ == longest_stretch / 4 && is_light && is_straight()) shapes.long_stretch = longest_stretch;
  }

  /// The bytes from one element to the next.
  [[nodiscard]] constexpr int stride_of(int array, const layout& element) const {
    return block_.is_planar(array) ? element.size / element.scalars : element.size;
  }

  constexpr id invocation() {
    const id vector = code_.vector_type(3);
    const id type = code_.pointer_type(SpvStorageClassInput, vector);
    const id variable = code_.declare(SpvOpVariable, type, {}, code_.literal(SpvStorageClassInput));
    code_.decorate(SpvOpDecorate, variable, {SpvDecorationBuiltIn, SpvBuiltInGlobalInvocationId});
    return code_.extract(code_.emit(SpvOpLoad, vector, variable), code_.word, 0);
  }

  /// With a number of `strips`, they take the place of the rows.
  constexpr site site_of(id index, id strips = {}) {
    site found{index};
    for (int axis = rank_ - 1; axis > 0; --axis) {
      const id extent = strips && axis == rank_ - 2 ? strips : extent_of(axis);
      const id outer = quotient(index, extent);
      found.coordinates[axis] = compute_.subtract(index, compute_.multiply(outer, extent));
      index = outer;
    }
    found.coordinates[0] = index;
    return found;
  }

  constexpr id extent_of(int axis) { return block_.extent(argument_block::output, axis); }
  constexpr id quotient(id a, id b) { return compute_.binary(op::divide, a, b, compute_.unsigned_word); }
  constexpr id least(id a, id b) { return code_.extended(GLSLstd450UMin, code_.word, a, b); }

  constexpr site start_of(id first) {
    if (!shapes.has_strips) return site_of(first);
    const int down = rank_ - 2;
    site found = site_of(first, compute_.plus(quotient(compute_.plus(extent_of(down), -1), strip_length_), 1));
    found.coordinates[down] = compute_.multiply(found.coordinates[down], strip_length_);
    found.index = found.coordinates[0];
    for (int axis = 1; axis < rank_; ++axis)
      found.index = compute_.add(compute_.multiply(found.index, extent_of(axis)), found.coordinates[axis]);
    return found;
  }

  constexpr id is_one_stretch(const site& start, id length) {
    const id rest = compute_.plus(length, -1);
    const id holds = compute_.below(compute_.add(start.index, rest), block_.element_count());
    if (!shapes.has_rows) return holds;
    return compute_.both(holds, compute_.below(compute_.add(start.coordinates[rank_ - 1], rest), extent_of(rank_ - 1)));
  }

  constexpr void compute_singly(id first, id length) {
    flow_.count(first, least(compute_.add(first, length), block_.element_count()),
                [&](id index) { writer_.compute({site_of(index), index}); });
  }

  constexpr void compute_either_length(const stretch& usual, id length, carried_taps& carried) {
    if (shapes.long_stretch == 0) return compute_together(usual, carried);
    lower::fork is_usual = flow_.begin_if(compute_.equal(length, code_.number(length_)));
    compute_together(usual, carried);
    flow_.begin_else(is_usual);
    carried_taps more(inputs_, shapes.has_strips ? rank_ : 0, longest_stretch);
    if (shapes.has_strips && more.depth() == 0) shapes.long_stretch = 0;
    if (shapes.long_stretch > 0) compute_together({usual.start, usual.number, longest_stretch, true}, more);
    flow_.end_if(is_usual);
  }

  // A branch in each row would cost more than the checks, so a strip that fails is computed again, to find out where.
  constexpr void compute_checked_strip(const stretch& top, id length, carried_taps& carried) {
    const id zero = code_.number(0);
    const id is_undone = writer_.has_failed = code_.variable(code_.word);
    code_.at[is_undone].is_watched = true;
    code_.emit(SpvOpStore, {}, is_undone, code_.number(1));
    const lower::fork together = flow_.begin_if(is_one_stretch(top.start, length));
    code_.emit(SpvOpStore, {}, is_undone, zero);
    compute_either_length(top, length, carried);
    flow_.end_if(together);
    const lower::fork again = flow_.begin_if(compute_.below(zero, code_.emit(SpvOpLoad, code_.word, is_undone)));
    flow_.count(zero, rows_of_strip(top.start), [&](id row) {
      compute_singly(compute_.add(top.start.index, compute_.multiply(row, extent_of(rank_ - 1))), length);
    });
    flow_.end_if(again);
  }

  // The driver sees a constant if the strips are single rows.
  constexpr id rows_of_strip(const site& top) {
    const id one = code_.number(1);
    const id left = least(strip_length_, compute_.subtract(extent_of(rank_ - 2), top.coordinates[rank_ - 2]));
    return compute_.select(compute_.equal(strip_length_, one), one, left);
  }

  constexpr void compute_together(const stretch& top, carried_taps& carried) {
    if (!shapes.has_strips) return writer_.compute(top);
    const int down = rank_ - 2;
    flow_.count(code_.number(0), compute_.plus(rows_of_strip(top.start), carried.depth()), [&](id turn) {
      const id row = compute_.plus(turn, -carried.depth());
      const id done = code_.extended(GLSLstd450SMax, code_.word, row, code_.number(0));
      stretch here = top;
      here.implies_whole_rows = compute_.below(code_.number(1), strip_length_);
      here.start.coordinates[down] = compute_.add(top.start.coordinates[down], done);
      here.start.index = compute_.add(top.start.index, compute_.multiply(done, extent_of(down + 1)));
      here.number = compute_.shift_right(here.start.index, std::countr_zero(static_cast<unsigned>(top.length)));
      tap_loader ahead(memory_, block_, inputs_, here, compute_.subtract(row, done));
      carried.advance(code_, ahead);
      const lower::fork is_primed = flow_.begin_if(compute_.equal(row, done));
      writer_.compute(here, &carried);
      flow_.end_if(is_primed);
    });
  }

  lower::memory& memory_;
  spirv::builder& code_ = memory_.code;
  lower::arithmetic& compute_ = memory_.compute;
  lower::flow& flow_ = memory_.control;
  argument_block& block_;
  inputs& inputs_;
  const element_function& element_;
  int rank_;
  stretch_writer writer_;
  int length_ = 1;
  id strip_length_{};
};

}  // namespace sheen::generator::kernel
