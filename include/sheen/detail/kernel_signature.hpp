// Which parameters of a workgroup kernel are its result, its inputs and its arguments.
#pragma once

#include <cstddef>
#include <meta>
#include <vector>

#include <sheen/detail/signature.hpp>

namespace sheen::detail {

consteval int read_only_views(std::meta::info function) {
  int count = 0;
  for (std::size_t position = 1; position < parameter_count(function); ++position) {
    const parameter_facts parameter = parameter_of(function, position);
    count += parameter.is_view() && !parameter.is_writable ? 1 : 0;
  }
  return count;
}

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
    if (parameter.form == unsupported_view)
      return "can only take views of the forms std::span<T> and std::mdspan<T, std::dims<N, int>>";
    if (position > 0 && parameter.form != value && !parameter.is_view())
      return "can only take views and values after its group";
    results += parameter.is_writable ? 1 : 0;
  }
  if (results == 0) return "needs a writable view for its result, such as a std::span<float>";
  return results > 1 ? "has more than one writable view; make its one result an array of structs, or give each part a "
                       "region of it"
                     : nullptr;
}

/// For each parameter: -1 for the group, 0 for the result, from 1 for the first `inputs` read-only views, and then on
/// for the others, which are bound.
consteval std::vector<int> kernel_numbers(std::meta::info function, int inputs) {
  std::vector<int> numbers{-1};
  int last_input = 0;
  int last_bound = inputs;
  for (std::size_t position = 1; position < parameter_count(function); ++position) {
    const parameter_facts parameter = parameter_of(function, position);
    numbers.push_back(parameter.is_writable                        ? 0
                      : parameter.is_view() && last_input < inputs ? ++last_input
                                                                   : ++last_bound);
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
  return static_cast<int>(parameter_count(function) - 2 - bound);
}

/// The parameter that argument `which` of `count` binds, in a stage or in a kernel.
consteval std::size_t bound_position(std::meta::info function, std::size_t count, std::size_t which) {
  if (parameter_of(function, 0).form != parameter_form::group) return parameter_count(function) - count + which;
  const int inputs = kernel_inputs(function, count);
  return kernel_position(function, inputs, 1 + inputs + static_cast<int>(which));
}

}  // namespace sheen::detail
