// What one kernel computes, as the scheduler has decided: a graph of stages, or a workgroup kernel.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <sheen/generator/front/tree/program.hpp>

namespace sheen::generator::lower {

/// A stage, or an array if it has no function.
struct plan_node {
  function_id function{};
  std::string_view name{};
  run sources{};    ///< In `plan::edges`.
  type_id state{};  ///< The class of a function object that is not empty.
  std::uint64_t resident_arguments = 0;
  bool own_extents = false;
  bool is_guarded = false;  ///< A further parameter says whether to call it, or to give zeros.
  run twins{};  ///< In `plan::edges`: earlier calls of its function, one of which its last parameter may say is the
                ///< same.

  type_id element{};
  int rank = 0;
  bool is_planar = false;
};

/// The kernel's parameters are its outputs, and then those of each node in turn.
struct plan {
  list<plan_node> nodes;  ///< Each after its sources.
  list<int> edges;
  list<int> outputs;  ///< Nodes.
  int rank = 1;
  bool has_planar_output = false;

  [[nodiscard]] constexpr bool has_planes() const {
    bool found = has_planar_output;
    for (const plan_node& node : nodes) found = found || node.is_planar;
    return found;
  }

  [[nodiscard]] constexpr std::string name() const {
    std::string text;
    for (const plan_node& node : nodes) {
      if (!node.name.empty()) text.append(text.empty() ? "" : "|").append(node.name);
    }
    return text;
  }
};

struct workgroup_plan {
  plan_node call;
  int extents[3] = {1, 1, 1};  ///< Of x, y and z.
  int output_count = 1, input_count = 0;
  list<int> numbers;  ///< For each parameter but the group: from 0 the outputs, then the inputs, then the arguments.
  plan fused{};       ///< Of the last parameter, unless it has no nodes.
};

/// The type of a stage's parameter, counted without its object, and without a reference.
constexpr type_id parameter_type(const program& tree, const function& stage, int which) {
  return plain(tree.types.referred(tree.variables[stage.parameters.first + (stage.has_object ? 1 : 0) + which].type));
}

constexpr int parameter_count(const function& stage) { return stage.parameters.count - (stage.has_object ? 1 : 0); }

constexpr bool takes_index(const program& tree, const function& stage) {
  return parameter_count(stage) > 0 && tree.types[parameter_type(tree, stage, 0)].role == record_role::index;
}

/// The plan of one stage: its first parameter after any index reads an array, and the others are arguments.
constexpr plan plan_alone(const program& tree, plan_node stage) {
  const function& called = tree.functions[stage.function];
  const int input = takes_index(tree, called) ? 1 : 0;
  plan made;
  if (input > 0) made.rank = tree.types[parameter_type(tree, called, 0)].length;
  if (input < parameter_count(called)) {
    const type_id read = parameter_type(tree, called, input);
    const type& it = tree.types[read];
    const bool is_element = it.role == record_role::plain;
    const int rank = is_element ? made.rank : it.role == record_role::span ? 1 : it.length;
    if (input == 0) made.rank = rank;
    made.nodes.push({.element = is_element ? read : plain(it.target), .rank = rank});
    made.edges.push(0);
    stage.sources = {0, 1};
  }
  made.outputs.push(made.nodes.size());
  made.nodes.push(stage);
  return made;
}

}  // namespace sheen::generator::lower
