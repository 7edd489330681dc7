// Checks that a stage fits its inputs.
#pragma once

#include <cstddef>
#include <meta>

#include <sheen/detail/operation.hpp>
#include <sheen/detail/refusal.hpp>
#include <sheen/detail/signature.hpp>
#include <sheen/detail/steps.hpp>

namespace sheen::detail {

consteval void check_parameter_count(const step_facts& step, const operation& planned) {
  const int parameters = static_cast<int>(parameter_count(step.function));
  for (int position = 1; position < parameters - step.count; ++position) {
    if (parameter_of(step.function, static_cast<std::size_t>(position)).form == parameter_form::index) {
      refuse({"a sheen::index must be the first parameter of stage ", step.function});
    }
  }
  if (planned.input_count == 0 && !planned.reads_index) {
    refuse({"stage ", step.function, " follows sheen::indices, so its first parameter must be a sheen::index"});
  }
  if (parameters != (planned.reads_index ? 1 : 0) + planned.input_count + step.count) {
    refuse({"stage ", step.function, " has ", parameters, " parameter(s), but is given ",
            planned.reads_index ? "an index, " : "", planned.input_count, " input(s) and ", step.count,
            " bound argument(s)"});
  }
}

consteval reading reading_of(std::meta::info function, int position, const item_facts& input) {
  const parameter_facts parameter = parameter_of(function, static_cast<std::size_t>(position));
  const bool is_element = parameter.form == parameter_form::value;
  const bool converts =
      is_element && std::meta::is_arithmetic_type(parameter.element) && std::meta::is_arithmetic_type(input.element);
  if (parameter.element != input.element && !converts) {
    refuse({"parameter ", position + 1, " of stage ", function, " reads ", parameter.element, ", but its input holds ",
            input.element});
  }
  check_no_pointer("stage ", function, input.element);
  if (!is_element && parameter.form != parameter_form::span && parameter.rank != input.rank) {
    refuse({"parameter ", position + 1, " of stage ", function, " has rank ", parameter.rank,
            ", but its input has rank ", input.rank});
  }
  if (parameter.form == parameter_form::window) return {read_kind::window, parameter.window};
  return {is_element ? read_kind::element : read_kind::gather};
}

consteval void check_ranks(const step_facts& step, const operation& planned, const item_facts* inputs, int rank) {
  if (planned.reads_index && parameter_of(step.function, 0).rank != rank) {
    refuse({"stage ", step.function, " takes an index of rank ", parameter_of(step.function, 0).rank,
            ", but its output has rank ", rank});
  }
  for (int input = 0; input < planned.input_count; ++input) {
    if (planned.readings[input].kind != read_kind::gather && inputs[input].rank != rank) {
      refuse({"stage ", step.function, " has an output of rank ", rank, ", but reads input ", input + 1, ", of rank ",
              inputs[input].rank, ", by position; read it through a span or an mdspan"});
    }
  }
}

}  // namespace sheen::detail
