// Turns a chain's steps into its graph, and checks that each step fits the one before. It decides nothing.
#pragma once

#include <cstddef>
#include <meta>
#include <span>
#include <vector>

#include <sheen/detail/graph/kernel_nodes.hpp>
#include <sheen/detail/steps/items.hpp>

namespace sheen {
template <class... Steps> class chain;
}

namespace sheen::detail {

template <class... Steps> inline constexpr step_facts step_list[] = {Steps::facts...};
template <class Chain> inline constexpr std::span<const step_facts> steps_of;
template <class... Steps> inline constexpr std::span<const step_facts> steps_of<chain<Steps...>> = step_list<Steps...>;

consteval bool starts_chain(step_kind kind) {
  return kind == step_kind::array || kind == step_kind::indices || kind == step_kind::source;
}

/// The steps work on a stack of bundles. A bundle is one value, or several that the next step takes together.
class graph_builder {
 public:
  consteval explicit graph_builder(typed_graph& graph) : graph_(graph) {}

  /// Gives the type that `run` returns.
  consteval std::meta::info build(std::span<const step_facts> steps) {
    if (!starts_chain(steps[0].kind))
      refuse({"this is a fragment, which has no input to run on; start it with an array, sheen::indices or a source"});
    is_stream_ = steps[0].kind == step_kind::source;
    add_steps(steps);
    if (steps.back().kind == step_kind::sink) return ^^void;
    if (is_stream_) refuse({"a chain that starts with a source must end with a sink"});

    const bool is_tuple = bundles_.back().is_apart;
    if (!is_tuple) pack();
    std::vector<std::meta::info> arrays;
    for (const item_facts& each : input_arrays("the end of the chain"))
      arrays.push_back(std::meta::substitute(^^array, {
                                                          each.element, std::meta::reflect_constant(each.rank)}));
    add_reader({.planned = {{.kind = node_kind::result}}});
    return is_tuple ? std::meta::substitute(^^std::tuple, arrays) : arrays[0];
  }

  int step_count = 0;

 private:
  struct bundle {
    int first = 0;          ///< In `values_`.
    bool is_apart = false;  ///< They are arrays of their own. Those of a zip are the parts of tuples.
  };

  consteval void add_steps(std::span<const step_facts> steps) {
    for (std::size_t at = 0; at < steps.size(); ++at) {
      const step_facts& step = steps[at];
      const int number = ++step_count;
      switch (step.kind) {
        case step_kind::array: add_input(node_kind::array, number, step.output); break;
        case step_kind::indices: add_input(node_kind::indices, number, step.output); break;
        case step_kind::source:
          add_input(node_kind::source, number, items_of_source(step.function), step.function);
          break;
        case step_kind::zip: zip(step.count); break;
        case step_kind::unzip: unzip(); break;
        case step_kind::stage: add_stage_step(step, number); break;
        case step_kind::algorithm: add_algorithm(step, number); break;
        case step_kind::kernel: add_kernel_step(step, number); break;
        case step_kind::host_stage:
        case step_kind::sink: add_host_step(step, number); break;
        case step_kind::repeat:
          add_repeat(number, steps.subspan(at + 1, static_cast<std::size_t>(step.count)));
          at += static_cast<std::size_t>(step.count);
          break;
        case step_kind::refused: throw refusal{};
      }
    }
  }

  consteval void add_input(node_kind kind, int number, const item_facts& type, std::meta::info function = {}) {
    const char* name = function == std::meta::info{} ? nullptr : name_of(function);
    push(graph_.add({.planned = {{.kind = kind, .step = number, .is_station = kind == node_kind::source}, name},
                     .type = type,
                     .function = function}));
  }

  consteval void zip(int count) {
    if (count == 1) return pack();
    bundles_.truncate(bundles_.size() - count + 1);
    bundles_.back().is_apart = false;
  }

  consteval void unzip() {
    input_arrays("sheen::unzip");
    if (top().size() == 1) {
      if (parts_of(top()[0].type.element).empty())
        refuse({"sheen::unzip needs an array of tuples or pairs, not of ", top()[0].type.element});
      take_apart();
    }
    bundles_.back().is_apart = true;
  }

  /// Makes a bundle one array of tuples.
  consteval void pack() {
    if (top().size() > 1) add_stage_step(generic_step<step_kind::stage, packing>::facts, 0);
    bundles_.back().is_apart = false;
  }

  consteval void take_apart() {
    const graph_value whole = values_.pop();
    const planned_arguments none;
    for (std::size_t which = 0, count = parts_of(whole.type.element).size(); which < count; ++which) {
      const step_facts part{.kind = step_kind::stage,
                            .function = call_operator_of(part_reader(which, whole.type.element))};
      values_.push(add_stage(graph_, part, {0, {&whole, 1}, none}, "unzip"));
      graph_.shape[values_.back().node].is_part = true;
    }
  }

  consteval void add_stage_step(step_facts step, int number) {
    if (step.generic == std::meta::info{}) {
      const planned_arguments bound = add_arguments(step);
      // A stage that has a parameter for each part of its one input's tuples gets the parts.
      const std::size_t wanted =
          parameter_count(step.function) - static_cast<std::size_t>(step.count) - (takes_index(step.function) ? 1 : 0);
      if (wanted > 1 && top().size() == 1 && top()[0].type.element != std::meta::info{} &&
          parts_of(top()[0].type.element).size() == wanted)
        take_apart();
      return replace_top(add_stage(graph_, step, {number, top(), bound}, name_of(step.function)));
    }
    const auto generic = value_of<generic_facts>(^^generic_stage_facts, step.generic);
    if (generic.part >= 0 && bundles_.back().is_apart) {
      if (generic.part >= static_cast<int>(top().size()))
        refuse({"elements<", generic.part, "> follows only ", top().size(), " arrays"});
      return replace_top(top()[static_cast<std::size_t>(generic.part)]);
    }
    if (generic.operands == 1) pack();
    const planned_arguments bound = add_arguments(step);
    const chosen_stage chosen = std::meta::extract<stage_chooser>(generic.function)(input_arrays(generic.name), bound);
    step.function = call_operator_of(chosen.object);
    replace_top(add_stage(graph_, step, {number, top(), bound}, generic.name, chosen));
  }

  consteval void add_kernel_step(const step_facts& step, int number) {
    const planned_arguments bound = add_arguments(step);
    graph_values outputs;
    add_kernel(graph_, step, {number, top(), bound}, outputs);
    values_.truncate(bundles_.back().first);
    for (const graph_value& each : outputs) values_.push(each);
    bundles_.back().is_apart = outputs.size() > 1;
  }

  consteval void add_algorithm(const step_facts& step, int number) {
    const auto generic = value_of<generic_facts>(^^algorithm_facts, step.generic);
    if (generic.operands == 1) pack();
    const item_types types = input_arrays(generic.name);
    for (const item_facts& each : types) check_no_pointer("", generic.name, each.element);
    const checked_algorithm checked = std::meta::extract<algorithm_checker>(generic.function)(types);
    check_no_pointer("", generic.name, checked.element);

    const graph_value made = graph_.add(
        {.planned = {{.kind = node_kind::algorithm, .step = number, .input_count = types.size()}, generic.name},
         .type = {checked.element, checked.rank, types[0].tag},
         .function = step.generic});
    for (int input = 0; input < types.size(); ++input)
      graph_.join(top()[input], {(checked.stored_inputs >> input & 1U) != 0 ? read_kind::gather : read_kind::element});
    replace_top(made);
  }

  /// A fragment among them reads the step's first input.
  consteval planned_arguments add_arguments(const step_facts& step) {
    planned_arguments planned;
    if (step.arguments == std::meta::info{}) return planned;
    for (const std::meta::info type : std::meta::template_arguments_of(step.arguments)) {
      if (!is_instance(type, ^^chain)) {
        planned.push({type, is_instance(type, ^^array) ? item_of(type) : item_facts{}});
        continue;
      }
      const auto steps = value_of<std::span<const step_facts>>(^^steps_of, type);
      if (steps[0].kind == step_kind::source || steps.back().kind == step_kind::sink)
        refuse({"a chain that is an argument must give an array"});
      if (!starts_chain(steps[0].kind)) {
        const graph_value input = top()[0];
        if (input.type.element == std::meta::info{})
          refuse({"a fragment that is an argument is applied to the step's input, and sheen::indices gives none"});
        push({input.node, {input.type.element, input.type.rank}});
      }
      add_steps(steps);
      const graph_value result = only_array("the end of the chain");
      values_.truncate(bundles_.pop().first);
      planned.push({type, result.type, result.node});
    }
    return planned;
  }

  consteval void add_host_step(const step_facts& step, int number) {
    const std::meta::info function = step.function;
    const item_facts current = only_array(function).type;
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

    const bool is_sink = step.kind == step_kind::sink;
    const bool is_station = is_stream_ && bundles_.size() == 1;
    item_facts result = is_sink ? item_facts{} : item_of(result_type(function));
    if (result.tag != (^^void)&&!is_station) refuse({function, " returns a tag, which only a stream can carry"});
    if (result.tag == (^^void)&&!takes_tag) result.tag = current.tag;
    const step_options options = options_of(function);
    replace_top(add_reader({.planned = {.node = {.kind = is_sink ? node_kind::sink : node_kind::host_stage,
                                                 .step = number,
                                                 .is_station = is_station},
                                        .name = name_of(function),
                                        .workers = options.workers,
                                        .unordered = options.unordered},
                            .type = result,
                            .function = function}));
  }

  /// The arrays of a zip go round side by side, if the body gives as many. Otherwise they go round as tuples.
  consteval void add_repeat(int number, std::span<const step_facts> body) {
    const item_types before = input_arrays("sheen::repeat");
    const bool is_apart = bundles_.back().is_apart;
    if (!is_apart && before.size() > 1 && !ends_apart(body)) {
      pack();
      return add_repeat(number, body);
    }
    ++graph_.loop_depth;
    const int start = add_loop_end(node_kind::repeat, number);
    add_steps(body);
    --graph_.loop_depth;
    if (before.size() == 1) pack();
    if (top().size() == 1 && before.size() > 1 && parts_of(top()[0].type.element).size() > 1) take_apart();
    const item_types after = input_arrays("sheen::repeat");
    if (after.size() != before.size())
      refuse({"the body of sheen::repeat must give what it takes, but it turns ", before.size(), " arrays into ",
              after.size()});
    for (int i = 0; i < before.size(); ++i) {
      if (after[i].element == before[i].element && after[i].rank == before[i].rank) continue;
      refuse({"the body of sheen::repeat must give what it takes, but it turns ", before[i].element, " with rank ",
              before[i].rank, " into ", after[i].element, " with rank ", after[i].rank});
    }
    const int end = add_loop_end(node_kind::end_repeat, number);
    graph_.shape[start].partner = end;
    graph_.shape[end].partner = start;
    bundles_.back().is_apart = after.size() > 1;
  }

  static consteval bool ends_apart(std::span<const step_facts> body) {
    const step_facts& last = body.back();
    return last.kind == step_kind::unzip || (last.kind == step_kind::kernel && writable_views(last.function) > 1);
  }

  /// Passes the bundle through it.
  consteval int add_loop_end(node_kind kind, int number) {
    const int count = static_cast<int>(top().size());
    const graph_value first =
        add_reader({.planned = {{.kind = kind, .step = number, .further_outputs = count - 1}}, .type = top()[0].type});
    for (int output = 1; output < count; ++output) {
      top()[output] = graph_.add(
          {.planned = {{.kind = node_kind::output, .input_count = 1}}, .type = top()[output].type, .output = output});
      graph_.join(first);
    }
    return (top()[0] = first).node;
  }

  /// Adds a node that takes the whole bundle as arrays.
  consteval graph_value add_reader(typed_node made) {
    made.planned.node.input_count = static_cast<int>(top().size());
    const graph_value added = graph_.add(made);
    for (const graph_value& each : top()) graph_.join(each);
    return added;
  }

  consteval item_types input_arrays(const phrase& reader) {
    if (top()[0].type.element == std::meta::info{})
      refuse({"sheen::indices must be followed by a stage, not by ", reader});
    item_types types;
    for (const graph_value& each : top()) types.push(each.type);
    return types;
  }

  consteval graph_value only_array(const phrase& reader) {
    pack();
    input_arrays(reader);
    return top()[0];
  }

  consteval void push(graph_value value) {
    bundles_.push({values_.size()});
    values_.push(value);
  }

  consteval void replace_top(graph_value value) {
    values_.truncate(bundles_.pop().first);
    push(value);
  }

  consteval std::span<graph_value> top() { return {values_.begin() + bundles_.back().first, values_.end()}; }

  typed_graph& graph_;
  graph_values values_;
  generator::list<bundle> bundles_;
  bool is_stream_ = false;
};

}  // namespace sheen::detail
