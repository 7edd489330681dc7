// Fuses a plan's stages into one SPIR-V function that computes one output element.
#pragma once

#include <string>

#include <sheen/generator/kernel/inputs.hpp>
#include <sheen/generator/kernel/parameters.hpp>
#include <sheen/generator/lower/built_ins.hpp>
#include <sheen/generator/lower/calls.hpp>
#include <sheen/generator/lower/checks.hpp>
#include <sheen/generator/lower/cooperation.hpp>
#include <sheen/generator/lower/expressions.hpp>
#include <sheen/generator/lower/loops.hpp>
#include <sheen/generator/lower/statements.hpp>

namespace sheen::generator::kernel {

/// Its parameters are those of `inputs::own` that exist, then the taps.
struct element_function {
  id code{};
  const layout* result = nullptr;
  bool stores_result = false;  ///< It is too large to be returned as scalars.
  int cost = 0;
  bool has_loops = false, reads_buffers = false;
};

class fusion {
 public:
  constexpr fusion(lower::memory& store, source_texts& texts, const plan& stages, argument_block& block, inputs& read)
      : memory_(store),
        plan_(stages),
        block_(block),
        inputs_(read),
        binder_(store, texts, block),
        lowering_(store, texts) {}

  constexpr element_function build(std::string_view label) {
    const int root = plan_.nodes.size() - 1;
    const layout& form = result_of(root);
    block_.add(parameter_kind::output, "output", form, plan_.rank);
    for (int node = 0; node <= root; ++node) add_parameters(plan_.nodes[node]);

    const spirv::function_code outer_code = code_.begin_function();
    const lower::locals::outer_function outer_locals = memory_.local.begin_function();
    code_.current.label = label;
    if (ir_.has_prints) memory_.written.set_order(inputs_.own_index(), code_.number(0), code_.number(0));
    const value result = compute(root);

    element_function made{{}, &form, form.scalars > lower::small_object_limit};
    list<id> results;
    if (made.stores_result) {
      memory_.copy(places_.advance(block_.elements(argument_block::output), inputs_.own_index(), form.size), result,
                   form);
    } else {
      const lower::part* parts = memory_.forms.parts_of(form);
      for (int i = 0; i < form.scalars; ++i) {
        results.push(form.is_scalar ? result
                                    : memory_.load(places_.offset_by(result, parts[i].offset), *parts[i].form));
      }
    }
    places_.failure.is_possible = false;
    if (memory_.written.checks_emitted > 0) {
      const spirv::insertion first(code_, code_.current.prologue);
      places_.failure.store(code_.number(0));
    }
    memory_.local.end_function(outer_locals);

    list<id> parameters;
    if (inputs_.own.index) parameters.push(inputs_.own.index);
    for (const id coordinate : inputs_.own.coordinates) {
      if (coordinate) parameters.push(coordinate);
    }
    for (const tap& each : inputs_.taps) parameters.push(each.parameter);
    made.cost = code_.cost;
    made.has_loops = memory_.control.loop_count > 0;
    made.reads_buffers = memory_.buffer_reads > 0;
    made.code = code_.end_function(outer_code, parameters, results);
    return made;
  }

 private:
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
      if (!source.function)
        slots_[object_slot + 1 + i] = binder_.add(stage, i, parameter_kind::input, source.element, source.rank);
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
    for (int axis = 0; axis < form.scalars; ++axis) coordinates[axis] = inputs_.own_coordinate(axis);
    return binder_.holding(form, coordinates);
  }

  /// The place of what a parameter of type `taken` reads from a source.
  constexpr value read_source(const plan_node& reader, int which, int array, type_id taken) {
    const plan_node& source = plan_.nodes[which];
    const layout& form = memory_.forms[taken];
    const layout& given = source.function ? result_of(which) : memory_.forms[source.element];
    value found{};
    if (source.function) {
      found = compute(which);
    } else {
      const bool is_window = ir_.types[taken].role == record_role::window;
      const window_shape shape = is_window ? ir_.types[taken].window : window_shape{source.rank, {}, border::clamp};
      const int added = inputs_.add({array, &given, shape, is_window, reader.own_extents});
      if (is_window) return holding(form, places_.add_object({lower::storage::window, nullptr, 0, {}, added}));
      found = inputs_.element_at(added, nullptr);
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
  inputs& inputs_;
  parameter_binder binder_;
  lower::lowering lowering_;
  list<int> slots_, first_slots_;
};

}  // namespace sheen::generator::kernel
