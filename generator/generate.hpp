// Runs the whole generator on a plan or a function, and turns a refusal into a message.
#pragma once

#include <cstddef>
#include <meta>
#include <string>
#include <string_view>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/detail/kernel_signature.hpp>
#include <sheen/detail/signature.hpp>
#include <sheen/generator/check_switches.hpp>
#include <sheen/generator/kernel/build_kernel.hpp>
#include <sheen/generator/kernel_plan.hpp>
#include <sheen/generator/oracle/reflected_program.hpp>

namespace sheen::generator::kernel {

struct outcome {
  kernel_image image;
  bool has_index = false;
  bool is_built = false;
  bounded_list<char, 1 << 14> message;
  std::meta::info compile_time_only{};  ///< Keeps the whole object out of the binary.

  // For `static_assert`.
  [[nodiscard]] consteval const char* data() const { return message.items; }
  [[nodiscard]] consteval std::size_t size() const { return message.size; }
};

consteval plan_node read_stage(reflected_program& source, std::meta::info function, stage_options options) {
  plan_node made{source.read_stage(function), std::define_static_string(sheen::detail::name_of(function))};
  if (sheen::detail::has_state(function)) made.state = source.type_of(std::meta::parent_of(function));
  made.resident_arguments = options.resident_arguments;
  made.own_extents = options.own_extents;
  made.is_planar = options.planar_result;
  return made;
}

/// Adds a `stage_source` or a `buffer_source` after its own sources, and gives its number.
consteval int read_plan(reflected_program& source, std::meta::info type, plan& made) {
  const auto arguments = std::meta::template_arguments_of(std::meta::dealias(type));
  if (std::meta::is_type(arguments[0])) {
    made.nodes.push({.element = source.type_of(arguments[0]),
                     .rank = std::meta::extract<int>(arguments[1]),
                     .is_planar = std::meta::extract<bool>(arguments[2])});
    return made.nodes.size() - 1;
  }
  // The stage comes first, so that an element type is refused where a parameter names it.
  plan_node stage = read_stage(source, std::meta::extract<std::meta::info>(arguments[0]),
                               std::meta::extract<stage_options>(arguments[1]));
  list<int> sources;
  for (std::size_t i = first_source; i < arguments.size(); ++i) sources.push(read_plan(source, arguments[i], made));
  stage.sources = {made.sources.size(), sources.size()};
  for (const int each : sources) made.sources.push(each);
  made.nodes.push(stage);
  return made.nodes.size() - 1;
}

consteval void build_workgroup_kernel(reflected_program& source, std::meta::info function, stage_options options,
                                      int inputs, kernel_image& image) {
  workgroup_plan made{read_stage(source, function, options), {1, 1, 1}, inputs, {}};
  if (const char* problem = sheen::detail::kernel_shape_problem(function)) {
    refuse(source.ir().functions[made.call.function].where, std::string("this kernel ") + problem,
           "see the form of a kernel in docs/kernels.md");
  }
  const sheen::detail::parameter_facts group = sheen::detail::parameter_of(function, 0);
  for (int axis = 0; axis < group.rank; ++axis) made.extents[group.rank - 1 - axis] = group.group_extents[axis];
  for (const int number : sheen::detail::kernel_numbers(function, inputs)) made.numbers.push(number);
  const std::meta::info last = std::meta::remove_cvref(type_of(parameters_of(function).back()));
  if (has_template_arguments(last) && template_of(last) == ^^algorithm_kernels::fused) {
    const auto read = template_arguments_of(template_arguments_of(last)[1]);
    made.fused.rank = std::meta::extract<int>(read[1]);
    read_plan(source, read[0], made.fused);
  }
  build_kernel(source.ir(), source.texts(), made, image);
}

/// The checks that a step and its chain would make, for a stage that is a kernel by itself.
consteval void check_alone(std::meta::info function, position where) {
  using enum sheen::detail::parameter_form;
  const std::size_t count = sheen::detail::parameter_count(function);
  if (count == 0 || std::meta::is_void_type(sheen::detail::result_type(function))) {
    refuse(where, "a stage must take an input or an index, and return its output element",
           "see the forms of a stage in docs/pipelines.md");
  }
  const sheen::detail::parameter_facts first = sheen::detail::parameter_of(function, 0);
  for (std::size_t i = 0; i < count; ++i) {
    const sheen::detail::parameter_facts each = sheen::detail::parameter_of(function, i);
    const std::string which = "parameter " + decimal(i + 1) + " of this stage ";
    if (each.form == unsupported_view || each.is_writable) {
      refuse(where, which + "is a kind of view that an array cannot be bound to",
             "use std::span<const T>, or std::mdspan<const T, std::dims<N, int>>");
    }
    if (i > 0 && (each.form == index || (each.form == window && (i > 1 || first.form != index)))) {
      refuse(where, which + "cannot be an argument",
             "put an index first, and then the one window that reads the input");
    }
    if (each.form == window && each.rank != first.rank) {
      refuse(where, which + "has another rank than the index", "give the window and the index the same rank");
    }
  }
}

/// `subject` is a plan with an output of this rank, or a function, which is then a kernel by itself.
consteval outcome generate(std::meta::info subject, int rank, check_options checks = switched_checks()) {
  outcome made;
  const index_bytes index = find_index();
  made.has_index = index.tables != nullptr;
  if (!made.has_index) return made;
  const bool is_plan = std::meta::is_type(subject);
  reflected_program source(index, is_plan ? ^^void : subject, checks);
  // Another engine dispatches such a module, and should rarely have to provide a buffer of tables.
  if (!is_plan) source.ir().inline_table_words = 8192;
  std::string message;
  try {
    if (is_plan && std::meta::template_of(std::meta::dealias(subject)) == ^^workgroup_source) {
      const auto arguments = std::meta::template_arguments_of(std::meta::dealias(subject));
      build_workgroup_kernel(source, std::meta::extract<std::meta::info>(arguments[0]),
                             std::meta::extract<stage_options>(arguments[1]), std::meta::extract<int>(arguments[2]),
                             made.image);
    } else if (!is_plan && sheen::detail::options_of(subject).kind == sheen::detail::role::kernel) {
      build_workgroup_kernel(source, subject, {}, sheen::detail::read_only_views(subject) > 0 ? 1 : 0, made.image);
    } else if (is_plan) {
      plan stages;
      stages.rank = rank;
      read_plan(source, subject, stages);
      build_kernel(source.ir(), source.texts(), stages, made.image);
    } else {
      const plan_node stage = read_stage(source, subject, {});
      check_alone(subject, source.ir().functions[stage.function].where);
      build_kernel(source.ir(), source.texts(), plan_alone(source.ir(), stage), made.image);
    }
    made.image.exceeds_host = checks.is_checked || (checks.contracts && !host_evaluates_contracts);
    made.is_built = true;
  } catch (const refusal& what) {
    message = source.explain(what);
  } catch (const needs_checked_mode&) {
    checks.is_checked = true;
    return generate(subject, rank, checks);
  } catch (const pool_exhausted&) {
    message = source.explain({{}, "this kernel is too large to generate", "split it into smaller stages"});
  }
  for (const char each : std::string_view(message).substr(0, sizeof made.message.items)) made.message.add(each);
  return made;
}

}  // namespace sheen::generator::kernel
