// Checks that a stage fits its inputs, and adds its node.
#pragma once

#include <algorithm>
#include <cstddef>
#include <meta>
#include <span>

#include <sheen/detail/graph/generic_steps.hpp>
#include <sheen/detail/graph/typed_graph.hpp>

namespace sheen::detail {

/// Where a node's values are, and what it reads.
struct node_site {
  int step = 0;
  std::span<const graph_value> inputs;  ///< The first has no element if it is `indices`, and gives only extents.
  const planned_arguments& bound;

  [[nodiscard]] consteval int first_array() const { return inputs[0].type.element == std::meta::info{} ? 1 : 0; }
  [[nodiscard]] consteval int array_count() const { return static_cast<int>(inputs.size()) - first_array(); }

  [[nodiscard]] consteval kernel_abi::node node(node_kind kind) const {
    return {.kind = kind,
            .step = step,
            .input_count = static_cast<int>(inputs.size()),
            .argument_count = chain_count(bound)};
  }

  consteval void join_arguments(typed_graph& graph) const {
    for (const planned_argument& each : bound) {
      if (each.node != 0) graph.join({each.node});
    }
  }
};

/// Gives the rank of the extents that `over` or `groups` was given, and sets the rule for them.
consteval int resolve_extents(const given_extents& given, const char* setter, std::meta::info function, int input_rank,
                              size_rule& rule) {
  rule = {given.from, given.slot};
  if (given.from != extents_from::function) return given.from == extents_from::fixed ? given.rank : input_rank;
  const auto resize = std::meta::extract<resize_facts>(
      std::meta::substitute(^^resize_facts_of, {
                                                   given.function, std::meta::reflect_constant(input_rank)}));
  if (resize.rank == 0) {
    refuse({"the function given to ", setter, function, " must take the input's ", input_rank,
            " extent(s) as ints, and return an integer or a std::array of them"});
  }
  rule.resize = resize.call;
  return resize.rank;
}

consteval bool takes_index(std::meta::info function) {
  return function != std::meta::info{} && parameter_count(function) > 0 &&
         parameter_of(function, 0).form == parameter_form::index;
}

/// The parameters that are left for its inputs.
consteval int input_parameters(const step_facts& step) {
  return static_cast<int>(parameter_count(step.function)) - step.count - (takes_index(step.function) ? 1 : 0) -
         (step.kind == step_kind::accumulation ? accumulator_count(step.function) : 0);
}

consteval void check_parameter_count(const step_facts& step, int inputs) {
  const int parameters = static_cast<int>(parameter_count(step.function));
  if (inputs == input_parameters(step)) return;
  for (int position = 1; position < parameters - step.count; ++position) {
    if (parameter_of(step.function, static_cast<std::size_t>(position)).form == parameter_form::index) {
      refuse({"a sheen::index must be the first parameter of stage ", step.function});
    }
  }
  refuse({"stage ", step.function, " has ", parameters, " parameter(s), but is given ",
          takes_index(step.function) ? "an index, " : "", inputs, " input(s) and ", step.count, " bound argument(s)"});
}

consteval reading reading_of(std::meta::info function, int position, const item_facts& input) {
  parameter_facts parameter = parameter_of(function, static_cast<std::size_t>(position));
  if (parameter.form == parameter_form::index) parameter = {parameter_form::value, index_type(parameter.rank)};
  const bool is_element = parameter.form == parameter_form::value;
  const bool converts =
      is_element && std::meta::is_arithmetic_type(parameter.element) && std::meta::is_arithmetic_type(input.element);
  if (parameter.element != input.element && !converts) {
    refuse({"parameter ", position + 1, " of stage ", function, " reads ", parameter.element, ", but its input holds ",
            input.element});
  }
  check_no_pointer("stage ", function, input.element);
  if (!is_element && parameter.form != parameter_form::span && parameter.rank != input.rank) {
    refuse({"parameter ", position + 1, " of stage ", function, " has rank ", parameter.rank,
            ", but its input has rank ", input.rank});
  }
  if (parameter.form == parameter_form::window) return {read_kind::window, parameter.window};
  return {is_element ? read_kind::element : read_kind::gather};
}

consteval void check_ranks(std::meta::info function, const node_site& site, const reading* readings, int rank) {
  if (takes_index(function) && parameter_of(function, 0).rank != rank) {
    refuse({"stage ", function, " takes an index of rank ", parameter_of(function, 0).rank,
            ", but its output has rank ", rank});
  }
  for (int input = 0; input < static_cast<int>(site.inputs.size()); ++input) {
    if (readings[input].kind != read_kind::gather && site.inputs[input].type.rank != rank) {
      refuse({"stage ", function, " has an output of rank ", rank, ", but reads input ", input + 1, ", of rank ",
              site.inputs[input].type.rank, ", by position; read it through a span or an mdspan"});
    }
  }
}

consteval graph_value add_broadcast(typed_graph& graph, const graph_value& input, int rank);

/// Puts a stage that broadcasts before each input that has fewer axes than another, or that the user has reshaped.
consteval void add_broadcasts(typed_graph& graph, graph_values& inputs, const generator::list<reading>& readings) {
  int rank = 0, count = 0;
  for (int input = 0; input < inputs.size(); ++input) {
    if (readings[input].kind == read_kind::gather) continue;
    rank = std::max(rank, inputs[input].type.rank);
    ++count;
  }
  for (int input = 0; input < inputs.size() && count > 1; ++input) {
    graph_value& each = inputs[input];
    if (readings[input].kind == read_kind::element && each.type.element != std::meta::info{} &&
        (each.type.rank < rank || graph.types[each.node].may_stretch))
      each = add_broadcast(graph, each, rank);
  }
}

/// `chosen` has a `resize` if that gives the extents.
consteval graph_value add_stage(typed_graph& graph, const step_facts& step, node_site site, const char* name,
                                const chosen_stage& chosen = {}) {
  const std::meta::info function = step.function;
  const int first = site.first_array(), count = static_cast<int>(site.inputs.size());
  typed_node made{.planned = {site.node(node_kind::stage), name},
                  .function = function,
                  .resident_arguments = step.resident_arguments | bind_arguments(function, site.bound)};
  kernel_abi::node& node = made.planned.node;
  node.reads_index = takes_index(function);
  check_parameter_count(step, site.array_count());

  const bool has_own_extents = step.extents.from != extents_from::input || chosen.resize != nullptr;
  bool has_axes = has_own_extents || first > 0;
  generator::list<reading> readings;
  if (first > 0) readings.push({count == 1 ? read_kind::gather : read_kind::element});
  for (int input = first; input < count; ++input) {
    readings.push(reading_of(function, input - first + (node.reads_index ? 1 : 0), site.inputs[input].type));
    has_axes = has_axes || (readings[input].kind != read_kind::gather && site.inputs[input].type.rank > 0);
  }
  for (int input = count - 1; input >= 0; --input) {
    if (has_axes && site.inputs[input].type.rank == 0)
      readings[input].kind = read_kind::gather;  // Every element reads the scalar.
    if (readings[input].kind != read_kind::gather) made.planned.leading_input = input;
  }
  graph_values inputs;
  for (const graph_value& each : site.inputs) inputs.push(each);
  node.broadcasts = chosen.broadcasts && !has_own_extents;
  if (node.broadcasts && count > 1) add_broadcasts(graph, inputs, readings);
  site.inputs = {inputs.begin(), inputs.end()};

  int rank = chosen.rank;
  if (chosen.resize != nullptr)
    made.planned.extents = {extents_from::function, extents_slot, chosen.resize};
  else
    rank = resolve_extents(step.extents, "over() for stage ", function,
                           site.inputs[made.planned.leading_input].type.rank, made.planned.extents);
  check_ranks(function, site, readings.begin(), rank);
  made.type = {result_type(function), rank, site.inputs[0].type.tag};
  if (step.generic != std::meta::info{}) check_no_pointer("stage ", function, made.type.element);
  node.has_values = has_own_extents || step.count > 0 || has_state(function);
  node.is_user_code = step.generic == std::meta::info{} ? site.step != 0 : chosen.is_user_code;

  // Copies of a chain on a loop's arrays are known to be one value already.
  made.is_shareable =
      !has_state(function) && chain_count(site.bound) == step.count && (!has_own_extents || site.step == 0);
  if (made.is_shareable) {
    generator::list<int> sources;
    for (const graph_value& each : inputs) sources.push(each.node);
    for (const planned_argument& each : site.bound) sources.push(each.node);
    if (const int same = graph.same_stage(made, sources)) return {same, made.type};
  }
  const graph_value added = graph.add(made);
  for (int input = 0; input < readings.size(); ++input) graph.join(site.inputs[input], readings[input]);
  site.join_arguments(graph);
  return added;
}

/// A stage of Sheen's that no step stands for.
consteval graph_value add_own_stage(typed_graph& graph, std::span<const graph_value> inputs, const char* name,
                                    const chosen_stage& chosen) {
  const planned_arguments none;
  return add_stage(graph, {.kind = step_kind::stage, .function = call_operator_of(chosen.object)}, {0, inputs, none},
                   name, chosen);
}

template <int Rank> shape with_leading_ones(const void* /*options*/, const shape& input, const shape& /*last_input*/) {
  shape padded{Rank};
  for (int axis = 0, added = Rank - input.rank; axis < Rank; ++axis)
    padded.extents[axis] = axis < added ? 1 : input.extents[axis - added];
  return padded;
}

consteval graph_value add_broadcast(typed_graph& graph, const graph_value& input, int rank) {
  using std::meta::reflect_constant;
  const graph_value made = add_own_stage(
      graph, {&input, 1}, "broadcast",
      {std::meta::substitute(^^kernels::broadcast,
                             {
                                 input.type.element, reflect_constant(input.type.rank), reflect_constant(rank)}),
       std::meta::extract<resize_call>(std::meta::substitute(^^with_leading_ones,
                                                             {
                                                                 reflect_constant(rank)})),
       rank});
  graph.shape[made.node].stretches = true;
  return made;
}

}  // namespace sheen::detail
