// Makes a chain of one step from an annotated function and its arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <meta>
#include <type_traits>
#include <utility>

#include <sheen/annotations.hpp>
#include <sheen/array.hpp>
#include <sheen/chain.hpp>
#include <sheen/detail/runtime/recipe.hpp>
#include <sheen/detail/steps/items.hpp>
#include <sheen/detail/steps/signature.hpp>
#include <sheen/detail/steps/step_checks.hpp>
#include <sheen/detail/steps/steps.hpp>
#include <sheen/repeat.hpp>

namespace sheen {

namespace detail {

template <class T> void bind_value(recipe& stage, const T& value) {
  if constexpr (has_arrays<T>)
    stage.bind(std::addressof(value), parts_of_value<T>);
  else
    stage.bind(std::addressof(value), sizeof value, fields_of<T>());
}

template <class Parameter, class Argument> void bind_argument(recipe& stage, Argument&& argument) {
  using given = std::remove_cvref_t<Argument>;
  if constexpr (is_array<given>) {
    stage.bind(access::unwrap(std::forward<Argument>(argument)), fields_of<typename given::value_type>());
  } else if constexpr (is_chain<given>) {
    stage.bind(access::unwrap(std::forward<Argument>(argument)));
  } else {
    detail::bind_value(stage, static_cast<Parameter>(std::forward<Argument>(argument)));
  }
}

template <std::meta::info Function, std::size_t... Bound, class Callable, class... Arguments>
auto make_stage(std::index_sequence<Bound...> /*positions*/, [[maybe_unused]] const Callable& callable,
                Arguments&&... arguments) {
  constexpr step_kind kind = options_of(Function).kind == role::kernel ? step_kind::kernel
                             : accumulator_count(Function) > 0         ? step_kind::accumulation
                                                                       : step_kind::stage;
  constexpr std::uint64_t resident =
      (std::uint64_t{0} | ... |
       (std::uint64_t{is_scalar_array<std::remove_cvref_t<Arguments>> &&
                      facts_of<parameter_value<Function, bound_position(Function, sizeof...(Bound), Bound)>>.form ==
                          parameter_form::value}
        << Bound));
  recipe stage = recipe::of_step();
  if constexpr (has_state(Function))
    detail::bind_value(stage, callable);
  else if constexpr (kind == step_kind::accumulation)
    detail::bind_value(stage, char{});  // For the empty object that its kernel takes.
  (detail::bind_argument<parameter_value<Function, bound_position(Function, sizeof...(Bound), Bound)>>(
       stage, std::forward<Arguments>(arguments)),
   ...);
  using made = device_step<kind, Function, sizeof...(Bound), resident>;
  constexpr bool has_chains = (is_chain<std::remove_cvref_t<Arguments>> || ...);
  return access::wrap<
      chain<std::conditional_t<has_chains, dependent_step<made, std::remove_cvref_t<Arguments>...>, made>>>(
      std::move(stage));
}

/// What a host step keeps of an argument. Converting to a view, such as a `std::string_view`, would not own anything.
template <class Parameter, class Argument> using owned =
    std::conditional_t<is_reference_wrapper(^^Argument) || std::ranges::enable_borrowed_range<Parameter>,
                       std::decay_t<Argument>, Parameter>;

template <class Call> void call_source(const void* function, stream& destination) {
  auto&& items = (*static_cast<const Call*>(function))();
  using item_type = std::ranges::range_value_t<decltype(items)>;
  for (auto&& value : items) {
    item next;
    if constexpr (std::is_constructible_v<item_type, decltype(value)>) {
      detail::put<item_type>(next, std::forward<decltype(value)>(value));
    } else {
      detail::put<item_type>(next, std::move(value));
    }
    if (!emit(destination, std::move(next))) return;
  }
}

template <class Call, class Parameter, bool Returns> void call_with_item(const void* function, item& current) {
  const Call& call = *static_cast<const Call*>(function);
  auto input = detail::take<std::remove_cvref_t<Parameter>>(current);
  if constexpr (Returns) {
    detail::put(current, call(std::forward<Parameter>(input)));
  } else {
    static_cast<void>(call(std::forward<Parameter>(input)));
  }
}

template <role Role, class Parameter, class Callable, class... Values>
recipe host_recipe(Callable callable, Values... values) {
  auto call = [callable = std::move(callable), ... values = std::move(values)](auto&&... input) -> decltype(auto) {
    return callable(std::forward<decltype(input)>(input)..., values...);
  };
  if constexpr (Role == role::source) {
    return recipe::of_source(box::of(std::move(call)), &call_source<decltype(call)>);
  } else {
    return recipe::of_host_step(box::of(std::move(call)),
                                &call_with_item<decltype(call), Parameter, Role == role::host_stage>);
  }
}

template <std::meta::info Function, role Role, std::size_t... Bound, class Callable, class... Arguments>
auto make_host_step(std::index_sequence<Bound...> /*positions*/, Callable callable, Arguments&&... arguments) {
  constexpr step_kind kind = Role == role::source ? step_kind::source
                             : Role == role::sink ? step_kind::sink
                                                  : step_kind::host_stage;
  [[maybe_unused]] constexpr std::size_t first = Role == role::source ? 0 : 1;
  using item_parameter = [:Role == role::source ? ^^void : parameter_type(Function, 0):];
  return access::wrap<chain<host_step<kind, Function>>>(detail::host_recipe<Role, item_parameter>(
      std::move(callable),
      static_cast<owned<parameter_value<Function, first + Bound>, Arguments>>(std::forward<Arguments>(arguments))...));
}

template <std::meta::info Function, role Assumed = role::none, class Callable, class... Arguments>
auto make_step([[maybe_unused]] Callable callable, [[maybe_unused]] Arguments&&... arguments) {
  constexpr refusal problem = check_step(^^Callable, Function, Assumed,
                                         {
                                             ^^Arguments...});
  static_assert(problem.none(), problem);
  if constexpr (!problem.none()) {
    return access::wrap<chain<refused_step>>(recipe::of_step());
  } else if constexpr (constexpr role kind = options_of(Function).kind;
                       kind == role::none || kind == role::stage || kind == role::kernel) {
    return detail::make_stage<Function>(std::index_sequence_for<Arguments...>(), callable,
                                        std::forward<Arguments>(arguments)...);
  } else {
    return detail::make_host_step<Function, kind>(std::index_sequence_for<Arguments...>(), std::move(callable),
                                                  std::forward<Arguments>(arguments)...);
  }
}

template <auto Callable> consteval std::meta::info function_of() {
  if constexpr (std::is_function_v<std::remove_pointer_t<decltype(Callable)>>) {
    return std::meta::reflect_function(*Callable);
  } else {
    return call_operator_of(std::meta::remove_cv(^^decltype(Callable)));
  }
}

consteval role assumed_role(std::meta::info object) {
  const bool is_lambda = std::meta::is_class_type(object) && !std::meta::has_identifier(object) &&
                         !std::meta::has_template_arguments(object);
  return is_lambda ? role::stage : role::none;
}

template <auto Callable> using callable_owner = owner_type<function_of<Callable>()>;

}  // namespace detail

/// A step that calls `Function`: an annotated function, an instance of a function template, or a lambda without
/// captures. The arguments bind its last parameters; the step converts and owns them.
template <auto Function, class... Arguments> auto step(Arguments&&... arguments) {
  return detail::make_step<detail::function_of<Function>(),
                           detail::assumed_role(std::meta::remove_cv(^^decltype(Function)))>(
      Function, std::forward<Arguments>(arguments)...);
}

/// A step that calls a copy of `object`, whose call operator is const and annotated. A lambda with no annotation is a
/// stage. A stage's data members or captures go to the device with it.
template <class Object, class... Arguments> auto step(Object object, Arguments&&... arguments) {
  return detail::make_step<detail::call_operator_of(^^Object), detail::assumed_role(^^Object)>(
      std::move(object), std::forward<Arguments>(arguments)...);
}

}  // namespace sheen
