// The rounding functions that are not single instructions.
#pragma once

#include <sheen/generator/library/float_format.hpp>
#include <sheen/generator/library/promotion.hpp>

namespace sheen::generator::library {

namespace detail {

// GLSL's Round may break ties either way, and adding a half rounds 0.49999997f up.
template <class T> T round_away(T x) {
  T whole = trunc(x);
  return fabs(x - whole) >= 0.5f ? whole + with_sign(T(1), x) : whole;
}

template <class T> T fraction(T x) { return with_sign(fabs(x) == infinity<T> ? T(0) : x - trunc(x), x); }

}  // namespace detail

inline float round(float x) { return detail::round_away(x); }
inline double round(double x) { return detail::round_away(x); }
inline float nearbyint(float x) { return rint(x); }
inline double nearbyint(double x) { return rint(x); }
template <detail::number T> detail::promoted<T> round(T x) { return detail::promoted<T>(round(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> nearbyint(T x) {
  return detail::promoted<T>(nearbyint(detail::working<T>(x)));
}

template <detail::number T> long lround(T x) { return long(round(detail::working<T>(x))); }
template <detail::number T> long long llround(T x) { return static_cast<long long>(round(detail::working<T>(x))); }
template <detail::number T> long lrint(T x) { return long(rint(detail::working<T>(x))); }
template <detail::number T> long long llrint(T x) { return static_cast<long long>(rint(detail::working<T>(x))); }

inline float modf(float x, float* whole) {
  *whole = trunc(x);
  return detail::fraction(x);
}
inline double modf(double x, double* whole) {
  *whole = trunc(x);
  return detail::fraction(x);
}

}  // namespace sheen::generator::library
