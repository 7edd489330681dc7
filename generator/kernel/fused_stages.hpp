// Calls the stages of a plan for one element. Where that element is, and how its arrays are read, is left open.
#pragma once

#include <sheen/generator/kernel/parameters.hpp>
#include <sheen/generator/lower/built_ins.hpp>
#include <sheen/generator/lower/calls.hpp>
#include <sheen/generator/lower/checks.hpp>
#include <sheen/generator/lower/cooperation.hpp>
#include <sheen/generator/lower/expressions.hpp>
#include <sheen/generator/lower/loops.hpp>
#include <sheen/generator/lower/statements.hpp>

namespace sheen::generator::kernel {

class fused_stages {
 public:
  constexpr fused_stages(lower::memory& store, source_index& texts, const plan& stages, argument_block& block)
      : memory_(store), plan_(stages), block_(block), binder_(store, texts, block), lowering_(store, texts) {}
  constexpr virtual ~fused_stages() = default;

 protected:
  constexpr virtual id own_coordinate(int axis) = 0;

  /// The place of what `reader` takes from an array: a window, or its own element.
  constexpr virtual value read_array(const plan_node& reader, const plan_node& source, int array, type_id taken) = 0;

  /// The place of a window on what a stage computes.
  constexpr virtual value read_produced(int /*producer*/, type_id /*taken*/) {
    internal_error(code_.where, "a window is fused into an algorithm");
  }

  constexpr const layout& result_of(int node) {
    const function& stage = ir_.functions[plan_.nodes[node].function];
    return binder_.plain_layout(ir_.types.referred(stage.result), stage.where, "this stage's result");
  }

  /// Records, in `slots_`, the number in the block of the stage's object and then of each parameter.
  constexpr void add_parameters(const plan_node& node) {
    first_slots_.push(slots_.size());
    if (!node.function) return;
    const function& stage = ir_.functions[node.function];
    const int object_slot = slots_.size();
    const int first_input = takes_index(ir_, stage) ? 1 : 0;
    const int first_bound = first_input + node.sources.count;
    for (int i = 0; i <= parameter_count(stage); ++i) slots_.push(0);
    for (int i = first_input; i < first_bound; ++i) {
      const plan_node& source = plan_.nodes[plan_.sources[node.sources.first + i - first_input]];
      if (source.function) continue;
      slots_[object_slot + 1 + i] = binder_.add(stage, i, parameter_kind::input, source.element, source.rank);
      if (source.is_planar) block_.make_planar(slots_[object_slot + 1 + i]);
    }
    slots_[object_slot] = binder_.add_object(node);
    for (int i = first_bound; i < parameter_count(stage); ++i) {
      slots_[object_slot + 1 + i] = binder_.add_bound(stage, i, is_resident(node, i - first_bound));
    }
  }

  /// A stage's result: a scalar, or the place of anything else.
  constexpr value compute(int which) {
    const plan_node& node = plan_.nodes[which];
    const function& stage = ir_.functions[node.function];
    const int* slots = &slots_[first_slots_[which]];
    const int first_input = takes_index(ir_, stage) ? 1 : 0;
    code_.where = stage.where;
    list<lower::argument> arguments;
    if (stage.has_object) arguments.push(binder_.object(node, slots[0]));
    for (int i = 0; i < parameter_count(stage); ++i) {
      const type_id taken = parameter_type(ir_, stage, i);
      const int source = i - first_input;
      const int bound = source - node.sources.count;
      value place{};
      if (source < 0) {
        place = index(memory_.forms[taken]);
      } else if (bound >= 0 || binder_.is_view(stage, i)) {
        place = binder_.place_of(stage, i, slots[1 + i], bound >= 0 && is_resident(node, bound));
      } else {
        place = read_source(node, plan_.sources[node.sources.first + source], slots[1 + i], taken);
      }
      arguments.push(binder_.pass(stage, i, place));
    }
    code_.where = stage.where;
    const value result = lowering_.call(node.function, arguments.begin(), {}, stage.where);
    const layout& form = result_of(which);
    return form.is_scalar && result < 0 ? memory_.load(result, form) : result;
  }

  constexpr value holding(const layout& form, value scalar) { return binder_.holding(form, &scalar); }

  constexpr value index(const layout& form) {
    id coordinates[3]{};
    for (int axis = 0; axis < form.scalars; ++axis) coordinates[axis] = own_coordinate(axis);
    return binder_.holding(form, coordinates);
  }

  /// The place of what a parameter of type `taken` reads from a source.
  constexpr value read_source(const plan_node& reader, int which, int array, type_id taken) {
    const plan_node& source = plan_.nodes[which];
    if (source.function && ir_.types[taken].role == record_role::window) return read_produced(which, taken);
    const layout& form = memory_.forms[taken];
    const layout& given = source.function ? result_of(which) : memory_.forms[source.element];
    value found{};
    if (source.function) {
      found = compute(which);
    } else {
      found = source.rank == 0 ? block_.elements(array) : read_array(reader, source, array, taken);
      if (ir_.types[taken].role == record_role::window) return found;
      if (form.is_scalar) found = memory_.load(found, given);
    }
    if (!form.is_scalar) return found;
    if (given.type != form.type && (given.type == half_type || form.type == half_type)) {
      refuse(ir_.functions[reader.function].where, "this stage's input would be converted to or from std::float16_t",
             "take the element as the type that it has, and convert it in the stage");
    }
    return holding(form, memory_.compute.convert(found, given, form));
  }

  lower::memory& memory_;
  program& ir_ = memory_.ir;
  spirv::builder& code_ = memory_.code;
  lower::pointers& places_ = memory_.places;

  const plan& plan_;
  argument_block& block_;
  parameter_binder binder_;
  lower::lowering lowering_;
  list<int> slots_, first_slots_;
};

}  // namespace sheen::generator::kernel
