// The arrays and chains that are bound to a device step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <meta>

#include <sheen/detail/steps/kernel_signature.hpp>
#include <sheen/detail/steps/refusal.hpp>
#include <sheen/detail/steps/steps.hpp>

namespace sheen::detail {

consteval const char* kind_of_step(std::meta::info function) {
  return parameter_count(function) > 0 && parameter_of(function, 0).form == parameter_form::group ? "kernel "
                                                                                                  : "stage ";
}

/// `data` has no element unless the argument is an array, or a chain that gives one. Its `type` may be null if it has.
consteval void check_array_argument(std::meta::info function, std::size_t position, const item_facts& data,
                                    std::meta::info argument = {}) {
  const auto given = [&] consteval {
    if (argument != std::meta::info{}) return phrase(argument);
    return phrase(std::define_static_string("an array of " + phrase(data.element).text() + " with rank " +
                                            phrase(data.rank).text()));
  };
  const parameter_facts parameter = parameter_of(function, position);
  if (!parameter.is_view()) {
    const std::meta::info type = std::meta::remove_cvref(parameter_type(function, position));
    if (data.element == type && data.rank == 0) return;
    refuse({"parameter ", position + 1, " of ", kind_of_step(function), function, " takes a value of type ", type,
            ", or a sheen::array of that type with rank 0, not ", given()});
  }
  const bool has_rank = parameter.form != parameter_form::span;
  if (data.element != parameter.element || (has_rank && data.rank != parameter.rank)) {
    refuse({"parameter ", position + 1, " of ", kind_of_step(function), function, " takes a sheen::array of ",
            parameter.element, has_rank ? " of its own rank" : "", ", not ", given(),
            data.element == std::meta::info{} ? "; a device cannot follow a host pointer" : ""});
  }
}

struct planned_argument {
  std::meta::info type = {};
  item_facts data = {};  ///< With no element for a value.
  int node = 0;          ///< That gives it, if it is a chain.
};

using planned_arguments = generator::list<planned_argument>;

/// Checks the arrays against `function`, and gives `stage_options::resident_arguments`.
consteval std::uint64_t bind_arguments(std::meta::info function, const planned_arguments& arguments) {
  std::uint64_t resident = 0;
  for (int which = 0; which < arguments.size(); ++which) {
    const item_facts& data = arguments[which].data;
    if (data.element == std::meta::info{}) continue;
    const std::size_t position = bound_position(function, arguments.size(), which);
    check_array_argument(function, position, data);
    if (!parameter_of(function, position).is_view()) resident |= std::uint64_t{1} << which;
  }
  return resident;
}

consteval int chain_count(const planned_arguments& arguments) {
  int count = 0;
  for (const planned_argument& each : arguments) count += each.node != 0 ? 1 : 0;
  return count;
}

}  // namespace sheen::detail
