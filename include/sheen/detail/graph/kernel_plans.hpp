// Gives the nodes of a scheduled graph their code: a plan for each kernel, and the instance of each algorithm.
#pragma once

#include <algorithm>
#include <meta>
#include <vector>

#include <sheen/detail/compile/algorithm_passes.hpp>
#include <sheen/detail/graph/typed_graph.hpp>
#include <sheen/generator/schedule/choose_producers.hpp>

namespace sheen::detail {

class kernel_planner {
 public:
  consteval kernel_planner(const typed_graph& chain, const generator::schedule::graph& scheduled)
      : chain_(chain), all_(scheduled) {
    for (int i = 0; i < scheduled.nodes.size(); ++i) numbers_.push(0);
  }

  consteval operation operation_of(int number) {
    const kernel_abi::node& it = all_[number];
    operation made = it.kind == chain_.shape[it.origin].kind ? typed(number).planned : operation{};
    made.node = it;
    if (it.kind == node_kind::stage && it.launched_by == number) made.kernel = stage_kernel_of(number);
    if (it.kind == node_kind::kernel) made.kernel = workgroup_kernel_of(number);
    if (it.kind == node_kind::algorithm) made.run = algorithm_of(number);
    return made;
  }

 private:
  using type_list = std::vector<std::meta::info>;

  [[nodiscard]] consteval const typed_node& typed(int number) const { return chain_.types[all_[number].origin]; }

  template <class T> static consteval std::meta::info constant(const T& value) {
    return std::meta::reflect_constant(value);
  }

  consteval std::meta::info array_of(int number, int rank) const {
    return std::meta::substitute(
        ^^array_source, {
                            typed(number).type.element, constant(rank), constant(all_[number].plane_unit != 0)});
  }

  /// Adds the stages of the kernel that ends with `last`. They compute `recomputed` themselves.
  consteval void add_stages(int last, type_list& plan, int recomputed = 0) {
    for (int at = all_[last].first_fused; at != 0; at = all_[at].next_fused) {
      const kernel_abi::node& it = all_[at];
      const std::meta::info function = it.is_copy ? call_operator_of(std::meta::substitute(^^kernels::rearrange,
                                                                                           {
                                                                                               typed(at).type.element}))
                                                  : typed(at).function;
      const stage_options options{it.is_copy ? 0 : typed(at).resident_arguments, it.extents != extents_from::input,
                                  !it.is_fused() && at != last, it.is_guarded, numbers_[it.fused_twin]};
      type_list parts{constant(function), constant(options), owner_of(function)};
      for (int i = 0; i < it.input_count; ++i) {
        const int source = all_.edge_of(at, i).node;
        if (all_[source].kind == node_kind::indices) continue;
        const bool is_earlier = all_[source].is_fused() || source == recomputed;
        parts.push_back(is_earlier ? std::meta::substitute(^^stage_source,
                                                           {
                                                               constant(numbers_[source])})
                                   : array_of(source, all_.edge_of(at, i).read.kind == read_kind::gather
                                                          ? all_[source].rank
                                                          : std::min(all_[source].rank, kernel_rank)));
      }
      plan.push_back(std::meta::substitute(^^planned_stage, parts));
      numbers_[at] = static_cast<int>(plan.size()) - 2;
    }
  }

  consteval std::meta::info plan_of(int last, int recomputed = 0) {
    type_list plan{constant(std::min(all_[last].rank, kernel_rank)), constant(all_[last].plane_unit != 0)};
    if (recomputed != 0) add_stages(recomputed, plan);
    add_stages(last, plan, recomputed);
    return std::meta::substitute(^^stage_plan, plan);
  }

  consteval std::meta::info recomputation_of(int reader) {
    if (!all_[reader].may_recompute) return ^^void;
    const kernel_abi::edge& input = all_.edge_of(all_[reader].first_fused);
    const int limit = generator::schedule::recomputing_cost_limit(input.read.window, all_[input.node].element_size);
    return std::meta::substitute(^^recomputation, {
                                                      plan_of(reader, input.node),
                                                      std::meta::substitute(^^unless_cheap,
                                                                            {
                                                                                plan_of(input.node), constant(limit)}),
                                                      recomputation_of(input.node)});
  }

  consteval const kernel_entry* stage_kernel_of(int last) {
    const plan_context context{all_[last].stored, all_[last].plane_unit};
    const int reader = all_[all_.only_reader(last)].launched_by;
    const bool is_produced = reader != 0 && all_[reader].first_fused == last + 1;
    type_list arguments{plan_of(last), constant(context), recomputation_of(last),
                        is_produced ? recomputation_of(reader) : ^^void};
    for (int at = all_[last].first_fused; at != 0; at = all_[at].next_fused) {
      if (!all_[at].is_fused()) arguments.push_back(typed(at).type.element);
    }
    return &std::meta::extract<const kernel_entry&>(std::meta::substitute(^^stage_kernel, arguments));
  }

  consteval const kernel_entry* workgroup_kernel_of(int first) const {
    int inputs = all_[all_.edge_of(first).node].kind == node_kind::indices ? 0 : all_[first].input_count;
    type_list arguments{{}, constant(0)};
    for (int at = first; at <= first + all_[first].further_outputs; ++at) {
      arguments.push_back(typed(at).type.element);
      inputs -= typed(at).planned.start == output_start::kept ? 1 : 0;
    }
    arguments[0] = std::meta::substitute(
        ^^workgroup_plan,
        {
            constant(typed(first).function), constant(typed(first).resident_arguments), constant(inputs)});
    return &std::meta::extract<const kernel_entry&>(std::meta::substitute(^^workgroup_kernel, arguments));
  }

  consteval algorithm_call algorithm_of(int number) {
    type_list arguments{typed(number).function, typed(number).type.element};
    for (int i = 0; i < all_[number].input_count; ++i) {
      const int source = all_.edge_of(number, i).node;
      arguments.push_back(std::meta::substitute(
          ^^input_of,
          {
              all_[source].is_fused() ? plan_of(source) : array_of(source, 1), constant(all_[source].rank)}));
    }
    return std::meta::extract<algorithm_call>(std::meta::substitute(^^algorithm_call_of, arguments));
  }

  const typed_graph& chain_;
  const generator::schedule::graph& all_;
  generator::list<int> numbers_;  ///< Of each stage, in the last plan that has it.
};

}  // namespace sheen::detail
