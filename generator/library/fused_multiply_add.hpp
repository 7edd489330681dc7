// `fma` with one rounding, which a device's own instruction does not promise.
#pragma once

#include <sheen/generator/library/double_word.hpp>
#include <sheen/generator/library/exponents.hpp>

namespace sheen::generator::library {

namespace detail {

/// Rounds an inexact sum to its odd neighbour, which no later rounding can mistake for a tie.
template <class T> T sum_to_odd(T a, T b) {
  wide<T> sum = exact_sum(a, b);
  if (sum.low == 0) return sum.high;
  return from_bits((to_bits(sum.high) - (is_negative(sum.low) != is_negative(sum.high) ? 1 : 0)) | 1);
}

template <class T> T multiply_add(T x, T y, T z) {
  if (!has_exponent(x) || !has_exponent(y)) return x * y + z;
  if (!has_exponent(z)) return z == 0 ? x * y : z;
  scaled<T> a = decompose(x), b = decompose(y), c = decompose(z);
  int exponent = a.exponent + b.exponent, gap = c.exponent - exponent;
  if (gap > fraction_bits<T> + 4) return z;
  // An addend below the product's last bit matters only by its sign, so it can be raised clear of underflow.
  T addend = with_sign(c.value, z) * power_of_two<T>(limit_integer(gap, 2 * fraction_bits<T> + 6));
  wide<T> product = exact_product(with_sign(a.value, x), with_sign(b.value, y)), sum = exact_sum(addend, product.high);
  return load_exponent(sum.high + sum_to_odd(sum.low, product.low), exponent);
}

}  // namespace detail

[[ = fast_instruction{math_function::fma}, = exact_instruction{math_function::fma} ]] inline float fma(float x, float y,
                                                                                                       float z) {
  return detail::multiply_add(x, y, z);
}
[[= exact_instruction{math_function::fma}]] inline double fma(double x, double y, double z) {
  return detail::multiply_add(x, y, z);
}
template <detail::number T, detail::number U, detail::number V> detail::promoted<T, U, V> fma(T x, U y, V z) {
  using real = detail::working<T, U, V>;
  return detail::promoted<T, U, V>(fma(real(x), real(y), real(z)));
}

}  // namespace sheen::generator::library
