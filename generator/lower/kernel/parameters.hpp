// Joins the parameters of a stage or a workgroup kernel to the argument block.
#pragma once

#include <string>

#include <sheen/generator/lower/kernel/plan.hpp>
#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

class parameter_binder {
 public:
  constexpr parameter_binder(memory& store, source_index& texts, record_writer& record)
      : memory_(store), texts_(texts), record_(record) {}

  constexpr const layout& plain_layout(type_id type, position where, const char* what) {
    const layout& form = memory_.forms[type];
    if (form.holds_pointers) {
      refuse(where, std::string(what) + " holds a pointer, which cannot pass between the host and a device",
             "use an index, or make an array a std::span<const T> parameter of its own");
    }
    if (form.is_extended)
      refuse(where, std::string(what) + " holds a 'long double', which a device does not have", "use double");
    return form;
  }

  [[nodiscard]] constexpr bool is_view(const function& stage, int which) const {
    const record_role role = tree_.types[parameter_type(tree_, stage, which)].role;
    return role == record_role::span || role == record_role::mdspan;
  }

  // Each of these adds to the block, and gives the number there.

  constexpr int add(parameter_kind kind, std::string_view label, const layout& form, int rank = 0) {
    return block_.add({kind, record_.add_text(label), 0, std::uint32_t(form.size), std::uint32_t(rank)},
                      form.alignment);
  }

  constexpr int add(const function& stage, int which, parameter_kind kind, type_id element, int rank) {
    const position where = parameter_of(stage, which).where;
    const layout& form = plain_layout(element, where ? where : stage.where, "this parameter");
    if (tree_.types[parameter_type(tree_, stage, which)].role == record_role::span) rank = 1;
    return add(kind, where ? to_string(texts_.spell(where)) : "", form, rank);
  }

  constexpr int add_view(const function& stage, int which, parameter_kind kind) {
    const type& taken = tree_.types[parameter_type(tree_, stage, which)];
    return add(stage, which, kind, taken.target, taken.length);
  }

  constexpr int add_bound(const function& stage, int which, bool is_resident) {
    if (is_view(stage, which)) return add_view(stage, which, parameter_kind::view);
    return add(stage, which, is_resident ? parameter_kind::view : parameter_kind::value,
               parameter_type(tree_, stage, which), 0);
  }

  constexpr int add_object(const plan_node& node) {
    if (!node.state) return 0;
    return add(parameter_kind::value, "this",
               plain_layout(node.state, tree_.functions[node.function].where, "this function object"));
  }

  constexpr argument object(const plan_node& node, int slot) {
    const type_id taken = tree_.variables[tree_.functions[node.function].parameters.first].type;
    const layout& form = memory_.forms[tree_.types.referred(taken)];
    return {node.state ? value_at(slot, form) : memory_.local.make(form), true};
  }

  /// The place of a parameter that is a value. Push constants are copied, as they may not be indexed freely.
  constexpr value value_at(int parameter, const layout& form) {
    if (block_.is_in_buffer()) {
      lower::object whole{storage::buffer, &form, 0, {}, 0, memory_.code.memory({.kind = ir::space::arguments})};
      whole.size = static_cast<int>(block_.parameters[parameter].offset) + form.size;
      return memory_.places.offset_by(memory_.places.add_object(whole), block_.parameters[parameter].offset);
    }
    list<value> words;
    for (int byte = 0; byte < form.size; byte += 4) words.push(block_.word(block_.first_word(parameter) + (byte / 4)));
    list<value> scalars;
    const part* parts = memory_.forms.parts_of(form);
    for (int i = 0; i < form.scalars; ++i)
      scalars.push(memory_.out.packed.unpack(words.begin(), parts[i].offset, parts[i].form->held_as));
    return holding(form, scalars.begin());
  }

  /// The place of a view, or of a bound argument.
  constexpr value place_of(const function& stage, int which, int slot, bool is_resident) {
    const layout& form = memory_.forms[parameter_type(tree_, stage, which)];
    if (!is_view(stage, which)) return is_resident ? memory_.inputs.elements(slot, form) : value_at(slot, form);
    list<value> scalars;
    scalars.push(memory_.inputs.elements(slot, memory_.forms[tree_.types[form.type].target]));
    for (int axis = 0; axis < form.scalars - 1; ++axis) scalars.push(block_.extent(slot, axis));
    return holding(form, scalars.begin());
  }

  constexpr argument pass(const function& stage, int which, value place) {
    const layout& form = memory_.forms[parameter_type(tree_, stage, which)];
    const bool by_value = form.is_scalar && !tree_.types.is_reference(parameter_of(stage, which).type);
    return {by_value ? memory_.load(place, form) : place, true};
  }

  /// A new object with these scalars, which is not expected to change.
  constexpr value holding(const layout& form, const value* scalars) {
    const value place = memory_.local.make(form);
    const part* parts = memory_.forms.parts_of(form);
    for (int i = 0; i < form.scalars; ++i)
      memory_.store(memory_.places.offset_by(place, parts[i].offset), *parts[i].form, scalars[i]);
    memory_.places.objects[memory_.places[place].root].is_frozen = true;
    return place;
  }

 private:
  constexpr const variable& parameter_of(const function& stage, int which) {
    return tree_.variables[stage.parameters.first + (stage.has_object ? 1 : 0) + which];
  }

  memory& memory_;
  program& tree_ = memory_.tree;
  source_index& texts_;
  record_writer& record_;
  ir::argument_block& block_ = memory_.out.block;
};

constexpr bool is_resident(const plan_node& node, int bound) {
  return bound < 64 && (node.resident_arguments >> bound & 1) != 0;
}

}  // namespace sheen::generator::lower
