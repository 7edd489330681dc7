// Element-wise work with any function, which needs no annotation.
#pragma once

#include <cstddef>

#include <sheen/algorithms/steps.hpp>

namespace sheen::detail {

struct for_map {
  static constexpr const char* name = "map";
  static constexpr function_use how = function_use::map;
};

/// A function that is no template is a stage as it stands, and so may also take an index, windows and views.
inline constexpr auto mapping = []<class Callable, class... Arguments>(const Callable& function,
                                                                       Arguments... arguments) {
  if constexpr (only_function<Callable> == std::meta::info{} || is_instance(^^Callable, ^^kernels::member_constant)) {
    return detail::call_stage<for_map>(detail::vetted(function), std::move(arguments)...);
  } else {
    return detail::make_step<only_function<Callable>, role::stage>(function, std::move(arguments)...);
  }
};

template <std::size_t Which> struct taking_part {
  static constexpr const char* name = "elements";
  static constexpr int operands = 1;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    if (parts_of(inputs[0].element).size() <= Which)
      refuse({"elements<", Which, "> needs an array of tuples or pairs that have so many parts, not of ",
              inputs[0].element});
    return {part_reader(Which, inputs[0].element)};
  }
};

template <std::size_t Which> inline constexpr int picked_part<taking_part<Which>> = Which;

}  // namespace sheen::detail

namespace sheen::algorithms {

/// `function(x, arguments...)` for each element, or `function(x, y, arguments...)` after a `zip`.
template <detail::option Function, class... Arguments> auto map(Function function, Arguments... arguments) {
  return detail::mapping(function, std::move(arguments)...);
}
template <auto Function, class... Arguments> auto map(Arguments... arguments) {
  return detail::with_function<Function>(detail::mapping, std::move(arguments)...);
}
template <detail::operand Input, detail::option Function, class... Arguments>
auto map(Input input, Function function, Arguments... arguments) {
  return std::move(input) | detail::mapping(function, std::move(arguments)...);
}

/// One part of each tuple or pair, or one of several arrays.
template <std::size_t Which> auto elements() {
  return detail::generic_stage<detail::taking_part<Which>>(std::identity());
}
template <std::size_t Which, detail::operand Input> auto elements(Input input) {
  return std::move(input) | elements<Which>();
}

}  // namespace sheen::algorithms
