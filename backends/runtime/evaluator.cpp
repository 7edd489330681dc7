#include "runtime/evaluator.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/groups.hpp"
#include "runtime/shape.hpp"
#include "runtime/verification.hpp"

namespace sheen::detail {
namespace {

/// An argument of a kernel that is not launched yet. Holding the array keeps its owner from editing it meanwhile.
struct pending_argument {
  reading read;
  untyped_array array;
  const host_block* value = nullptr;
};

/// An entry of the stack: an array, or the stages so far of the kernel that will compute one.
struct stack_entry {
  shape extents;
  untyped_array array;
  bool pending = false;
  bool reads_index = false;
  std::vector<pending_argument> arguments;
};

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

void add_bound_arguments(const step_state& state, std::vector<pending_argument>& arguments) {
  for (const bound_argument& bound : state.bound) {
    if (!bound.value) check_has_value(bound.array);
    arguments.push_back({.read = {.kind = read_kind::gather}, .array = bound.array, .value = bound.value.get()});
  }
}

class evaluator {
 public:
  explicit evaluator(backend& device) : device_(&device) {}

  void push(untyped_array array) {
    check_has_value(array);
    stack_entry& entry = stack_.emplace_back();
    entry.extents = array.extents();
    entry.array = std::move(array);
  }

  untyped_array pop() {
    untyped_array array = std::move(stack_.back().array);
    stack_.pop_back();
    return array;
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as repeats nest in the chain's type.
  void run(section steps) {
    for (std::size_t at = 0; at < steps.size(); ++at) {
      const operation& step = steps.operations[at];
      step_state& state = steps.states[at];
      switch (step.kind) {
        case step_kind::array: push(std::move(state.input)); break;
        case step_kind::indices: stack_.emplace_back().extents = state.extents; break;
        case step_kind::stage: add_stage(step, state); break;
        case step_kind::kernel: launch_kernel(step, state); break;
        case step_kind::host_stage:
        case step_kind::sink: call_host(step, state); break;
        case step_kind::repeat:
          repeat(step.rotated, state.repetitions, steps.part(at + 1, step.body_length));
          at += step.body_length;
          break;
        case step_kind::zip:
        case step_kind::source:
        case step_kind::refused: break;
      }
    }
  }

 private:
  void add_stage(const operation& stage, const step_state& state) {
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
      result.arguments.push_back({.read = stage.readings[input], .array = std::move(inputs[input].array)});
    }
    add_bound_arguments(state, result.arguments);
    stack_.resize(stack_.size() - inputs.size());
    stack_.push_back(std::move(result));
    compute(stage.kernel);
  }

  /// Launches the pending stages on top of the stack. Their inputs are then dropped, and the back end hands that
  /// memory to the next kernel, which is all that it takes for a repeat to alternate between two buffers.
  void compute(const kernel_entry* kernel) {
    if (kernel == nullptr) return;
    const stack_entry stages = std::move(stack_.back());
    stack_.pop_back();

    std::shared_ptr<buffer> output;
    if (const std::size_t count = stages.extents.count(); count != 0) {
      output = device_->allocate(count * kernel->element_size);
      const std::vector<launch_argument> arguments = resolve(stages.arguments);
      const launch work{.kernel = kernel,
                        .output = output.get(),
                        .extents = stages.extents,
                        .arguments = arguments,
                        .reads_index = stages.reads_index};
      dispatch(work, output);
    }
    push(untyped_array(stages.extents, kernel->element_size, std::move(output)));
  }

  void launch_kernel(const operation& step, const step_state& state) {
    const std::span inputs = std::span(stack_).last(std::max(step.input_count, 1));
    const shape extents = output_extents(step, state, inputs);
    const host_position groups = count_groups(step, state, inputs[step.leading_input].extents, extents);
    const std::size_t size = extents.count() * step.kernel->element_size;
    std::vector<pending_argument> pending;
    for (int input = 0; input < step.input_count; ++input) {
      if (step.updates_input && input == step.leading_input) continue;
      pending.push_back({.read = step.readings[input], .array = std::move(inputs[input].array)});
    }
    add_bound_arguments(state, pending);

    std::shared_ptr<buffer> output;
    if (size != 0) {
      output =
          step.updates_input ? std::move(inputs[step.leading_input].array).give_up(*device_) : device_->allocate(size);
      const std::vector<launch_argument> arguments = resolve(pending);
      const bool writes_all = step.writes_all && groups.x != 0 && groups.y != 0 && groups.z != 0;
      dispatch({.kernel = step.kernel,
                .output = output.get(),
                .extents = extents,
                .arguments = arguments,
                .groups = groups,
                .start = step.updates_input ? output_start::kept
                         : writes_all       ? output_start::unset
                                            : output_start::zeros},
               output);
    }
    stack_.resize(stack_.size() - inputs.size());
    push(untyped_array(extents, step.kernel->element_size, std::move(output)));
  }

  void dispatch(const launch& work, const std::shared_ptr<buffer>& output) const {
    device_->verifies ? dispatch_and_verify(work, output, *device_) : device_->dispatch(work);
  }

  [[nodiscard]] std::vector<launch_argument> resolve(const std::vector<pending_argument>& pending) const {
    std::vector<launch_argument> arguments;
    arguments.reserve(pending.size());
    for (const pending_argument& argument : pending) arguments.push_back(resolve(argument));
    return arguments;
  }

  [[nodiscard]] launch_argument resolve(const pending_argument& argument) const {
    launch_argument resolved;
    if (argument.value != nullptr) {
      resolved.value = {argument.value->data(), argument.value->capacity()};
    } else {
      resolved.read = argument.read;
      resolved.array = argument.array.buffer_on(*device_);
      resolved.extents = argument.array.extents();
      resolved.element_size = argument.array.element_size();
    }
    return resolved;
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  void repeat(const rotation& rotated, long long count, section body) {
    if (rotated.length == 0 || count == 0) {
      for (long long done = 0; done < count; ++done) run(body);
      return;
    }
    const section head = body.part(0, rotated.length);
    const section tail = body.part(head.size(), body.size() - head.size());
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
  std::vector<stack_entry> stack_;
};

}  // namespace

untyped_array evaluate(section steps, backend& device) {
  evaluator machine(device);
  machine.run(steps);
  return machine.pop();
}

untyped_array evaluate(section steps, backend& device, untyped_array input) {
  evaluator machine(device);
  machine.push(std::move(input));
  machine.run(steps);
  return machine.pop();
}

}  // namespace sheen::detail
