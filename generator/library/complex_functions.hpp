// The elementary functions of complex numbers, with the special cases of C's annex G.
#pragma once

#include <sheen/generator/library/complex_arithmetic.hpp>
#include <sheen/generator/library/hyperbolic.hpp>
#include <sheen/generator/library/inverse_hyperbolic.hpp>
#include <sheen/generator/library/inverse_trigonometry.hpp>
#include <sheen/generator/library/roots.hpp>
#include <sheen/generator/library/trigonometry.hpp>

namespace sheen::generator::library {

namespace detail {

/// A product in which a zero prevails over an infinity or a NaN.
template <class T> T keeping_zero(T a, T b) {
  return a == 0 || b == 0 ? with_sign(T(0), a) * with_sign(T(1), b) : a * b;
}

/// (a cos y, b sin y). Whatever y is, an infinite a stays infinite.
template <class T> parts<T> ellipse_point(T a, T b, T y) {
  return {fabs(a) == infinity<T> && !is_finite(y) ? a : keeping_zero(a, cosine(y)), keeping_zero(b, sine(y))};
}

template <class T> parts<T> complex_exponential(parts<T> z) {
  // Only a true infinity, and not an overflow or underflow, prevails over an undefined angle.
  T size = is_finite(z.x) && !is_finite(z.y) ? T(1) : exponential(z.x);
  return ellipse_point(size, size, z.y);
}

template <class T> parts<T> complex_hyperbolic(parts<T> z, bool odd) {
  T x = is_finite(z.x) && !is_finite(z.y) ? limit(z.x, T(1)) : z.x, sine = sinh(x), cosine = cosh(x);
  return ellipse_point(odd ? sine : cosine, odd ? cosine : sine, z.y);
}

/// With u = e^(2 x) - 1, it is (u (u + 2) + 4 i (u + 1) sin y cos y) / (u^2 + 4 (u + 1) cos^2 y), where nothing
/// cancels.
template <class T> parts<T> complex_hyperbolic_tangent(parts<T> z) {
  angle<T> turn = reduce_angle(z.y);
  wide<T> c = wide_sine(turn, 1), rise = multiply(wide_sine(turn, 0), c);
  if (fabs(z.x) > 20 && (is_finite(z.y) || !is_finite(z.x))) {
    T decay = exponential(-fabs(z.x));
    return {with_sign(T(1), z.x), z.y == 0 ? z.y : keeping_zero(4 * (rise.high + rise.low) * decay, decay)};
  }
  if (z.x != z.x || !is_finite(z.y)) return {z.x == 0 ? z.x : not_a_number<T>, z.y == 0 ? z.y : not_a_number<T>};
  T u = expm1(2 * fabs(z.x));
  wide<T> grown = exact_sum(4 * u, T(4)), divisor = add(exact_product(u, u), multiply(grown, multiply(c, c)));
  return {with_sign(divide(multiply(exact_sum(u, T(2)), wide<T>{u, 0}), divisor).high, z.x),
          z.y == 0 ? z.y : divide(multiply(grown, rise), divisor).high};
}

/// log |z|. Near the unit circle it needs every bit of |z|^2 - 1.
template <class T> T log_of_size(parts<T> z) {
  if (!has_exponent(z.x) && !has_exponent(z.y)) return is_infinite(z) ? infinity<T> : log(fabs(z.x) + fabs(z.y));
  if (!is_finite(z.x) || !is_finite(z.y)) return is_infinite(z) ? infinity<T> : not_a_number<T>;
  wide<T> xx = exact_product(z.x, z.x), yy = exact_product(z.y, z.y), sum = exact_sum(xx.high, yy.high);
  if (sum.high > 0.5f && sum.high < 2)
    return 0.5f * log1p(add(exact_sum(sum.high - 1, sum.low), exact_sum(xx.low, yy.low)).high);
  parts<T> m = moderated(z);
  return 0.5f * log_of_wide(dot_product(m.x, m.x, m.y, m.y), 2 * magnitude(z));
}

template <class T> parts<T> complex_root(parts<T> z) {
  if (fabs(z.y) == infinity<T>) return {infinity<T>, z.y};
  if (z.x == 0 && z.y == 0) return {0, z.y};
  T major = fabs(z.x), minor = 0 * z.y;
  if (is_finite(z.x) && is_finite(z.y)) {
    int half = magnitude(z) >> 1;
    T x = fabs(z.x) * power_of_two<T>(-2 * half), y = z.y * power_of_two<T>(-2 * half);
    wide<T> sum = add(root(dot_product(x, x, y, y)), wide<T>{x, 0}), twice = root(wide<T>{2 * sum.high, 2 * sum.low});
    scaled<T> rise = decompose(z.y);
    major = twice.high * power_of_two<T>(half - 1);
    if (has_exponent(z.y)) minor = load_exponent(divide(wide<T>{rise.value, 0}, twice).high, rise.exponent - half);
  } else if (major != infinity<T>) {
    major = minor = not_a_number<T>;
  }
  return {z.x < 0 ? fabs(minor) : major, with_sign(z.x < 0 ? major : minor, z.y)};
}

}  // namespace detail

}  // namespace sheen::generator::library
