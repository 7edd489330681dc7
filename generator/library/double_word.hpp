// Arithmetic on unevaluated sums of two numbers, for twice the precision without `double` or a fused multiply-add.
// Callers keep operands far enough from overflow and underflow for the low words to be normal.
#pragma once

#include <sheen/generator/library/float_format.hpp>

namespace sheen::generator::library::detail {

template <class T> struct wide {
  T high, low;
};

template <class T> inline constexpr bits_of<T> split_bit = bits_of<T>(1) << (fraction_bits<T> / 2 + 1);

/// x rounded to half of its digits. What remains fits in as many, so products of halves are exact.
template <class T> T upper_half(T x) { return from_bits((to_bits(x) + split_bit<T> / 2) & ~(split_bit<T> - 1)); }

/// Exact if |a| >= |b| or a is zero.
template <class T> wide<T> ordered_sum(T a, T b) {
  T sum = a + b;
  return {sum, b - (sum - a)};
}

template <class T> wide<T> exact_sum(T a, T b) {
  T sum = a + b, from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

template <class T> wide<T> exact_product(T a, T b) {
  T a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1, product = a * b;
  return {product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2};
}

template <class T> wide<T> add(wide<T> a, wide<T> b) {
  wide<T> sum = exact_sum(a.high, b.high);
  return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

template <class T> wide<T> multiply(wide<T> a, wide<T> b) {
  wide<T> product = exact_product(a.high, b.high);
  return {product.high, product.low + (a.high * b.low + a.low * b.high)};
}

template <class T> wide<T> divide(wide<T> a, wide<T> b) {
  T guess = a.high / b.high;
  wide<T> back = exact_product(guess, b.high);
  return ordered_sum(guess, (a.high - back.high - back.low + (a.low - guess * b.low)) / b.high);
}

template <class T> wide<T> root(wide<T> x) {
  T guess = sqrt(x.high);
  wide<T> back = exact_product(guess, guess);
  return ordered_sum(guess, guess == 0 ? T(0) : (x.high - back.high - back.low + x.low) / (guess + guess));
}

}  // namespace sheen::generator::library::detail
