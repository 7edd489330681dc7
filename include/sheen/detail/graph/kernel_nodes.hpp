// Checks that a workgroup kernel fits its inputs, and adds a node for each of its outputs.
#pragma once

#include <cstddef>
#include <meta>
#include <vector>

#include <sheen/detail/graph/stage_nodes.hpp>

namespace sheen::detail {

consteval void check_view(std::meta::info function, std::size_t position, const item_facts& array, const char* what) {
  const parameter_facts view = parameter_of(function, position);
  if (view.element != array.element) {
    refuse({"parameter ", position + 1, " of kernel ", function, " views ", view.element, ", but its ", what, " holds ",
            array.element});
  }
  if (view.form != parameter_form::span && view.rank != array.rank) {
    refuse({"parameter ", position + 1, " of kernel ", function, " has rank ", view.rank, ", but its ", what,
            " has rank ", array.rank});
  }
}

/// The inputs go to the views in their order. Gives the one that each of the first `updated` outputs starts as.
consteval generator::list<int> match_inputs(std::meta::info function, const node_site& site, int outputs, int updated) {
  const int read_only = site.array_count() - updated;
  const std::vector<int> numbers = kernel_numbers(function, read_only);
  generator::list<int> kept;
  for (int position = 1, input = 0; input < site.array_count(); ++position) {
    const int number = numbers[static_cast<std::size_t>(position)];
    if (number >= outputs + read_only || (number >= updated && number < outputs)) continue;
    if (number < updated) kept.push(input);
    check_view(function, static_cast<std::size_t>(position), site.inputs[input++].type, "input");
  }
  return kept;
}

/// Sets how many groups there are.
consteval void plan_groups(const step_facts& step, int input_rank, const generator::list<typed_node>& outputs) {
  const parameter_facts group = parameter_of(step.function, 0);
  operation& planned = outputs[0].planned;
  planned.group = {group.rank, {group.group_extents[0], group.group_extents[1], group.group_extents[2]}};
  const int rank = resolve_extents(step.groups, "groups() for kernel ", step.function, input_rank, planned.groups);
  bool has_default = group.rank == 1;
  for (const typed_node& each : outputs) has_default = has_default || each.type.rank == group.rank;
  if (step.groups.from == extents_from::input ? !has_default : rank != group.rank) {
    refuse({"the group of kernel ", step.function, " has ", group.rank, " axes, so groups() must give it ", group.rank,
            " count(s)"});
  }
}

consteval void add_kernel(typed_graph& graph, const step_facts& step, const node_site& site, graph_values& results) {
  const std::meta::info function = step.function;
  const int count = writable_views(function);
  const int read_only = kernel_inputs(function, static_cast<std::size_t>(step.count));
  const int updated = site.array_count() - read_only;
  if (updated < 0 || updated > count) {
    refuse({"kernel ", function, " has ", read_only, " read-only view(s) besides its ", step.count,
            " bound argument(s), but is given ", site.array_count(), " input(s)"});
  }
  const generator::list<int> kept = match_inputs(function, site, count, updated);
  const int leading = kept.empty() ? 0 : kept[0];
  const std::uint64_t resident = step.resident_arguments | bind_arguments(function, site.bound);

  generator::list<typed_node> outputs;
  for (int output = 0; output < count; ++output) {
    const bool is_kept = output < updated;
    given_extents given = extents_of_output(step, output);
    if (given.from == extents_from::input && (!is_kept || updated == count)) given = step.extents;
    if (is_kept && given.from != extents_from::input)
      refuse({"kernel ", function, " updates its input in place, so over() cannot give it other extents"});

    const kernel_abi::node further{.kind = node_kind::output, .step = site.step, .input_count = 1};
    typed_node made{.planned = {output == 0 ? site.node(node_kind::kernel) : further, name_of(function)},
                    .function = function,
                    .resident_arguments = resident,
                    .output = output};
    operation& planned = made.planned;
    planned.leading_input = is_kept ? kept[output] : leading;
    planned.start = is_kept                        ? output_start::kept
                    : options_of(function).no_init ? output_start::unset
                                                   : output_start::zeros;
    const std::size_t position = kernel_position(function, read_only, output);
    made.type = {parameter_of(function, position).element,
                 resolve_extents(given, "over() for kernel ", function, site.inputs[planned.leading_input].type.rank,
                                 planned.extents),
                 site.inputs[0].type.tag};
    check_view(function, position, made.type, "result");
    outputs.push(made);
  }
  plan_groups(step, site.inputs[leading].type.rank, outputs);

  outputs[0].planned.node.further_outputs = count - 1;
  results.push(graph.add(outputs[0]));
  for (const graph_value& each : site.inputs) graph.join(each);
  site.join_arguments(graph);
  for (int output = 1; output < count; ++output) {
    results.push(graph.add(outputs[output]));
    graph.join(results[0]);
  }
}

}  // namespace sheen::detail
