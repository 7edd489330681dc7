// Exact remainders, by long division of the significands. OpFRem goes through a rounded quotient.
#pragma once

#include <sheen/generator/library/float_format.hpp>
#include <sheen/generator/library/promotion.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> struct division {
  T rest;
  int quotient;  ///< Its sign and lowest three bits.
};

template <class T> bits_of<T> whole_significand(T x) { return (to_bits(x) & (hidden_bit<T> - 1)) | hidden_bit<T>; }

/// Divides |x| by |y|, toward zero or to the nearest quotient, with ties to even.
template <bool Nearest, class T> division<T> divide_magnitudes(T x, T y) {
  if (fabs(x) < fabs(y)) {
    bool up = Nearest && 2 * fabs(x) > fabs(y) && is_finite(y);
    return {up ? fabs(x) - fabs(y) : fabs(x), up ? 1 : 0};
  }
  scaled<T> a = decompose(x), b = decompose(y);
  bits_of<T> rest = whole_significand(a.value), divisor = whole_significand(b.value), quotient = 0;
  int places = a.exponent - b.exponent;
  do {
    int spare = is_single<T> ? 8 : 11, step = places < spare ? places : spare;
    bits_of<T> digit = (rest << step) / divisor;
    rest = (rest << step) - digit * divisor;
    quotient = (quotient << step) + digit;
    places -= step;
  } while (places > 0);
  bool up = Nearest && 2 * rest + (quotient & 1) > divisor;
  return {scale(up ? -T(divisor - rest) : T(rest), b.exponent - fraction_bits<T>), int(quotient & 7) + (up ? 1 : 0)};
}

template <bool Nearest, class T> division<T> long_division(T x, T y) {
  if (!is_finite(x) || !(fabs(y) > 0)) return {not_a_number<T>, 0};
  division<T> result = divide_magnitudes<Nearest>(x, y);
  return {is_negative(x) ? -result.rest : result.rest,
          is_negative(x) != is_negative(y) ? -result.quotient : result.quotient};
}

}  // namespace detail

inline float fmod(float x, float y) { return detail::long_division<false>(x, y).rest; }
inline double fmod(double x, double y) { return detail::long_division<false>(x, y).rest; }
inline float remainder(float x, float y) { return detail::long_division<true>(x, y).rest; }
inline double remainder(double x, double y) { return detail::long_division<true>(x, y).rest; }
template <detail::number T, detail::number U> detail::promoted<T, U> fmod(T x, U y) {
  return detail::promoted<T, U>(fmod(detail::working<T, U>(x), detail::working<T, U>(y)));
}
template <detail::number T, detail::number U> detail::promoted<T, U> remainder(T x, U y) {
  return detail::promoted<T, U>(remainder(detail::working<T, U>(x), detail::working<T, U>(y)));
}

template <detail::number T, detail::number U> detail::promoted<T, U> remquo(T x, U y, int* quotient) {
  auto result = detail::long_division<true>(detail::working<T, U>(x), detail::working<T, U>(y));
  *quotient = result.quotient;
  return detail::promoted<T, U>(result.rest);
}

}  // namespace sheen::generator::library
