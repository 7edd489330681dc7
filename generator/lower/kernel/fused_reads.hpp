// The `fused` parameter of an algorithm's kernel. Reading a block of it loads whole vectors of each array, and calls
// the stages for each element.
#pragma once

#include <sheen/generator/lower/kernel/fused_stages.hpp>

namespace sheen::generator::lower {

class fused_reads final : fused_stages, public block_source {
 public:
  using fused_stages::fused_stages;

  /// Adds the count, the rows and the columns, and then what the stages take.
  constexpr void add_to_block() {
    extents_ = binder_.add(parameter_kind::value, "count", word_);
    binder_.add(parameter_kind::value, "rows", word_);
    binder_.add(parameter_kind::value, "columns", word_);
    add_parameters();
  }

  /// The parameter's own place.
  constexpr value make(const layout& form) {
    const value scalars[] = {extent(0), extent(1), extent(2), places_.null};
    return binder_.holding(form, scalars);
  }

  constexpr value read(value number, const layout& block, value into) override {
    const layout& form = result_of(plan_.outputs[0]);
    const int count = block.size / form.size;
    const scoped_value outer_where(code_.where);
    memory_.out.skips_checks = true;
    if (!into) into = memory_.local.make(block);
    const int cost_before = code_.cost;
    const int loops_before = code_.loops;
    begin_block(number, count);
    put_next(into, form);
    if (count > 1 && (code_.cost - cost_before > cheap_cost || code_.loops != loops_before)) {
      const value first = compute_.times(number, count);
      memory_.control.count(1, memory_.code.number(count), [&](value element) {
        begin_block(compute_.add(first, element), 1);
        put_next(places_.advance(into, element, form.size), form);
      });
    }
    while (element_ < count_) put_next(places_.offset_by(into, std::int64_t{element_} * form.size), form);
    return into;
  }

 private:
  /// In bytes. A stage tends to read larger elements only in part.
  static constexpr int widest_block = 128;

  /// In instructions. Dearer stages run in a loop, since a copy for each element would gain nothing.
  static constexpr int cheap_cost = 160;

  struct loaded_array {
    int array, first_word;
  };

  constexpr void begin_block(value number, int count) {
    number_ = number;
    count_ = count;
    element_ = 0;
    loaded_.truncate(0);
    words_.truncate(0);
  }

  constexpr void put_next(value place, const layout& form) {
    const int root = plan_.outputs[0];
    if (plan_.nodes[root].function) {
      memory_.work_on(own_index());
      forget_results();
      put(place, form, compute(root));
    } else {
      memory_.copy(place, element_of(first_parameters_[root], form), form);
    }
    ++element_;
  }

  constexpr value extent(int which) {
    return compute_.natural(memory_.load(binder_.value_at(extents_ + which, word_), word_));
  }

  constexpr value own_index() { return compute_.natural(compute_.plus(compute_.times(number_, count_), element_)); }

  constexpr value own_coordinate(int axis) override {
    value rest = own_index();
    for (int inner = plan_.rank - 1; inner > axis; --inner)
      rest = compute_.binary(opcode::divide, rest, extent(inner + 3 - plan_.rank));
    return compute_.natural(axis == 0 ? rest : compute_.binary(opcode::remainder, rest, extent(axis + 3 - plan_.rank)));
  }

  constexpr value read_array(const plan_node& /*reader*/, const plan_node& source, int array,
                             type_id /*taken*/) override {
    return element_of(array, memory_.forms[source.element]);
  }

  constexpr value element_of(int array, const layout& form) {
    const int size = count_ * form.size;
    const value block = places_.advance(memory_.inputs.elements(array, form), number_, size);
    const value own = places_.offset_by(block, std::int64_t{element_} * form.size);
    if (form.size > widest_block || form.scalars > small_object_limit) return own;
    if (size % 4 != 0 || size > widest_block) {
      // A stage would check what it read through the pointer.
      const value copy = memory_.local.make(form);
      return memory_.copy(copy, own, form), copy;
    }
    int which = 0;
    while (which < loaded_.size() && loaded_[which].array != array) ++which;
    if (which == loaded_.size()) {
      loaded_.push({array, words_.size()});
      memory_.read_words(places_[block], size, words_);
    }
    list<value> scalars;
    const part* parts = memory_.forms.parts_of(form);
    for (int i = 0; i < form.scalars; ++i)
      scalars.push(memory_.out.packed.unpack(&words_[loaded_[which].first_word],
                                             (element_ * form.size) + parts[i].offset, parts[i].form->held_as));
    return binder_.holding(form, scalars.begin());
  }

  ir::arithmetic& compute_ = memory_.compute;
  const layout& word_ = memory_.forms[unsigned_type];
  int extents_ = 0;  ///< In the argument block.

  // Of the block being read.
  value number_{};
  int count_ = 0, element_ = 0;
  list<loaded_array> loaded_;
  list<value> words_;
};

}  // namespace sheen::generator::lower
