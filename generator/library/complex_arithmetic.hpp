// Products and quotients of complex numbers, with the infinities that C's annex G recovers from NaNs.
#pragma once

#include <sheen/generator/library/double_word.hpp>
#include <sheen/generator/library/exponents.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> struct parts {
  T x, y;
};

template <class T> bool is_infinite(parts<T> z) { return fabs(z.x) == infinity<T> || fabs(z.y) == infinity<T>; }
template <class T> bool is_lost(parts<T> z) { return z.x != z.x && z.y != z.y; }

/// Only the direction of an infinite number counts, and beside an infinity a NaN counts as zero.
template <class T> T direction_of(T part, bool infinite) {
  return infinite || part != part ? with_sign(fabs(part) == infinity<T> ? T(1) : T(0), part) : part;
}
template <class T> parts<T> direction_of(parts<T> z) {
  return {direction_of(z.x, is_infinite(z)), direction_of(z.y, is_infinite(z))};
}

template <class T> parts<T> plain_product(parts<T> a, parts<T> b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

template <class T> parts<T> complex_product(parts<T> a, parts<T> b) {
  parts<T> result = plain_product(a, b);
  if (!is_lost(result)) return result;
  bool overflowed = is_infinite(parts<T>{a.x * b.x, a.y * b.y}) || is_infinite(parts<T>{a.x * b.y, a.y * b.x});
  if (!is_infinite(a) && !is_infinite(b) && !overflowed) return result;
  result = plain_product(direction_of(a), direction_of(b));
  return {infinity<T> * result.x, infinity<T> * result.y};
}

template <class T> int magnitude(parts<T> z) { return magnitude(fabs(z.x) > fabs(z.y) ? z.x : z.y); }
template <class T> parts<T> moderated(parts<T> z) {
  T unit = power_of_two<T>(-magnitude(z));
  return {z.x * unit, z.y * unit};
}

/// Where the terms cancel, the sum of their high words is exact, and the low words matter in full.
template <class T> wide<T> dot_product(T a, T b, T c, T d) {
  wide<T> first = exact_product(a, b), second = exact_product(c, d), low = exact_sum(first.low, second.low);
  return add(exact_sum(first.high, second.high), low);
}

/// Keeps the sign of a zero, which the low word's correction would lose.
template <class T> T fine_quotient(wide<T> a, wide<T> b, T plain) {
  return a.high == 0 ? (plain == 0 ? plain : T(0)) * b.high : divide(a, b).high;
}

/// The host divides floats in `double`, so each part is right to its last place.
inline parts<float> moderate_quotient(parts<float> a, parts<float> b) {
  wide<float> norm = dot_product(b.x, b.x, b.y, b.y);
  return {fine_quotient(dot_product(a.x, b.x, a.y, b.y), norm, a.x * b.x + a.y * b.y),
          fine_quotient(dot_product(a.y, b.x, -a.x, b.y), norm, a.y * b.x - a.x * b.y)};
}

inline double fine_quotient(double a, double b) { return fine_quotient(wide<double>{a, 0}, wide<double>{b, 0}, a); }

/// The host divides doubles by Smith's method. Cancellation magnifies the ratio's rounding, so that must be the same.
inline parts<double> moderate_quotient(parts<double> a, parts<double> b) {
  bool steep = fabs(b.x) < fabs(b.y);
  double lesser = steep ? b.x : b.y, greater = steep ? b.y : b.x;
  double ratio = fine_quotient(lesser, greater), divisor = lesser * ratio + greater;
  return {fine_quotient(steep ? a.x * ratio + a.y : a.y * ratio + a.x, divisor),
          fine_quotient(steep ? a.y * ratio - a.x : a.y - a.x * ratio, divisor)};
}

template <class T> parts<T> complex_quotient(parts<T> a, parts<T> b) {
  bool finite_a = is_finite(a.x) && is_finite(a.y), finite_b = is_finite(b.x) && is_finite(b.y);
  if (b.x == 0 && b.y == 0) return {with_sign(infinity<T>, b.x) * a.x, with_sign(infinity<T>, b.x) * a.y};
  if (finite_a && finite_b) {
    parts<T> result = moderate_quotient(moderated(a), moderated(b));
    int exponent = magnitude(a) - magnitude(b);
    return {load_exponent(result.x, exponent), load_exponent(result.y, exponent)};
  }
  parts<T> plain = plain_product(a, moderated(parts<T>{b.x, -b.y}));
  if (finite_b && !is_lost(plain)) return plain;
  T size = is_infinite(a) && finite_b ? infinity<T> : is_infinite(b) && finite_a ? T(0) : not_a_number<T>;
  parts<T> result = plain_product(direction_of(a), direction_of(parts<T>{b.x, -b.y}));
  return {size * result.x, size * result.y};
}

}  // namespace detail

}  // namespace sheen::generator::library
