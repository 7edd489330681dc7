// Inverse sine, cosine and tangent: a number of eighths of a turn, and a polynomial on [-1/2, 1/2].
#pragma once

#include <sheen/generator/library/double_word.hpp>
#include <sheen/generator/library/promotion.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> inline constexpr T eighth_high = is_single<T> ? 0x1.921fbp-1f : 0x1.921fb54442d18p-1;
template <class T> inline constexpr T eighth_low = is_single<T> ? 0x1.5110b4p-23f : 0x1.1a62633145c07p-55;

/// (asin(t) - t) / t^3, of t^2
inline float arcsine_series(float x) {
  return polynomial(x, 0x1.59c69ep-5f, 0x1.8bbbbep-6f, 0x1.74899ap-5f, 0x1.33016ep-4f, 0x1.5555cap-3f);
}
inline double arcsine_series(double x) {
  return polynomial(x, 0x1.05c70088081d1p-5, -0x1.0adf3d84246a1p-6, 0x1.40a41026632a9p-6, 0x1.aac7df9d36cc8p-8,
                    0x1.8ee253eeff75fp-7, 0x1.c6f8d70d2d6e6p-7, 0x1.1c6c2357a6dp-6, 0x1.6e89efc10f4e8p-6,
                    0x1.f1c72c6a9511fp-6, 0x1.6db6db41db09ap-5, 0x1.333333336f80ep-4, 0x1.5555555555387p-3);
}
/// (atan(t) - t) / t^3, of t^2
inline float arctangent_series(float x) {
  return polynomial(x, -0x1.a5098cp-5f, 0x1.a053b4p-4f, -0x1.22526ep-3f, 0x1.997bb2p-3f, -0x1.555514p-2f);
}
inline double arctangent_series(double x) {
  return polynomial(x, 0x1.4c243d4c7103ep-7, -0x1.c1f794eca9fb5p-6, 0x1.571cebc88c819p-5, -0x1.a3a7166443c2ep-5,
                    0x1.dfecf57e0a648p-5, -0x1.10f3651f77cafp-4, 0x1.3b11450d98af5p-4, -0x1.745cf54aed536p-4,
                    0x1.c71c709667faep-4, -0x1.249249216f862p-3, 0x1.99999999914cdp-3, -0x1.5555555555518p-2);
}

/// count pi / 4 + factor (head + tail), where the factor is a signed power of two.
template <class T> T eighths(T count, T factor, T head, T tail) {
  wide<T> sum = ordered_sum(count * eighth_high<T>, factor * head);
  return sum.high + (sum.low + count * eighth_low<T> + factor * tail);
}

/// count pi / 4 + sign asin(|x|), by asin(a) = pi / 2 - 2 asin(sqrt((1 - a) / 2)) where a is past a half.
template <class T> T offset_arcsine(T count, T sign, T x) {
  T a = fabs(x);
  bool steep = a > 0.5f;
  T square = steep ? (1 - a) * 0.5f : a * a;
  wide<T> t = steep ? root(wide<T>{square, 0}) : wide<T>{a, 0};
  T result = eighths(steep ? count + 2 * sign : count, steep ? -2 * sign : sign, t.high,
                     t.low + t.high * square * arcsine_series(square));
  return a <= 1 ? result : not_a_number<T>;
}

template <class T> T arcsine(T x) { return fabs(x) < tiny<T> ? x : with_sign(offset_arcsine(T(0), T(1), x), x); }
template <class T> T arccosine(T x) { return offset_arcsine(T(2), -with_sign(T(1), x), x); }

/// The angle of a point with the given distances from the axes, of which the larger is moderate.
template <class T> T direction(T up, T across, bool leftward) {
  bool steep = up > across;
  T a = steep ? across : up, b = steep ? up : across;
  bool diagonal = a + a > b;
  T t = (diagonal ? a - b : a) / (diagonal ? a + b : b), square = t * t;
  T count = diagonal ? T(1) : steep ? T(2) : T(0);
  return eighths(leftward ? 4 - count : count, steep != leftward ? T(-1) : T(1), t,
                 square * t * arctangent_series(square));
}

template <class T> T arctangent(T x) {
  return fabs(x) < tiny<T> ? x : with_sign(direction(fabs(limit(x, T(0x1p60f))), T(1), false), x);
}

template <class T> T arctangent(T y, T x) {
  T unit = power_of_two<T>(-magnitude(fabs(y) > fabs(x) ? y : x)), up = fabs(y) * unit, across = fabs(x) * unit;
  if (up == infinity<T> || across == infinity<T>) {
    up = up == infinity<T> ? T(1) : up * 0;
    across = across == infinity<T> ? T(1) : across * 0;
  }
  return with_sign(direction(up, up + across == 0 ? T(1) : across, is_negative(x)), y);
}

}  // namespace detail

[[= fast_instruction{math_function::asin}]] inline float asin(float x) { return detail::arcsine(x); }
inline double asin(double x) { return detail::arcsine(x); }
[[= fast_instruction{math_function::acos}]] inline float acos(float x) { return detail::arccosine(x); }
inline double acos(double x) { return detail::arccosine(x); }
[[= fast_instruction{math_function::atan}]] inline float atan(float x) { return detail::arctangent(x); }
inline double atan(double x) { return detail::arctangent(x); }
[[= fast_instruction{math_function::atan2}]] inline float atan2(float y, float x) { return detail::arctangent(y, x); }
inline double atan2(double y, double x) { return detail::arctangent(y, x); }
template <detail::number T> detail::promoted<T> asin(T x) { return detail::promoted<T>(asin(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> acos(T x) { return detail::promoted<T>(acos(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> atan(T x) { return detail::promoted<T>(atan(detail::working<T>(x))); }
template <detail::number T, detail::number U> detail::promoted<T, U> atan2(T y, U x) {
  return detail::promoted<T, U>(atan2(detail::working<T, U>(y), detail::working<T, U>(x)));
}

}  // namespace sheen::generator::library
