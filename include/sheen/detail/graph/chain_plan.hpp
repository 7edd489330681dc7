// Builds and schedules the graph once for each type of chain, and keeps its plan or its refusal.
#pragma once

#include <meta>
#include <span>

#include <sheen/detail/graph/builder.hpp>
#include <sheen/detail/graph/kernel_plans.hpp>
#include <sheen/generator/schedule/scheduler.hpp>

namespace sheen::detail {

inline constexpr int node_limit = 1 << 12;

/// Each list holds the usual schedule's, and then the other's.
struct planning {
  generator::bounded_list<operation, node_limit> operations;
  generator::bounded_list<kernel_abi::edge, 4 * node_limit> edges;
  int usual_operations = 0, usual_edges = 0;
  int step_count = 0, result_count = 0;
  std::meta::info result = ^^void;
  refusal problem;
  bool runs = false;

  /// Gives whether a node is contested.
  consteval bool add_schedule(const typed_graph& chain, bool stores_contested) {
    generator::schedule::graph scheduled;
    const bool is_contested = generator::schedule::schedule_graph(chain.shape, scheduled, stores_contested);
    if (operations.size + scheduled.nodes.size() > node_limit || edges.size + scheduled.edges.size() > 4 * node_limit)
      refuse({"this chain has more than ", node_limit, " steps, once its repeats are laid out; run it in parts"});
    kernel_planner kernels(chain, scheduled);
    for (int number = 0; number < scheduled.nodes.size(); ++number) operations.add(kernels.operation_of(number));
    for (const kernel_abi::edge& each : scheduled.edges) edges.add(each);
    return is_contested;
  }
};

consteval planning plan_chain(std::span<const step_facts> steps) {
  planning made;
  for (const step_facts& each : steps) {
    if (each.kind == step_kind::refused) return made;
  }
  try {
    typed_graph chain;
    graph_builder builder(chain);
    made.result = builder.build(steps);
    made.step_count = builder.step_count;
    made.result_count = chain.shape.nodes.back().input_count;
    const bool is_contested = made.add_schedule(chain, false);
    made.usual_operations = made.operations.size;
    made.usual_edges = made.edges.size;
    if (is_contested) made.add_schedule(chain, true);
    made.runs = true;
  } catch (const refusal& problem) {
    made.problem = problem;
  }
  return made;
}

template <class... Steps> inline constexpr planning planning_of = plan_chain(step_list<Steps...>);

template <int Operations, int Edges> struct stored_plan {
  consteval explicit stored_plan(const planning& made)
      : plan{made.step_count,
             {{operations, operations + made.usual_operations}, edges},
             {{operations + made.usual_operations, operations + Operations}, edges + made.usual_edges}} {
    for (int i = 0; i < Operations; ++i) operations[i] = made.operations.items[i];
    for (int i = 0; i < Edges; ++i) edges[i] = made.edges.items[i];
  }

  operation operations[Operations];
  kernel_abi::edge edges[Edges];
  chain_plan plan;
};

/// The part of the planning that the run time needs. It is hidden, like the kernels that it points to.
template <class... Steps> [[gnu::visibility("hidden")]]
inline constexpr stored_plan<planning_of<Steps...>.operations.size, planning_of<Steps...>.edges.size>
    plan_of{planning_of<Steps...>};

}  // namespace sheen::detail
