// Logarithms: x = 2^n (1 + f) with 1 + f within a factor of sqrt 2 of 1. A `float` takes a polynomial in f, since a GPU
// is slow to divide exactly, and a `double` takes log(1 + f) = 2 atanh(f / (2 + f)).
#pragma once

#include <sheen/generator/library/constants.hpp>
#include <sheen/generator/library/double_word.hpp>
#include <sheen/generator/library/promotion.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> inline constexpr T root_two = is_single<T> ? 0x1.6a09e6p+0f : 0x1.6a09e667f3bcdp+0;

/// (2 atanh(s) - 2 s) / s^3, of s^2
inline double log_series(double x) {
  return polynomial(x, 0x1.2f0b60ea23eabp-3, 0x1.39a121ac91fe2p-3, 0x1.746644ebf8831p-3, 0x1.c71c51eb44fa7p-3,
                    0x1.2492494217eeep-2, 0x1.999999997fabfp-2, 0x1.5555555555593p-1);
}

/// f and n.
template <class T> scaled<T> near_one(T x) {
  // A subnormal is normalised as in `decompose`.
  bits_of<T> size = to_bits(x) & ~sign_bit<T>, least = to_bits(root_two<T>) + 1 - hidden_bit<T>;
  bool subnormal = size < hidden_bit<T>;
  bits_of<T> moved = (subnormal ? to_bits(from_bits(size | bits_of_one<T>) - 1) : size) + (bits_of_one<T> - least);
  return {from_bits((moved & (hidden_bit<T> - 1)) + least) - 1,
          int(moved >> fraction_bits<T>) - (subnormal ? 2 * bias<T> - 1 : bias<T>)};
}

/// log(1 + f) - f, arranged so that the quotient enters only in the third order.
inline double log_tail(double f) {
  double s = f / (2 + f), half_square = 0.5f * f * f;
  return s * (half_square + s * s * log_series(s * s)) - half_square;
}

inline float log_tail(float f) {
  return f * f *
         polynomial(f, 0x1.65c776p-4f, -0x1.250512p-3f, 0x1.31855ap-3f, -0x1.535d24p-3f, 0x1.98d2bap-3f,
                    -0x1.00049ap-2f, 0x1.5556f4p-2f, -0x1.fffffap-2f);
}

template <class T> T log_of_parts(scaled<T> parts, T correction) {
  T n = T(parts.exponent);
  wide<T> sum = ordered_sum(n * ln2_high<T>, parts.value);
  return sum.high + (sum.low + (n * ln2_low<T> + correction) + log_tail(parts.value));
}

/// `result`, unless x is outside the logarithm's domain or at an end of it.
template <class T> T in_log_domain(T x, T result) {
  T edge = x < 0 ? not_a_number<T> : x == 0 ? -infinity<T> : x;
  return to_bits(x) - 1 < to_bits(infinity<T>) - 1 ? result : edge;
}

template <class T> T logarithm(T x) {
  scaled<T> parts = near_one(x);
  if constexpr (is_single<T>)
    return in_log_domain(x, T(parts.exponent) * 0x1.62e43p-1f + (parts.value + log_tail(parts.value)));
  else
    return in_log_domain(x, log_of_parts(parts, T(0)));
}

template <class T> T log_of_one_plus(T x) {
  T sum = 1 + x;
  scaled<T> parts = near_one(sum);
  T lost = parts.exponent == 0 || parts.exponent > 64 ? T(0) : (x - (sum - 1)) / sum;
  if (parts.exponent == 0) parts.value = x;
  return fabs(x) < tiny<T> * tiny<T> ? x : in_log_domain(sum, log_of_parts(parts, lost));
}

/// n of_two + log(1 + f) of_e. Both constants have short high words.
template <class T> T log_in_base(T x, wide<T> of_two, wide<T> of_e) {
  scaled<T> parts = near_one(x);
  T n = T(parts.exponent), f = parts.value, head = upper_half(f);
  wide<T> sum = ordered_sum(n * of_two.high, head * of_e.high);
  T rest = (f - head + log_tail(f)) * (of_e.high + of_e.low) + (head * of_e.low + n * of_two.low);
  return in_log_domain(x, sum.high + (sum.low + rest));
}

template <class T> inline constexpr T log2_e_high = is_single<T> ? 0x1.716p+0f : 0x1.7154768p+0;
template <class T> inline constexpr T log2_e_low = is_single<T> ? -0x1.7135a8p-13f : -0x1.6a3e80f444178p-27;
template <class T> inline constexpr T log10_e_high = is_single<T> ? 0x1.bccp-2f : 0x1.bcb7b18p-2;
template <class T> inline constexpr T log10_e_low = is_single<T> ? -0x1.09d5b2p-15f : -0x1.6c8d78e6acaa4p-29;
template <class T> inline constexpr T log10_2_high = is_single<T> ? 0x1.344p-2f : 0x1.344135p-2;
template <class T> inline constexpr T log10_2_low = is_single<T> ? 0x1.3509f8p-18f : 0x1.3ef3fde623e25p-31;

template <class T> T binary_logarithm(T x) {
  return log_in_base(x, wide<T>{1, 0}, wide<T>{log2_e_high<T>, log2_e_low<T>});
}
template <class T> T decimal_logarithm(T x) {
  return log_in_base(x, wide<T>{log10_2_high<T>, log10_2_low<T>}, wide<T>{log10_e_high<T>, log10_e_low<T>});
}

}  // namespace detail

[[= fast_instruction{math_function::log}]] inline float log(float x) { return detail::logarithm(x); }
inline double log(double x) { return detail::logarithm(x); }
[[= fast_instruction{math_function::log2}]] inline float log2(float x) { return detail::binary_logarithm(x); }
inline double log2(double x) { return detail::binary_logarithm(x); }
inline float log10(float x) { return detail::decimal_logarithm(x); }
inline double log10(double x) { return detail::decimal_logarithm(x); }
inline float log1p(float x) { return detail::log_of_one_plus(x); }
inline double log1p(double x) { return detail::log_of_one_plus(x); }
template <detail::number T> detail::promoted<T> log(T x) { return detail::promoted<T>(log(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> log2(T x) { return detail::promoted<T>(log2(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> log10(T x) { return detail::promoted<T>(log10(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> log1p(T x) { return detail::promoted<T>(log1p(detail::working<T>(x))); }

}  // namespace sheen::generator::library
