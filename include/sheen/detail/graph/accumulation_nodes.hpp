// Checks that a stage with accumulators fits its inputs, and adds the algorithm that runs it.
#pragma once

#include <cstddef>
#include <meta>
#include <vector>

#include <sheen/detail/graph/stage_nodes.hpp>

namespace sheen::detail {

template <class Target> using padded_element = Target::padded;

/// The stage's index and inputs as one array, which is never stored.
consteval graph_value pack_inputs(typed_graph& graph, const step_facts& step, const node_site& site) {
  const std::meta::info function = step.function;
  check_parameter_count(step, site.array_count());
  std::vector<std::meta::info> parts;
  if (takes_index(function)) {
    const int rank = parameter_of(function, 0).rank;
    if (rank != site.inputs[0].type.rank)
      refuse({"stage ", function, " takes an index of rank ", rank, ", but its input has rank ",
              site.inputs[0].type.rank});
    parts.push_back(index_type(rank));
  }
  int position = static_cast<int>(parts.size());
  for (const graph_value& input : site.inputs.subspan(static_cast<std::size_t>(site.first_array()))) {
    while (is_accumulator(function, static_cast<std::size_t>(position))) ++position;
    if (reading_of(function, position++, input.type).kind != read_kind::element) {
      refuse({"stage ", function, " adds to arrays, so it reads its inputs as elements; bind the array for parameter ",
              position, " as an argument"});
    }
    parts.push_back(input.type.element);
  }
  if (parts.size() == 1 && !takes_index(function)) return site.inputs[0];
  return add_own_stage(graph, site.inputs, name_of(function), {std::meta::substitute(^^kernels::pack, parts)});
}

consteval void add_accumulation(typed_graph& graph, const step_facts& step, const node_site& site,
                                graph_values& results) {
  using std::meta::reflect_constant;
  const std::meta::info function = step.function;
  const graph_value input = pack_inputs(graph, step, site);
  const std::meta::info algorithm = std::meta::substitute(
      ^^accumulation,
      {
          reflect_constant(function), reflect_constant(step.resident_arguments | bind_arguments(function, site.bound)),
          reflect_constant(step.count), reflect_constant(input.node != site.inputs[0].node), owner_of(function)});
  std::vector<std::meta::info> unpadding;
  for (std::size_t position = 0; position < parameter_count(function); ++position) {
    if (!is_accumulator(function, position)) continue;
    const int output = results.size();
    const kernel_abi::node first{.kind = node_kind::algorithm,
                                 .step = site.step,
                                 .input_count = 1,
                                 .argument_count = chain_count(site.bound),
                                 .further_outputs = accumulator_count(function) - 1,
                                 .is_user_code = true};
    const kernel_abi::node further{.kind = node_kind::output, .step = site.step, .input_count = 1};
    const parameter_facts target = parameter_of(function, position);
    const std::meta::info type = std::meta::remove_cvref(parameter_type(function, position));
    const std::meta::info padded = std::meta::dealias(std::meta::substitute(^^padded_element, {
                                                                                                  type}));
    unpadding.push_back(padded == target.element ? std::meta::info{}
                                                 : std::meta::substitute(^^kernels::unpad, {
                                                                                               type}));
    typed_node made{.planned = {output == 0 ? first : further, name_of(function)},
                    .type = {padded, target.rank, input.type.tag},
                    .function = algorithm,
                    .output = output};
    given_extents given = extents_of_output(step, output);
    if (given.from == extents_from::input) given = step.extents;
    if (resolve_extents(given, "over() for stage ", function, input.type.rank, made.planned.extents) != target.rank) {
      refuse({"parameter ", position + 1, " of stage ", function, " has rank ", target.rank,
              ", so over() must give it ", target.rank, " extent(s)"});
    }
    results.push(graph.add(made));
    output == 0 ? graph.join(input, {read_kind::element}) : graph.join(results[0]);
    if (output == 0) site.join_arguments(graph);
  }
  for (int output = 0; output < results.size(); ++output) {
    if (unpadding[output] != std::meta::info{})
      results[output] = add_own_stage(graph, {&results[output], 1}, "unpad", {unpadding[output]});
  }
}

}  // namespace sheen::detail
