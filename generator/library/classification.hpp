// Classes and signs of floating-point numbers, and the comparisons that know about NaN.
#pragma once

#include <sheen/generator/library/float_format.hpp>
#include <sheen/generator/library/promotion.hpp>

#include <cmath>

namespace sheen::generator::library {

namespace detail {

inline constexpr int nan_class = FP_NAN, infinite_class = FP_INFINITE, zero_class = FP_ZERO,
                     subnormal_class = FP_SUBNORMAL, normal_class = FP_NORMAL;
template <class T> inline constexpr working<T> least_normal = std::numeric_limits<promoted<T>>::min();

}  // namespace detail

template <detail::number T> bool isnan(T x) { return x != x; }
template <detail::number T> bool isinf(T x) {
  return fabs(detail::working<T>(x)) == detail::infinity<detail::working<T>>;
}
template <detail::number T> bool isfinite(T x) { return detail::is_finite(detail::working<T>(x)); }
template <detail::number T> bool isnormal(T x) {
  return isfinite(x) && fabs(detail::working<T>(x)) >= detail::least_normal<T>;
}
template <detail::number T> bool signbit(T x) { return detail::is_negative(detail::working<T>(x)); }
template <detail::number T> int fpclassify(T x) {
  if (!isfinite(x)) return x != x ? detail::nan_class : detail::infinite_class;
  return x == 0 ? detail::zero_class : isnormal(x) ? detail::normal_class : detail::subnormal_class;
}

template <detail::number T, detail::number U> bool isunordered(T x, U y) { return x != x || y != y; }
template <detail::number T, detail::number U> bool isless(T x, U y) {
  return detail::working<T, U>(x) < detail::working<T, U>(y);
}
template <detail::number T, detail::number U> bool islessequal(T x, U y) {
  return detail::working<T, U>(x) <= detail::working<T, U>(y);
}
template <detail::number T, detail::number U> bool isgreater(T x, U y) { return isless(y, x); }
template <detail::number T, detail::number U> bool isgreaterequal(T x, U y) { return islessequal(y, x); }
template <detail::number T, detail::number U> bool islessgreater(T x, U y) { return isless(x, y) || isless(y, x); }

inline float copysign(float x, float y) { return detail::with_sign(x, y); }
inline double copysign(double x, double y) { return detail::with_sign(x, y); }
template <detail::number T, detail::number U> detail::promoted<T, U> copysign(T x, U y) {
  return detail::promoted<T, U>(copysign(detail::working<T, U>(x), detail::working<T, U>(y)));
}

}  // namespace sheen::generator::library
