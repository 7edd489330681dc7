// Joins the parameters of a stage or a workgroup kernel to the argument block.
#pragma once

#include <string>

#include <sheen/generator/kernel/argument_block.hpp>
#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::kernel {

class parameter_binder {
 public:
  constexpr parameter_binder(lower::memory& store, source_index& texts, argument_block& block)
      : memory_(store), texts_(texts), block_(block) {}

  constexpr const layout& plain_layout(type_id type, position where, const char* what) {
    const layout& form = memory_.forms[type];
    if (form.holds_pointers) {
      refuse(where, std::string(what) + " holds a pointer, which cannot pass between the host and a device",
             "use an index, or make an array a std::span<const T> parameter of its own");
    }
    return form;
  }

  [[nodiscard]] constexpr bool is_view(const function& stage, int which) const {
    const record_role role = ir_.types[parameter_type(ir_, stage, which)].role;
    return role == record_role::span || role == record_role::mdspan;
  }

  // Each of these adds to the block, and gives the number there.

  constexpr int add(const function& stage, int which, parameter_kind kind, type_id element, int rank) {
    const position where = parameter_of(stage, which).where;
    const layout& form = plain_layout(element, where ? where : stage.where, "this parameter");
    if (ir_.types[parameter_type(ir_, stage, which)].role == record_role::span) rank = 1;
    return block_.add(kind, where ? to_string(texts_.spell(where)) : "", form, rank);
  }

  constexpr int add_view(const function& stage, int which, parameter_kind kind) {
    const type& taken = ir_.types[parameter_type(ir_, stage, which)];
    return add(stage, which, kind, taken.target, taken.length);
  }

  constexpr int add_bound(const function& stage, int which, bool is_resident) {
    if (is_view(stage, which)) return add_view(stage, which, parameter_kind::view);
    return add(stage, which, is_resident ? parameter_kind::view : parameter_kind::value,
               parameter_type(ir_, stage, which), 0);
  }

  constexpr int add_object(const plan_node& node) {
    if (!node.state) return 0;
    return block_.add(parameter_kind::value, "this",
                      plain_layout(node.state, ir_.functions[node.function].where, "this function object"));
  }

  constexpr lower::argument object(const plan_node& node, int slot) {
    const type_id taken = ir_.variables[ir_.functions[node.function].parameters.first].type;
    const layout& form = memory_.forms[ir_.types.referred(taken)];
    return {node.state ? block_.place_of(slot, form) : memory_.local.make(form), true};
  }

  /// The place of a view, or of a bound argument.
  constexpr value place_of(const function& stage, int which, int slot, bool is_resident) {
    const layout& form = memory_.forms[parameter_type(ir_, stage, which)];
    if (!is_view(stage, which)) return is_resident ? block_.elements(slot) : block_.place_of(slot, form);
    list<value> scalars;
    for (int i = 0; i < form.scalars; ++i) scalars.push(i == 0 ? block_.elements(slot) : block_.extent(slot, i - 1));
    return holding(form, scalars.begin());
  }

  constexpr lower::argument pass(const function& stage, int which, value place) {
    const layout& form = memory_.forms[parameter_type(ir_, stage, which)];
    const bool by_value = form.is_scalar && !ir_.types.is_reference(parameter_of(stage, which).type);
    return {by_value ? memory_.load(place, form) : place, true};
  }

  /// A new object with these scalars, which is not expected to change.
  constexpr value holding(const layout& form, const value* scalars) {
    const value place = memory_.local.make(form);
    const lower::part* parts = memory_.forms.parts_of(form);
    for (int i = 0; i < form.scalars; ++i)
      memory_.store(memory_.places.offset_by(place, parts[i].offset), *parts[i].form, scalars[i]);
    memory_.places.objects[memory_.places[place].root].is_frozen = true;
    return place;
  }

 private:
  constexpr const variable& parameter_of(const function& stage, int which) {
    return ir_.variables[stage.parameters.first + (stage.has_object ? 1 : 0) + which];
  }

  lower::memory& memory_;
  program& ir_ = memory_.ir;
  source_index& texts_;
  argument_block& block_;
};

constexpr bool is_resident(const plan_node& node, int bound) {
  return bound < 64 && (node.resident_arguments >> bound & 1) != 0;
}

}  // namespace sheen::generator::kernel
