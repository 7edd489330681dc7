// Turns a chain's steps into operations: checks that each step fits the one before, and decides what fuses.
//
// A stage is left pending until its reader is known. A reader that takes it as an element, at the same position, fuses
// with it. Any other reader would compute it several times or not at all, so the pending stages become a kernel. An
// algorithm may take them into its own kernels.
#pragma once

#include <cstddef>
#include <meta>
#include <string_view>
#include <vector>

#include <sheen/detail/element_layout.hpp>
#include <sheen/detail/generic_planner.hpp>
#include <sheen/detail/host_loop.hpp>
#include <sheen/detail/input_checks.hpp>
#include <sheen/detail/items.hpp>
#include <sheen/detail/kernel_planner.hpp>
#include <sheen/detail/operation.hpp>
#include <sheen/detail/passes.hpp>
#include <sheen/detail/refusal.hpp>
#include <sheen/detail/signature.hpp>
#include <sheen/detail/steps.hpp>
#include <sheen/generator/compiled_kernel.hpp>
#include <sheen/generator/kernel_plan.hpp>

namespace sheen::detail {

template <class Plan, int Rank, class Element = host_code<Plan>::result> inline constexpr kernel_entry kernel_of{
    &describe<Plan, Rank>, &host_loop<Plan, Rank>, sizeof(Element), layout_of<Element>.fields};

/// An entry of the planner's stack.
struct planned_value {
  item_facts type;                        ///< With no element for `indices`.
  std::meta::info pending = {};           ///< The `stage_source` that computes it, unless it is in an array.
  const kernel_entry** kernel = nullptr;  ///< Where the plan says that it is stored.
  bool is_flat = true;                    ///< It is computed without windows, from arrays of its own extents.
};

class planner {
 public:
  /// The steps and the operations are `count`.
  consteval planner(const step_facts* steps, operation* operations, planned_value* stack, int count)
      : steps_(steps), operations_(operations), stack_(stack), count_(count) {}

  /// Returns the type of the result, which has no element if the chain ends in a sink.
  consteval item_facts plan() {
    const step_kind first = steps_[0].kind;
    if (first != step_kind::array && first != step_kind::indices && first != step_kind::source) {
      refuse({"this is a fragment, which has no input to run on; start it with an array, sheen::indices or a source"});
    }
    plan_steps(0, count_);
    if (steps_[count_ - 1].kind == step_kind::sink) return {};
    if (first == step_kind::source) refuse({"a chain that starts with a source must end with a sink"});
    return only_array("the end of the chain").type;
  }

 private:
  consteval void plan_steps(int first, int last) {
    for (int at = first; at < last; ++at) {
      const step_facts& step = steps_[at];
      operations_[at].kind = step.kind;
      if (step.function != std::meta::info{}) {
        operations_[at].name = std::define_static_string(std::string_view(name_of(step.function)));
      }
      switch (step.kind) {
        case step_kind::array:
        case step_kind::indices: push({step.output}); break;
        case step_kind::source: push({items_of_source(step.function)}); break;
        case step_kind::zip:
          joined_ = step.count;
          zip_ = at;
          break;
        case step_kind::stage: plan_stage(step, operations_[at]); break;
        case step_kind::algorithm: plan_algorithm(step, operations_[at]); break;
        case step_kind::kernel: plan_kernel(at); break;
        case step_kind::host_stage:
        case step_kind::sink: plan_host_step(at); break;
        case step_kind::repeat:
          plan_repeat(at);
          at += step.count;
          break;
        case step_kind::refused: break;
      }
    }
  }

  consteval void plan_stage(step_facts step, operation& planned) {
    const planned_arguments bound = arguments_of(step);
    int own_rank = -1;
    if (step.generic == std::meta::info{}) {
      unpack_for(step, planned);
    } else {
      planned.name = value_of<const char*>(^^generic_name, step.generic);
      const auto choose = std::meta::extract<stage_chooser>(value_of<std::meta::info>(^^chooser_of, step.generic));
      const chosen_stage chosen = choose(input_arrays(planned.name), bound);
      step.function = call_operator_of(chosen.object);
      planned.resize = chosen.resize;
      if (chosen.resize != nullptr) {
        step.extents.from = extents_from::function;
        own_rank = chosen.rank;
      }
    }
    step.resident_arguments |= bind_arguments(step.function, bound, planned);
    fuse_stage(step, planned, own_rank);
  }

  consteval void fuse_stage(const step_facts& step, operation& planned, int own_rank) {
    planned_value* inputs = stack_ + depth_ - joined_;
    planned.input_count = inputs[0].type.element == std::meta::info{} ? 0 : joined_;
    planned.reads_index = parameter_of(step.function, 0).form == parameter_form::index;
    planned.extents = step.extents.from;
    check_parameter_count(step, planned);

    const generator::stage_options options{step.resident_arguments, step.extents.from != extents_from::input};
    bool has_axes = options.own_extents;
    for (int input = 0; input < planned.input_count; ++input) {
      planned.readings[input] = reading_of(step.function, input + (planned.reads_index ? 1 : 0), inputs[input].type);
      has_axes = has_axes || (planned.readings[input].kind != read_kind::gather && inputs[input].type.rank > 0);
    }

    std::vector<std::meta::info> arguments{std::meta::reflect_constant(step.function),
                                           std::meta::reflect_constant(options)};
    bool is_flat = true;
    for (int input = 0; input < planned.input_count; ++input) {
      read_kind& kind = planned.readings[input].kind;
      if (has_axes && inputs[input].type.rank == 0) kind = read_kind::gather;  // Every element reads the scalar.
      if (kind != read_kind::element || options.own_extents) store(inputs[input]);
      is_flat = is_flat && (kind == read_kind::gather ||
                            (kind == read_kind::element && !options.own_extents && inputs[input].is_flat));
      arguments.push_back(source_of(inputs[input]));
    }
    for (int input = planned.input_count - 1; input >= 0; --input) {
      if (planned.readings[input].kind != read_kind::gather) planned.leading_input = input;
    }

    const int rank = own_rank >= 0 ? own_rank
                                   : resolve_extents(step.extents, "over() for stage ", step.function,
                                                     inputs[planned.leading_input].type.rank, planned.resize);
    check_ranks(step, planned, input_types().begin(), rank);
    const item_facts result{result_type(step.function), rank, inputs[0].type.tag};
    depth_ -= joined_;
    push({result, std::meta::substitute(^^generator::stage_source, arguments), &planned.kernel, is_flat});
  }

  /// A stage that has a parameter for each part of its one input's tuples gets the parts as its inputs.
  consteval void unpack_for(const step_facts& step, operation& planned) {
    if (joined_ != 1 || top().type.element == std::meta::info{}) return;
    const std::vector<std::meta::info> parts = parts_of(top().type.element);
    if (parts.size() < 2 || parts.size() > max_inputs || parts.size() != input_parameters(step)) return;
    store(top());
    const planned_value whole = stack_[--depth_];
    for (std::size_t which = 0; which < parts.size(); ++which) {
      const std::meta::info reader = call_operator_of(part_reader(which, whole.type.element));
      const std::meta::info source = std::meta::substitute(
          ^^generator::stage_source, {
                                         std::meta::reflect_constant(reader),
                                         std::meta::reflect_constant(generator::stage_options{}), source_of(whole)});
      push({{parts[which], whole.type.rank, whole.type.tag}, source, &planned.parts[which]});
    }
    joined_ = static_cast<int>(parts.size());
    planned.unpacks = true;
  }

  static consteval std::size_t input_parameters(const step_facts& step) {
    return parameter_count(step.function) - static_cast<std::size_t>(step.count) -
           (parameter_of(step.function, 0).form == parameter_form::index ? 1 : 0);
  }

  // Its threads read any element, so nothing fuses with it.
  consteval void plan_kernel(int at) {
    step_facts step = steps_[at];
    step.resident_arguments |= bind_arguments(step.function, arguments_of(step), operations_[at]);
    for (int input = depth_ - joined_; input < depth_; ++input) store(stack_[input]);
    const item_facts result = plan_workgroup_kernel(step, input_types(), operations_[at]);
    depth_ -= joined_;
    push({result});
  }

  consteval void plan_algorithm(const step_facts& step, operation& planned) {
    planned.name = value_of<const char*>(^^generic_name, step.generic);
    if (value_of<int>(^^operands_of, step.generic) == 1) pack();
    const item_types types = input_arrays(planned.name);
    const auto check = std::meta::extract<algorithm_checker>(value_of<std::meta::info>(^^checker_of, step.generic));
    const checked_algorithm checked = check(types);

    std::vector<std::meta::info> arguments{step.generic, checked.element};
    for (int input = 0; input < joined_; ++input) {
      planned_value& value = stack_[depth_ - joined_ + input];
      if (!value.is_flat || (checked.stored_inputs >> input & 1U) != 0) store(value);
      const std::meta::info plan =
          value.pending != std::meta::info{} ? value.pending : source_of({{value.type.element, 1}});
      arguments.push_back(std::meta::substitute(^^input_of, {
                                                                plan, std::meta::reflect_constant(value.type.rank)}));
    }
    planned.input_count = joined_;
    planned.run = std::meta::extract<algorithm_call>(std::meta::substitute(^^algorithm_call_of, arguments));
    depth_ -= joined_;
    push({{checked.element, checked.rank, types[0].tag}});
  }

  /// A fragment among them reads the step's first input, which must therefore be stored.
  consteval planned_arguments arguments_of(const step_facts& step) {
    planned_value& input = stack_[depth_ - joined_];
    planned_arguments arguments = plan_arguments(step.arguments, input.type);
    for (const planned_argument& each : arguments) {
      if (each.plan.takes_input) store(input);
    }
    return arguments;
  }

  consteval item_types input_types() const {
    item_types types;
    for (int input = depth_ - joined_; input < depth_; ++input) types.push(stack_[input].type);
    return types;
  }

  consteval item_types input_arrays(const phrase& reader) {
    if (top().type.element == std::meta::info{})
      refuse({"sheen::indices must be followed by a stage, not by ", reader});
    return input_types();
  }

  consteval void pack() {
    if (joined_ == 1) return;
    operations_[zip_].kind = step_kind::stage;
    plan_stage(generic_step<step_kind::stage, packing>::facts, operations_[zip_]);
  }

  consteval void plan_host_step(int at) {
    const std::meta::info function = steps_[at].function;
    const step_options options = options_of(function);
    operations_[at].workers = options.workers;
    operations_[at].unordered = options.unordered;

    item_facts& current = only_array(function).type;
    const item_facts wanted = item_of(parameter_type(function, 0));
    if (wanted.element != current.element || wanted.rank != current.rank) {
      refuse({function, " takes an array of ", wanted.element, " with rank ", wanted.rank, ", but is given one of ",
              current.element, " with rank ", current.rank});
    }
    const bool takes_tag = wanted.tag != (^^void);
    if (takes_tag && current.tag == (^^void)) refuse({function, " takes a tag, but its items have none"});
    if (takes_tag && wanted.tag != current.tag) {
      refuse({function, " takes a tag of type ", wanted.tag, ", but its items have one of type ", current.tag});
    }
    if (steps_[at].kind == step_kind::sink) return;

    item_facts result = item_of(result_type(function));
    if (result.tag != (^^void)&&steps_[0].kind != step_kind::source) {
      refuse({function, " returns a tag, which only a stream can carry"});
    }
    if (result.tag == (^^void)&&!takes_tag) result.tag = current.tag;
    current = result;
  }

  // The count is a run-time value and may be zero, so nothing outside a repeat fuses with its body.
  consteval void plan_repeat(int at) {
    const item_facts input = only_array("sheen::repeat").type;
    const int first = at + 1;
    const int last = first + steps_[at].count;
    int turn = first;
    while (turn < last && is_element_wise(steps_[turn])) ++turn;
    const bool rotates = turn > first && turn < last && steps_[turn].kind == step_kind::stage;

    operations_[at].body_length = steps_[at].count;
    rotation& rotated = operations_[at].rotated;
    if (rotates) {
      rotated.length = turn - first;
      plan_steps(first, turn);
      rotated.first = compute(top());
    }
    plan_steps(rotates ? turn : first, last);
    if (top().type.element != input.element || top().type.rank != input.rank) {
      refuse({"the body of sheen::repeat must give what it takes, but it turns ", input.element, " with rank ",
              input.rank, " into ", top().type.element, " with rank ", top().type.rank});
    }
    if (rotates) {
      planned_value unfinished = top();
      rotated.last = compute(unfinished);
      plan_steps(first, turn);
      rotated.middle = compute(top());
      top() = unfinished;
    }
    store(top());
  }

  static consteval bool is_element_wise(const step_facts& step) {
    if (step.kind != step_kind::stage || step.extents.from != extents_from::input) return false;
    if (step.arguments != std::meta::info{} || input_parameters(step) != 1) return false;
    const std::size_t position = parameter_of(step.function, 0).form == parameter_form::index ? 1 : 0;
    return parameter_of(step.function, position).form == parameter_form::value;
  }

  /// The one input of something other than a stage, stored.
  consteval planned_value& only_array(const phrase& reader) {
    pack();
    input_arrays(reader);
    store(top());
    return top();
  }

  static consteval std::meta::info source_of(const planned_value& value) {
    if (value.pending != std::meta::info{}) return value.pending;
    return std::meta::substitute(^^generator::buffer_source,
                                 {
                                     value.type.element, std::meta::reflect_constant(value.type.rank)});
  }

  /// Ends fusion: returns the kernel that puts a value in an array, or null if it is in one.
  static consteval const kernel_entry* compute(planned_value& value) {
    if (value.pending == std::meta::info{}) return nullptr;
    const std::meta::info kernel =
        std::meta::substitute(^^kernel_of, {
                                               value.pending, std::meta::reflect_constant(value.type.rank)});
    value.pending = {};
    value.is_flat = true;
    return &std::meta::extract<const kernel_entry&>(kernel);
  }

  consteval void store(planned_value& value) {
    if (value.pending != std::meta::info{}) *value.kernel = compute(value);
  }

  consteval void push(const planned_value& value) {
    stack_[depth_++] = value;
    joined_ = 1;
  }

  consteval planned_value& top() { return stack_[depth_ - 1]; }

  const step_facts* steps_;
  operation* operations_;
  planned_value* stack_;
  int count_;
  int depth_ = 0;
  int zip_ = 0;     ///< The step that joined them last.
  int joined_ = 1;  ///< How many entries of the stack the next step reads.
};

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

/// The part of the planning that the run time needs.
template <class... Steps> inline constexpr chain_plan<sizeof...(Steps)> plan_of = planning_of<Steps...>.plan;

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
