// Turns a chain's steps into its graph, and checks that each step fits the one before. It decides nothing.
#pragma once

#include <cstddef>
#include <meta>
#include <span>
#include <utility>
#include <vector>

#include <sheen/detail/graph/accumulation_nodes.hpp>
#include <sheen/detail/graph/kernel_nodes.hpp>
#include <sheen/detail/graph/loop_nodes.hpp>
#include <sheen/detail/steps/items.hpp>

namespace sheen {
template <class... Steps> class chain;
}

namespace sheen::detail {

template <class... Steps> inline constexpr step_facts step_list[] = {Steps::facts...};
template <class Chain> inline constexpr std::span<const step_facts> steps_of;
template <class... Steps> inline constexpr std::span<const step_facts> steps_of<chain<Steps...>> = step_list<Steps...>;

consteval bool starts_chain(step_kind kind) {
  return (kind >= step_kind::array && kind <= step_kind::name) || kind == step_kind::source;
}

class graph_builder {
 public:
  consteval explicit graph_builder(typed_graph& graph) : graph_(graph), stack_(graph) {}

  /// Gives the type that `run` returns.
  consteval std::meta::info build(std::span<const step_facts> steps) {
    if (!starts_chain(steps[0].kind))
      refuse({"this is a fragment, which has no input to run on; start it with an array, sheen::indices or a source"});
    is_stream_ = steps[0].kind == step_kind::source;
    add_steps(steps);
    if (steps.back().kind == step_kind::sink) return ^^void;
    if (is_stream_) refuse({"a chain that starts with a source must end with a sink"});

    const bool is_tuple = stack_.is_apart();
    if (!is_tuple) stack_.only_array();
    std::vector<std::meta::info> arrays;
    for (const item_facts& each : stack_.types())
      arrays.push_back(std::meta::substitute(^^array, {
                                                          each.element, std::meta::reflect_constant(each.rank)}));
    stack_.add_reader({.planned = {{.kind = node_kind::result}}});
    return is_tuple ? std::meta::substitute(^^std::tuple, arrays) : arrays[0];
  }

  int step_count = 0;

 private:
  /// A parameter of a function that builds chains.
  struct named_value {
    std::meta::info function;
    int which;
    graph_value value;
  };

  consteval void add_steps(std::span<const step_facts> steps) {
    for (std::size_t at = 0; at < steps.size(); ++at) {
      const step_facts& step = steps[at];
      const int number = ++step_count;
      switch (step.kind) {
        case step_kind::array: add_input(node_kind::array, number, step.output); break;
        case step_kind::indices: add_input(node_kind::indices, number, step.output); break;
        case step_kind::iteration: add_iteration(); break;
        case step_kind::source:
          add_input(node_kind::source, number, items_of_source(step.function), step.function);
          break;
        case step_kind::naming: name_inputs(step); break;
        case step_kind::name: stack_.push(named(step)); break;
        case step_kind::zip: stack_.zip(step.count); break;
        case step_kind::unzip: stack_.unzip(); break;
        case step_kind::stage: add_stage_step(step, number); break;
        case step_kind::algorithm: add_algorithm(step, number); break;
        case step_kind::accumulation:
        case step_kind::kernel: add_writing_step(step, number); break;
        case step_kind::host_stage:
        case step_kind::sink: add_host_step(step, number); break;
        case step_kind::repeat:
          add_repeat(step, number, steps.subspan(at + 1, static_cast<std::size_t>(step.count)));
          at += static_cast<std::size_t>(step.count);
          break;
        case step_kind::refused: throw refusal{};
      }
    }
  }

  consteval void add_input(node_kind kind, int number, const item_facts& type, std::meta::info function = {}) {
    const char* name = function == std::meta::info{} ? nullptr : name_of(function);
    stack_.push(graph_.add({.planned = {{.kind = kind, .step = number, .is_station = kind == node_kind::source}, name},
                            .type = type,
                            .function = function}));
  }

  consteval void add_iteration() {
    if (graph_.loop == 0)
      refuse({"sheen::iteration() has a value only within the body or the condition of sheen::repeat"});
    stack_.push(graph_.add({.planned = {{.kind = node_kind::iteration, .argument_count = 1}}, .type = {^^int, 0}}));
    graph_.join({graph_.loop});
  }

  consteval void name_inputs(const step_facts& step) {
    if (stack_.holds_tuples(step.count)) stack_.take_apart();
    if (step.count == 1) stack_.pack();
    stack_.give_elements();
    const graph_values inputs = stack_.pop();
    if (inputs.size() != step.count) {
      refuse({{"this function has ", step.generic},
              step.count,
              " parameter(s), but sheen::repeat carries ",
              inputs.size(),
              " array(s)"});
    }
    for (int which = 0; which < step.count; ++which) names_.push({step.generic, which, inputs[which]});
  }

  consteval graph_value named(const step_facts& step) const {
    for (int at = names_.size() - 1; at >= 0; --at) {
      if (names_[at].function == step.generic && names_[at].which == step.count) return names_[at].value;
    }
    refuse(
        {{"the parameters of this function stand for arrays within sheen::repeat, so a chain that uses one cannot be "
          "run or assigned to an array there; name it with auto, and return it",
          step.generic}});
  }

  /// Takes tuples apart if the stage has a parameter for each part, and leaves `indices` to be its index if it can.
  consteval void fit_inputs(const step_facts& step) {
    const int wanted = input_parameters(step);
    if (stack_.holds_tuples(wanted)) stack_.take_apart();
    stack_.give_elements(takes_index(step.function) && static_cast<int>(stack_.top().size()) != wanted);
  }

  consteval void add_stage_step(step_facts step, int number) {
    if (step.generic == std::meta::info{}) {
      const planned_arguments bound = add_arguments(step);
      fit_inputs(step);
      return stack_.replace_top(add_stage(graph_, step, {number, stack_.top(), bound}, name_of(step.function)));
    }
    const auto generic = value_of<generic_facts>(^^generic_stage_facts, step.generic);
    if (generic.part >= 0 && stack_.is_apart()) {
      if (generic.part >= static_cast<int>(stack_.top().size()))
        refuse({"elements<", generic.part, "> follows only ", stack_.top().size(), " arrays"});
      return stack_.replace_top(stack_.top()[static_cast<std::size_t>(generic.part)]);
    }
    if (generic.operands == 1) stack_.pack();
    const planned_arguments bound = add_arguments(step);
    const chosen_stage chosen = std::meta::extract<stage_chooser>(generic.function)(stack_.types(), bound);
    if (chosen.object == std::meta::info{}) return;
    step.function = call_operator_of(chosen.object);
    stack_.give_elements(takes_index(step.function) && static_cast<int>(stack_.top().size()) != input_parameters(step));
    stack_.replace_top(add_stage(graph_, step, {number, stack_.top(), bound}, generic.name, chosen));
  }

  /// A kernel, or a stage with accumulators.
  consteval void add_writing_step(const step_facts& step, int number) {
    const planned_arguments bound = add_arguments(step);
    graph_values outputs;
    if (step.kind == step_kind::accumulation) {
      fit_inputs(step);
      add_accumulation(graph_, step, {number, stack_.top(), bound}, outputs);
    } else {
      stack_.give_elements(stack_.top().size() == 1 &&
                           kernel_inputs(step.function, static_cast<std::size_t>(step.count)) == 0);
      add_kernel(graph_, step, {number, stack_.top(), bound}, outputs);
    }
    stack_.pop();
    stack_.push(outputs, outputs.size() > 1);
  }

  consteval void add_algorithm(const step_facts& step, int number) {
    const auto generic = value_of<generic_facts>(^^algorithm_facts, step.generic);
    if (generic.operands == 1) stack_.pack();
    stack_.give_elements();
    const item_types types = stack_.types();
    for (const item_facts& each : types) check_no_pointer("", generic.name, each.element);
    const checked_algorithm checked = std::meta::extract<algorithm_checker>(generic.function)(types);
    check_no_pointer("", generic.name, checked.element);

    const graph_value made = graph_.add({.planned = {{.kind = node_kind::algorithm,
                                                      .step = number,
                                                      .input_count = types.size(),
                                                      .is_user_code = checked.is_user_code},
                                                     generic.name},
                                         .type = {checked.element, checked.rank, types[0].tag},
                                         .function = step.generic,
                                         .may_stretch = checked.may_stretch});
    for (int input = 0; input < types.size(); ++input)
      graph_.join(stack_.top()[input],
                  {(checked.stored_inputs >> input & 1U) != 0 ? read_kind::gather : read_kind::element});
    stack_.replace_top(made);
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
        const graph_value input = stack_.top()[0];
        stack_.push({input.node, {input.type.element, input.type.rank}});
      }
      add_steps(steps);
      const graph_value result = stack_.only_array();
      stack_.pop();
      planned.push({type, result.type, result.node});
    }
    return planned;
  }

  consteval void add_host_step(const step_facts& step, int number) {
    const std::meta::info function = step.function;
    const item_facts current = stack_.only_array().type;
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
    const bool is_station = is_stream_ && stack_.depth() == 1;
    item_facts result = is_sink ? item_facts{} : item_of(result_type(function));
    if (result.tag != (^^void)&&!is_station) refuse({function, " returns a tag, which only a stream can carry"});
    if (result.tag == (^^void)&&!takes_tag) result.tag = current.tag;
    const step_options options = options_of(function);
    stack_.replace_top(
        stack_.add_reader({.planned = {.node = {.kind = is_sink ? node_kind::sink : node_kind::host_stage,
                                                .step = number,
                                                .is_station = is_station},
                                       .name = name_of(function),
                                       .workers = options.workers,
                                       .unordered = options.unordered},
                           .type = result,
                           .function = function}));
  }

  /// The arrays of a zip go round side by side, if the body gives as many. Otherwise they go round as tuples.
  consteval void add_repeat(const step_facts& step, int number, std::span<const step_facts> steps) {
    const auto condition = steps.first(static_cast<std::size_t>(step.condition_count)),
               body = steps.subspan(condition.size());
    if (body[0].kind == step_kind::naming && stack_.holds_tuples(body[0].count)) stack_.take_apart();
    if (!stack_.is_apart() && !ends_apart(body)) stack_.pack();
    stack_.give_elements();
    const bool is_apart = stack_.is_apart();
    loop_nodes loop(graph_, stack_, number, body[0].kind == step_kind::naming ? body[0].generic : std::meta::info{});
    const int outer = std::exchange(graph_.loop, loop.start);
    if (!condition.empty()) {
      const graph_values carried = stack_.pop();
      stack_.push(carried, is_apart);
      if (!starts_chain(condition[0].kind)) stack_.push(carried, is_apart);
      add_steps(condition);
      loop.add_test();
    }
    add_steps(body);
    loop.close();
    graph_.loop = outer;
  }

  static consteval bool ends_apart(std::span<const step_facts> body) {
    const step_facts& last = body.back();
    return (body[0].kind == step_kind::naming && body[0].count > 1) || last.kind == step_kind::unzip ||
           (last.kind == step_kind::kernel && writable_views(last.function) > 1) ||
           (last.kind == step_kind::accumulation && accumulator_count(last.function) > 1);
  }

  typed_graph& graph_;
  operand_stack stack_;
  generator::list<named_value> names_;
  bool is_stream_ = false;
};

}  // namespace sheen::detail
