// Inverse hyperbolic functions, as logarithms of arguments that are kept in two words.
#pragma once

#include <sheen/generator/library/logarithm.hpp>

namespace sheen::generator::library {

namespace detail {

/// log(2^doublings x)
template <class T> T log_of_wide(wide<T> x, int doublings) {
  scaled<T> parts = near_one(x.high);
  parts.exponent += doublings;
  return log_of_parts(parts, x.low == 0 ? T(0) : x.low / x.high);
}

/// log(a + sqrt(a^2 + offset))
template <class T> T area(T a, T offset) {
  bool large = a * tiny<T> > 1;
  wide<T> sum = add(wide<T>{a, 0}, root(add(exact_product(a, a), wide<T>{offset, 0})));
  return is_finite(a) ? log_of_wide(large ? wide<T>{a, 0} : sum, large ? 1 : 0) : a;
}

template <class T> T area_sine(T x) { return fabs(x) < tiny<T> ? x : with_sign(area(fabs(x), T(1)), x); }
template <class T> T area_cosine(T x) { return x >= 1 ? area(x, T(-1)) : not_a_number<T>; }

template <class T> T area_tangent(T x) {
  T a = fabs(x), result = 0.5f * log_of_wide(divide(ordered_sum(T(1), a), ordered_sum(T(1), -a)), 0);
  return a < tiny<T> ? x : with_sign(a < 1 ? result : a == 1 ? infinity<T> : not_a_number<T>, x);
}

}  // namespace detail

[[= fast_instruction{math_function::asinh}]] inline float asinh(float x) { return detail::area_sine(x); }
inline double asinh(double x) { return detail::area_sine(x); }
[[= fast_instruction{math_function::acosh}]] inline float acosh(float x) { return detail::area_cosine(x); }
inline double acosh(double x) { return detail::area_cosine(x); }
[[= fast_instruction{math_function::atanh}]] inline float atanh(float x) { return detail::area_tangent(x); }
inline double atanh(double x) { return detail::area_tangent(x); }
template <detail::number T> detail::promoted<T> asinh(T x) { return detail::promoted<T>(asinh(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> acosh(T x) { return detail::promoted<T>(acosh(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> atanh(T x) { return detail::promoted<T>(atanh(detail::working<T>(x))); }

}  // namespace sheen::generator::library
