// Runs the planner once for each type of chain, and keeps its plan or its refusal.
#pragma once

#include <cstddef>
#include <meta>
#include <type_traits>

#include <sheen/detail/planner.hpp>

namespace sheen::detail {

consteval bool starts_chain(step_kind kind) {
  return kind == step_kind::array || kind == step_kind::indices || kind == step_kind::source;
}

template <std::size_t Count> struct chain_plan {
  operation operations[Count];
};

template <std::size_t Count> struct planning {
  chain_plan<Count> plan;
  item_facts result;
  refusal problem;
  bool runs = false;
};

template <class... Steps> consteval planning<sizeof...(Steps)> plan_chain() {
  planning<sizeof...(Steps)> outcome;
  if (((Steps::facts.kind == step_kind::refused) || ...)) return outcome;
  const step_facts steps[] = {Steps::facts...};
  planned_value stack[sizeof...(Steps) + max_inputs];
  try {
    outcome.result = planner(steps, outcome.plan.operations, stack, sizeof...(Steps)).plan();
    outcome.runs = true;
  } catch (const refusal& problem) {
    outcome.problem = problem;
  }
  return outcome;
}

template <class... Steps> inline constexpr planning<sizeof...(Steps)> planning_of = plan_chain<Steps...>();

/// The part of the planning that the run time needs. It is hidden, like the kernels that it points to.
template <class... Steps> [[gnu::visibility("hidden")]] inline constexpr chain_plan<sizeof...(Steps)> plan_of = planning_of<Steps...>.plan;

template <class Input, class... Steps> struct argument_planning<Input, chain<Steps...>> {
  template <class... All> static consteval planned_argument of() {
    constexpr const auto& planned = planning_of<All...>;
    planned_argument made{^^chain<Steps...>,
                          planned.result,
                          {
                              plan_of<All...>.operations, sizeof...(All), sizeof...(All) > sizeof...(Steps)},
                          planned.problem};
    if (made.problem.none() && made.data.element == std::meta::info{})
      refuse({"a chain that is an argument must give an array"});
    return made;
  }

  static consteval planned_argument outcome() {
    try {
      if constexpr (starts_chain(Steps...[0] ::facts.kind))
        return of<Steps...>();
      else if constexpr (!std::is_void_v<Input>)
        return of<Input, Steps...>();
      else
        refuse({"a fragment that is an argument is applied to the step's input, and sheen::indices gives none"});
    } catch (const refusal& problem) {
      return {.problem = problem};
    }
  }
};

}  // namespace sheen::detail
