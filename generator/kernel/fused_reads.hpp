// The `fused` parameter of an algorithm's kernel. Reading a block of it loads whole vectors of each array, and calls
// the stages for each element.
#pragma once

#include <sheen/generator/kernel/fused_stages.hpp>

namespace sheen::generator::kernel {

class fused_reads final : fused_stages, public lower::block_source {
 public:
  using fused_stages::fused_stages;

  /// Adds the count, the rows and the columns, and then what the stages take.
  constexpr void add_to_block() {
    extents_ = block_.add(parameter_kind::value, "count", compute_.unsigned_word);
    block_.add(parameter_kind::value, "rows", compute_.unsigned_word);
    block_.add(parameter_kind::value, "columns", compute_.unsigned_word);
    for (const plan_node& node : plan_.nodes) add_parameters(node);
    if (!root_.function) array_ = block_.add(parameter_kind::input, "input", memory_.forms[root_.element], 1);
  }

  /// The parameter's own place.
  constexpr value make(const layout& form) {
    const value scalars[] = {extent(0), extent(1), extent(2), places_.null};
    return binder_.holding(form, scalars);
  }

  constexpr value read(id number, const layout& block, value into) override {
    const layout& form = root_.function ? result_of(plan_.nodes.size() - 1) : memory_.forms[root_.element];
    const int count = block.size / form.size;
    const scoped_value outer_where(code_.where);
    if (!into) into = memory_.local.make(block);
    const int cost_before = code_.cost;
    const int loops_before = memory_.control.loop_count;
    begin_block(number, count);
    put_next(into, form);
    if (count > 1 && (code_.cost - cost_before > cheap_cost || memory_.control.loop_count != loops_before)) {
      const id first = compute_.times(number, count);
      memory_.control.count(code_.number(1), code_.number(count), [&](id element) {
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

  constexpr void begin_block(id number, int count) {
    number_ = number;
    count_ = count;
    element_ = 0;
    loaded_.truncate(0);
    words_.truncate(0);
  }

  constexpr void put_next(value place, const layout& form) {
    if (root_.function) memory_.failures->work_on(own_index());
    const value found = root_.function ? compute(plan_.nodes.size() - 1) : element_of(array_, form);
    root_.function&& form.is_scalar ? memory_.store(place, form, found) : memory_.copy(place, found, form);
    ++element_;
  }

  constexpr id extent(int which) {
    const layout& form = compute_.unsigned_word;
    return compute_.natural(memory_.load(block_.place_of(extents_ + which, form), form));
  }

  constexpr id own_index() { return compute_.natural(compute_.plus(compute_.times(number_, count_), element_)); }

  constexpr id own_coordinate(int axis) override {
    id rest = own_index();
    for (int inner = plan_.rank - 1; inner > axis; --inner)
      rest = compute_.binary(op::divide, rest, extent(inner + 3 - plan_.rank), compute_.unsigned_word);
    return compute_.natural(
        axis == 0 ? rest : compute_.binary(op::remainder, rest, extent(axis + 3 - plan_.rank), compute_.unsigned_word));
  }

  constexpr value read_array(const plan_node& /*reader*/, const plan_node& source, int array,
                             type_id /*taken*/) override {
    return element_of(array, memory_.forms[source.element]);
  }

  constexpr value element_of(int array, const layout& form) {
    const int size = count_ * form.size;
    const value block = places_.advance(block_.elements(array), number_, size);
    if (size % 4 != 0 || size > widest_block || form.scalars > lower::small_object_limit)
      return places_.offset_by(block, std::int64_t{element_} * form.size);
    int which = 0;
    while (which < loaded_.size() && loaded_[which].array != array) ++which;
    if (which == loaded_.size()) {
      loaded_.push({array, words_.size()});
      for (const id word : memory_.packed.load_words(places_[block], size)) words_.push(word);
    }
    list<value> scalars;
    const lower::part* parts = memory_.forms.parts_of(form);
    for (int i = 0; i < form.scalars; ++i)
      scalars.push(memory_.packed.unpack(&words_[loaded_[which].first_word], (element_ * form.size) + parts[i].offset,
                                         *parts[i].form));
    return binder_.holding(form, scalars.begin());
  }

  lower::arithmetic& compute_ = memory_.compute;
  const plan_node root_ = plan_.nodes.empty() ? plan_node{} : plan_.nodes[plan_.nodes.size() - 1];
  int extents_ = 0, array_ = 0;  ///< In the argument block.

  // Of the block being read.
  id number_{};
  int count_ = 0, element_ = 0;
  list<loaded_array> loaded_;
  list<id> words_;
};

}  // namespace sheen::generator::kernel
