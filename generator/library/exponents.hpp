// The functions of <cmath> that read or change a number's exponent, or step to its neighbour.
#pragma once

#include <sheen/generator/library/float_format.hpp>
#include <sheen/generator/library/promotion.hpp>

#include <cmath>

namespace sheen::generator::library {

namespace detail {

inline constexpr int exponent_of_zero = FP_ILOGB0, exponent_of_nan = FP_ILOGBNAN,
                     exponent_of_infinity = std::numeric_limits<int>::max();

template <class T> T limit_integer(T n, T bound) { return n < -bound ? -bound : n > bound ? bound : n; }

template <class T> T load_exponent(T x, int n) {
  scaled<T> parts = decompose(x);
  int exponent = limit_integer(parts.exponent + limit_integer(n, 4 * bias<T>), 2 * bias<T> - 2);
  return has_exponent(x) ? with_sign(scale(parts.value, exponent), x) : x;
}

template <class T> T take_exponent(T x, int* exponent) {
  scaled<T> parts = decompose(x);
  *exponent = has_exponent(x) ? parts.exponent + 1 : 0;
  return has_exponent(x) ? with_sign(parts.value * 0.5f, x) : x;
}

template <class T> T real_exponent(T x) {
  return has_exponent(x) ? T(decompose(x).exponent) : x == 0 ? -infinity<T> : fabs(x);
}

template <class T> T neighbour(T x, T toward) {
  if (x != x || toward != toward) return x + toward;
  bits_of<T> from = to_bits(x), to = to_bits(toward);
  if (from == to || (from | to) << 1 == 0) return toward;
  if (from << 1 == 0) return from_bits((to & sign_bit<T>) | 1);
  return from_bits(is_negative(x) == is_negative(toward) && from < to ? from + 1 : from - 1);
}

}  // namespace detail

[[= fast_instruction{math_function::ldexp}]] inline float ldexp(float x, int n) { return detail::load_exponent(x, n); }
inline double ldexp(double x, int n) { return detail::load_exponent(x, n); }
inline float scalbn(float x, int n) { return ldexp(x, n); }
inline double scalbn(double x, int n) { return ldexp(x, n); }
inline float frexp(float x, int* exponent) { return detail::take_exponent(x, exponent); }
inline double frexp(double x, int* exponent) { return detail::take_exponent(x, exponent); }
inline float logb(float x) { return detail::real_exponent(x); }
inline double logb(double x) { return detail::real_exponent(x); }
inline float nextafter(float x, float y) { return detail::neighbour(x, y); }
inline double nextafter(double x, double y) { return detail::neighbour(x, y); }

template <detail::number T> detail::promoted<T> ldexp(T x, int n) {
  return detail::promoted<T>(ldexp(detail::working<T>(x), n));
}
template <detail::number T> detail::promoted<T> scalbn(T x, int n) { return ldexp(x, n); }
template <detail::number T> detail::promoted<T> scalbln(T x, long n) {
  return ldexp(x, int(detail::limit_integer(n, 1L << 20)));
}
template <detail::number T> detail::promoted<T> frexp(T x, int* exponent) {
  return detail::promoted<T>(frexp(detail::working<T>(x), exponent));
}
template <detail::number T> detail::promoted<T> logb(T x) { return detail::promoted<T>(logb(detail::working<T>(x))); }
template <detail::number T> int ilogb(T x) {
  detail::working<T> real = x;
  if (detail::has_exponent(real)) return detail::decompose(real).exponent;
  return x == 0 ? detail::exponent_of_zero : x != x ? detail::exponent_of_nan : detail::exponent_of_infinity;
}
template <detail::number T, detail::number U>
  requires(sizeof(detail::promoted<T, U>) >= sizeof(float))
detail::promoted<T, U> nextafter(T x, U toward) {
  return nextafter(detail::working<T, U>(x), detail::working<T, U>(toward));
}

}  // namespace sheen::generator::library
