// The gamma function, through its logarithm in two words.
#pragma once

#include <sheen/generator/library/power.hpp>
#include <sheen/generator/library/trigonometry.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> inline constexpr T gamma_slope_high = is_single<T> ? 0x1.b0ee6p-2f : 0x1.b0ee6072093cep-2;
template <class T> inline constexpr T gamma_slope_low = is_single<T> ? 0x1.c824f4p-28f : 0x1.6cb90701fbfabp-58;
template <class T> inline constexpr T gamma_curve_high = is_single<T> ? 0x1.4a34ccp-2f : 0x1.4a34cc4a60fa6p-2;
template <class T> inline constexpr T gamma_curve_low = is_single<T> ? 0x1.2983eap-28f : 0x1.1873d8912200cp-56;
template <class T> inline constexpr T stirling_constant_high = is_single<T> ? 0x1.acfe3ap-2f : 0x1.acfe390c97d69p-2;
template <class T> inline constexpr T stirling_constant_low = is_single<T> ? -0x1.e6d052p-27f : 0x1.3494bc9001442p-56;

/// (lgamma(2 + t) - slope t - curve t^2) / t^3, for |t| <= 1/2
inline float gamma_series(float x) {
  return polynomial(x, -0x1.0a9212p-12f, 0x1.2818d4p-11f, -0x1.36dce8p-10f, 0x1.79aefp-9f, -0x1.e40eb6p-8f,
                    0x1.513402p-6f, -0x1.13dffep-4f);
}
inline double gamma_series(double x) {
  return polynomial(x, -0x1.22bd3405e7451p-23, 0x1.29cb856792ep-22, -0x1.cca56e946d3b3p-22, 0x1.eec995997076bp-21,
                    -0x1.128b390ce0dbp-19, 0x1.26343392edb67p-18, -0x1.3cb291b5a6dbfp-17, 0x1.58079e37eb8a5p-16,
                    -0x1.78dea472f5f03p-15, 0x1.a127d5f34395cp-14, -0x1.d3fd4b3baed8p-13, 0x1.0b36af47825c2p-11,
                    -0x1.38ac5c2d76569p-10, 0x1.7add6eae21efp-9, -0x1.e404fc218da8p-8, 0x1.51322ac7d8267p-6,
                    -0x1.13e001a557609p-4);
}
/// x times what Stirling's formula leaves of lgamma(x), of 1 / x^2, for x >= 8
inline float stirling_series(float x) { return polynomial(x, -0x1.6a1b42p-9f, 0x1.555546p-4f); }
inline double stirling_series(double x) {
  return polynomial(x, -0x1.ac3f65a7a9dcdp-10, 0x1.b68cd536209bfp-11, -0x1.380d0758bc3f6p-11, 0x1.a019fa34ec3eep-11,
                    -0x1.6c16c16b2d386p-9, 0x1.5555555555545p-4);
}

template <class T> wide<T> negated(wide<T> x) { return {-x.high, -x.low}; }
template <class T> wide<T> log_of_words(wide<T> x) {
  return add(wide_logarithm(x.high), wide<T>{x.low == 0 ? T(0) : x.low / x.high, 0});
}

/// For -1/2 < x < 2^60 but not zero.
template <class T> wide<T> direct_log_gamma(T x) {
  if (x >= 8) {
    T inverse = T(1) / x;
    wide<T> bulk = multiply(ordered_sum(x, T(-0.5f)), add(wide_logarithm(x), wide<T>{-1, 0}));
    T rest = stirling_constant_low<T> + inverse * stirling_series(inverse * inverse);
    return add(bulk, ordered_sum(stirling_constant_high<T>, rest));
  }
  // Steps to 2 + t by gamma(x + 1) = x gamma(x).
  T n = rint(x), t = x - n;
  wide<T> steps = {n < 2 ? x : T(1), 0};
  if (n == 0 && fabs(x) > 0x1p-60f) steps = multiply(steps, ordered_sum(T(1), x));
  for (T k = 2; k < n; k += 1) steps = multiply(steps, wide<T>{k + t, 0});
  wide<T> sum = ordered_sum(gamma_curve_high<T>, gamma_curve_low<T> + t * gamma_series(t));
  sum = multiply(add(multiply(sum, wide<T>{t, 0}), wide<T>{gamma_slope_high<T>, gamma_slope_low<T>}), wide<T>{t, 0});
  wide<T> stepped = log_of_words(steps);
  return add(sum, n < 2 ? negated(stepped) : stepped);
}

/// log |gamma(x)| away from the poles, by gamma(x) gamma(-x) = -pi / (x sin(pi x)) on the left.
template <class T> wide<T> wide_log_gamma(T x) {
  wide<T> direct = direct_log_gamma(x > -0.5f ? x : -x), pi = {pi_high<T>, pi_low<T>};
  if (x > -0.5f) return direct;
  T rest = x - 2 * rint(x * 0.5f), quarters = rint(2 * rest);
  wide<T> wave = wide_sine(angle<T>{int(quarters), multiply(pi, wide<T>{rest - quarters * 0.5f, 0})}, 0);
  return add(log_of_words(divide(pi, multiply(wave, wide<T>{x, 0}))), negated(direct));
}

template <class T> bool is_pole(T x) { return x <= 0 && trunc(x) == x; }

template <class T> T log_gamma(T x) {
  if (!is_finite(x) || is_pole(x)) return x != x ? x : infinity<T>;
  return x < 0x1p60f ? wide_log_gamma(x).high : x * (logarithm(x) - 1);
}

template <class T> T gamma_function(T x) {
  if (x != x || is_pole(x)) return x == 0 ? with_sign(infinity<T>, x) : not_a_number<T>;
  T result = wide_exponential(wide_log_gamma(x < 200 ? x : T(200)));
  return x < 0 && floor(floor(x) * 0.5f) * 2 != floor(x) ? -result : result;
}

}  // namespace detail

inline float lgamma(float x) { return detail::log_gamma(x); }
inline double lgamma(double x) { return detail::log_gamma(x); }
inline float tgamma(float x) { return detail::gamma_function(x); }
inline double tgamma(double x) { return detail::gamma_function(x); }
template <detail::number T> detail::promoted<T> lgamma(T x) {
  return detail::promoted<T>(lgamma(detail::working<T>(x)));
}
template <detail::number T> detail::promoted<T> tgamma(T x) {
  return detail::promoted<T>(tgamma(detail::working<T>(x)));
}

}  // namespace sheen::generator::library
