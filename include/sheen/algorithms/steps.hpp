// How the algorithms take their operands, and become steps.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <meta>
#include <type_traits>
#include <utility>
#include <vector>

#include <sheen/algorithms/functions.hpp>
#include <sheen/algorithms/prebuilt.hpp>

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
  if constexpr (!std::is_empty_v<Object>) detail::bind_value(stage, object);
  return access::wrap<chain<generic_step<step_kind::stage, Generic, Arguments...>>>(std::move(stage));
}

enum class function_use : std::uint8_t {
  map,
  test,
  flag,  ///< The elements are kept, each with a `bool`.
  key    ///< Likewise with what the function gives.
};

/// A stage that calls `Callable` with the elements and the bound arguments, after the index if it takes one. `Use` has
/// the `name` that the user wrote, and a `function_use how`.
template <class Use, class Callable> struct calling {
  static constexpr const char* name = Use::name;
  static constexpr int operands = Use::how == function_use::key ? 1 : 0;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& bound) {
    using std::meta::reflect_constant;
    constexpr std::meta::info function = only_function<Callable>;
    std::vector<std::meta::info> types = elements_of(inputs);
    int first = 0;
    if (takes_index(function)) {
      first = static_cast<int>(known_parameter_count(function)) > inputs.size() + bound.size() ? 1 : 0;
      if (first > 0) types.insert(types.begin(), ^^void);
      if (first > 0 || inputs[0].is_position) types[0] = index_type(inputs[0].rank);
    }
    for (int which = 0; which < bound.size(); ++which)
      types.push_back(bound_type(function, which, bound.size(), bound[which]));
    std::meta::info callable = ^^Callable;
    std::vector<std::meta::info> passed = types;
    if (const auto parts = parts_of(types[first]);
        inputs.size() == 1 && parts.size() > 1 && known_parameter_count(function) == types.size() - 1 + parts.size() &&
        std::meta::remove_cvref(parameter_type(function, first)) != types[first]) {
      std::vector<std::meta::info> arguments{callable, types[first]};
      for (std::size_t which = 0; which < parts.size(); ++which) arguments.push_back(reflect_constant(which));
      callable = std::meta::substitute(^^kernels::with_parts, arguments);
      passed.insert_range(passed.erase(passed.begin() + first), parts);
    }
    const std::meta::info outcome = result_of_call(name, ^^Callable, passed);
    if (Use::how != function_use::map && Use::how != function_use::key &&
        !std::meta::is_constructible_type(^^bool, {
                                                      outcome}))
      refuse({name, " needs a condition, but ", function == std::meta::info{} ? ^^Callable : function, " gives ",
              outcome});

    std::meta::info stage = Use::how == function_use::map    ? ^^kernels::map
                            : Use::how == function_use::test ? ^^kernels::test
                                                             : ^^kernels::flag;
    types.insert(types.begin(), callable);
    if (Use::how == function_use::key ||
        (Use::how == function_use::flag && (inputs.size() > 1 || types[1] != inputs[0].element))) {
      const std::meta::info kept =
          inputs.size() > 1 ? std::meta::substitute(^^std::tuple, elements_of(inputs)) : inputs[0].element;
      const bool is_key = Use::how == function_use::key;
      types.insert(types.begin(),
                   {is_key ? std::meta::substitute(^^kernels::keyed,
                                                   {
                                                       kept, outcome})
                           : std::meta::substitute(^^kernels::flagged,
                                                   {
                                                       kept}),
                    is_key ? outcome : ^^bool, kept, reflect_constant(first), reflect_constant(inputs.size())});
      stage = ^^kernels::annotate;
    }
    return {.object = std::meta::substitute(stage, types),
            .is_user_code =
                is_instance(^^Callable, ^^kernels::function_constant) || own_part(^^Callable) != std::meta::info{}};
  }
};

template <class Use, class Callable, class... Arguments>
auto call_stage([[maybe_unused]] const Callable& function, [[maybe_unused]] Arguments... arguments) {
  constexpr refusal problem = check_arguments({^^Arguments...});
  static_assert(problem.none(), problem);
  if constexpr (any_refused<Callable> || !problem.none()) {
    return refused_chain();
  } else {
    auto stage = generic_stage<calling<Use, Callable>, Arguments...>(function);
    [&]<std::size_t... Which>(std::index_sequence<Which...>) {
      (detail::bind_argument<typename[:bound_type(only_function<Callable>, Which, sizeof...(Which), {^^Arguments}):]>(
           access::unwrap(stage), std::move(arguments)),
       ...);
    }(std::index_sequence_for<Arguments...>());
    return stage;
  }
}

/// Such a stage whose output has other extents than its input, which `Generic` works out from `options`.
template <class Generic, class Object> auto resizing_stage(const Object& object, box options = {}) {
  auto stage = detail::generic_stage<Generic>(object);
  access::unwrap(stage).set_size(extents_slot, std::move(options));
  return stage;
}

inline shape flattened(const void* /*options*/, const shape& input, const shape& /*last_input*/) {
  return flat(static_cast<int>(input.count()));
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

/// `call` with the first `Position` arguments, the function, and the others.
template <std::size_t Position, class Call, class Function, class... Arguments>
auto with_inserted(Call call, Function function, Arguments... arguments) {
  const auto around = [&]<std::size_t... Before, std::size_t... After>(std::index_sequence<Before...>,
                                                                       std::index_sequence<After...>, auto&... all) {
    // GCC refuses to index an empty pack, even in an expansion that is empty.
    return call(std::move(all...[Before])..., function, std::move(all...[Position + After])...);
  };
  return around(std::make_index_sequence<Position>(), std::make_index_sequence<sizeof...(Arguments) - Position>(),
                arguments..., function);
}

/// Turns `reduce<f>(...)` into `reduce(..., f, ...)`. The arguments beyond its two operands come last.
template <auto Function, class Call, class... Arguments> auto with_operator(Call call, Arguments... arguments) {
  constexpr std::size_t bound = [] consteval -> std::size_t {
    const std::meta::info function = only_function<callable_of<Function>>;
    if (function == std::meta::info{}) return 0;
    const auto parameters = std::meta::parameters_of(function);
    std::size_t required = 0;
    for (const std::meta::info each : parameters) required += std::meta::has_default_argument(each) ? 0 : 1;
    return required > 2 ? std::min(required - 2, sizeof...(Arguments)) : 0;
  }();
  return detail::with_inserted<sizeof...(Arguments) - bound>(call, callable<Function>(), std::move(arguments)...);
}

/// The same for a comparison or a key, which follows the input, an axis and so many `Options`.
template <auto Function, std::size_t Options = 0, class Call, class... Arguments>
auto with_comparison(Call call, Arguments... arguments) {
  constexpr std::size_t position = [] consteval {
    const std::meta::info function = only_function<callable_of<Function>>;
    const std::size_t count = sizeof...(Arguments), parameters = known_parameter_count(function);
    const bool may_be_input[] = {(operand<Arguments> && !is_scalar_array<Arguments>)..., false};
    const bool has_input =
        may_be_input[0] && !(parameters > count && parameter_of(function, parameters - count).is_view());
    return std::min((has_input ? 1 : 0) + (Options + ... + (std::is_same_v<Arguments, axis> ? 1 : 0)), count);
  }();
  return detail::with_inserted<position>(call, callable<Function>(), std::move(arguments)...);
}

/// A fragment that joins its input with these.
template <operand... Others> auto joined_with(Others... others) {
  return detail::join(zip_of<1>(), detail::as_input(std::move(others))..., zip_of<1 + sizeof...(Others)>());
}

template <class T, int Rank> untyped_array untyped(array<T, Rank> typed) { return access::unwrap(std::move(typed)); }

}  // namespace detail
}  // namespace sheen
