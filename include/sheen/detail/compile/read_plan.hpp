// From a plan's type to what the generator takes, by way of the front end.
#pragma once

#include <cstddef>
#include <meta>
#include <string>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/detail/compile/kernel_plan.hpp>
#include <sheen/detail/steps/kernel_signature.hpp>
#include <sheen/generator/lower/kernel/plan.hpp>
#include <sheen/generator/reflect/reflected_program.hpp>

namespace sheen::algorithm_kernels {
template <class Function, class Order, class Parts, class Targets, class Bound, class Input, std::meta::info Stage>
struct accumulate;
}

namespace sheen::detail {

class plan_reading {
 public:
  consteval explicit plan_reading(generator::reflected_program& source) : source_(source) {}

  /// Of a `stage_plan`, or of an `array_source` that an algorithm reads.
  consteval void read_stages(std::meta::info type, generator::lower::plan& made) {
    if (is_instance(type, ^^array_source)) return made.outputs.push(add_array(type, made));
    const auto arguments = std::meta::template_arguments_of(type);
    made.rank = std::meta::extract<int>(arguments[0]);
    made.has_planar_output = std::meta::extract<bool>(arguments[1]);
    generator::list<int> numbers, twins;
    numbers.push(0);
    twins.push(0);
    for (std::size_t at = 2; at < arguments.size(); ++at) {
      const auto parts = std::meta::template_arguments_of(arguments[at]);
      const auto options = std::meta::extract<stage_options>(parts[1]);
      // The stage comes first, so that an element type is refused where a parameter names it.
      generator::lower::plan_node stage =
          read_call(std::meta::extract<std::meta::info>(parts[0]), options.resident_arguments);
      stage.own_extents = options.own_extents;
      stage.is_guarded = options.is_guarded;
      stage.sources = {made.edges.size(), static_cast<int>(parts.size() - 3)};
      for (std::size_t i = 3; i < parts.size(); ++i) {
        made.edges.push(is_instance(parts[i], ^^array_source)
                            ? add_array(parts[i], made)
                            : numbers[std::meta::extract<int>(std::meta::template_arguments_of(parts[i])[0])]);
      }
      stage.twins.first = made.edges.size();
      for (int twin = options.twin; twin != 0; twin = twins[twin], ++stage.twins.count) made.edges.push(numbers[twin]);
      if (options.is_output || at + 1 == arguments.size()) made.outputs.push(made.nodes.size());
      numbers.push(made.nodes.size());
      twins.push(options.twin);
      made.nodes.push(stage);
    }
  }

  consteval void read_workgroup(std::meta::info function, std::uint64_t resident, int inputs,
                                generator::lower::workgroup_plan& made) {
    made.call = read_call(function, resident);
    // To the user, this kernel is the stage that it calls.
    if (const std::meta::info owner = owner_of(function); is_instance(owner, ^^algorithm_kernels::accumulate))
      made.call.name = name_of(std::meta::extract<std::meta::info>(std::meta::template_arguments_of(owner).back()));
    if (const char* problem = kernel_shape_problem(function)) {
      generator::refuse(where(made.call), std::string("this kernel ") + problem,
                        "see the form of a kernel in docs/kernels.md");
    }
    made.output_count = writable_views(function);
    made.input_count = inputs;
    const parameter_facts group = parameter_of(function, 0);
    for (int axis = 0; axis < group.rank; ++axis) made.extents[group.rank - 1 - axis] = group.group_extents[axis];
    for (const int number : kernel_numbers(function, inputs)) made.numbers.push(number);
    const std::meta::info last = std::meta::remove_cvref(std::meta::type_of(std::meta::parameters_of(function).back()));
    if (is_instance(last, ^^algorithm_kernels::fused))
      read_stages(std::meta::template_arguments_of(std::meta::template_arguments_of(last)[1])[0], made.fused);
  }

  /// Makes the checks that a step and its chain would.
  consteval generator::lower::plan read_alone(std::meta::info function) {
    using enum parameter_form;
    const generator::lower::plan_node stage = read_call(function, 0);
    const std::size_t count = parameter_count(function);
    if (count == 0 || std::meta::is_void_type(result_type(function))) {
      generator::refuse(where(stage), "a stage must take an input or an index, and return its output element",
                        "see the forms of a stage in docs/pipelines.md");
    }
    const parameter_facts first = parameter_of(function, 0);
    for (std::size_t i = 0; i < count; ++i) {
      const parameter_facts each = parameter_of(function, i);
      const std::string which = "parameter " + generator::decimal(i + 1) + " of this stage ";
      if (each.rank > kernel_rank && i <= (first.form == index ? 1 : 0))
        generator::refuse(where(stage), which + "has four axes, which only a stage in a chain can follow", "use three");
      if (each.form == unsupported_view || each.is_writable) {
        generator::refuse(where(stage), which + "is a kind of view that an array cannot be bound to",
                          "use std::span<const T>, or std::mdspan<const T, std::dims<N, int>>");
      }
      if (i > 0 && (each.form == index || (each.form == window && (i > 1 || first.form != index)))) {
        generator::refuse(where(stage), which + "cannot be an argument",
                          "put an index first, and then the one window that reads the input");
      }
      if (each.form == window && each.rank != first.rank)
        generator::refuse(where(stage), which + "has another rank than the index",
                          "give the window and the index the same rank");
    }
    return generator::lower::plan_alone(source_.tree(), stage);
  }

 private:
  consteval generator::position where(const generator::lower::plan_node& call) {
    return source_.tree().functions[call.function].where;
  }

  consteval generator::lower::plan_node read_call(std::meta::info function, std::uint64_t resident) {
    generator::lower::plan_node made{source_.read_stage(function), name_of(function)};
    if (has_state(function)) made.state = source_.type_of(std::meta::parent_of(function));
    made.resident_arguments = resident;
    return made;
  }

  consteval int add_array(std::meta::info type, generator::lower::plan& made) {
    const auto arguments = std::meta::template_arguments_of(type);
    made.nodes.push({.element = source_.type_of(arguments[0]),
                     .rank = std::meta::extract<int>(arguments[1]),
                     .is_planar = std::meta::extract<bool>(arguments[2])});
    return made.nodes.size() - 1;
  }

  generator::reflected_program& source_;
};

}  // namespace sheen::detail
