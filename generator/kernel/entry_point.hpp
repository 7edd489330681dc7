// The entry point. Each invocation owns a stretch of consecutive output elements that fills whole words. It computes
// them together if they lie in one row, and otherwise one at a time, so no stage ever runs past the end.
#pragma once

#include <sheen/generator/kernel/element_function.hpp>
#include <sheen/generator/kernel/tap_loader.hpp>

namespace sheen::generator::kernel {

/// The largest that every device has.
inline constexpr std::uint32_t group_size = 128;

class entry_point {
 public:
  constexpr entry_point(lower::memory& store, argument_block& block, inputs& read, const element_function& element,
                        int rank)
      : memory_(store), block_(block), inputs_(read), element_(element), rank_(rank) {}

  /// The number of elements in a stretch. A cheap stage gets a whole vector of output, since memory is what limits it.
  /// One that reads buffers itself does not, because neighbouring invocations would then read far apart.
  [[nodiscard]] constexpr int length() const {
    const int size = element_.result->size;
    int found = 4 / static_cast<int>(lower::common_divisor(size, 4));
    if (element_.has_loops || element_.reads_buffers) return found;
    int widest = size;
    for (const input& each : inputs_.arrays) widest = each.element->size > widest ? each.element->size : widest;
    while (2 * found * size <= vector_size && 2 * found * widest <= 4 * vector_size &&
           2 * found * (element_.cost + inputs_.taps.size()) <= stretch_cost_limit) {
      found *= 2;
    }
    return found;
  }

  constexpr id build() {
    const int count = length();
    code_.set_group_size(code_.specialization_constant(invocation_count_constant, group_size));
    const spirv::function_code outer = code_.begin_function();
    code_.current.label = "main";
    const id number = compute_.add(invocation(), block_.first_invocation());
    const id first = compute_.times(number, count);
    const id total = block_.element_count();
    const lower::fork any = flow_.begin_if(compute_.below(first, total));
    if (count == 1) {
      compute_stretch(site_of(first), number, 1);
    } else if (element_.stores_result || count * element_.cost > unrolled_cost_limit) {
      compute_singly(first, count);
    } else {
      const site start = site_of(first);
      lower::fork together = flow_.begin_if(is_one_stretch(start, count));
      compute_stretch(start, number, count);
      flow_.begin_else(together);
      compute_singly(first, count);
      flow_.end_if(together);
    }
    flow_.end_if(any);
    return code_.end_function(outer, {}, {});
  }

 private:
  static constexpr int vector_size = 16;

  /// In instructions. A driver copies the element function into each call.
  static constexpr int stretch_cost_limit = 1024, unrolled_cost_limit = 4096;

  constexpr id invocation() {
    const id vector = code_.vector_type(3);
    const id type = code_.pointer_type(SpvStorageClassInput, vector);
    const id variable = code_.declare(SpvOpVariable, type, {}, code_.literal(SpvStorageClassInput));
    code_.decorate(SpvOpDecorate, variable, {SpvDecorationBuiltIn, SpvBuiltInGlobalInvocationId});
    return code_.extract(code_.emit(SpvOpLoad, vector, variable), code_.word, 0);
  }

  constexpr site site_of(id index) {
    site found{index};
    for (int axis = rank_ - 1; axis > 0; --axis) {
      const id extent = block_.extent(argument_block::output, axis);
      const id outer = compute_.binary(op::divide, index, extent, compute_.unsigned_word);
      found.coordinates[axis] = compute_.subtract(index, compute_.multiply(outer, extent));
      index = outer;
    }
    found.coordinates[0] = index;
    return found;
  }

  constexpr id is_one_stretch(const site& start, int count) {
    id holds = compute_.below(compute_.plus(start.index, count - 1), block_.element_count());
    if (rank_ == 0) return holds;
    const int last = rank_ - 1;
    const id column = start.coordinates[last];
    bool has_rows = inputs_.own.coordinates[0] || inputs_.own.coordinates[1] || inputs_.own.coordinates[2];
    for (int i = 0; i < inputs_.arrays.size(); ++i) {
      const input& each = inputs_.arrays[i];
      has_rows = has_rows || each.is_window || each.has_own_extents;
      const margins reach = margins_of(inputs_, i, count);
      if (reach.before > 0) holds = compute_.both(holds, compute_.below(code_.number(reach.before - 1), column));
      if (reach.after == 0) continue;
      const id end = compute_.plus(column, count - 1 + reach.after);
      holds = compute_.both(holds, compute_.below(end, block_.extent(each.array, last)));
    }
    if (!has_rows || last == 0) return holds;
    const id end = compute_.plus(column, count - 1);
    return compute_.both(holds, compute_.below(end, block_.extent(argument_block::output, last)));
  }

  constexpr void compute_singly(id first, int count) {
    const id end = code_.extended(GLSLstd450UMin, code_.word, compute_.plus(first, count), block_.element_count());
    flow_.count(first, end, [&](id index) { compute_stretch(site_of(index), index, 1); });
  }

  constexpr void compute_stretch(const site& start, id number, int count) {
    const layout& form = *element_.result;
    tap_loader taps(memory_, block_, inputs_, start, number, count);
    if (element_.stores_result) {
      code_.at[call(start, taps, 0)].is_live = true;
      return record_failure(start);
    }
    const bool fills_words = count * form.size % 4 == 0;
    const int output = memory_.places[block_.elements(argument_block::output)].root;
    const lower::part* parts = memory_.forms.parts_of(form);
    list<id> bits;
    for (int byte = 0; byte < count * form.size && fills_words; byte += 4) bits.push({});
    for (int element = 0; element < count; ++element) {
      const id made = call(start, taps, element);
      for (int i = 0; i < form.scalars; ++i) {
        const id scalar = code_.result(made, parts[i].form->held_as, i, form.scalars);
        if (fills_words) {
          memory_.packed.pack(bits.begin(), (element * form.size) + parts[i].offset, *parts[i].form, scalar);
        } else {
          memory_.packed.write({output, number, form.size, parts[i].offset}, *parts[i].form, scalar);
        }
      }
    }
    // Lavapipe makes slower code if the branch comes after the stores.
    record_failure(start);
    if (fills_words) store(number, bits);
  }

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

  constexpr id call(const site& start, tap_loader& taps, int element) {
    list<id> arguments;
    if (inputs_.own.index) arguments.push(compute_.plus(start.index, element));
    for (int axis = 0; axis < rank_; ++axis) {
      const int step = axis == rank_ - 1 ? element : 0;
      if (inputs_.own.coordinates[axis]) arguments.push(compute_.plus(start.coordinates[axis], step));
    }
    for (const tap& each : inputs_.taps) arguments.push(taps.load(each, element));
    const id made = code_.call(element_.code, arguments);
    const lower::report& written = memory_.written;
    code_.at[made].has_effects = written.checks_emitted + written.prints_emitted > 0;
    if (written.checks_emitted > 0) failures_.push(memory_.places.failure.load());
    return made;
  }

  constexpr void store(id number, const list<id>& bits) {
    for (id& word : bits) word = word ? word : code_.number(0);
    const int width = static_cast<int>(lower::common_divisor(bits.size(), 4));
    const id first = compute_.times(number, bits.size() / width);
    for (int i = 0; i < bits.size(); i += width) {
      const id vector = width == 1 ? bits[i] : code_.construct(code_.vector_type(width), &bits[i], width);
      memory_.packed.store(block_.base(argument_block::output, width), compute_.plus(first, i / width), vector, width);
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
