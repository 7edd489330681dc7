// Calls the stages of a plan for one element, each once. Where that element is, and how its arrays are read, is left
// open.
#pragma once

#include <sheen/generator/lower/aliases.hpp>
#include <sheen/generator/lower/built_ins.hpp>
#include <sheen/generator/lower/byte_moves.hpp>
#include <sheen/generator/lower/calls.hpp>
#include <sheen/generator/lower/checks.hpp>
#include <sheen/generator/lower/cooperation.hpp>
#include <sheen/generator/lower/destructors.hpp>
#include <sheen/generator/lower/expressions.hpp>
#include <sheen/generator/lower/kernel/parameters.hpp>
#include <sheen/generator/lower/loops.hpp>
#include <sheen/generator/lower/recursion.hpp>
#include <sheen/generator/lower/statements.hpp>

namespace sheen::generator::lower {

class fused_stages {
 public:
  constexpr fused_stages(memory& store, source_index& texts, const plan& stages, record_writer& record)
      : memory_(store), plan_(stages), binder_(store, texts, record), lowering_(store, texts) {
    for (int i = 0; i < stages.nodes.size(); ++i) {
      first_parameters_.push(0);
      results_.push({});
    }
  }
  constexpr virtual ~fused_stages() = default;

 protected:
  constexpr virtual value own_coordinate(int axis) = 0;

  /// The place of what `reader` takes from an array: a window, or its own element.
  constexpr virtual value read_array(const plan_node& reader, const plan_node& source, int array, type_id taken) = 0;

  /// The place of a window on what a stage computes.
  constexpr virtual value read_produced(int /*producer*/, type_id /*taken*/) {
    internal_error(code_.where, "a window is fused into an algorithm");
  }

  constexpr const layout& result_of(int node) {
    if (!plan_.nodes[node].function) return memory_.forms[plan_.nodes[node].element];
    const function& stage = tree_.functions[plan_.nodes[node].function];
    return binder_.plain_layout(tree_.types.referred(stage.result), stage.where, "this stage's result");
  }

  /// Adds those of each node to the argument block.
  constexpr void add_parameters() {
    for (int which = 0; which < plan_.nodes.size(); ++which) {
      const plan_node& node = plan_.nodes[which];
      first_parameters_[which] = block_.parameters.size();
      if (!node.function) {
        add_array(which);
        continue;
      }
      const function& stage = tree_.functions[node.function];
      const int first_bound = first_input(stage) + node.sources.count;
      binder_.add_object(node);
      for (int i = first_bound; i < parameter_count(stage); ++i)
        binder_.add_bound(stage, i, is_resident(node, i - first_bound));
      if (splits_layers(stage)) binder_.add(parameter_kind::value, "layers", memory_.forms[int_type]);
      if (node.is_guarded) binder_.add(parameter_kind::view, "goes_on", memory_.forms[bool_type]);
      if (node.twins.count > 0) binder_.add(parameter_kind::value, "twin", memory_.forms[int_type]);
    }
  }

  /// Starts on another element.
  constexpr void forget_results() {
    for (value& each : results_) each = {};
  }

  /// A stage's result: a scalar, or the place of anything else.
  constexpr value compute(int which) {
    if (results_[which]) return results_[which];
    const plan_node& node = plan_.nodes[which];
    const function& stage = tree_.functions[node.function];
    const int first_bound = first_input(stage) + node.sources.count;
    int slot = first_parameters_[which];
    code_.where = stage.where;
    list<argument> arguments;
    if (stage.has_object) arguments.push(binder_.object(node, slot));
    slot += node.state ? binder_.width_of(node.state) : 0;
    int hidden = slot;  // The parameters that the function does not have.
    for (int i = first_bound; i < parameter_count(stage); ++i)
      hidden += binder_.width_of(parameter_type(tree_, stage, i));
    for (int i = 0; i < parameter_count(stage); ++i) {
      const type_id taken = parameter_type(tree_, stage, i);
      const int source =
          i < first_input(stage) || i >= first_bound ? -1 : plan_.edges[node.sources.first + i - first_input(stage)];
      const value place = i >= first_bound ? binder_.place_of(stage, i, slot, is_resident(node, i - first_bound))
                          : source < 0     ? index(memory_.forms[taken], hidden)
                          : binder_.is_view(stage, i) ? binder_.place_of(stage, i, first_parameters_[source], false)
                                                      : read_source(node, source, taken);
      arguments.push(binder_.pass(stage, i, place));
      if (i >= first_bound) slot += binder_.width_of(taken);
    }
    const int guard = hidden + (splits_layers(stage) ? 1 : 0);
    const value result = node.twins.count > 0 ? reuse_or_call(which, arguments, guard) : call(which, arguments, guard);
    return results_[which] = result;
  }

  constexpr value holding(const layout& form, value scalar) { return binder_.holding(form, &scalar); }

  /// Puts what `compute` gives at a place.
  constexpr void put(value place, const layout& form, value result) {
    form.is_scalar ? memory_.store(place, form, result) : memory_.copy(place, result, form);
  }

  memory& memory_;
  program& tree_ = memory_.tree;
  ir::kernel& code_ = memory_.code;
  ir::argument_block& block_ = memory_.out.block;
  pointers& places_ = memory_.places;

  const plan& plan_;
  parameter_binder binder_;
  list<int> first_parameters_;  ///< Of each node.

 private:
  [[nodiscard]] constexpr int first_input(const function& stage) const { return takes_index(tree_, stage) ? 1 : 0; }

  /// It is named after the parameter that reads it.
  constexpr void add_array(int which) {
    const plan_node& array = plan_.nodes[which];
    for (const plan_node& reader : plan_.nodes) {
      for (int i = 0; i < reader.sources.count; ++i) {
        if (plan_.edges[reader.sources.first + i] != which) continue;
        const function& stage = tree_.functions[reader.function];
        const int added = binder_.add(stage, first_input(stage) + i, parameter_kind::input, array.element, array.rank);
        block_.parameters[added].is_planar = array.is_planar;
        return;
      }
    }
    binder_.add(parameter_kind::input, "input", memory_.forms[array.element], 1);
  }

  /// A kernel has three axes, so the two slowest of an index with four are one there.
  [[nodiscard]] constexpr bool splits_layers(const function& stage) const {
    return takes_index(tree_, stage) && tree_.types[parameter_type(tree_, stage, 0)].length == 4;
  }

  constexpr value call(int which, const list<argument>& arguments, int guard) {
    if (!plan_.nodes[which].is_guarded) return call_at_once(which, arguments);
    const layout& form = result_of(which);
    const layout& flag = memory_.forms[bool_type];
    const value place = memory_.local.make(form);
    fork chosen = memory_.control.begin_if(memory_.load(memory_.inputs.unchecked_elements(guard, flag), flag));
    put(place, form, call_at_once(which, arguments));
    memory_.control.begin_else(chosen);
    put(place, form, form.is_scalar ? memory_.zero(form) : value{});
    memory_.control.end_if(chosen);
    return form.is_scalar ? memory_.load(place, form) : place;
  }

  constexpr value call_at_once(int which, const list<argument>& arguments) {
    const position where = code_.where = tree_.functions[plan_.nodes[which].function].where;
    const value result = lowering_.call(plan_.nodes[which].function, arguments.begin(), {}, where);
    const layout& form = result_of(which);
    return form.is_scalar && result < 0 ? memory_.load(result, form) : result;
  }

  /// Only the run time knows whether two stages of one type are one value. Its parameter counts the twins from 1.
  constexpr value reuse_or_call(int which, const list<argument>& arguments, int guard) {
    const int parameter = guard + (plan_.nodes[which].is_guarded ? 1 : 0);
    const run twins = plan_.nodes[which].twins;
    for (int i = 0; i < twins.count; ++i) compute(plan_.edges[twins.first + i]);
    const layout& form = result_of(which);
    const layout& word = memory_.forms[int_type];
    const value twin = memory_.load(binder_.value_at(parameter, word), word);
    const value place = memory_.local.make(form);
    put(place, form, results_[plan_.edges[twins.first]]);
    for (int number = 0; number <= twins.count; number += number == 0 ? 2 : 1) {
      const fork chosen = memory_.control.begin_if(memory_.compute.equal(twin, code_.number(number)));
      put(place, form, number == 0 ? call(which, arguments, guard) : results_[plan_.edges[twins.first + number - 1]]);
      memory_.control.end_if(chosen);
    }
    return form.is_scalar ? memory_.load(place, form) : place;
  }

  constexpr value index(const layout& form, int layers_parameter) {
    value coordinates[4]{};
    const int first = form.scalars == 4 ? 1 : 0;
    for (int axis = first; axis < form.scalars; ++axis) coordinates[axis] = own_coordinate(axis - first);
    if (first > 0) {
      ir::arithmetic& numbers = memory_.compute;
      const layout& word = memory_.forms[unsigned_type];
      const value layers = numbers.natural(memory_.load(binder_.value_at(layers_parameter, word), word));
      coordinates[0] = numbers.natural(numbers.binary(opcode::divide, coordinates[1], layers));
      coordinates[1] = numbers.natural(numbers.binary(opcode::remainder, coordinates[1], layers));
    }
    return binder_.holding(form, coordinates);
  }

  /// The place of what a parameter of type `taken` reads from a source.
  constexpr value read_source(const plan_node& reader, int which, type_id taken) {
    const plan_node& source = plan_.nodes[which];
    if (source.function && tree_.types[taken].role == record_role::window) return read_produced(which, taken);
    const layout& form = memory_.forms[taken];
    const layout& given = result_of(which);
    value found{};
    if (source.function) {
      found = compute(which);
    } else {
      const int array = first_parameters_[which];
      found = source.rank == 0 ? memory_.inputs.elements(array, given) : read_array(reader, source, array, taken);
      if (tree_.types[taken].role == record_role::window) return found;
      if (form.is_scalar) found = memory_.load(found, given);
    }
    if (!form.is_scalar) return found;
    if (given.type != form.type && (given.type == half_type || form.type == half_type)) {
      refuse(tree_.functions[reader.function].where, "this stage's input would be converted to or from std::float16_t",
             "take the element as the type that it has, and convert it in the stage");
    }
    return holding(form, memory_.convert(found, given, form));
  }

  lowering lowering_;
  list<value> results_;
};

}  // namespace sheen::generator::lower
