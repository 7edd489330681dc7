// Turns a chain's steps into operations: checks that each step fits the one before, and decides what fuses.
//
// A stage is left pending until its reader is known. A reader that takes it as an element, at the same position, fuses
// with it. Any other reader would compute it several times or not at all, so the pending stages become a kernel.
#pragma once

#include <cstddef>
#include <meta>
#include <string_view>
#include <vector>

#include <sheen/detail/element_layout.hpp>
#include <sheen/detail/host_loop.hpp>
#include <sheen/detail/items.hpp>
#include <sheen/detail/kernel_planner.hpp>
#include <sheen/detail/operation.hpp>
#include <sheen/detail/refusal.hpp>
#include <sheen/detail/signature.hpp>
#include <sheen/detail/steps.hpp>
#include <sheen/generator/compiled_kernel.hpp>
#include <sheen/generator/kernel_plan.hpp>

namespace sheen::detail {

template <class Plan, int Rank, class Element = host_code<Plan>::result> inline constexpr kernel_entry kernel_of{
    &describe<Plan, Rank>, &host_loop<Plan>, sizeof(Element), layout_of<Element>.fields};

/// An entry of the planner's stack.
struct planned_value {
  item_facts type;               ///< With no element for `indices`.
  std::meta::info pending = {};  ///< The `stage_source` that computes it, unless it is in an array.
  int producer = 0;              ///< The step that it comes from.
};

class planner {
 public:
  /// All three have `count` elements.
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
        case step_kind::zip: joined_ = step.count; break;
        case step_kind::stage: plan_stage(at); break;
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

  consteval void plan_stage(int at) {
    const step_facts& step = steps_[at];
    operation& planned = operations_[at];
    planned_value* inputs = stack_ + depth_ - joined_;
    planned.input_count = inputs[0].type.element == std::meta::info{} ? 0 : joined_;
    planned.reads_index = parameter_of(step.function, 0).form == parameter_form::index;
    planned.extents = step.extents.from;
    check_parameter_count(step, planned);

    const generator::stage_options options{step.resident_arguments, step.extents.from != extents_from::input};
    std::vector<std::meta::info> arguments{std::meta::reflect_constant(step.function),
                                           std::meta::reflect_constant(options)};
    for (int input = 0; input < planned.input_count; ++input) {
      const int position = input + (planned.reads_index ? 1 : 0);
      planned.readings[input] = reading_of(step.function, position, inputs[input].type);
      if (planned.readings[input].kind != read_kind::element || options.own_extents) store(inputs[input]);
      arguments.push_back(source_of(inputs[input]));
    }
    for (int input = planned.input_count - 1; input >= 0; --input) {
      if (planned.readings[input].kind != read_kind::gather) planned.leading_input = input;
    }

    const int rank = resolve_extents(step.extents, "over() for stage ", step.function,
                                     inputs[planned.leading_input].type.rank, planned.resize);
    check_ranks(step, planned, inputs, rank);
    const item_facts result{result_type(step.function), rank, inputs[0].type.tag};
    depth_ -= joined_;
    push({result, std::meta::substitute(^^generator::stage_source, arguments), at});
  }

  // Its threads read any element, so nothing fuses with it.
  consteval void plan_kernel(int at) {
    std::vector<item_facts> inputs;
    for (int input = depth_ - joined_; input < depth_; ++input) {
      store(stack_[input]);
      inputs.push_back(stack_[input].type);
    }
    depth_ -= joined_;
    push({plan_workgroup_kernel(steps_[at], inputs, operations_[at])});
  }

  static consteval void check_parameter_count(const step_facts& step, const operation& planned) {
    const int parameters = static_cast<int>(parameter_count(step.function));
    for (int position = 1; position < parameters - step.count; ++position) {
      if (parameter_of(step.function, static_cast<std::size_t>(position)).form == parameter_form::index) {
        refuse({"a sheen::index must be the first parameter of stage ", step.function});
      }
    }
    if (planned.input_count == 0 && !planned.reads_index) {
      refuse({"stage ", step.function, " follows sheen::indices, so its first parameter must be a sheen::index"});
    }
    if (parameters != (planned.reads_index ? 1 : 0) + planned.input_count + step.count) {
      refuse({"stage ", step.function, " has ", parameters, " parameter(s), but is given ",
              planned.reads_index ? "an index, " : "", planned.input_count, " input(s) and ", step.count,
              " bound argument(s)"});
    }
  }

  static consteval reading reading_of(std::meta::info function, int position, const item_facts& input) {
    const parameter_facts parameter = parameter_of(function, static_cast<std::size_t>(position));
    const bool is_element = parameter.form == parameter_form::value;
    const bool converts =
        is_element && std::meta::is_arithmetic_type(parameter.element) && std::meta::is_arithmetic_type(input.element);
    if (parameter.element != input.element && !converts) {
      refuse({"parameter ", position + 1, " of stage ", function, " reads ", parameter.element,
              ", but its input holds ", input.element});
    }
    if (holds_pointer(input.element)) {
      refuse({"the input of stage ", function, " holds ", input.element,
              ", which has a host pointer in it that a device cannot follow"});
    }
    if (!is_element && parameter.form != parameter_form::span && parameter.rank != input.rank) {
      refuse({"parameter ", position + 1, " of stage ", function, " has rank ", parameter.rank,
              ", but its input has rank ", input.rank});
    }
    if (parameter.form == parameter_form::window) return {read_kind::window, parameter.window};
    return {is_element ? read_kind::element : read_kind::gather};
  }

  static consteval void check_ranks(const step_facts& step, const operation& planned, const planned_value* inputs,
                                    int rank) {
    if (planned.reads_index && parameter_of(step.function, 0).rank != rank) {
      refuse({"stage ", step.function, " takes an index of rank ", parameter_of(step.function, 0).rank,
              ", but its output has rank ", rank});
    }
    for (int input = 0; input < planned.input_count; ++input) {
      if (planned.readings[input].kind != read_kind::gather && inputs[input].type.rank != rank) {
        refuse({"stage ", step.function, " has an output of rank ", rank, ", but reads input ", input + 1, ", of rank ",
                inputs[input].type.rank, ", by position; read it through a span or an mdspan"});
      }
    }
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
    const std::size_t position = parameter_of(step.function, 0).form == parameter_form::index ? 1 : 0;
    return position < parameter_count(step.function) &&
           parameter_of(step.function, position).form == parameter_form::value;
  }

  /// The one input of something other than a stage, stored.
  consteval planned_value& only_array(const phrase& reader) {
    if (joined_ != 1) refuse({"sheen::zip must be followed by a stage, not by ", reader});
    if (top().type.element == std::meta::info{}) {
      refuse({"sheen::indices must be followed by a stage, not by ", reader});
    }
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
    return &std::meta::extract<const kernel_entry&>(kernel);
  }

  consteval void store(planned_value& value) {
    if (value.pending != std::meta::info{}) operations_[value.producer].kernel = compute(value);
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
  int joined_ = 1;  ///< How many entries of the stack the next step reads.
};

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
  planned_value stack[sizeof...(Steps)];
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

}  // namespace sheen::detail
