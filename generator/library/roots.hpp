// Cube roots and lengths. Both end with a Newton step on an exact residual, so that exact cases come out exact.
#pragma once

#include <sheen/generator/library/double_word.hpp>
#include <sheen/generator/library/promotion.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> T cube_root(T x) {
  scaled<T> parts = decompose(x);
  // The offset keeps the dividend positive, so that the division rounds down.
  int third = int(unsigned(parts.exponent + 1200) / 3) - 400, left = parts.exponent - 3 * third;
  T cube = parts.value * power_of_two<T>(left);
  T y = polynomial(parts.value, T(-0x1.5b3df8p-7f), 0x1.60763ap-4f, -0x1.33bbf2p-2f, 0x1.6fa6a4p-1f, 0x1.0396bcp-1f);
  y *= left == 0 ? 1.0f : left == 1 ? 0x1.428a3p+0f : 0x1.965feap+0f;
  if constexpr (!is_single<T>) y += (cube - y * y * y) / (3 * y * y);
  wide<T> back = multiply(exact_product(y, y), wide<T>{y, 0});
  y += (cube - back.high - back.low) / (3 * y * y);
  return has_exponent(x) ? with_sign(y * power_of_two<T>(third), x) : x;
}

template <class T> T squared(T x) { return x * x; }

template <class T, class... Sides> T scaled_length(T longest, Sides... sides) {
  int n = magnitude(longest);
  return root(wide<T>{(... + squared(sides * power_of_two<T>(-n))), 0}).high * power_of_two<T>(n);
}

template <class T> T length(T x, T y) {
  T a = fabs(x), b = fabs(y);
  return a == infinity<T> || b == infinity<T> ? infinity<T> : scaled_length(a < b ? b : a, a, b);
}

/// C++ names no special cases here. These are libstdc++'s: an infinity gives NaN, and a first zero can hide a NaN.
template <class T> T length(T x, T y, T z) {
  T a = fabs(x), b = fabs(y), c = fabs(z), longer = a < b ? b : a, longest = longer < c ? c : longer;
  return longest == 0 ? longest : scaled_length(longest, a, b, c);
}

}  // namespace detail

inline float cbrt(float x) { return detail::cube_root(x); }
inline double cbrt(double x) { return detail::cube_root(x); }
inline float hypot(float x, float y) { return detail::length(x, y); }
inline double hypot(double x, double y) { return detail::length(x, y); }
inline float hypot(float x, float y, float z) { return detail::length(x, y, z); }
inline double hypot(double x, double y, double z) { return detail::length(x, y, z); }
template <detail::number T> detail::promoted<T> cbrt(T x) { return detail::promoted<T>(cbrt(detail::working<T>(x))); }
template <detail::number T, detail::number U> detail::promoted<T, U> hypot(T x, U y) {
  return detail::promoted<T, U>(hypot(detail::working<T, U>(x), detail::working<T, U>(y)));
}
template <detail::number T, detail::number U, detail::number V> detail::promoted<T, U, V> hypot(T x, U y, V z) {
  using real = detail::working<T, U, V>;
  return detail::promoted<T, U, V>(hypot(real(x), real(y), real(z)));
}

}  // namespace sheen::generator::library
