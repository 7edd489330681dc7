// Exact remainders, by long division of the significands. OpFRem goes through a rounded quotient.
#pragma once

#include <sheen/generator/library/float_format.hpp>
#include <sheen/generator/library/promotion.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> struct division {
  T rest;
  int quotient;  ///< Its lowest three bits.
};

template <class T> bits_of<T> significand(T x) { return (to_bits(x) & (hidden_bit<T> - 1)) | hidden_bit<T>; }

/// Divides |x| by |y|, toward zero.
template <class T> division<T> long_division(T x, T y) {
  if (!is_finite(x) || !(fabs(y) > 0)) return {not_a_number<T>, 0};
  if (fabs(x) < fabs(y)) return {fabs(x), 0};
  scaled<T> a = decompose(x), b = decompose(y);
  bits_of<T> rest = significand(a.value), divisor = significand(b.value), quotient = 0;
  int places = a.exponent - b.exponent;
  do {
    int spare = is_single<T> ? 8 : 11, step = places < spare ? places : spare;
    bits_of<T> digit = (rest << step) / divisor;
    rest = (rest << step) - digit * divisor;
    quotient = (quotient << step) + digit;
    places -= step;
  } while (places > 0);
  return {scale(T(rest), b.exponent - fraction_bits<T>), int(quotient & 7)};
}

template <class T> T truncated_rest(T x, T y) { return with_sign(long_division(x, y).rest, x); }

template <class T> T nearest_rest(T x, T y, int* quotient) {
  division<T> result = long_division(x, y);
  T shortfall = fabs(y) - result.rest;
  if (result.rest > shortfall || (result.rest == shortfall && (result.quotient & 1) != 0))
    result = {-shortfall, result.quotient + 1};
  *quotient = is_negative(x) != is_negative(y) ? -result.quotient : result.quotient;
  return is_negative(x) ? -result.rest : result.rest;
}

template <class T> T nearest_rest(T x, T y) {
  int quotient = 0;
  return nearest_rest(x, y, &quotient);
}

}  // namespace detail

inline float fmod(float x, float y) { return detail::truncated_rest(x, y); }
inline double fmod(double x, double y) { return detail::truncated_rest(x, y); }
inline float remainder(float x, float y) { return detail::nearest_rest(x, y); }
inline double remainder(double x, double y) { return detail::nearest_rest(x, y); }
inline float remquo(float x, float y, int* quotient) { return detail::nearest_rest(x, y, quotient); }
inline double remquo(double x, double y, int* quotient) { return detail::nearest_rest(x, y, quotient); }
template <detail::number T, detail::number U> detail::promoted<T, U> fmod(T x, U y) {
  return detail::promoted<T, U>(fmod(detail::working<T, U>(x), detail::working<T, U>(y)));
}
template <detail::number T, detail::number U> detail::promoted<T, U> remainder(T x, U y) {
  return detail::promoted<T, U>(remainder(detail::working<T, U>(x), detail::working<T, U>(y)));
}
template <detail::number T, detail::number U> detail::promoted<T, U> remquo(T x, U y, int* quotient) {
  return detail::promoted<T, U>(remquo(detail::working<T, U>(x), detail::working<T, U>(y), quotient));
}

}  // namespace sheen::generator::library
