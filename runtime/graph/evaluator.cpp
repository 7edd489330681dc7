#include "runtime/graph/evaluator.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/graph/broadcasting.hpp"
#include "runtime/graph/groups.hpp"
#include "runtime/graph/producers.hpp"
#include "runtime/graph/trips_ahead.hpp"
#include "runtime/memory/shape.hpp"

namespace sheen::detail {
namespace {

template <class T> untyped_array scalar_of(T value) {
  untyped_array made(shape{}, sizeof value);
  *static_cast<T*>(made.write()) = value;
  return made;
}

void check_has_value(const untyped_array& array) {
  if (array.extents().rank == 0 && array.count() == 0) only_element(array);
}

long long trips_of(kernel_abi::trip_count rule, long long count) {
  return rule == kernel_abi::trip_count::all           ? count
         : rule == kernel_abi::trip_count::at_most_one ? std::min(count, 1LL)
                                                       : count - 1;
}

// An array is dropped as its last reader is launched, and the back end hands its memory to the next kernel. That is all
// that it takes for a loop to alternate between two buffers.
class evaluator {
 public:
  evaluator(bound_graph& graph, backend& device, bool runs_once)
      : graph_(&graph), device_(&device), runs_once_(runs_once), values_(graph.size()) {}

  void set(int number, untyped_array array) {
    check_has_value(array);
    values_[number].extents = array.extents();
    // An array that nothing reads has no last use to drop it at.
    if (graph_->last_use(number) != 0) values_[number].array = std::move(array);
  }

  /// What a node reads, which is let go of if nothing later does.
  array_list take_inputs(int reader) {
    settle();
    array_list arrays;
    for (const kernel_abi::edge& each : graph_->inputs(reader)) arrays.push_back(value_of(each).array);
    release(reader);
    return arrays;
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as repeats nest in the chain's type.
  void run(int first, int last) {
    for (int at = first; at < last; ++at) {
      const kernel_abi::node& it = graph_->node(at);
      step_state& state = graph_->state(at);
      if (it.kind == node_kind::repeat) {
        repeat(std::exchange(at, it.partner));
      } else if (graph_->holder(at) != at) {
        continue;
      } else if (it.kind == node_kind::array) {
        set(at, runs_once_ && !it.is_in_loop ? std::move(state.input) : state.input);
      } else if (it.kind == node_kind::indices) {
        values_[at].extents = state.sizes[extents_slot].extents;
      } else if (it.kind == node_kind::iteration) {
        release(at);
        set(at, scalar_of(static_cast<int>(trip_)));
      } else if (it.kind == node_kind::stage) {
        run_stage(at);
      } else if (it.kind == node_kind::kernel) {
        run_kernel(at);
      } else if (it.kind == node_kind::algorithm) {
        run_algorithm(at);
      } else if (it.kind == node_kind::host_stage || it.kind == node_kind::sink) {
        call_host(at);
      }
    }
  }

 private:
  struct value {
    shape extents;
    untyped_array array;  ///< Unless it is fused. It has no elements while its launch is held back.
  };

  value& value_of(const kernel_abi::edge& input) { return values_[graph_->holder(input.node)]; }

  void release(int user) {
    for (int each = graph_->first_released(user); each != 0; each = graph_->next_released(each))
      values_[each].array = {};
  }

  /// Launches what is held back.
  void settle() {
    if (held_back_.empty()) return;
    set(std::exchange(held_node_, 0), std::move(launch_held_back(*device_, held_back_).front()));
  }

  /// Whether what is held back can stay so, since this is its last reader.
  [[nodiscard]] bool takes_over(int reader, const kernel_abi::edge& input) const {
    return graph_->holder(input.node) == held_node_ && graph_->last_use(held_node_) == reader;
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  [[nodiscard]] bool is_intermediate(int number) const {
    const int reader = graph_->last_use(number);
    const node_kind kind = graph_->node(reader).kind;
    if (kind == node_kind::end_repeat) return has_trips_left_ || is_intermediate(reader);
    return reader != 0 && (kind == node_kind::stage || kind == node_kind::kernel || kind == node_kind::algorithm ||
                           kind == node_kind::repeat);
  }

  /// Of a stage, or of any output of a kernel.
  shape extents_of(int number, std::span<const kernel_abi::edge> inputs) {
    const operation& it = (*graph_)[number];
    shape extents = graph_->state(number).extents_by(it.extents, value_of(inputs[it.leading_input]).extents,
                                                     value_of(inputs.back()).extents);
    for (const kernel_abi::edge& each : inputs) {
      if (it.node.broadcasts && each.read.kind != read_kind::gather)
        extents = broadcast_shape(extents, value_of(each).extents);
    }
    for (const kernel_abi::edge& each : inputs) {
      if (each.read.kind != read_kind::gather) check_positions(*graph_, number, extents, each, value_of(each).extents);
    }
    return extents;
  }

  void add_bound(int number, std::vector<pending_argument>& arguments) {
    auto computed = graph_->edges(number).begin() + graph_->node(number).input_count;
    for (const bound_argument& bound : graph_->state(number).bound) {
      if (bound.value) {
        arguments.push_back({.value = {bound.value->data(), bound.value->capacity()}});
      } else {
        arguments.push_back({.array = bound.is_chain ? value_of(*computed++).array : bound.array});
        check_has_value(arguments.back().array);
      }
    }
  }

  /// The array for an input of a stage, in a kernel with these extents.
  untyped_array array_for(int stage, const kernel_abi::edge& input, const shape& extents) {
    untyped_array array = value_of(input).array;
    if (input.read.kind != read_kind::element) return array;
    if (graph_->node(stage).extents == extents_from::input && array.extents() != extents)
      array = stretched(passes(*device_), std::move(array), extents);
    const shape seen = within_kernel_rank(array.extents());
    return std::move(array).reshaped(seen);
  }

  /// Of the kernel that ends with this stage, in the order that `kernel_abi::node::first_fused` describes.
  fused_arguments arguments_of(int last) {
    fused_arguments made;
    const shape& extents = values_[last].extents;
    for (int at = graph_->node(last).first_fused; at != 0; at = graph_->node(at).next_fused) {
      for (const kernel_abi::edge& each : graph_->inputs(at)) {
        const kernel_abi::node& source = graph_->node(each.node);
        if (source.is_fused() || source.kind == node_kind::indices) continue;
        made.list.push_back({.read = each.read,
                             .array = array_for(at, each, extents),
                             .is_produced = graph_->holder(each.node) == held_node_});
      }
      add_bound(at, made.list);
      if (graph_->node(at).reads_index && extents.rank > kernel_rank)
        made.list.push_back({.value = std::as_bytes(std::span(&extents.extents[1], 1))});
      if (graph_->node(at).is_guarded) made.list.push_back({.array = last_test_});
      if (graph_->node(at).fused_twin != 0)
        made.list.push_back({.value = std::as_bytes(std::span(&graph_->twin_word(at), 1))});
      made.reads_index = made.reads_index || graph_->node(at).reads_index;
    }
    return made;
  }

  void run_stage(int number) {
    const kernel_abi::node& it = graph_->node(number);
    const shape extents = values_[number].extents = extents_of(number, graph_->inputs(number));
    if (it.launched_by != number) return;
    if (!it.follows_window || !takes_over(number, graph_->inputs(it.first_fused).front())) settle();
    const kernel_entry* kernel = (*graph_)[number].kernel;
    stage_call call{.kernel = kernel,
                    .extents = within_kernel_rank(extents),
                    .arguments = arguments_of(number),
                    .is_intermediate = kernel->outputs.size() == 1 && is_intermediate(number)};
    release(number);
    hold_back(*device_, held_back_, std::move(call));
    held_node_ = number;
    values_[number].array = untyped_array(extents, it.element_size, nullptr);
    if (kernel->outputs.size() == 1 && extents.rank <= kernel_rank) return;

    held_node_ = 0;
    array_list outputs = launch_held_back(*device_, held_back_);
    auto output = outputs.begin();
    for (int at = it.first_fused; at != 0; at = graph_->node(at).next_fused) {
      if (!graph_->node(at).is_fused()) set(at, std::move(*output++).reshaped(extents));
    }
  }

  void run_kernel(int number) {
    settle();
    const operation& kernel = (*graph_)[number];
    const std::span inputs = graph_->inputs(number);
    std::vector<pass_result> outputs;
    std::vector<bool> is_updated(inputs.size());
    for (int at = number; at <= number + kernel.node.further_outputs; ++at) {
      const operation& output = (*graph_)[at];
      outputs.push_back(
          {.extents = extents_of(at, inputs), .start = output.start, .is_intermediate = is_intermediate(at)});
      if (output.start != output_start::kept) continue;
      outputs.back().contents = value_of(inputs[output.leading_input]).array;
      is_updated[output.leading_input] = true;
    }

    std::vector<pending_argument> arguments;
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      if (!is_updated[at] && graph_->node(inputs[at].node).kind != node_kind::indices)
        arguments.push_back({.array = value_of(inputs[at]).array});
    }
    const std::size_t input_count = arguments.size();
    add_bound(number, arguments);
    // Beside an input, a bound array is taken for a table.
    std::size_t most_read = 0;
    for (const pending_argument& each : std::span(arguments).first(input_count > 0 ? input_count : arguments.size()))
      most_read = std::max(most_read, each.array.count());
    const host_position groups =
        count_groups(kernel, graph_->state(number), value_of(inputs[kernel.leading_input]).extents, outputs, most_read);
    release(number);
    for (untyped_array& each : launch_groups(*device_, *kernel.kernel, outputs, groups, arguments))
      set(number++, std::move(each));
  }

  void run_algorithm(int number) {
    settle();
    const std::span edges = graph_->inputs(number);
    std::vector<fused_arguments> stages(edges.size());
    std::vector<pass_input> inputs;
    for (auto fused = stages.begin(); const kernel_abi::edge& each : edges) {
      const bool is_fused = graph_->node(each.node).is_fused();
      if (is_fused) *fused = arguments_of(each.node);
      inputs.push_back(
          {.extents = value_of(each).extents, .array = value_of(each).array, .stages = is_fused ? &*fused : nullptr});
      ++fused;
    }
    fused_arguments bound;
    add_bound(number, bound.list);
    const step_state& state = graph_->state(number);
    array_list results;
    for (int at = number; at <= number + graph_->node(number).further_outputs; ++at)
      results.emplace_back(state.extents_by((*graph_)[at].extents, inputs.front().extents), 0, nullptr);
    release(number);
    (*graph_)[number].run(state.function ? state.function->get() : nullptr, passes(*device_, &bound), inputs.data(),
                          results.data());
    for (untyped_array& each : results) set(number++, std::move(each));
  }

  /// Gives what `reader` reads to the nodes from `to` on.
  void pass_on(int reader, int to) {
    const std::span inputs = graph_->inputs(reader);
    if (inputs.size() == 1 && takes_over(reader, inputs.front())) {
      value passed = std::exchange(values_[held_node_], {});
      release(reader);
      values_[held_node_ = to] = std::move(passed);
      return;
    }
    for (untyped_array& each : take_inputs(reader)) set(to++, std::move(each));
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  void repeat(int start) {
    const kernel_abi::node& it = graph_->node(start);
    if (graph_->holder(it.partner) != it.partner) return release(start);
    const long long trips = trips_of(it.trips, graph_->state(start).repetitions);
    const bool outer_trips_left = has_trips_left_;
    const long long outer_trip = trip_;
    if (graph_->node(it.partner).argument_count > 0) {
      untyped_array outer_test = std::exchange(last_test_, scalar_of(true));
      has_trips_left_ = true;
      for (int to = it.partner; untyped_array& each : repeat_while(start, trips)) set(to++, std::move(each));
      last_test_ = std::move(outer_test);
    } else {
      pass_on(start, trips > 0 ? start : it.partner);
      for (long long done = 1; done <= trips; ++done) {
        has_trips_left_ = done < trips || outer_trips_left;
        trip_ = done - 1;
        run(start + 1, it.partner);
        pass_on(it.partner, done < trips ? start : it.partner);
      }
    }
    has_trips_left_ = outer_trips_left;
    trip_ = outer_trip;
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  array_list repeat_while(int start, long long trips) {
    const int end = graph_->node(start).partner, test = graph_->edges(end).back().node;
    array_list state = take_inputs(start);
    trips_ahead ahead(*device_, graph_->node(test).may_run_ahead, state);
    try {
      for (long long done = 0; done < trips; ++done) {
        trip_ = done;
        for (int to = start; const untyped_array& each : state) set(to++, each);
        run(start + 1, test);
        last_test_ = std::move(take_inputs(test).front());
        if (std::optional<array_list> result = ahead.add(std::move(state), last_test_)) return *std::move(result);
        run(test + 1, end);
        state = take_inputs(end);
      }
    } catch (const error&) {
      // It does not count if it comes from a trip that was not to be.
      held_back_.clear();
      held_node_ = 0;
      if (std::optional<array_list> result = ahead.finish()) return *std::move(result);
      throw;
    }
    return ahead.finish().value_or(std::move(state));
  }

  void call_host(int number) {
    item current{.data = std::move(take_inputs(number).front()), .tag = {}};
    static_cast<void>(current.data.read());
    const step_state& state = graph_->state(number);
    state.process(state.function->get(), current);
    if (graph_->node(number).kind != node_kind::sink) set(number, std::move(current.data));
  }

  bound_graph* graph_;
  backend* device_;
  bool runs_once_;  ///< So the steps' arrays can be taken from them.
  std::vector<value> values_;
  bool has_trips_left_ = false;  ///< In some `repeat` under way.
  long long trip_ = 0;           ///< Of the innermost.
  untyped_array last_test_;      ///< Of the innermost that has one.

  std::vector<stage_call> held_back_;  ///< Each reads the one before through a window.
  int held_node_ = 0;                  ///< What the last of those gives.
};

}  // namespace

array_list evaluate(bound_graph& graph, backend& device) {
  evaluator machine(graph, device, true);
  machine.run(1, graph.size());
  const int last = graph.size() - 1;
  return graph.node(last).kind == node_kind::result ? machine.take_inputs(last) : array_list();
}

untyped_array evaluate(const section& nodes, backend& device, untyped_array input) {
  evaluator machine(*nodes.graph, device, false);
  machine.set(nodes.first - 1, std::move(input));
  machine.run(nodes.first, nodes.last);
  return std::move(machine.take_inputs(nodes.last).front());
}

}  // namespace sheen::detail
