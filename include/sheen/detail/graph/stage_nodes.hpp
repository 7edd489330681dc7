// Checks that a stage fits its inputs, and adds its node.
#pragma once

#include <cstddef>
#include <meta>
#include <span>

#include <sheen/detail/graph/generic_steps.hpp>
#include <sheen/detail/graph/typed_graph.hpp>

namespace sheen::detail {

/// Where a node's values are, and what it reads.
struct node_site {
  int step = 0;
  std::span<const graph_value> inputs;  ///< After `indices`, one with no element.
  const planned_arguments& bound;

  [[nodiscard]] consteval int array_count() const {
    return inputs[0].type.element == std::meta::info{} ? 0 : static_cast<int>(inputs.size());
  }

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

consteval bool takes_index(std::meta::info function) { return parameter_of(function, 0).form == parameter_form::index; }

consteval void check_parameter_count(const step_facts& step, int inputs, bool reads_index) {
  const int parameters = static_cast<int>(parameter_count(step.function));
  for (int position = 1; position < parameters - step.count; ++position) {
    if (parameter_of(step.function, static_cast<std::size_t>(position)).form == parameter_form::index) {
      refuse({"a sheen::index must be the first parameter of stage ", step.function});
    }
  }
  if (inputs == 0 && !reads_index) {
    refuse({"stage ", step.function, " follows sheen::indices, so its first parameter must be a sheen::index"});
  }
  if (parameters != (reads_index ? 1 : 0) + inputs + step.count) {
    refuse({"stage ", step.function, " has ", parameters, " parameter(s), but is given ",
            reads_index ? "an index, " : "", inputs, " input(s) and ", step.count, " bound argument(s)"});
  }
}

consteval reading reading_of(std::meta::info function, int position, const item_facts& input) {
  const parameter_facts parameter = parameter_of(function, static_cast<std::size_t>(position));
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
  for (int input = 0; input < site.array_count(); ++input) {
    if (readings[input].kind != read_kind::gather && site.inputs[input].type.rank != rank) {
      refuse({"stage ", function, " has an output of rank ", rank, ", but reads input ", input + 1, ", of rank ",
              site.inputs[input].type.rank, ", by position; read it through a span or an mdspan"});
    }
  }
}

/// `chosen` has a `resize` if that gives the extents.
consteval graph_value add_stage(typed_graph& graph, const step_facts& step, const node_site& site, const char* name,
                                const chosen_stage& chosen = {}) {
  const std::meta::info function = step.function;
  const int count = site.array_count();
  typed_node made{.planned = {site.node(node_kind::stage), name},
                  .function = function,
                  .resident_arguments = step.resident_arguments | bind_arguments(function, site.bound)};
  kernel_abi::node& node = made.planned.node;
  node.reads_index = takes_index(function);
  check_parameter_count(step, count, node.reads_index);

  const bool has_own_extents = step.extents.from != extents_from::input || chosen.resize != nullptr;
  bool has_axes = has_own_extents;
  generator::list<reading> readings;
  for (int input = 0; input < count; ++input) {
    readings.push(reading_of(function, input + (node.reads_index ? 1 : 0), site.inputs[input].type));
    has_axes = has_axes || (readings[input].kind != read_kind::gather && site.inputs[input].type.rank > 0);
  }
  for (int input = count - 1; input >= 0; --input) {
    if (has_axes && site.inputs[input].type.rank == 0)
      readings[input].kind = read_kind::gather;  // Every element reads the scalar.
    if (readings[input].kind != read_kind::gather) made.planned.leading_input = input;
  }
  if (count == 0) readings.push({read_kind::gather});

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

  const graph_value added = graph.add(made);
  for (int input = 0; input < readings.size(); ++input) graph.join(site.inputs[input], readings[input]);
  site.join_arguments(graph);
  return added;
}

}  // namespace sheen::detail
