// Computes a few consecutive elements of one row together, and stores them as whole words.
#pragma once

#include <bit>

#include <sheen/generator/passes/report_writer.hpp>
#include <sheen/generator/schedule/kernel/carried_taps.hpp>

namespace sheen::generator::schedule {

class segment_writer {
 public:
  constexpr segment_writer(ir::builder& out, const stages& fused) : out_(out), fused_(fused) {}

  /// Takes the taps that `carried` has from there.
  constexpr void compute(const segment& where, carried_taps* carried = nullptr) {
    tap_loader taps(out_, fused_, where);
    list<value> calls;
    for (int element = 0; element < where.length; ++element) calls.push(call(where.start, taps, carried, element));
    // Lavapipe makes slower code if the branch comes after the stores.
    carried&& has_failed ? note_failure() : record_failure(where.start);
    if (element_.stores_results) return;
    for (const ir::output& each : element_.outputs) {
      const bool fills_words = where.length * block_.parameters[each.array].size % 4 == 0;
      fills_words ? store_words(each, where.number, calls) : store_scalars(each, where.number, calls[0]);
    }
  }

  /// If this variable is set, a segment of a strip does not record a failure, but only makes the variable non-zero.
  value has_failed{};

 private:
  /// Of the first element of the segment that has one. Where all is well, this costs one branch for them all.
  constexpr void record_failure(const site& start) {
    if (failures_.empty()) return;
    value any = code_.number(0);
    for (const value each : failures_) any = compute_.merge(any, each);
    const value failed = code_.begin_if(compute_.is_not_zero(any));
    value number = failures_.pop();
    value element = code_.number(failures_.size());
    while (!failures_.empty()) {
      const value earlier = failures_.pop();
      const value held = compute_.is_zero(earlier);
      number = compute_.select(held, number, earlier);
      element = compute_.select(held, element, code_.number(failures_.size()));
    }
    report_.record(number, compute_.add(start.index, element));
    code_.end(failed);
  }

  constexpr void note_failure() {
    value any = code_.load(has_failed);
    while (!failures_.empty()) any = compute_.merge(any, failures_.pop());
    code_.store(has_failed, any);
  }

  constexpr value call(const site& start, tap_loader& taps, carried_taps* carried, int element) {
    list<value> arguments;
    if (element_.index) arguments.push(compute_.plus(start.index, element));
    for (int axis = 0; axis < fused_.rank; ++axis) {
      const int step = axis == fused_.rank - 1 ? element : 0;
      if (element_.coordinates[axis]) arguments.push(compute_.plus(start.coordinates[axis], step));
    }
    for (int which = 0; which < fused_.inputs.taps.size(); ++which) {
      const value kept = carried ? carried->find(which, element) : value{};
      arguments.push(kept ? kept : taps.load(fused_.inputs.taps[which], element));
    }
    const value made = code_.call(element_.code, arguments);
    if (element_.stores_results) code_.at[made].has_effects = true;
    if (code_.function_of(element_.code).has_checks) failures_.push(code_.load(code_.global(ir::global::failure)));
    return made;
  }

  constexpr void store_scalars(const ir::output& to, value number, value made) {
    const int size = static_cast<int>(block_.parameters[to.array].size);
    for (int i = to.parts.first; i < to.parts.first + to.parts.count; ++i) {
      const ir::part& each = element_.parts[i];
      code_.write({block_.memory(to.array), number, size, each.offset}, code_.result_of(made, each.of, i));
    }
  }

  constexpr void store_words(const ir::output& to, value number, const list<value>& calls) {
    const int size = static_cast<int>(block_.parameters[to.array].size);
    const int count = calls.size();
    const bool is_planar = block_.parameters[to.array].is_planar;
    list<value> bits;  // The segment of each plane in turn.
    for (int byte = 0; byte < count * size; byte += 4) bits.push({});
    for (int element = 0; element < count; ++element) {
      for (int i = to.parts.first; i < to.parts.first + to.parts.count; ++i) {
        const ir::part& each = element_.parts[i];
        const int byte =
            is_planar ? (count * each.offset) + (element * ir::size_of(each.of)) : (element * size) + each.offset;
        out_.packed.pack(bits.begin(), byte, code_.result_of(calls[element], each.of, i));
      }
    }
    for (value& word : bits) word = word ? word : code_.number(0);
    const int planes = is_planar ? to.parts.count : 1;
    const int words = bits.size() / planes;
    const int width = static_cast<int>(ir::common_divisor(words, 4));
    for (int plane = 0; plane < planes; ++plane) {
      if (plane > 0) {
        const value length = block_.plane_length(to.array);
        number = compute_.add(number, compute_.shift_right(length, std::countr_zero(static_cast<unsigned>(count))));
      }
      const value first = compute_.times(number, words / width);
      for (int i = 0; i < words; i += width) {
        const value vector = code_.vector(&bits[(plane * words) + i], width);
        code_.write({block_.memory(to.array), compute_.plus(first, i / width), 4 * width}, vector);
      }
    }
  }

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  ir::arithmetic& compute_ = out_.compute;
  ir::argument_block& block_ = out_.block;
  const stages& fused_;
  const ir::element_function& element_ = fused_.element;
  passes::report_writer report_{out_};
  list<value> failures_;  ///< The flag after each element of the segment under way.
};

}  // namespace sheen::generator::schedule
