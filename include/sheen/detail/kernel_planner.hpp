// Checks that a workgroup kernel fits its inputs, and works out how it is launched.
#pragma once

#include <cstddef>
#include <meta>
#include <vector>

#include <sheen/detail/element_layout.hpp>
#include <sheen/detail/host_group.hpp>
#include <sheen/detail/kernel_signature.hpp>
#include <sheen/detail/operation.hpp>
#include <sheen/detail/refusal.hpp>
#include <sheen/detail/steps.hpp>
#include <sheen/generator/compiled_kernel.hpp>
#include <sheen/generator/kernel_plan.hpp>

namespace sheen::detail {

// An ordinary function, so that the generator runs at the end of the translation unit and sees all its declarations.
template <class Plan, int Rank> const generator::kernel_description& describe() {
  // A static with a dynamic initialiser would have a guard, which GCC shares between plugins even if that is hidden.
  static constinit const generator::kernel_description* kept = nullptr;
  return intern(generator::description_of<Plan, Rank>, kept);
}

// After one error, GCC would skip a `describe` that a variable's initialiser names directly, and so hide its refusal.
template <std::meta::info Function, int Inputs, class Element, class Plan> consteval kernel_entry workgroup_entry() {
  return {&describe<Plan, 0>, nullptr, sizeof(Element), layout_of<Element>.fields, &host_group<Function, Inputs, Plan>};
}

template <std::meta::info Function, generator::stage_options Options, int Inputs, class Element,
          class Plan = generator::workgroup_source<Function, Options, Inputs>>
inline constexpr kernel_entry workgroup_kernel_of = workgroup_entry<Function, Inputs, Element, Plan>();

/// Gives the rank of the extents that `over` or `groups` was given, and sets `call` if they come from a function.
consteval int resolve_extents(const given_extents& given, const char* setter, std::meta::info function, int input_rank,
                              resize_call& call) {
  if (given.from != extents_from::function) return given.from == extents_from::fixed ? given.rank : input_rank;
  const auto resize = std::meta::extract<resize_facts>(
      std::meta::substitute(^^resize_facts_of, {
                                                   given.function, std::meta::reflect_constant(input_rank)}));
  if (resize.rank == 0) {
    refuse({"the function given to ", setter, function, " must take the input's ", input_rank,
            " extent(s) as ints, and return an integer or a std::array of them"});
  }
  call = resize.call;
  return resize.rank;
}

consteval void check_view(std::meta::info function, std::size_t position, const item_facts& array, const char* what) {
  const parameter_facts view = parameter_of(function, position);
  if (view.element != array.element) {
    refuse({"parameter ", position + 1, " of kernel ", function, " views ", view.element, ", but its ", what, " holds ",
            array.element});
  }
  if (view.form == parameter_form::mdspan && view.rank != array.rank) {
    refuse({"parameter ", position + 1, " of kernel ", function, " has rank ", view.rank, ", but its ", what,
            " has rank ", array.rank});
  }
}

/// Returns the type of the result. After `indices`, `inputs` is one item with no element.
consteval item_facts plan_workgroup_kernel(const step_facts& step, const item_types& inputs, operation& planned) {
  const std::meta::info function = step.function;
  const int read_only = kernel_inputs(function, static_cast<std::size_t>(step.count));
  const std::size_t result_position = kernel_position(function, read_only, 0);
  planned.input_count = inputs[0].element == std::meta::info{} ? 0 : inputs.size();
  planned.updates_input = planned.input_count == read_only + 1;
  if (planned.input_count != read_only && !planned.updates_input) {
    refuse({"kernel ", function, " has ", read_only, " read-only view(s) besides its ", step.count,
            " bound argument(s), but is given ", planned.input_count, " input(s)"});
  }
  if (planned.updates_input && step.extents.from != extents_from::input) {
    refuse({"kernel ", function, " updates its input in place, so over() cannot give it other extents"});
  }
  const std::vector<int> numbers = kernel_numbers(function, read_only);
  for (int position = 1, input = 0; input < planned.input_count; ++position) {
    const int number = numbers[static_cast<std::size_t>(position)];
    if (number > read_only || (number == 0 && !planned.updates_input)) continue;
    if (number == 0) planned.leading_input = input;
    planned.readings[input].kind = read_kind::gather;
    check_view(function, static_cast<std::size_t>(position), inputs[input++], "input");
  }

  const int input_rank = inputs[planned.leading_input].rank;
  planned.extents = step.extents.from;
  const item_facts result{parameter_of(function, result_position).element,
                          resolve_extents(step.extents, "over() for kernel ", function, input_rank, planned.resize),
                          inputs[0].tag};
  check_view(function, result_position, result, "result");

  const parameter_facts group = parameter_of(function, 0);
  planned.group = {group.rank, {group.group_extents[0], group.group_extents[1], group.group_extents[2]}};
  planned.groups = step.groups.from;
  const int groups_rank =
      resolve_extents(step.groups, "groups() for kernel ", function, input_rank, planned.count_groups);
  if (step.groups.from == extents_from::input ? group.rank != 1 && group.rank != result.rank
                                              : groups_rank != group.rank) {
    refuse({"the group of kernel ", function, " has ", group.rank, " axes, so groups() must give it ", group.rank,
            " count(s)"});
  }
  planned.writes_all = options_of(function).no_init;
  const generator::stage_options options{step.resident_arguments};
  planned.kernel = &std::meta::extract<const kernel_entry&>(std::meta::substitute(
      ^^workgroup_kernel_of, {
                                 std::meta::reflect_constant(function), std::meta::reflect_constant(options),
                                 std::meta::reflect_constant(read_only), result.element}));
  return result;
}

}  // namespace sheen::detail
