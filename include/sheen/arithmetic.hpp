// Operators and functions on arrays, on chains that give one, and on scalars. Each builds a chain and runs nothing, but
// for the assignments.
#pragma once

#include <utility>

#include <sheen/algorithms/kernels/maths.hpp>
#include <sheen/algorithms/map.hpp>
#include <sheen/generator/support/function_objects.hpp>

namespace sheen::detail {

template <class T>
concept scalar_operand = option<T> && plain_data<T> && !std::is_pointer_v<T>;

template <class T>
concept any_operand = operand<T> || scalar_operand<T>;

template <class A, class B>
concept operand_with = any_operand<A> && any_operand<B> && (operand<A> || operand<B>);

template <char... Symbol> struct for_operator {
  static constexpr char name[] = {Symbol..., 0};
  static constexpr function_use how = function_use::map;
};

template <class Function> struct for_function {
  static constexpr const char* name = Function::name;
  static constexpr function_use how = function_use::map;
};

template <class Operator, class Use = for_function<Operator>, class A> auto element_wise(A a) {
  return std::move(a) | detail::call_stage<Use>(Operator());
}

template <class Operator, class Use = for_function<Operator>, class A, class B> auto element_wise(A a, B b) {
  if constexpr (!operand<A>)
    return std::move(b) | detail::call_stage<Use>(kernels::swapped<Operator>(), a);
  else if constexpr (!operand<B>)
    return std::move(a) | detail::call_stage<Use>(Operator(), b);
  else
    return sheen::zip(std::move(a), std::move(b)) | detail::call_stage<Use>(Operator());
}

/// Leaves the array as it was if that throws.
template <class T, int Rank, class Chain>
array<T, Rank>& assign_in_place(const char* symbol, array<T, Rank>& target, Chain steps) {
  array<T, Rank> result = std::move(steps);
  if (result.extents() != target.extents())
    throw_mismatch(symbol, "a result with the extents of its left side", untyped(target).extents(),
                   untyped(result).extents());
  return target = std::move(result);
}

template <class T> auto as_operand(T given) {
  if constexpr (operand<T>)
    return given;
  else
    return array<T, 0>(given);
}

}  // namespace sheen::detail

namespace sheen::arithmetic {

template <class A, detail::operand_with<A> B> auto operator+(A a, B b) {
  return detail::element_wise<std::plus<>, detail::for_operator<'+'>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator-(A a, B b) {
  return detail::element_wise<std::minus<>, detail::for_operator<'-'>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator*(A a, B b) {
  return detail::element_wise<std::multiplies<>, detail::for_operator<'*'>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator/(A a, B b) {
  return detail::element_wise<std::divides<>, detail::for_operator<'/'>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator%(A a, B b) {
  return detail::element_wise<std::modulus<>, detail::for_operator<'%'>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator==(A a, B b) {
  return detail::element_wise<std::equal_to<>, detail::for_operator<'=', '='>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator!=(A a, B b) {
  return detail::element_wise<std::not_equal_to<>, detail::for_operator<'!', '='>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator<(A a, B b) {
  return detail::element_wise<std::less<>, detail::for_operator<'<'>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator<=(A a, B b) {
  return detail::element_wise<std::less_equal<>, detail::for_operator<'<', '='>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator>(A a, B b) {
  return detail::element_wise<std::greater<>, detail::for_operator<'>'>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator>=(A a, B b) {
  return detail::element_wise<std::greater_equal<>, detail::for_operator<'>', '='>>(std::move(a), std::move(b));
}

// With a condition of the host on one side these stay the built-in ones, which skip what they need not run.
template <detail::operand A, detail::operand B> auto operator&&(A a, B b) {
  return detail::element_wise<std::logical_and<>, detail::for_operator<'&', '&'>>(std::move(a), std::move(b));
}
template <detail::operand A, detail::operand B> auto operator||(A a, B b) {
  return detail::element_wise<std::logical_or<>, detail::for_operator<'|', '|'>>(std::move(a), std::move(b));
}

template <detail::operand A> auto operator-(A a) {
  return detail::element_wise<std::negate<>, detail::for_operator<'-'>>(std::move(a));
}
template <detail::operand A> auto operator!(A a) {
  return detail::element_wise<std::logical_not<>, detail::for_operator<'!'>>(std::move(a));
}

template <class T, int Rank, detail::any_operand B> array<T, Rank>& operator+=(array<T, Rank>& a, B b) {
  return detail::assign_in_place("'+='", a, a + std::move(b));
}
template <class T, int Rank, detail::any_operand B> array<T, Rank>& operator-=(array<T, Rank>& a, B b) {
  return detail::assign_in_place("'-='", a, a - std::move(b));
}
template <class T, int Rank, detail::any_operand B> array<T, Rank>& operator*=(array<T, Rank>& a, B b) {
  return detail::assign_in_place("'*='", a, a * std::move(b));
}
template <class T, int Rank, detail::any_operand B> array<T, Rank>& operator/=(array<T, Rank>& a, B b) {
  return detail::assign_in_place("'/='", a, a / std::move(b));
}
template <class T, int Rank, detail::any_operand B> array<T, Rank>& operator%=(array<T, Rank>& a, B b) {
  return detail::assign_in_place("'%='", a, a % std::move(b));
}

}  // namespace sheen::arithmetic

// Each is found by argument-dependent lookup, and also as `sheen::sqrt`.
#define SHEEN_FUNCTION_OF_ONE(name)                                                 \
  namespace sheen::arithmetic {                                                     \
  template <detail::operand A> auto name(A a) {                                     \
    return detail::element_wise<algorithm_kernels::maths::name##_of>(std::move(a)); \
  }                                                                                 \
  }                                                                                 \
  namespace sheen::algorithms {                                                     \
  using arithmetic::name;                                                           \
  }
#define SHEEN_FUNCTION_OF_TWO(name)                                                               \
  namespace sheen::arithmetic {                                                                   \
  template <class A, detail::operand_with<A> B> auto name(A a, B b) {                             \
    return detail::element_wise<algorithm_kernels::maths::name##_of>(std::move(a), std::move(b)); \
  }                                                                                               \
  }                                                                                               \
  namespace sheen::algorithms {                                                                   \
  using arithmetic::name;                                                                         \
  }

#include <sheen/detail/array_functions.inc>

namespace sheen::algorithms {

/// `condition ? a : b` for each element. Both are computed.
template <detail::operand Condition, detail::any_operand A, detail::any_operand B>
auto where(Condition condition, A a, B b) {
  using function = algorithm_kernels::maths::where_of;
  return sheen::zip(std::move(condition), detail::as_operand(std::move(a)), detail::as_operand(std::move(b))) |
         detail::call_stage<detail::for_function<function>>(function());
}

}  // namespace sheen::algorithms
