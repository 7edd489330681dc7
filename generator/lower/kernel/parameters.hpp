// Joins the parameters of a stage or a workgroup kernel to the argument block.
#pragma once

#include <string>
#include <utility>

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
             "use an index, or hold a sheen::array in an argument");
    }
    if (form.is_extended)
      refuse(where, std::string(what) + " holds a 'long double', which a device does not have", "use double");
    return form;
  }

  [[nodiscard]] constexpr bool is_view(const function& stage, int which) const {
    return generator::is_view(tree_.types[parameter_type(tree_, stage, which)].role);
  }

  /// How many of the block's parameters a bound argument or a function object of this type takes.
  constexpr int width_of(type_id type) {
    if (generator::is_view(tree_.types[type].role) || !memory_.forms[type].holds_pointers) return 1;
    const holder parts = holder_of(type);
    return parts.arrays.size() + (parts.other_bytes > 0 ? 1 : 0);
  }

  // Each of these adds to the block, and gives the number there.

  constexpr int add(parameter_kind kind, std::string_view label, const layout& form, int rank = 0) {
    return block_.add({kind, record_.add_text(label), 0, std::uint32_t(form.size), std::uint32_t(rank)},
                      form.alignment);
  }

  constexpr int add(const function& stage, int which, parameter_kind kind, type_id element, int rank) {
    const position where = parameter_of(stage, which).where;
    const layout& form = plain_layout(element, where ? where : stage.where, "this parameter");
    if (const type& taken = tree_.types[parameter_type(tree_, stage, which)]; generator::is_view(taken.role))
      rank = taken.length;
    return add(kind, where ? to_string(texts_.spell(where)) : "", form, rank);
  }

  constexpr int add_view(const function& stage, int which, parameter_kind kind) {
    const type& taken = tree_.types[parameter_type(tree_, stage, which)];
    return add(stage, which, kind, taken.target, taken.length);
  }

  constexpr int add_bound(const function& stage, int which, bool is_resident) {
    if (is_view(stage, which)) return add_view(stage, which, parameter_kind::view);
    const type_id taken = parameter_type(tree_, stage, which);
    const position where = parameter_of(stage, which).where;
    if (memory_.forms[taken].holds_pointers)
      return add_holder(taken, where ? to_string(texts_.spell(where)) : "", where ? where : stage.where,
                        "this parameter");
    return add(stage, which, is_resident ? parameter_kind::view : parameter_kind::value, taken, 0);
  }

  constexpr int add_object(const plan_node& node) {
    if (!node.state) return 0;
    if (memory_.forms[node.state].holds_pointers)
      return add_holder(node.state, "this", tree_.functions[node.function].where, "this function object");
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
    if (form.holds_pointers) return holder_at(parameter, form);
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
    add_view_scalars(form, slot, scalars);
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
  struct held_array {
    int offset;
    type_id type;
  };

  /// A value with `sheen::array`s in it. Its parameters are a view for each, and then its other bytes, closed up.
  struct holder {
    list<held_array> arrays;  ///< By their offsets.
    int other_bytes = 0;
  };

  constexpr void find_arrays(const layout& form, int offset, holder& found) {
    if (!form.holds_pointers || form.is_scalar) return;
    if (tree_.types[form.type].role == record_role::array) {
      found.arrays.push({offset, form.type});
      found.other_bytes -= form.size;
      for (int at = found.arrays.size() - 1; at > 0 && found.arrays[at - 1].offset > offset; --at)
        std::swap(found.arrays[at - 1], found.arrays[at]);
    } else if (form.element) {
      for (int byte = 0; byte < form.size; byte += form.element->size) find_arrays(*form.element, offset + byte, found);
    } else {
      memory_.forms.each_field(form.type,
                               [&](const layout& member, int within) { find_arrays(member, offset + within, found); });
    }
  }

  constexpr holder holder_of(type_id type) {
    holder found;
    found.other_bytes = memory_.forms[type].size;
    find_arrays(memory_.forms[type], 0, found);
    return found;
  }

  constexpr int add_holder(type_id type, std::string_view label, position where, const char* what) {
    const holder parts = holder_of(type);
    layout rest = memory_.forms[type];
    int pointers = 0;
    const part* scalars = memory_.forms.parts_of(rest);
    for (int i = 0; i < rest.scalars; ++i) pointers += scalars[i].form->is_pointer ? 1 : 0;
    if (pointers != parts.arrays.size() || rest.is_extended) plain_layout(type, where, what);
    const int first = block_.parameters.size();
    for (const held_array& each : parts.arrays) {
      const auto& held = tree_.types[each.type];
      add(parameter_kind::view, label, plain_layout(held.target, where, what), held.length);
    }
    rest.size = parts.other_bytes;
    if (rest.size > 0) add(parameter_kind::value, label, rest);
    return first;
  }

  constexpr value holder_at(int first, const layout& form) {
    const holder found = holder_of(form.type);
    list<value> words, scalars;
    for (int byte = 0; byte < found.other_bytes; byte += 4)
      words.push(block_.word(block_.first_word(first + found.arrays.size()) + (byte / 4)));
    const part* parts = memory_.forms.parts_of(form);
    while (scalars.size() < form.scalars) {
      const part next = parts[scalars.size()];
      int earlier = 0, offset = next.offset;
      for (; earlier < found.arrays.size() && found.arrays[earlier].offset < next.offset; ++earlier)
        offset -= memory_.forms[found.arrays[earlier].type].size;
      if (next.form->is_pointer)
        add_view_scalars(memory_.forms[found.arrays[earlier].type], first + earlier, scalars);
      else
        scalars.push(memory_.out.packed.unpack(words.begin(), offset, next.form->held_as));
    }
    return holding(form, scalars.begin());
  }

  constexpr void add_view_scalars(const layout& view, int slot, list<value>& scalars) {
    scalars.push(memory_.inputs.elements(slot, memory_.forms[tree_.types[view.type].target]));
    for (int axis = 0; axis < view.scalars - 1; ++axis) scalars.push(block_.extent(slot, axis));
  }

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
