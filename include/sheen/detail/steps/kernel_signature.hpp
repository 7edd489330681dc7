// Which parameters of a workgroup kernel are its outputs, its inputs and its arguments.
#pragma once

#include <cstddef>
#include <meta>
#include <vector>

#include <sheen/detail/steps/signature.hpp>

namespace sheen::detail {

consteval int view_count(std::meta::info function, bool are_writable) {
  int count = 0;
  for (std::size_t position = 1; position < parameter_count(function); ++position) {
    const parameter_facts parameter = parameter_of(function, position);
    count += parameter.is_view() && parameter.is_writable == are_writable ? 1 : 0;
  }
  return count;
}

consteval int read_only_views(std::meta::info function) { return view_count(function, false); }
consteval int writable_views(std::meta::info function) { return view_count(function, true); }

/// What is wrong with a kernel's declaration, or null.
consteval const char* kernel_shape_problem(std::meta::info function) {
  using enum parameter_form;
  if (parameter_count(function) == 0 || parameter_of(function, 0).form != group)
    return "must take a sheen::group first";
  if (!std::meta::is_void_type(result_type(function))) return "must return void, and write its result through a view";
  int results = 0;
  for (std::size_t position = 0; position < parameter_count(function); ++position) {
    const parameter_facts parameter = parameter_of(function, position);
    if (is_mutable_reference(parameter_type(function, position))) return "must take values or const references";
    if (parameter.form == unsupported_view || parameter.form == accumulator)
      return "can only take views of the forms std::span<T> and std::mdspan<T, std::dims<N, int>>";
    if (position > 0 && parameter.form != value && !parameter.is_view())
      return "can only take views and values after its group";
    results += parameter.is_writable ? 1 : 0;
  }
  return results == 0 ? "needs a writable view for its result, such as a std::span<float>" : nullptr;
}

/// For each parameter: -1 for the group, from 0 for the outputs, then on for the first `inputs` read-only views, and
/// then for the others, which are bound.
consteval std::vector<int> kernel_numbers(std::meta::info function, int inputs) {
  std::vector<int> numbers{-1};
  int next_output = 0;
  int next_input = writable_views(function);
  const int first_bound = next_input + inputs;
  int next_bound = first_bound;
  for (std::size_t position = 1; position < parameter_count(function); ++position) {
    const parameter_facts parameter = parameter_of(function, position);
    numbers.push_back(parameter.is_writable                             ? next_output++
                      : parameter.is_view() && next_input < first_bound ? next_input++
                                                                        : next_bound++);
  }
  return numbers;
}

consteval std::size_t kernel_position(std::meta::info function, int inputs, int number) {
  const std::vector<int> numbers = kernel_numbers(function, inputs);
  std::size_t position = 0;
  while (numbers[position] != number) ++position;
  return position;
}

/// The read-only views that are left to be inputs when so many arguments are bound.
consteval int kernel_inputs(std::meta::info function, std::size_t bound) {
  return static_cast<int>(parameter_count(function) - 1 - bound) - writable_views(function);
}

consteval bool is_accumulator(std::meta::info function, std::size_t position) {
  return parameter_of(function, position).form == parameter_form::accumulator;
}

/// The arrays that a stage adds to, which it then does in place of returning an element.
consteval int accumulator_count(std::meta::info function) {
  int count = 0;
  for (std::size_t position = 0; position < parameter_count(function); ++position)
    count += is_accumulator(function, position) ? 1 : 0;
  return count;
}

/// The parameter that argument `which` of `count` binds, in a stage or in a kernel.
consteval std::size_t bound_position(std::meta::info function, std::size_t count, std::size_t which) {
  if (!std::meta::is_void_type(result_type(function))) return parameter_count(function) - count + which;
  if (parameter_of(function, 0).form != parameter_form::group) {
    std::size_t position = parameter_count(function);
    for (std::size_t later = count - which; later > 0;) later -= is_accumulator(function, --position) ? 0 : 1;
    return position;
  }
  const int inputs = kernel_inputs(function, count);
  return kernel_position(function, inputs, writable_views(function) + inputs + static_cast<int>(which));
}

}  // namespace sheen::detail
