// Exponentials: x = n ln 2 + r with |r| <= ln 2 / 2, and a polynomial in r.
#pragma once

#include <sheen/generator/library/constants.hpp>
#include <sheen/generator/library/double_word.hpp>
#include <sheen/generator/library/promotion.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> inline constexpr T log2_e = is_single<T> ? 0x1.715476p+0f : 0x1.71547652b82fep+0;
template <class T> inline constexpr T ln2 = is_single<T> ? 0x1.62e43p-1f : 0x1.62e42fefa39efp-1;
/// Past this, any exponential of either base has overflowed or vanished, and `scale` still takes the exponent.
template <class T> inline constexpr T exponent_limit = is_single<T> ? 160 : 1100;

/// (e^x - 1 - x) / x^2
inline float exp_series(float x) {
  return polynomial(x, 0x1.6b75eep-10f, 0x1.12296ap-7f, 0x1.555716p-5f, 0x1.5554aep-3f, 0x1.fffffep-2f);
}
inline double exp_series(double x) {
  return polynomial(x, 0x1.ae7eb2d84a03fp-26, 0x1.28a3a6867220cp-22, 0x1.71de7d5ccbaafp-19, 0x1.a019a5abe46aap-16,
                    0x1.a01a01794f509p-13, 0x1.6c16c17f712f1p-10, 0x1.1111111118483p-7, 0x1.5555555552064p-5,
                    0x1.555555555553cp-3, 0x1.0000000000005p-1);
}

/// 2^exponent (1 + head + tail)
template <class T> struct growth {
  int exponent;
  T head, tail;
};

/// e^(x + low), for |x| <= exponent_limit.
template <class T> growth<T> grow(T x, T low) {
  T shifted = x * log2_e<T> + rounder<T>, n = shifted - rounder<T>;
  T head = x - n * ln2_high<T>, rest = low - n * ln2_low<T>, r = head + rest;
  return {rounded_integer(shifted), head, rest + r * r * exp_series(r)};
}

/// Rounds once, so that a result that can be exact is.
template <class T> T finish(growth<T> parts) {
  wide<T> sum = ordered_sum(T(1), parts.head);
  return scale(sum.high + (sum.low + parts.tail), parts.exponent);
}

template <class T> T exponential(T x) { return finish(grow(limit(x, exponent_limit<T>), T(0))); }

/// The same in fewer steps, which round more often.
inline float narrow_finish(float r, float shifted) {
  return scale(1 + (r + r * r * polynomial(r, 0x1.106262p-7f, 0x1.572a46p-5f, 0x1.5557bp-3f, 0x1.fffdfcp-2f)),
               rounded_integer(shifted));
}

inline float narrow_exponential(float x) {
  float bounded = limit(x, exponent_limit<float>), shifted = bounded * log2_e<float> + rounder<float>,
        n = shifted - rounder<float>;
  return narrow_finish(bounded - n * ln2_high<float> - n * ln2_low<float>, shifted);
}

template <class T> T wide_exponential(wide<T> x) {
  return finish(grow(limit(x.high, exponent_limit<T>), fabs(x.high) < exponent_limit<T> ? x.low : T(0)));
}

template <class T> T binary_exponential(T x) {
  T bounded = limit(x, exponent_limit<T>), shifted = bounded + rounder<T>;
  T r = (bounded - (shifted - rounder<T>)) * ln2<T>;
  if constexpr (is_single<T>)
    return narrow_finish(r, shifted);
  else
    return finish(growth<T>{rounded_integer(shifted), r, r * r * exp_series(r)});
}

template <class T> T exponential_less_one(T x) {
  growth<T> parts = grow(x < -40 ? T(-40) : limit(x, exponent_limit<T>), T(0));
  T one = power_of_two<T>(parts.exponent < 64 ? -parts.exponent : -64);
  wide<T> sum = exact_sum(1 - one, parts.head);
  return fabs(x) < tiny<T> * tiny<T> ? x : scale(sum.high + (sum.low + parts.tail), parts.exponent);
}

}  // namespace detail

[[= fast_instruction{math_function::exp}]] inline float exp(float x) { return detail::narrow_exponential(x); }
inline double exp(double x) { return detail::exponential(x); }
[[= fast_instruction{math_function::exp2}]] inline float exp2(float x) { return detail::binary_exponential(x); }
inline double exp2(double x) { return detail::binary_exponential(x); }
inline float expm1(float x) { return detail::exponential_less_one(x); }
inline double expm1(double x) { return detail::exponential_less_one(x); }
template <detail::number T> detail::promoted<T> exp(T x) { return detail::promoted<T>(exp(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> exp2(T x) { return detail::promoted<T>(exp2(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> expm1(T x) { return detail::promoted<T>(expm1(detail::working<T>(x))); }

}  // namespace sheen::generator::library
