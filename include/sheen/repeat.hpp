// Loops that stay on the device.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sheen/chain.hpp>

namespace sheen {

namespace detail {

template <class Step> chain<Step> plain_step() { return access::wrap<chain<Step>>(recipe::of_step()); }

/// As many arrays as a loop can carry.
inline constexpr int most_names = max_inputs;

/// How many chains a function takes, or zero.
template <class Function, int... Which> consteval int name_count() {
  if constexpr (sizeof...(Which) > 0 && std::is_invocable_v<const Function&, chain<name_step<Function, Which>>...>)
    return sizeof...(Which);
  else if constexpr (sizeof...(Which) < most_names)
    return name_count<Function, Which..., sizeof...(Which)>();
  else
    return 0;
}

template <class Result> auto as_one_chain(Result result) {
  if constexpr (is_instance(^^Result, ^^std::tuple) || is_instance(^^Result, ^^std::pair)) {
    auto& [... parts] = result;
    return sheen::zip(std::move(parts)...);
  } else if constexpr (is_array<Result>) {
    return detail::as_input(std::move(result));
  } else if constexpr (is_chain<Result>) {
    static_assert(starts_chain(steps_of<Result>[0].kind) || steps_of<Result>[0].kind == step_kind::refused,
                  "sheen: the function in sheen::repeat returns a fragment; apply that to one of its parameters");
    return result;
  } else {
    static_assert(false, "sheen: the function in sheen::repeat must return a chain, or a std::tuple of chains");
    return plain_step<refused_step>();
  }
}

/// A chain as it is, or else the fragment that a function builds from chains that stand for its inputs.
template <class Function> auto as_fragment(Function function) {
  if constexpr (is_chain<Function>) {
    return function;
  } else if constexpr (constexpr int count = name_count<Function>(); count == 0) {
    static_assert(false,
                  "sheen: sheen::repeat takes a fragment, or a function with an 'auto' parameter for each of the 1 to "
                  "8 arrays that it carries");
    return plain_step<refused_step>();
  } else {
    return [&]<int... Which>(std::integer_sequence<int, Which...>) {
      return detail::join(plain_step<naming_step<Function, count>>(),
                          detail::as_one_chain(std::as_const(function)(plain_step<name_step<Function, Which>>()...)));
    }(std::make_integer_sequence<int, count>());
  }
}

template <class... Steps> inline constexpr bool is_on_device =
    ((Steps::facts.kind != step_kind::host_stage && Steps::facts.kind != step_kind::sink &&
      Steps::facts.kind != step_kind::source) &&
     ...);

template <int ConditionLength, class... Steps> auto loop_of(long long count, chain<Steps...> steps) {
  static_assert(!starts_chain(Steps...[ConditionLength] ::facts.kind) && is_on_device<Steps...>,
                "sheen: the body of repeat is a fragment of device stages, with no input, host stage or sink");
  return detail::join(access::wrap<chain<repeat_step<sizeof...(Steps), ConditionLength>>>(recipe::of_repeat(count)),
                      std::move(steps));
}

}  // namespace detail

/// A fragment that applies `body` `count` times on the device. Throws `error` if `count` is negative.
///
/// `body` is a fragment, or a function that is called here, once, to build one. That gets a chain for each array that
/// the loop carries, and returns their next values: a chain, or a `std::tuple` of them.
template <class Body> auto repeat(long long count, Body body) {
  return detail::loop_of<0>(count, detail::as_fragment(std::move(body)));
}

/// The same, but it stops early once `condition` gives false before an iteration. That has the forms of a body. `run`
/// waits for the loop to end, but the device does not wait for the host.
template <class Condition, class Body> auto repeat_while(Condition condition, long long most, Body body) {
  auto test = detail::as_fragment(std::move(condition));
  constexpr int length = static_cast<int>(detail::steps_of<decltype(test)>.size());
  return detail::loop_of<length>(most, detail::join(std::move(test), detail::as_fragment(std::move(body))));
}

/// The number of the innermost loop's iteration, from 0, as an `int` of rank 0.
inline chain<detail::iteration_step> iteration() { return detail::plain_step<detail::iteration_step>(); }

}  // namespace sheen
