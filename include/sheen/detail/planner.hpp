// Turns a chain's steps into operations: checks that each step fits the one before, and decides what fuses.
//
// A stage is left pending until its reader is known. A reader that takes it as an element, at the same position, fuses
// with it. Any other reader would compute it several times or not at all, so the pending stages become a kernel. An
// algorithm may take them into its own kernels. What becomes of a window's producer is left to the run time, which
// knows the device and the extents.
#pragma once

#include <cstddef>
#include <meta>
#include <string_view>
#include <vector>

#include <sheen/detail/generic_planner.hpp>
#include <sheen/detail/input_checks.hpp>
#include <sheen/detail/items.hpp>
#include <sheen/detail/kernel_planner.hpp>
#include <sheen/detail/operation.hpp>
#include <sheen/detail/passes.hpp>
#include <sheen/detail/planned_value.hpp>
#include <sheen/detail/refusal.hpp>
#include <sheen/detail/signature.hpp>
#include <sheen/detail/steps.hpp>
#include <sheen/generator/kernel_plan.hpp>

namespace sheen::detail {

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
    return only_array("the end of the chain", fusion_end::result).type;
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
          if (step.count == 1) pack();
          joined_ = step.count;
          zip_ = at;
          break;
        case step_kind::stage: plan_stage(step, operations_[at]); break;
        case step_kind::algorithm: plan_algorithm(step, operations_[at]); break;
        case step_kind::kernel: plan_kernel(at); break;
        case step_kind::host_stage:
        case step_kind::sink: plan_host_step(at); break;
        case step_kind::repeat: plan_repeat(at); break;
        case step_kind::refused: break;
      }
      if (step.kind != step_kind::zip) note_result(operations_[at]);
      if (step.kind == step_kind::repeat) at += step.count;
    }
  }

  consteval void note_result(operation& planned) {
    planned.rank = top().type.rank;
    if (top().type.element != std::meta::info{}) planned.element_size = std::meta::size_of(top().type.element);
  }

  consteval void plan_stage(step_facts step, operation& planned) {
    if (step.generic != std::meta::info{} && value_of<int>(^^operands_of, step.generic) == 1) pack();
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
                                           std::meta::reflect_constant(options), generator::owner_of(step.function)};
    planned_value made{.type = {}, .kernel = &planned.kernel};
    for (int input = 0; input < planned.input_count; ++input) {
      reading& read = planned.readings[input];
      if (has_axes && inputs[input].type.rank == 0) read.kind = read_kind::gather;  // Every element reads the scalar.
      const bool fuses = read.kind == read_kind::element && !options.own_extents;
      if (planned.input_count == 1 && !options.own_extents) note_producer(made, inputs[input], read);
      if (!fuses) inputs[input].store(end_at(read), repeats_ > 0 ? plane_unit_for(step, inputs[input].type) : 0);
      read.plane_unit = inputs[input].context.plane_unit;
      made.context.has_planes = made.context.has_planes || inputs[input].context.has_planes;
      made.is_flat = made.is_flat && (read.kind == read_kind::gather || (fuses && inputs[input].is_flat));
      arguments.push_back(inputs[input].source());
    }
    for (int input = planned.input_count - 1; input >= 0; --input) {
      if (planned.readings[input].kind != read_kind::gather) planned.leading_input = input;
    }

    const int rank = own_rank >= 0 ? own_rank
                                   : resolve_extents(step.extents, "over() for stage ", step.function,
                                                     inputs[planned.leading_input].type.rank, planned.resize);
    check_ranks(step, planned, input_types().begin(), rank);
    if (step.generic != std::meta::info{}) check_no_pointer("stage ", step.function, result_type(step.function));
    made.type = {result_type(step.function), rank, inputs[0].type.tag};
    made.pending = std::meta::substitute(^^generator::stage_source, arguments);
    depth_ -= joined_;
    push(made);
  }

  static consteval fusion_end end_at(const reading& read) {
    if (read.kind == read_kind::element) return fusion_end::own_extents;
    return read.kind == read_kind::window ? fusion_end::window : fusion_end::gather;
  }

  // A zero beyond the border is no result of the producer.
  static consteval void note_producer(planned_value& made, const planned_value& input, const reading& read) {
    if (read.kind == read_kind::element) {
      made.producer = input.producer;
      made.context.window = input.context.window;
      made.window = input.window;
    } else if (read.kind == read_kind::window) {
      made.window = read.window;
      const bool is_separable = !input.context.has_planes && are_crosswise(input.window, read.window);
      if (!input.is_pending() || !(input.is_flat || is_separable) || read.window.edge == generator::border::zero)
        return;
      made.producer = input.pending;
      made.context.window = read.window;
    }
  }

  /// Whether one window on another is a window too. Along a shared axis, the border would apply twice.
  static consteval bool are_crosswise(const generator::window_shape& inner, const generator::window_shape& outer) {
    for (int axis = 0; axis < inner.rank; ++axis) {
      if (inner.radius[axis] > 0 && outer.radius[axis] > 0) return false;
    }
    return inner.rank == outer.rank && inner.edge == outer.edge;
  }

  /// Not zero if the step reads nothing but a window on structs, whose fields are then best kept apart.
  static consteval std::size_t plane_unit_for(const step_facts& step, const item_facts& input) {
    return reads_only(step, parameter_form::window) ? plane_unit_of(input.element) : 0;
  }

  /// A stage that has a parameter for each part of its one input's tuples gets the parts as its inputs.
  consteval void unpack_for(const step_facts& step, operation& planned) {
    if (joined_ != 1 || top().type.element == std::meta::info{}) return;
    const std::vector<std::meta::info> parts = parts_of(top().type.element);
    if (parts.size() < 2 || parts.size() > max_inputs || parts.size() != input_parameters(step)) return;
    top().store(fusion_end::parts);
    const planned_value whole = stack_[--depth_];
    for (std::size_t which = 0; which < parts.size(); ++which) {
      push(whole.through(part_reader(which, whole.type.element), parts[which]));
      top().kernel = &planned.parts[which];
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
    for (int input = depth_ - joined_; input < depth_; ++input) stack_[input].store(fusion_end::workgroup_kernel);
    const item_facts result = plan_workgroup_kernel(step, input_types(), operations_[at]);
    depth_ -= joined_;
    push({result});
  }

  consteval void plan_algorithm(const step_facts& step, operation& planned) {
    planned.name = value_of<const char*>(^^generic_name, step.generic);
    if (value_of<int>(^^operands_of, step.generic) == 1) pack();
    const item_types types = input_arrays(planned.name);
    const auto check = std::meta::extract<algorithm_checker>(value_of<std::meta::info>(^^checker_of, step.generic));
    for (const item_facts& each : types) check_no_pointer("", planned.name, each.element);
    const checked_algorithm checked = check(types);
    check_no_pointer("", planned.name, checked.element);

    std::vector<std::meta::info> arguments{step.generic, checked.element};
    for (int input = 0; input < joined_; ++input) {
      planned_value& value = stack_[depth_ - joined_ + input];
      if (!value.is_flat || (checked.stored_inputs >> input & 1U) != 0) value.store(fusion_end::algorithm);
      const std::meta::info plan = value.is_pending() ? value.pending : planned_value{{value.type.element, 1}}.source();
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
      if (each.plan.takes_input) input.store(fusion_end::argument);
    }
    return arguments;
  }

  consteval item_types input_types() const {
    item_types types;
    for (int input = depth_ - joined_; input < depth_; ++input) types.push(stack_[input].type);
    return types;
  }

  consteval item_types input_arrays(const phrase& reader) {
    if (stack_[depth_ - joined_].type.element == std::meta::info{})
      refuse({"sheen::indices must be followed by a stage, not by ", reader});
    return input_types();
  }

  /// Makes the inputs of the last zip one array of tuples.
  consteval void pack() {
    if (joined_ == 1) return;
    operations_[zip_].kind = step_kind::stage;
    plan_stage(generic_step<step_kind::stage, packing>::facts, operations_[zip_]);
    note_result(operations_[zip_]);
  }

  consteval void plan_host_step(int at) {
    const std::meta::info function = steps_[at].function;
    const step_options options = options_of(function);
    operations_[at].workers = options.workers;
    operations_[at].unordered = options.unordered;

    item_facts& current = only_array(function, fusion_end::host_step).type;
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
    const item_facts input = only_array("sheen::repeat", fusion_end::repeat).type;
    const int first = at + 1;
    const int last = first + steps_[at].count;
    int turn = first;
    while (turn < last && reads_only(steps_[turn], parameter_form::value)) ++turn;
    operations_[at].body_length = steps_[at].count;
    ++repeats_;
    const bool has_tail = turn < last && steps_[turn].kind == step_kind::stage;
    if (has_tail && (turn > first || (plane_unit_for(steps_[turn], input) != 0 && ends_pending(first, last)))) {
      plan_rotation(operations_[at].rotated, first, turn, last);
    } else {
      plan_steps(first, last);
      check_body(input);
      top().store(end_before(steps_[first]));
    }
    --repeats_;
  }

  consteval void plan_rotation(rotation& rotated, int first, int turn, int last) {
    const item_facts input = top().type;
    rotated.length = turn - first;
    if (turn == first)
      top() = top().through(std::meta::substitute(^^kernels::rearrange,
                                                  {
                                                      input.element}),
                            input.element);
    plan_steps(first, turn);
    const std::size_t unit = plane_unit_for(steps_[turn], top().type);
    const fusion_end end = end_before(steps_[turn]);
    rotated.first = top().compute(end, unit);
    plan_steps(turn, last);
    check_body(input);
    planned_value finished = top();
    rotated.last = finished.compute(fusion_end::repeat);
    plan_steps(first, turn);
    rotated.middle = top().compute(end, unit);
    top() = finished;
  }

  /// Of an iteration, where the next starts with this step.
  static consteval fusion_end end_before(const step_facts& step) {
    return reads_only(step, parameter_form::window) ? fusion_end::window : fusion_end::repeat;
  }

  consteval void check_body(const item_facts& input) {
    if (top().type.element == input.element && top().type.rank == input.rank) return;
    refuse({"the body of sheen::repeat must give what it takes, but it turns ", input.element, " with rank ",
            input.rank, " into ", top().type.element, " with rank ", top().type.rank});
  }

  /// Whether the last of some steps is a stage, and not within a repeat of its own.
  consteval bool ends_pending(int first, int last) const {
    for (int at = first; at < last; at += 1 + (steps_[at].kind == step_kind::repeat ? steps_[at].count : 0)) {
      if (at == last - 1) return steps_[at].kind == step_kind::stage;
    }
    return false;
  }

  /// Whether a step is a stage that has one input, reads it in this form, and keeps its extents.
  static consteval bool reads_only(const step_facts& step, parameter_form form) {
    if (step.kind != step_kind::stage || step.extents.from != extents_from::input) return false;
    if (step.arguments != std::meta::info{} || input_parameters(step) != 1) return false;
    const std::size_t position = parameter_of(step.function, 0).form == parameter_form::index ? 1 : 0;
    return parameter_of(step.function, position).form == form;
  }

  /// The one input of something other than a stage, stored.
  consteval planned_value& only_array(const phrase& reader, fusion_end end) {
    pack();
    input_arrays(reader);
    top().store(end);
    return top();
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
  int repeats_ = 0;  ///< Around the step under way.
  int zip_ = 0;      ///< The step that joined them last.
  int joined_ = 1;   ///< How many entries of the stack the next step reads.
};

}  // namespace sheen::detail
