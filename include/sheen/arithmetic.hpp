// Operators on arrays, on chains that give one, and on scalars. Each builds a chain, and runs nothing.
#pragma once

#include <utility>

#include <sheen/algorithms/map.hpp>
#include <sheen/generator/support/function_objects.hpp>

namespace sheen::detail {

template <class T>
concept scalar_operand = option<T> && plain_data<T> && !std::is_pointer_v<T>;

template <class A, class B>
concept operand_with = (operand<A> && (operand<B> || scalar_operand<B>)) || (scalar_operand<A> && operand<B>);

template <class Operator, class A, class B> auto element_wise(A a, B b) {
  if constexpr (!operand<A>)
    return std::move(b) | algorithms::map(kernels::swapped<Operator>(), a);
  else if constexpr (!operand<B>)
    return std::move(a) | algorithms::map(Operator(), b);
  else
    return sheen::zip(std::move(a), std::move(b)) | algorithms::map(Operator());
}

}  // namespace sheen::detail

namespace sheen::arithmetic {

template <class A, detail::operand_with<A> B> auto operator+(A a, B b) {
  return detail::element_wise<std::plus<>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator-(A a, B b) {
  return detail::element_wise<std::minus<>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator*(A a, B b) {
  return detail::element_wise<std::multiplies<>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator/(A a, B b) {
  return detail::element_wise<std::divides<>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator%(A a, B b) {
  return detail::element_wise<std::modulus<>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator==(A a, B b) {
  return detail::element_wise<std::equal_to<>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator!=(A a, B b) {
  return detail::element_wise<std::not_equal_to<>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator<(A a, B b) {
  return detail::element_wise<std::less<>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator<=(A a, B b) {
  return detail::element_wise<std::less_equal<>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator>(A a, B b) {
  return detail::element_wise<std::greater<>>(std::move(a), std::move(b));
}
template <class A, detail::operand_with<A> B> auto operator>=(A a, B b) {
  return detail::element_wise<std::greater_equal<>>(std::move(a), std::move(b));
}

// With a condition of the host on one side these stay the built-in ones, which skip what they need not run.
template <detail::operand A, detail::operand B> auto operator&&(A a, B b) {
  return detail::element_wise<std::logical_and<>>(std::move(a), std::move(b));
}
template <detail::operand A, detail::operand B> auto operator||(A a, B b) {
  return detail::element_wise<std::logical_or<>>(std::move(a), std::move(b));
}

template <detail::operand A> auto operator-(A a) { return std::move(a) | algorithms::map(std::negate<>()); }
template <detail::operand A> auto operator!(A a) { return std::move(a) | algorithms::map(std::logical_not<>()); }

}  // namespace sheen::arithmetic
