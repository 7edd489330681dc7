#include "runtime/evaluator.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/groups.hpp"
#include "runtime/launching.hpp"
#include "runtime/producers.hpp"
#include "runtime/shape.hpp"

namespace sheen::detail {
namespace {

bool fits_within(const shape& inner, const shape& outer) {
  return std::ranges::equal(inner.extents, outer.extents, std::ranges::less_equal());
}

shape output_extents(const operation& stage, const step_state& state, std::span<const stack_entry> inputs) {
  const shape& leading = inputs[stage.leading_input].extents;
  shape extents = leading;
  if (stage.extents == extents_from::fixed) extents = state.extents;
  if (stage.extents == extents_from::function) extents = stage.resize(state.function->get(), leading);

  for (int input = 0; input < stage.input_count; ++input) {
    if (stage.readings[input].kind == read_kind::gather) continue;
    const shape& given = inputs[input].extents;
    if (stage.extents == extents_from::input && given != extents) {
      throw error(std::string("sheen: the inputs of stage '") + stage.name + "' must have the same extents, but have " +
                  to_string(extents) + " and " + to_string(given));
    }
    if (!fits_within(extents, given)) {
      throw error(std::string("sheen: stage '") + stage.name + "' has an output of " + to_string(extents) +
                  ", but reads an input of only " + to_string(given) +
                  " by position; read it through a span or an mdspan");
    }
  }
  return extents;
}

void check_has_value(const untyped_array& array) {
  if (array.extents().rank == 0 && array.count() == 0) only_element(array);
}

// NOLINTBEGIN(misc-no-recursion): as deep as repeats and arguments nest in the chain's type.
class evaluator {
 public:
  evaluator(backend& device, bool runs_once) : device_(&device), runs_once_(runs_once) {}

  void push(untyped_array array) {
    check_has_value(array);
    stack_entry& entry = stack_.emplace_back();
    entry.extents = array.extents();
    entry.array = std::move(array);
  }

  untyped_array pop() {
    settle();
    untyped_array array = std::move(stack_.back().array);
    stack_.pop_back();
    return array;
  }

  void run(section steps) {
    for (std::size_t at = 0; at < steps.size(); ++at) {
      const operation& step = steps.operations[at];
      step_state& state = steps.states[at];
      if (!stack_.empty() && !lets_launches_wait(step, stack_.back().pending)) settle();
      switch (step.kind) {
        case step_kind::array: push(runs_once_ ? std::move(state.input) : state.input); break;
        case step_kind::indices: stack_.emplace_back().extents = state.extents; break;
        case step_kind::stage: add_stage(step, state); break;
        case step_kind::kernel: launch_kernel(step, state); break;
        case step_kind::algorithm: run_algorithm(step, state); break;
        case step_kind::host_stage:
        case step_kind::sink: call_host(step, state); break;
        case step_kind::repeat: {
          const bool outer = std::exchange(runs_once_, false);
          repeat(step.rotated, state.repetitions, steps.part(at + 1, step.body_length));
          runs_once_ = outer;
          at += step.body_length;
          break;
        }
        case step_kind::zip:
        case step_kind::source:
        case step_kind::refused: break;
      }
    }
  }

 private:
  /// Launches what is held back. Only the top of the stack has any.
  void settle() {
    stack_entry& top = stack_.back();
    if (top.held_back.empty()) return;
    untyped_array produced = release(*device_, top.held_back);
    if (top.pending) {
      supply(top.arguments, std::move(produced));
    } else {
      top.array = std::move(produced);
    }
  }

  /// Makes an array the only argument of stages that the plan has no operation for.
  void push_pending(const untyped_array& input) {
    stack_.push_back(
        {.extents = input.extents(), .array = {}, .pending = true, .arguments = {{.read = {}, .array = input}}});
  }

  std::vector<pending_argument> bound_arguments(const operation& step, const step_state& state,
                                                const untyped_array& input) {
    std::vector<pending_argument> arguments;
    const argument_plan* plan = step.argument_plans;
    for (const bound_argument& bound : state.bound) {
      if (bound.value) {
        arguments.push_back({.value = {bound.value->data(), bound.value->capacity()}});
      } else {
        arguments.push_back({.array = bound.chain ? run_argument(*plan++, *bound.chain, input) : bound.array});
        check_has_value(arguments.back().array);
      }
    }
    return arguments;
  }

  untyped_array run_argument(const argument_plan& plan, std::vector<step_state> states, const untyped_array& input) {
    if (plan.takes_input) states.emplace(states.begin())->input = input;
    if (std::cmp_not_equal(states.size(), plan.count))
      throw error("sheen: a part of this step's argument was moved from");
    return evaluate({.operations = {plan.operations, states.size()}, .states = states}, *device_);
  }

  void unpack(const operation& stage) {
    const untyped_array whole = pop();
    for (int part = 0; part < stage.input_count; ++part) {
      push_pending(whole);
      compute(stage.parts[part]);
      settle();
    }
  }

  void add_stage(const operation& stage, const step_state& state) {
    const int joined = stage.unpacks ? 1 : std::max(stage.input_count, 1);
    std::vector<pending_argument> bound = bound_arguments(stage, state, stack_[stack_.size() - joined].array);
    if (stage.unpacks) unpack(stage);

    // `indices` is no input, but has an entry for its extents.
    const std::span inputs = std::span(stack_).last(std::max(stage.input_count, 1));
    stack_entry result;
    result.extents = output_extents(stage, state, inputs);
    result.pending = true;
    result.reads_index = stage.reads_index;
    for (stack_entry& producer : inputs) {
      std::ranges::move(producer.arguments, std::back_inserter(result.arguments));
      result.reads_index = result.reads_index || producer.reads_index;
    }
    for (int input = 0; input < stage.input_count; ++input) {
      if (inputs[input].pending) continue;
      result.arguments.push_back({.read = stage.readings[input],
                                  .array = std::move(inputs[input].array),
                                  .is_produced = !inputs[input].held_back.empty()});
    }
    result.held_back = std::move(inputs.back().held_back);
    std::ranges::move(bound, std::back_inserter(result.arguments));
    stack_.resize(stack_.size() - inputs.size());
    stack_.push_back(std::move(result));
    compute(stage.kernel);
  }

  /// Makes the pending stages on top of the stack a call. Once that is launched its inputs are dropped, and the back
  /// end hands their memory to the next kernel, which is all that it takes for a repeat to alternate between two
  /// buffers.
  void compute(const kernel_entry* kernel) {
    if (kernel == nullptr) return;
    stack_entry& top = stack_.back();
    hold_back(*device_, top.held_back,
              {.kernel = kernel,
               .extents = top.extents,
               .reads_index = std::exchange(top.reads_index, false),
               .arguments = std::exchange(top.arguments, {})});
    top.pending = false;
    top.array = untyped_array(top.extents, kernel->element_size, nullptr);
  }

  void launch_kernel(const operation& step, const step_state& state) {
    const std::span inputs = std::span(stack_).last(std::max(step.input_count, 1));
    pass_result result{.extents = output_extents(step, state, inputs),
                       .start = step.writes_all ? output_start::unset : output_start::zeros};
    std::vector<pending_argument> bound = bound_arguments(step, state, inputs[0].array);
    std::vector<pending_argument> arguments;
    for (int input = 0; input < step.input_count; ++input) {
      if (step.updates_input && input == step.leading_input) {
        result.start = output_start::kept;
        result.contents = std::move(inputs[input].array);
      } else {
        arguments.push_back({.array = std::move(inputs[input].array)});
      }
    }
    // Beside an input, a bound array is taken for a table.
    std::size_t most_read = 0;
    for (const pending_argument& each : arguments.empty() ? bound : arguments)
      most_read = std::max(most_read, each.array.count());
    const host_position groups =
        count_groups(step, state, inputs[step.leading_input].extents, result.extents, most_read);
    std::ranges::move(bound, std::back_inserter(arguments));
    stack_.resize(stack_.size() - inputs.size());
    push(launch_groups(*device_, *step.kernel, std::move(result), groups, arguments));
  }

  void run_algorithm(const operation& step, const step_state& state) {
    std::vector<pass_input> inputs;
    for (stack_entry& entry : std::span(stack_).last(step.input_count)) {
      inputs.push_back(
          {.extents = entry.extents, .array = std::move(entry.array), .stages = entry.pending ? &entry : nullptr});
    }
    untyped_array result = step.run(state.function->get(), passes(*device_), inputs.data());
    stack_.resize(stack_.size() - inputs.size());
    push(std::move(result));
  }

  void repeat(const rotation& rotated, long long count, section body) {
    if (rotated.first == nullptr || count == 0) {
      for (long long done = 0; done < count; ++done) run(body);
      return;
    }
    const section head = body.part(0, rotated.length);
    const section tail = body.part(head.size(), body.size() - head.size());
    if (rotated.length == 0) push_pending(pop());
    run(head);
    compute(rotated.first);
    for (long long done = 1; done < count; ++done) {
      run(tail);
      run(head);
      compute(rotated.middle);
    }
    run(tail);
    compute(rotated.last);
  }

  void call_host(const operation& step, const step_state& state) {
    item current{.data = pop(), .tag = {}};
    static_cast<void>(current.data.read());
    state.process(state.function->get(), current);
    if (step.kind == step_kind::sink) {
      stack_.emplace_back();
    } else {
      push(std::move(current.data));
    }
  }

  backend* device_;
  bool runs_once_;  ///< So the steps' arrays can be taken from them.
  std::vector<stack_entry> stack_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

bool lets_launches_wait(const operation& step, bool follows_pending) {
  if (step.kind != step_kind::stage) return step.kind == step_kind::repeat;
  if (step.input_count != 1 || step.argument_plans != nullptr || step.extents != extents_from::input) return false;
  return follows_pending || step.readings[0].kind == read_kind::window;
}

// NOLINTNEXTLINE(misc-no-recursion)
untyped_array evaluate(section steps, backend& device) {
  evaluator machine(device, true);
  machine.run(steps);
  return machine.pop();
}

untyped_array evaluate(section steps, backend& device, untyped_array input) {
  evaluator machine(device, false);
  machine.push(std::move(input));
  machine.run(steps);
  return machine.pop();
}

}  // namespace sheen::detail
