// The arrays and chains that are bound to a device step. A chain is planned by itself, as a fragment on the step's
// input.
#pragma once

#include <cstddef>
#include <meta>
#include <vector>

#include <sheen/detail/kernel_signature.hpp>
#include <sheen/detail/operation.hpp>
#include <sheen/detail/refusal.hpp>
#include <sheen/detail/steps.hpp>

namespace sheen {
template <class... Steps> class chain;
template <class T, int Rank> class array;
}  // namespace sheen

namespace sheen::detail {

consteval const char* kind_of_step(std::meta::info function) {
  return parameter_count(function) > 0 && parameter_of(function, 0).form == parameter_form::group ? "kernel "
                                                                                                  : "stage ";
}

consteval bool is_instance(std::meta::info type, std::meta::info pattern) {
  return std::meta::has_template_arguments(type) && std::meta::template_of(type) == pattern;
}

/// `data` has no element unless `given` is an array, or a chain that gives one.
consteval void check_array_argument(std::meta::info function, std::size_t position, const item_facts& data,
                                    const phrase& given) {
  const parameter_facts parameter = parameter_of(function, position);
  if (!parameter.is_view()) {
    const std::meta::info type = std::meta::remove_cvref(parameter_type(function, position));
    if (data.element == type && data.rank == 0) return;
    refuse({"parameter ", position + 1, " of ", kind_of_step(function), function, " takes a value of type ", type,
            ", or a sheen::array of that type with rank 0, not ", given});
  }
  const bool has_rank = parameter.form == parameter_form::mdspan;
  if (data.element != parameter.element || (has_rank && data.rank != parameter.rank)) {
    refuse({"parameter ", position + 1, " of ", kind_of_step(function), function, " takes a sheen::array of ",
            parameter.element, has_rank ? " of its own rank" : "", ", not ", given,
            data.element == std::meta::info{} ? "; a device cannot follow a host pointer" : ""});
  }
}

struct planned_argument {
  std::meta::info type = {};
  item_facts data = {};  ///< With no element for a value.
  argument_plan plan = {};
  refusal problem = {};
};

using planned_arguments = generator::list<planned_argument>;

template <argument_plan... Plans> [[gnu::visibility("hidden")]] inline constexpr argument_plan plan_list[] = {Plans...};
template <argument_plan... Plans> inline constexpr const argument_plan* first_plan = plan_list<Plans...>;

/// Defined with the planner, which it runs.
template <class Input, class Chain> struct argument_planning;
template <class Input, class Chain> inline constexpr planned_argument argument_outcome =
    argument_planning<Input, Chain>::outcome();

/// `input` is the step's first.
consteval planned_arguments plan_arguments(std::meta::info list, const item_facts& input) {
  planned_arguments planned;
  if (list == std::meta::info{}) return planned;
  for (const std::meta::info type : std::meta::template_arguments_of(list)) {
    if (is_instance(type, ^^chain)) {
      const std::meta::info start =
          input.element == std::meta::info{}
              ? ^^void
              : std::meta::substitute(^^array_step, {
                                                        input.element, std::meta::reflect_constant(input.rank)});
      planned.push(
          std::meta::extract<const planned_argument&>(std::meta::substitute(^^argument_outcome, {
                                                                                                    start, type})));
      if (!planned.back().problem.none()) throw planned.back().problem;
    } else if (is_instance(type, ^^array)) {
      const auto parts = std::meta::template_arguments_of(type);
      planned.push({type, {parts[0], std::meta::extract<int>(parts[1])}});
    } else {
      planned.push({type});
    }
  }
  return planned;
}

/// Checks the arrays against `function`, and gives `stage_options::resident_arguments`.
consteval std::uint64_t bind_arguments(std::meta::info function, const planned_arguments& arguments,
                                       operation& planned) {
  std::uint64_t resident = 0;
  std::vector<std::meta::info> plans;
  for (int which = 0; which < arguments.size(); ++which) {
    const item_facts& data = arguments[which].data;
    if (data.element == std::meta::info{}) continue;
    const std::size_t position = bound_position(function, arguments.size(), which);
    const phrase given =
        (phrase("an array of ").text + phrase(data.element).text + " with rank " + phrase(data.rank).text).c_str();
    check_array_argument(function, position, data, given);
    if (!parameter_of(function, position).is_view()) resident |= std::uint64_t{1} << which;
    if (arguments[which].plan.count > 0) plans.push_back(std::meta::reflect_constant(arguments[which].plan));
  }
  if (!plans.empty())
    planned.argument_plans = std::meta::extract<const argument_plan*>(std::meta::substitute(^^first_plan, plans));
  return resident;
}

}  // namespace sheen::detail
