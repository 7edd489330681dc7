// Computes a few consecutive elements of one row together, and stores them as whole words.
#pragma once

#include <sheen/generator/kernel/carried_taps.hpp>
#include <sheen/generator/kernel/element_function.hpp>

namespace sheen::generator::kernel {

class stretch_writer {
 public:
  constexpr stretch_writer(lower::memory& store, argument_block& block, inputs& read, const element_function& element,
                           int rank)
      : memory_(store), block_(block), inputs_(read), element_(element), rank_(rank) {}

  /// Takes the taps that `carried` has from there.
  constexpr void compute(const stretch& where, carried_taps* carried = nullptr) {
    const site& start = where.start;
    const id number = where.number;
    const int count = where.length;
    const layout& form = *element_.result;
    tap_loader taps(memory_, block_, inputs_, where);
    if (element_.stores_result) {
      code_.at[call(start, taps, carried, 0)].is_live = true;
      return record_failure(start);
    }
    const bool is_planar = block_.is_planar(argument_block::output);
    const bool fills_words = count * form.size % 4 == 0;
    const int output = memory_.places[block_.elements(argument_block::output)].root;
    const lower::part* parts = memory_.forms.parts_of(form);
    list<id> bits;
    for (int byte = 0; byte < count * form.size && fills_words; byte += 4) bits.push({});
    for (int element = 0; element < count; ++element) {
      const id made = call(start, taps, carried, element);
      for (int i = 0; i < form.scalars; ++i) {
        const id scalar = code_.result(made, parts[i].form->held_as, i, form.scalars);
        if (fills_words) {
          const int byte = is_planar ? (count * parts[i].offset) + (element * parts[i].form->size)
                                     : (element * form.size) + parts[i].offset;
          memory_.packed.pack(bits.begin(), byte, *parts[i].form, scalar);
        } else {
          memory_.packed.write({output, number, form.size, parts[i].offset}, *parts[i].form, scalar);
        }
      }
    }
    // Lavapipe makes slower code if the branch comes after the stores.
    if (carried && has_failed) {
      note_failure();
    } else {
      record_failure(start);
    }
    if (fills_words) store(number, bits, is_planar ? form.scalars : 1, count);
  }

  /// If this variable is set, a stretch of a strip does not record a failure, but only makes the variable non-zero.
  id has_failed{};

 private:
  /// Of the first element of the stretch that has one. Where all is well, this costs one branch for them all.
  constexpr void record_failure(const site& start) {
    if (failures_.empty()) return;
    id any = code_.number(0);
    for (const id each : failures_) any = compute_.merge(any, each);
    const lower::fork failed = flow_.begin_if(compute_.below(code_.number(0), any));
    id number = failures_.pop();
    id element = code_.number(failures_.size());
    while (!failures_.empty()) {
      const id earlier = failures_.pop();
      const id held = compute_.equal(earlier, code_.number(0));
      number = compute_.select(held, number, earlier);
      element = compute_.select(held, element, code_.number(failures_.size()));
    }
    memory_.written.record(number, compute_.add(start.index, element));
    flow_.end_if(failed);
  }

  constexpr void note_failure() {
    id any = code_.emit(SpvOpLoad, code_.word, has_failed);
    while (!failures_.empty()) any = compute_.merge(any, failures_.pop());
    code_.emit(SpvOpStore, {}, has_failed, any);
  }

  constexpr id call(const site& start, tap_loader& taps, carried_taps* carried, int element) {
    list<id> arguments;
    if (inputs_.own.index) arguments.push(compute_.plus(start.index, element));
    for (int axis = 0; axis < rank_; ++axis) {
      const int step = axis == rank_ - 1 ? element : 0;
      if (inputs_.own.coordinates[axis]) arguments.push(compute_.plus(start.coordinates[axis], step));
    }
    for (int which = 0; which < inputs_.taps.size(); ++which) {
      const id kept = carried ? carried->find(which, element) : id{};
      arguments.push(kept ? kept : taps.load(inputs_.taps[which], element));
    }
    const id made = code_.call(element_.code, arguments);
    const lower::report& written = memory_.written;
    code_.at[made].has_effects = written.checks_emitted + written.prints_emitted > 0;
    if (written.checks_emitted > 0) failures_.push(memory_.places.failure.load());
    return made;
  }

  /// `bits` holds the stretch of each plane in turn.
  constexpr void store(id number, const list<id>& bits, int planes, int count) {
    for (id& word : bits) word = word ? word : code_.number(0);
    const int words = bits.size() / planes;
    const int width = static_cast<int>(lower::common_divisor(words, 4));
    const id base = block_.base(argument_block::output, width);
    for (int plane = 0; plane < planes; ++plane) {
      if (plane > 0) {
        const id length = block_.plane_length(argument_block::output);
        number = compute_.add(number, compute_.shift_right(length, std::countr_zero(static_cast<unsigned>(count))));
      }
      const id first = compute_.times(number, words / width);
      for (int i = 0; i < words; i += width) {
        const id* from = &bits[(plane * words) + i];
        const id vector = width == 1 ? *from : code_.construct(code_.vector_type(width), from, width);
        memory_.packed.store(base, compute_.plus(first, i / width), vector, width);
      }
    }
  }

  lower::memory& memory_;
  spirv::builder& code_ = memory_.code;
  lower::arithmetic& compute_ = memory_.compute;
  lower::flow& flow_ = memory_.control;
  argument_block& block_;
  inputs& inputs_;
  const element_function& element_;
  int rank_;
  list<id> failures_;  ///< The flag after each element of the stretch under way.
};

}  // namespace sheen::generator::kernel
