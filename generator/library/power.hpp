// `pow` as e^(y log x). The exponential magnifies the logarithm's error a thousandfold, so that is kept in two words.
#pragma once

#include <sheen/generator/library/exponential.hpp>
#include <sheen/generator/library/logarithm.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> inline constexpr T two_thirds_high = is_single<T> ? 0x1.555556p-1f : 0x1.5555555555555p-1;
template <class T> inline constexpr T two_thirds_low = is_single<T> ? -0x1.555556p-26f : 0x1.5555555555555p-55;

/// (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, of s^2
inline float wide_log_series(float x) { return polynomial(x, 0x1.dfa1b8p-3f, 0x1.24527ep-2f, 0x1.999ap-2f); }
inline double wide_log_series(double x) {
  return polynomial(x, 0x1.eabdd1f6b8cefp-4, 0x1.de3e75b1537b5p-4, 0x1.1120685e0aad4p-3, 0x1.3b1364f8531e6p-3,
                    0x1.745d1828a650bp-3, 0x1.c71c71c597e1p-3, 0x1.2492492492f49p-2, 0x1.9999999999996p-2);
}

/// For a finite x that is not zero, whose sign is ignored.
template <class T> wide<T> wide_logarithm(T x) {
  scaled<T> parts = near_one(x);
  T n = T(parts.exponent);
  wide<T> s = divide(wide<T>{parts.value, 0}, ordered_sum(T(2), parts.value)), square = multiply(s, s);
  wide<T> factor = ordered_sum(two_thirds_high<T>, two_thirds_low<T> + square.high * wide_log_series(square.high));
  wide<T> tail = multiply(multiply(square, s), factor);
  wide<T> head = ordered_sum(n * ln2_high<T>, 2 * s.high), sum = ordered_sum(head.high, tail.high);
  return ordered_sum(sum.high, n * ln2_low<T> + (head.low + sum.low + (2 * s.low + tail.low)));
}

/// |x|^y without a division. The quotient s = f / (2 + f) gets a short high word, whose products are exact.
inline float narrow_power(float x, float y) {
  scaled<float> parts = near_one(x);
  float f = parts.value, n = float(parts.exponent);
  float inverse =
      polynomial(f, -0x1.bf828ep-7f, 0x1.08799p-5f, -0x1.0112d8p-4f, 0x1.ffda12p-4f, -0x1.fffcd2p-3f, 0x1.000008p-1f);
  float s = upper_half(f * inverse), f_high = upper_half(f), twice = s + s;
  float s_low = (f - twice - s * f_high - s * (f - f_high)) * inverse, square = s * s, both = square + s * s_low;
  float tail = s * square * polynomial(square, 0x1.d76ac8p-3f, 0x1.248eccp-2f, 0x1.9998f4p-2f, two_thirds_high<float>);
  float whole = n * ln2_high<float>, high = upper_half(whole + twice + tail);
  float low = whole - high + twice + tail + (s_low * polynomial(both, 2.055f, 1.9995f, 2.0f) + n * ln2_low<float>);

  float y_high = upper_half(y), head = y_high * high, rest = (y - y_high) * high + y * low;
  float shifted = (head + rest) * log2_e<float> + rounder<float>, count = shifted - rounder<float>;
  float first = head - count * ln2_high<float>, second = rest - count * ln2_low<float>, r = first + second;
  float result = finish(growth<float>{rounded_integer(shifted), first, second + r * r * exp_series(r)});
  return head > exponent_limit<float> ? infinity<float> : head < -exponent_limit<float> ? 0.0f : result;
}

template <class T> T positive_power(T x, T y) {
  if constexpr (is_single<T>)
    return narrow_power(x, y);
  else
    return wide_exponential(multiply(wide_logarithm(x), wide<T>{y, 0}));
}

template <class T> T power(T x, T y) {
  // The commonest exponent is a constant, for which the driver drops the rest.
  if (y == 2) return x * x;
  // The limit changes no result, and keeps the product finite.
  T result = positive_power(x, limit(y, T(0x1p70f)));
  if (x > 0 && x < infinity<T> && y == y) return result;
  if (x == 0 || !is_finite(x)) result = (x == 0) == (y < 0) ? infinity<T> : T(0);
  bool whole = trunc(y) == y, odd = whole && trunc(y * 0.5f) != y * 0.5f;
  if (x != x || y != y || (x < 0 && is_finite(x) && !whole)) result = not_a_number<T>;
  return x == 1 || y == 0 ? T(1) : odd ? with_sign(result, x) : result;
}

}  // namespace detail

[[= fast_instruction{math_function::pow}]] inline float pow(float x, float y) { return detail::power(x, y); }
inline double pow(double x, double y) { return detail::power(x, y); }
template <detail::number T, detail::number U> detail::promoted<T, U> pow(T x, U y) {
  return detail::promoted<T, U>(pow(detail::working<T, U>(x), detail::working<T, U>(y)));
}

}  // namespace sheen::generator::library
