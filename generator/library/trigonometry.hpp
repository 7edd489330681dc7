// Sine, cosine and tangent.
#pragma once

#include <sheen/generator/library/angle_reduction.hpp>
#include <sheen/generator/library/promotion.hpp>

namespace sheen::generator::library {

namespace detail {

/// (sin(r) - r) / r^3, of r^2
inline float sine_series(float x) { return polynomial(x, -0x1.99538ep-13f, 0x1.110778p-7f, -0x1.555546p-3f); }
inline double sine_series(double x) {
  return polynomial(x, 0x1.5d918bbb53331p-33, -0x1.ae5e622ad316ep-26, 0x1.71de357412dfcp-19, -0x1.a01a019c0fc48p-13,
                    0x1.111111110f887p-7, -0x1.5555555555549p-3);
}
/// (cos(r) - 1 + r^2 / 2) / r^4, of r^2
inline float cosine_series(float x) { return polynomial(x, 0x1.99e9bep-16f, -0x1.6c0c2cp-10f, 0x1.55554ap-5f); }
inline double cosine_series(double x) {
  return polynomial(x, -0x1.8fa7be5d24f14p-37, 0x1.1ee9de4699f39p-29, -0x1.27e4f7f5259c3p-22, 0x1.a01a019c938f6p-16,
                    -0x1.6c16c16c15034p-10, 0x1.555555555554bp-5);
}

/// The sine of an angle that is `turn` more quarter turns. The high word is the rounded result.
template <class T> wide<T> wide_sine(angle<T> a, int turn) {
  T r = a.rest.high, square = r * r;
  wide<T> parabola = ordered_sum(T(1), -0.5f * square);
  T sine_tail = r * square * sine_series(square) + a.rest.low * parabola.high;
  T cosine_tail = square * square * cosine_series(square) + (parabola.low - r * a.rest.low);
  bool odd = ((a.quarters + turn) & 1) != 0;
  T sign = ((a.quarters + turn) & 2) != 0 ? T(-1) : T(1);
  return ordered_sum(sign * (odd ? parabola.high : r), sign * (odd ? cosine_tail : sine_tail));
}

/// The same in one word, at half the cost. `sign` is a sign bit for the result.
inline float narrow_sine(float x, int turn, std::uint32_t sign) {
  angle<float> a = reduce_roughly(fabs(x));
  std::uint32_t quarters = std::uint32_t(a.quarters) + turn;
  float r = a.rest.high, square = r * r;
  float even = r + r * square * sine_series(square), odd = 1 + square * (square * cosine_series(square) - 0.5f);
  return from_bits(to_bits(int(quarters << 31) < 0 ? odd : even) ^ (((quarters << 30) ^ sign) & sign_bit<float>));
}

template <class T> T sine(T x) { return fabs(x) < tiny<T> ? x : wide_sine(reduce_angle(x), 0).high; }
template <class T> T cosine(T x) { return wide_sine(reduce_angle(x), 1).high; }
template <class T> T tangent(T x) {
  angle<T> a = reduce_angle(x);
  return fabs(x) < tiny<T> ? x : divide(wide_sine(a, 0), wide_sine(a, 1)).high;
}

}  // namespace detail

[[= fast_instruction{math_function::sin}]] inline float sin(float x) {
  return detail::narrow_sine(x, 0, detail::to_bits(x));
}
inline double sin(double x) { return detail::sine(x); }
[[= fast_instruction{math_function::cos}]] inline float cos(float x) { return detail::narrow_sine(x, 1, 0); }
inline double cos(double x) { return detail::cosine(x); }
[[= fast_instruction{math_function::tan}]] inline float tan(float x) { return detail::tangent(x); }
inline double tan(double x) { return detail::tangent(x); }
template <detail::number T> detail::promoted<T> sin(T x) { return detail::promoted<T>(sin(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> cos(T x) { return detail::promoted<T>(cos(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> tan(T x) { return detail::promoted<T>(tan(detail::working<T>(x))); }

}  // namespace sheen::generator::library
