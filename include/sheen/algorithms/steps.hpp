// How the algorithms take their operands and functions, and become steps.
#pragma once

#include <algorithm>
#include <cstddef>
#include <meta>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <sheen/algorithms/kernels/adaptors.hpp>
#include <sheen/algorithms/kernels/orders.hpp>
#include <sheen/algorithms/prebuilt.hpp>
#include <sheen/error.hpp>
#include <sheen/generator/support/function_objects.hpp>
#include <sheen/step.hpp>

namespace sheen {

// Not inline, so that argument-dependent lookup never finds `sum` or `map` for a `sheen::group`.
namespace algorithms {

/// An axis of an array, where 0 is the slowest.
struct axis {
  int number;
};

}  // namespace algorithms

using namespace algorithms;

namespace detail {

template <class T> inline constexpr bool has_input = is_array<T>;
template <class... Steps> inline constexpr bool has_input<chain<Steps...>> = starts_chain(first_kind<Steps...>);

template <class T> inline constexpr bool ends_in_zip = false;
template <class... Steps> inline constexpr bool ends_in_zip<chain<Steps...>> = last_kind<Steps...> == step_kind::zip;

/// An array, or a chain that starts with an input.
template <class T>
concept operand = has_input<T>;

/// A function object, an initial value or another argument that is not an operand.
template <class T>
concept option = !is_array<T> && !is_chain<T> && !std::is_same_v<T, axis>;

template <auto Function> using callable_of =
    std::conditional_t<std::is_pointer_v<decltype(Function)>,
                       kernels::function_constant<Function, callable_owner<Function>>,
                       std::remove_cv_t<decltype(Function)>>;

template <auto Function> callable_of<Function> callable() {
  if constexpr (std::is_pointer_v<decltype(Function)>)
    return {};
  else
    return Function;
}

template <class Callable> inline constexpr std::meta::info only_function = call_operator_of(^^Callable);
template <auto Function, class Owner>
inline constexpr std::meta::info only_function<kernels::function_constant<Function, Owner>> = function_of<Function>();

consteval void check_plain_data(const char* what, std::meta::info type) {
  if (holds_pointer(type))
    refuse({what, type, " is or holds a host pointer that a device cannot follow", pointer_member(type),
            "; pass the data as a sheen::array"});
  if (!holds(^^is_plain, type)) refuse({what, type, " goes to the device, so it must be plain data"});
}

consteval refusal check_callable(std::meta::info callable) {
  try {
    if (!std::meta::is_class_type(callable)) {
      refuse(
          {"an algorithm takes a function as a template argument, as in sheen::reduce<f>(), or a function object as "
           "its last argument"});
    }
    if (captures(callable)) {
      refuse(
          {{"a lambda that runs on the device cannot capture; add parameters and bind them, as in sheen::filter(f, "
            "limit), or use a struct with a call operator",
            callable}});
    }
    check_plain_data("the function object ", callable);
  } catch (const refusal& problem) {
    return problem;
  }
  return {};
}

/// Arrays and chains are not looked into: listing a chain's members would instantiate `run`, which a fragment refuses.
consteval refusal check_arguments(type_list arguments) {
  try {
    for (const std::meta::info type : arguments) {
      if (!holds(^^is_array, type) && !holds(^^is_chain, type)) check_plain_data("an argument of type ", type);
    }
  } catch (const refusal& problem) {
    return problem;
  }
  return {};
}

/// Gives the function back, or a stand-in after one error.
template <class Callable> auto vetted(const Callable& function) {
  constexpr refusal problem = check_callable(^^Callable);
  static_assert(problem.none(), problem);
  if constexpr (problem.none())
    return function;
  else
    return refused_step();
}

template <class... Callables> inline constexpr bool any_refused = (std::is_same_v<Callables, refused_step> || ...);

// The device has these two as functions, not as objects.
inline kernels::extreme<std::less<>, false> vetted(decltype(std::ranges::min)& /*function*/) { return {}; }
inline kernels::extreme<std::less<>, true> vetted(decltype(std::ranges::max)& /*function*/) { return {}; }

inline chain<refused_step> refused_chain() { return access::wrap<chain<refused_step>>(recipe::of_step()); }

/// What a function object gives for these types.
consteval std::meta::info result_of_call(const char* algorithm, std::meta::info callable,
                                         std::vector<std::meta::info> arguments) {
  for (std::meta::info& each : arguments) each = std::meta::add_lvalue_reference(std::meta::add_const(each));
  const auto concrete = value_of<std::meta::info>(^^only_function, callable);
  const bool fits = is_instance(callable, ^^kernels::function_constant)
                        ? std::meta::is_invocable_type(std::meta::type_of(concrete), arguments)
                        : std::meta::is_invocable_type(std::meta::add_const(callable), arguments);
  if (!fits) {
    std::string listed;
    for (const std::meta::info each : arguments)
      listed += (listed.empty() ? "" : ", ") + phrase(std::meta::remove_cvref(each)).text();
    refuse({algorithm, " cannot call ", concrete == std::meta::info{} ? callable : concrete, " with ", listed.c_str()});
  }
  return std::meta::remove_cvref(std::meta::invoke_result(std::meta::add_const(callable), arguments));
}

template <class Algorithm, class... Callables> auto algorithm_step(Algorithm options) {
  if constexpr (any_refused<Callables...>)
    return refused_chain();
  else
    return access::wrap<chain<generic_step<step_kind::algorithm, Algorithm>>>(
        recipe::of_algorithm(box::of(std::move(options)), fields_of<Algorithm>()));
}

/// `Generic` chooses a stage whose object has the bytes of `object`.
template <class Generic, class... Arguments, class Object> auto generic_stage(const Object& object) {
  recipe stage = recipe::of_step();
  if constexpr (!std::is_empty_v<Object>) stage.bind(std::addressof(object), sizeof object, fields_of<Object>());
  return access::wrap<chain<generic_step<step_kind::stage, Generic, Arguments...>>>(std::move(stage));
}

/// The type of the parameter that argument `which` of `count` binds. A generic function takes it as it is, and so does
/// one with a default argument, since the bound parameters need not be its last.
consteval std::meta::info bound_type(std::meta::info function, std::size_t which, std::size_t count,
                                     const planned_argument& given) {
  if (function != std::meta::info{} && count < parameter_count(function) &&
      !std::meta::has_default_argument(std::meta::parameters_of(function).back()))
    return std::meta::remove_cvref(parameter_type(function, parameter_count(function) - count + which));
  if (given.data.element == std::meta::info{}) return given.type;
  return given.data.rank == 0 ? given.data.element
                              : std::meta::substitute(^^std::span, {
                                                                       std::meta::add_const(given.data.element)});
}

/// A stage that calls `Callable` with the elements and the bound arguments.
template <template <class, class...> class Stage, class Callable> struct calling {
  static constexpr const char* name = std::meta::identifier_of(^^Stage).data();
  static constexpr int operands = 0;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& bound) {
    std::vector<std::meta::info> types = elements_of(inputs);
    for (int which = 0; which < bound.size(); ++which)
      types.push_back(bound_type(only_function<Callable>, which, bound.size(), bound[which]));
    result_of_call("a step", ^^Callable, types);
    const bool keeps_all = inputs.size() > 1 && std::is_same_v<Stage<Callable, int>, kernels::flag<Callable, int>>;
    if (keeps_all) types.insert(types.begin(), std::meta::substitute(^^std::tuple, elements_of(inputs)));
    types.insert(types.begin(), ^^Callable);
    return {.object = std::meta::substitute(keeps_all ? ^^kernels::flag_all : ^^Stage, types),
            .is_user_code =
                is_instance(^^Callable, ^^kernels::function_constant) || own_part(^^Callable) != std::meta::info{}};
  }
};

template <template <class, class...> class Stage, class Callable, class... Arguments>
auto call_stage([[maybe_unused]] const Callable& function, [[maybe_unused]] Arguments... arguments) {
  constexpr refusal problem = check_arguments({^^Arguments...});
  static_assert(problem.none(), problem);
  if constexpr (any_refused<Callable> || !problem.none()) {
    return refused_chain();
  } else {
    auto stage = generic_stage<calling<Stage, Callable>, Arguments...>(function);
    [&]<std::size_t... Which>(std::index_sequence<Which...>) {
      (detail::bind_argument<typename[:bound_type(only_function<Callable>, Which, sizeof...(Which), {^^Arguments}):]>(
           access::unwrap(stage), std::move(arguments)),
       ...);
    }(std::index_sequence_for<Arguments...>());
    return stage;
  }
}

/// Whether the first of these is the input, in a call such as `all_of<f>(a, limit)`, and not a bound argument.
template <class Callable, class... Arguments> consteval bool starts_with_input() {
  if constexpr (sizeof...(Arguments) == 0) {
    return false;
  } else if constexpr (using first = Arguments...[0]; !operand<first>) {
    return false;
  } else {
    const std::meta::info function = only_function<Callable>;
    if (function == std::meta::info{}) return !is_scalar_array<first>;
    return ends_in_zip<first> ||
           sizeof...(Arguments) + (parameter_of(function, 0).form == parameter_form::index ? 1 : 0) >=
               parameter_count(function);
  }
}

/// `fragment(function, arguments...)`, after the first of them if that is the input.
template <auto Function, class Fragment, class... Arguments>
auto with_function(Fragment fragment, Arguments... arguments) {
  if constexpr (starts_with_input<callable_of<Function>, Arguments...>()) {
    return [&](auto input, auto... rest) {
      return std::move(input) | fragment(callable<Function>(), std::move(rest)...);
    }(std::move(arguments)...);
  } else {
    return fragment(callable<Function>(), std::move(arguments)...);
  }
}

/// A fragment that joins its input with these.
template <operand... Others> auto joined_with(Others... others) {
  return detail::join(zip_of<1>(), detail::as_input(std::move(others))..., zip_of<1 + sizeof...(Others)>());
}

template <class T, int Rank> untyped_array untyped(array<T, Rank> typed) { return access::unwrap(std::move(typed)); }

}  // namespace detail
}  // namespace sheen
