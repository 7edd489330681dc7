// The entry point. Each invocation owns a segment of consecutive output elements that fills whole words. It computes
// them together if they lie in one row, and otherwise one at a time, so no stage ever runs past the end. Specialisation
// constants can give it a longer segment, and the same segment of several rows.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <sheen/generator/passes/hoist_invariants.hpp>
#include <sheen/generator/schedule/kernel/segment_writer.hpp>

namespace sheen::generator::schedule {

/// The largest that every device has.
inline constexpr std::uint32_t group_size = 128;

class entry_point {
 public:
  constexpr entry_point(ir::builder& out, const stages& fused) : out_(out), fused_(fused) { choose_lengths(); }

  /// The number of elements in a segment.
  [[nodiscard]] constexpr int length() const { return length_; }

  constexpr void build() {
    code_.where = {};
    const ir::kernel::suspended outer = code_.begin_function();
    code_.current.label = "main";
    carried_taps carried(code_, taps_, is_straight() && is_together() ? rank_ : 0, length_);
    shapes.has_strips = carried.depth() > 0;
    if (shapes.has_strips) strip_length_ = code_.built_in(ir::built_in::strip_length, 1);
    if (length_ > 1) is_whole_ = compute_.is_not_zero(code_.built_in(ir::built_in::has_whole_segments));
    const value length =
        shapes.long_stretch > 0 ? code_.built_in(ir::built_in::segment_length, length_) : code_.number(length_);
    const value number = compute_.add(code_.built_in(ir::built_in::invocation), block_.first_invocation());
    const site start = start_of(compute_.multiply(number, length));
    const value any = code_.begin_if(compute_.below(start.index, block_.element_count()));
    const ir::function& called = code_.function_of(element_.code);
    if (shapes.has_strips && called.has_checks && !called.has_prints) {
      compute_checked_strip({start, number, length_, false, is_whole_}, length, carried);
    } else if (length_ == 1) {
      compute_together({start, number, 1}, carried);
    } else if (!is_together()) {
      compute_singly(start.index, length);
    } else {
      const value together = code_.begin_if(is_one_segment(start, length));
      compute_either_length({start, number, length_, false, is_whole_}, length, carried);
      code_.control(opcode::else_, together);
      compute_singly(start.index, length);
      code_.end(together);
    }
    code_.end(any);
    code_.end_function(outer, {}, {});
  }

  kernel_abi::invocation_shapes shapes;

 private:
  static constexpr int vector_size = 16, longest_segment = 16;

  /// In instructions. A driver copies the element function into each call.
  static constexpr int segment_cost_limit = 1024, unrolled_cost_limit = 4096, unrolled_strip_cost_limit = 160;

  /// In bytes of results, all of which are in registers at once.
  static constexpr int planar_size_limit = 192;

  [[nodiscard]] constexpr bool is_straight() const { return !element_.has_loops && !element_.stores_results; }
  [[nodiscard]] constexpr bool is_together() const {
    return length_ == 1 || (!element_.stores_results && length_ * element_.cost <= unrolled_cost_limit);
  }

  // A cheap stage gets whole vectors of its widest array, since memory is what limits it. More would take registers,
  // and spread the invocations' accesses. One that reads buffers itself does not, because neighbouring invocations
  // would then read far apart.
  constexpr void choose_lengths() {
    const kernel_abi::kernel_parameter& first = block_.parameters[0];
    const bool is_planar = first.is_planar;
    int size = 0;
    for (const ir::output& each : element_.outputs) {
      const int stride = static_cast<int>(block_.parameters[each.array].size) / (is_planar ? each.parts.count : 1);
      size = std::max(size, stride);
      length_ = std::max(length_, 4 / static_cast<int>(ir::common_divisor(stride, 4)));
    }
    int widest = size;
    const int cost = element_.cost + taps_.size();
    bool has_rows = element_.coordinates[0] || element_.coordinates[1] || element_.coordinates[2];
    for (const ir::window& each : code_.windows) {
      const kernel_abi::kernel_parameter& array = block_.parameters[each.array];
      widest = std::max(widest, array.is_planar ? each.scalar_size : static_cast<int>(array.size));
      has_rows = has_rows || each.has_neighbours || each.has_own_extents;
    }
    shapes.has_rows = has_rows && rank_ > 1;
    if (element_.has_loops || fused_.inputs.reads_arrays) return;
    const int cost_limit = is_planar ? unrolled_cost_limit : segment_cost_limit;
    const int size_limit = std::has_single_bit(static_cast<unsigned>(size)) ? 2 * vector_size : vector_size;
    const auto is_enough = [&] {
      return length_ * widest % vector_size == 0 && (length_ >= 4 || length_ * size >= vector_size);
    };
    while (!is_enough() && 2 * length_ * size <= size_limit && 2 * length_ * widest <= 4 * vector_size &&
           2 * length_ * cost <= cost_limit &&
           (!is_planar || 2 * length_ * static_cast<int>(first.size) <= planar_size_limit)) {
      length_ *= 2;
    }
    const bool is_light = longest_segment * cost <= cost_limit && widest <= 4;
    if (length_ == longest_segment / 4 && is_light && is_straight()) shapes.long_stretch = longest_segment;
  }

  /// With a number of `strips`, they take the place of the rows.
  constexpr site site_of(value index, value strips = {}) {
    site found{index};
    for (int axis = rank_ - 1; axis > 0; --axis) {
      const value extent = strips && axis == rank_ - 2 ? strips : extent_of(axis);
      const value outer = compute_.divide(index, extent);
      found.coordinates[axis] = compute_.subtract(index, compute_.multiply(outer, extent));
      index = outer;
    }
    found.coordinates[0] = index;
    return found;
  }

  constexpr value extent_of(int axis) { return block_.extent(0, axis); }

  constexpr site start_of(value first) {
    if (!shapes.has_strips) return site_of(first);
    const int down = rank_ - 2;
    site found = site_of(first, compute_.plus(compute_.divide(compute_.plus(extent_of(down), -1), strip_length_), 1));
    found.coordinates[down] = compute_.multiply(found.coordinates[down], strip_length_);
    found.index = found.coordinates[0];
    for (int axis = 1; axis < rank_; ++axis)
      found.index = compute_.add(compute_.multiply(found.index, extent_of(axis)), found.coordinates[axis]);
    return found;
  }

  constexpr value is_one_segment(const site& start, value length) {
    const value rest = compute_.plus(length, -1);
    value holds = compute_.below(compute_.add(start.index, rest), block_.element_count());
    if (shapes.has_rows)
      holds =
          compute_.both(holds, compute_.below(compute_.add(start.coordinates[rank_ - 1], rest), extent_of(rank_ - 1)));
    return compute_.either(is_whole_, holds);
  }

  constexpr void compute_singly(value first, value length) {
    ir::count(code_, compute_, first, compute_.min(compute_.add(first, length), block_.element_count()),
              [&](value index, value /*loop*/) { writer_.compute({site_of(index), index}); });
  }

  constexpr void compute_either_length(const segment& usual, value length, carried_taps& carried) {
    if (shapes.long_stretch == 0) return compute_together(usual, carried);
    const value is_usual = code_.begin_if(compute_.equal(length, code_.number(length_)));
    compute_together(usual, carried);
    code_.control(opcode::else_, is_usual);
    carried_taps more(code_, taps_, shapes.has_strips ? rank_ : 0, longest_segment);
    if (shapes.has_strips && more.depth() == 0) shapes.long_stretch = 0;
    if (shapes.long_stretch > 0) compute_together({usual.start, usual.number, longest_segment, true, is_whole_}, more);
    code_.end(is_usual);
  }

  // A branch in each row would cost more than the checks, so a strip that fails is computed again, to find out where.
  constexpr void compute_checked_strip(const segment& top, value length, carried_taps& carried) {
    const value zero = code_.number(0);
    const value is_undone = writer_.has_failed = code_.variable(ir::int32);
    code_.store(is_undone, code_.number(1));
    const value together = code_.begin_if(is_one_segment(top.start, length));
    code_.store(is_undone, zero);
    compute_either_length(top, length, carried);
    code_.end(together);
    const value again = code_.begin_if(compute_.below(zero, code_.load(is_undone)));
    ir::count(code_, compute_, zero, rows_of_strip(top.start), [&](value row, value /*loop*/) {
      compute_singly(compute_.add(top.start.index, compute_.multiply(row, extent_of(rank_ - 1))), length);
    });
    code_.end(again);
  }

  // The driver sees a constant if the strips are single rows.
  constexpr value rows_of_strip(const site& top) {
    const value one = code_.number(1);
    const value left = compute_.min(strip_length_, compute_.subtract(extent_of(rank_ - 2), top.coordinates[rank_ - 2]));
    return compute_.select(compute_.equal(strip_length_, one), one, left);
  }

  constexpr void compute_together(const segment& top, carried_taps& carried) {
    if (!shapes.has_strips) return writer_.compute(top);
    const int down = rank_ - 2;
    const int shift = std::countr_zero(static_cast<unsigned>(top.length));
    const value rows = rows_of_strip(top.start), columns = extent_of(down + 1);
    // All invocations make the same trips, which a GPU then counts only once.
    const value trips = compute_.plus(strip_length_, carried.depth());
    const value strip = ir::count(code_, compute_, code_.number(0), trips, [&](value turn, value loop) {
      const value row = compute_.plus(turn, -carried.depth());
      tap_loader ahead(out_, fused_, top, row);
      carried.advance(loop, ahead);
      const value is_output = code_.begin_if(compute_.below(row, rows));
      segment here = top;
      here.start.coordinates[down] = compute_.add(top.start.coordinates[down], row);
      here.start.index = compute_.add(top.start.index, compute_.multiply(row, columns));
      here.number = compute_.add(compute_.shift_right(top.start.index, shift),
                                 compute_.multiply(row, compute_.shift_right(columns, shift)));
      writer_.compute(here, &carried);
      code_.end(is_output);
    });
    carried.pass_on(strip);
    // Passing the rows on would be a large part of a short body.
    code_.at[strip].bits = top.length * (element_.cost + taps_.size()) <= unrolled_strip_cost_limit;
    passes::hoist_invariants(code_, strip);
  }

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  ir::arithmetic& compute_ = out_.compute;
  ir::argument_block& block_ = out_.block;
  const stages& fused_;
  const ir::element_function& element_ = fused_.element;
  const list<tap>& taps_ = fused_.inputs.taps;
  int rank_ = fused_.rank;
  segment_writer writer_{out_, fused_};
  int length_ = 1;
  value strip_length_{}, is_whole_{};
};

}  // namespace sheen::generator::schedule
