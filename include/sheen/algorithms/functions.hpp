// How the algorithms take a user's functions: as objects that can go to a device, with their arguments bound.
#pragma once

#include <algorithm>
#include <cstddef>
#include <meta>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <sheen/algorithms/kernels/adaptors.hpp>
#include <sheen/algorithms/kernels/orders.hpp>
#include <sheen/error.hpp>
#include <sheen/generator/support/function_objects.hpp>
#include <sheen/step.hpp>

namespace sheen::detail {

struct has_call {
  void operator()() const;
};

/// Its call operator is ambiguous if `T` has one, of whatever kind.
template <class T> struct call_detector : T, has_call {};

/// What a user may have meant as a function.
template <class T>
concept function_like = std::is_member_pointer_v<T> || std::is_function_v<std::remove_pointer_t<T>> ||
                        (std::is_class_v<T> && !is_array<T> && !is_chain<T> &&
                         (std::is_final_v<T> || !requires { &call_detector<T>::operator(); }));

template <class... Arguments> inline constexpr bool starts_with_function = false;
template <class First, class... Rest> inline constexpr bool starts_with_function<First, Rest...> = function_like<First>;

template <auto Function> auto callable() {
  if constexpr (std::is_pointer_v<decltype(Function)>) {
    return kernels::function_constant<Function, callable_owner<Function>>();
  } else if constexpr (std::is_member_pointer_v<decltype(Function)>) {
    return []<class Member, class Class>(Member Class::* /*member*/) {
      return kernels::member_constant<Function, Class>();
    }(Function);
  } else {
    return Function;
  }
}

template <auto Function> using callable_of = decltype(callable<Function>());

template <class Callable> inline constexpr std::meta::info only_function = call_operator_of(^^Callable);
template <auto Function, class Owner>
inline constexpr std::meta::info only_function<kernels::function_constant<Function, Owner>> = function_of<Function>();

/// Zero if there is no one function.
consteval std::size_t known_parameter_count(std::meta::info function) {
  return function == std::meta::info{} ? 0 : parameter_count(function);
}

consteval bool takes_index_and_more(std::meta::info function) {
  return known_parameter_count(function) > 1 && takes_index(function);
}

consteval void check_plain_data(const char* what, std::meta::info type) {
  if (is_fit_compound(type)) return;
  if (holds_pointer(type))
    refuse({what, type, " is or holds a host pointer that a device cannot follow", pointer_member(type, true),
            "; pass the data as a sheen::array"});
  if (!holds(^^is_plain, type)) refuse({what, type, " goes to the device, so it must be plain data"});
}

consteval refusal check_callable(std::meta::info callable) {
  try {
    if (std::meta::is_member_function_pointer_type(callable))
      refuse({"an algorithm takes a member function as a template argument, as in sheen::sort_by<&particle::speed>()"});
    if (!std::meta::is_class_type(callable)) {
      refuse(
          {"an algorithm takes a function as a template argument, as in sheen::reduce<f>(), or a function object as "
           "its last argument"});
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

consteval std::meta::info member_picker(std::meta::info owner, std::meta::info type) {
  std::vector<std::meta::info> arguments{owner, type};
  for (const std::meta::info member :
       std::meta::nonstatic_data_members_of(owner, std::meta::access_context::unchecked())) {
    if (std::meta::is_same_type(std::meta::type_of(member), type) && !std::meta::is_bit_field(member))
      arguments.push_back(std::meta::constant_of(
          std::meta::substitute(^^generator::pointer_to_member, {
                                                                    std::meta::reflect_constant(member)})));
  }
  return std::meta::substitute(^^kernels::member, arguments);
}

template <class Member, class Class>
  requires(!std::is_function_v<Member>)
auto vetted(Member Class::* const& pointer) {
  return [&]<Member Class::*... All>(std::type_identity<kernels::member<Class, Member, All...>> /*picker*/) {
    int which = 0;
    if (!((pointer == All || (++which, false)) || ...))
      throw error("sheen: a pointer to a member must be to one that its own class declares");
    return kernels::member<Class, Member, All...>{which};
  }(std::type_identity<typename[:member_picker(^^Class, ^^Member):]>());
}

inline chain<refused_step> refused_chain() { return access::wrap<chain<refused_step>>(recipe::of_step()); }

/// What a function object gives for these types.
consteval std::meta::info result_of_call(const char* algorithm, std::meta::info callable,
                                         std::vector<std::meta::info> arguments) {
  for (; is_instance(callable, ^^kernels::with_last); callable = std::meta::template_arguments_of(callable)[0])
    arguments.push_back(std::meta::template_arguments_of(callable)[1]);
  if (is_instance(callable, ^^kernels::swapped) || is_instance(callable, ^^kernels::reversed))
    return result_of_call(algorithm, std::meta::template_arguments_of(callable)[0], {arguments[1], arguments[0]});
  if (is_instance(callable, ^^kernels::between_keys)) {
    const auto parts = std::meta::template_arguments_of(callable);
    const std::meta::info key = result_of_call(algorithm, parts[0], {arguments[0]});
    return result_of_call(algorithm, parts[1], {key, key});
  }
  for (std::meta::info& each : arguments) each = std::meta::add_lvalue_reference(std::meta::add_const(each));
  const auto concrete = value_of<std::meta::info>(^^only_function, callable);
  const bool fits = is_instance(callable, ^^kernels::function_constant)
                        ? std::meta::is_invocable_type(std::meta::type_of(concrete), arguments)
                        : std::meta::is_invocable_type(std::meta::add_const(callable), arguments);
  if (!fits) {
    std::string listed;
    for (const std::meta::info each : arguments)
      listed += (listed.empty() ? "" : ", ") + phrase(std::meta::remove_cvref(each)).text();
    if (is_instance(callable, ^^kernels::member) || is_instance(callable, ^^kernels::member_constant)) {
      refuse({algorithm, " is given a member of ", std::meta::remove_cvref(parameter_type(concrete, 0)),
              ", but its elements are ", listed.c_str()});
    }
    if (concrete == std::meta::info{} && own_part(callable) == std::meta::info{})
      refuse({"'", algorithm, "' cannot be applied to ", listed.c_str()});
    refuse({algorithm, " cannot call ", concrete == std::meta::info{} ? callable : concrete, " with ", listed.c_str()});
  }
  return std::meta::remove_cvref(std::meta::invoke_result(std::meta::add_const(callable), arguments));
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

/// Of a function that an algorithm's own kernels call.
consteval refusal check_bound(std::meta::info function, type_list arguments) {
  if (const refusal problem = check_arguments(arguments); !problem.none()) return problem;
  try {
    for (std::size_t which = 0; const std::meta::info type : arguments) {
      if (holds(^^is_chain, type)) {
        refuse(
            {"an operator or a comparison cannot take a chain as a bound argument; assign the chain to a "
             "sheen::array, and bind that"});
      }
      if (function != std::meta::info{} && arguments.size() < parameter_count(function) &&
          !std::meta::has_default_argument(std::meta::parameters_of(function).back()))
        check_bound_argument(function, parameter_count(function) - arguments.size() + which, type);
      ++which;
    }
  } catch (const refusal& problem) {
    return problem;
  }
  return {};
}

template <std::size_t Count, class Callable> Callable bind_last(const Callable& function) { return function; }

template <std::size_t Count, class Callable, class First, class... Rest>
auto bind_last(const Callable& function, First first, Rest... rest) {
  using passed = [:bound_type(only_function<Callable>, Count - 1 - sizeof...(Rest), Count,
                              {^^First, is_array<First> ? item_of(^^First)
                                                        : item_facts{
                                                          }}):];
  using held = std::conditional_t<is_array<First>, First, passed>;
  auto inner = detail::bind_last<Count>(function, std::move(rest)...);
  return kernels::with_last<decltype(inner), passed, held>{std::move(inner), static_cast<held>(std::move(first))};
}

/// The function as one object with its last arguments, or a stand-in after one error.
template <class Function, class... Arguments>
auto bound(const Function& function, [[maybe_unused]] Arguments... arguments) {
  using callable = decltype(detail::vetted(function));
  constexpr refusal problem =
      any_refused<callable> ? refusal{} : check_bound(only_function<callable>, {^^Arguments...});
  static_assert(problem.none(), problem);
  if constexpr (any_refused<callable> || !problem.none())
    return refused_step();
  else
    return detail::bind_last<sizeof...(Arguments)>(detail::vetted(function), std::move(arguments)...);
}

/// How an algorithm compares elements.
template <class KeyOf, class Relation> struct comparison {
  static constexpr bool is_refused = any_refused<KeyOf, Relation>;

  KeyOf key_of;
  Relation relation;

  /// As one function of two elements.
  [[nodiscard]] auto whole() const {
    if constexpr (std::is_same_v<KeyOf, std::identity>)
      return relation;
    else
      return kernels::between_keys<KeyOf, Relation>{key_of};
  }
};

/// A function of two elements is the relation. One of one element, or a member, gives keys for the `Usual` relation.
template <class Usual = std::less<>, class Function, class... Arguments>
auto comparison_by(const Function& function, Arguments... arguments) {
  constexpr std::meta::info only = only_function<decltype(detail::vetted(function))>;
  auto made = detail::bound(function, std::move(arguments)...);
  if constexpr (known_parameter_count(only) == 1 + sizeof...(Arguments))
    return comparison<decltype(made), Usual>{std::move(made), {}};
  else
    return comparison<std::identity, decltype(made)>{{}, std::move(made)};
}

}  // namespace sheen::detail
