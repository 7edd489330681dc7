// The functions of <cmath> that choose between two numbers, or go between them.
#pragma once

#include <sheen/generator/library/instructions.hpp>
#include <sheen/generator/library/promotion.hpp>

namespace sheen::generator::library {

namespace detail {

// Which of two zeros is the smaller is left open by C++, and differs between a host's optimisation levels.
template <class T> T smaller(T x, T y) { return x < y || y != y ? x : y; }
template <class T> T larger(T x, T y) { return x > y || y != y ? x : y; }
template <class T> T excess(T x, T y) { return x <= y ? T(0) : x - y; }

/// Exact at both ends and monotonic, with the host's roundings.
template <class T> T interpolate(T a, T b, T t) {
  bool straddles_zero = (a <= 0 && b >= 0) || (a >= 0 && b <= 0);
  if (straddles_zero) return t * b + (1 - t) * a;
  T x = a + t * (b - a);
  bool belongs_above = (t > 1) == (b > a);
  return t != 1 && (belongs_above ? x > b : x < b) ? x : b;
}

}  // namespace detail

[[= fast_instruction{math_function::fmin}]] inline float fmin(float x, float y) { return detail::smaller(x, y); }
inline double fmin(double x, double y) { return detail::smaller(x, y); }
[[= fast_instruction{math_function::fmax}]] inline float fmax(float x, float y) { return detail::larger(x, y); }
inline double fmax(double x, double y) { return detail::larger(x, y); }
inline float fdim(float x, float y) { return detail::excess(x, y); }
inline double fdim(double x, double y) { return detail::excess(x, y); }
[[= fast_instruction{math_function::lerp}]] inline float lerp(float x, float y, float z) {
  return detail::interpolate(x, y, z);
}
inline double lerp(double x, double y, double z) { return detail::interpolate(x, y, z); }
template <detail::number T, detail::number U> detail::promoted<T, U> fmin(T x, U y) {
  return detail::promoted<T, U>(fmin(detail::working<T, U>(x), detail::working<T, U>(y)));
}
template <detail::number T, detail::number U> detail::promoted<T, U> fmax(T x, U y) {
  return detail::promoted<T, U>(fmax(detail::working<T, U>(x), detail::working<T, U>(y)));
}
template <detail::number T, detail::number U> detail::promoted<T, U> fdim(T x, U y) {
  return detail::promoted<T, U>(fdim(detail::working<T, U>(x), detail::working<T, U>(y)));
}
// Unlike the rest of <cmath>, the host works in the type of the result, however narrow.
template <detail::number T, detail::number U, detail::number V> detail::promoted<T, U, V> lerp(T x, U y, V z) {
  using real = detail::promoted<T, U, V>;
  return detail::interpolate(real(x), real(y), real(z));
}

}  // namespace sheen::generator::library
