// The error function: a polynomial near zero, and elsewhere erfc(x) = e^(L(x) - x^2) / (1 + 2 x) with a small L.
#pragma once

#include <sheen/generator/library/exponential.hpp>

namespace sheen::generator::library {

namespace detail {

/// erf(x) / x - 1, of x^2
inline float erf_series(float x) {
  return polynomial(x, 0x1.4c5cb4p-14f, -0x1.a5197ap-11f, 0x1.542fecp-8f, -0x1.b7fec4p-6f, 0x1.ce2d52p-4f,
                    -0x1.81274p-2f, 0x1.06eba8p-3f);
}
inline double erf_series(double x) {
  return polynomial(x, -0x1.ac179fbf2cb26p-31, 0x1.d73c91fe9371cp-27, -0x1.5c0ba26d109e4p-23, 0x1.b98079da4f1c1p-20,
                    -0x1.f4ca5b2bf3af3p-17, 0x1.f9a2bb43435c3p-14, -0x1.c02db03fa136ap-11, 0x1.565bccf906891p-8,
                    -0x1.b82ce311f6f9dp-6, 0x1.ce2f21a040bp-4, -0x1.812746b0379b5p-2, 0x1.06eba8214db68p-3);
}
/// L, of (x - 3) / (x + 3), from x = 1/2 until erfc vanishes
inline float erfc_series(float x) {
  return polynomial(x, 0x1.2c78e6p-7f, -0x1.ef4dbep-9f, 0x1.b93024p-12f, -0x1.0c464ap-7f, 0x1.966034p-7f,
                    -0x1.6875eep-6f, 0x1.90b94ep-5f, -0x1.5d0a52p-4f, 0x1.954bccp-4f, -0x1.66ef2cp-5f, -0x1.bb5658p-4f,
                    0x1.cdeba4p-3f);
}
inline double erfc_series(double x) {
  return polynomial(x, -0x1.7c6f1cfce96fbp-17, 0x1.e30767c9b6889p-16, -0x1.723d90ea090f3p-21, -0x1.774f1cc85dd11p-15,
                    -0x1.fae58be90a499p-20, 0x1.4a424790ddcc3p-14, -0x1.a508075f8c837p-15, -0x1.08e82fe865945p-20,
                    -0x1.53c64ccf2c6b6p-15, 0x1.c63a1ac5fc096p-14, -0x1.26884b5faa933p-13, 0x1.803c531a9c4d3p-13,
                    -0x1.2531616bdf43ep-12, 0x1.cda843b0690b1p-12, -0x1.5df38d3de47f4p-11, 0x1.f1c7b391abe9ep-11,
                    -0x1.654fdb5190aefp-10, 0x1.2366a5df9343p-9, -0x1.f652e97147c09p-9, 0x1.7df8cb2003d0bp-8,
                    -0x1.ee513ab25cdf3p-8, 0x1.605145fdc1838p-7, -0x1.6c09516e7089cp-6, 0x1.9298060ab84cap-5,
                    -0x1.5cf09441a17fep-4, 0x1.953de4ed2c9cbp-4, -0x1.66f0eba03a29cp-5, -0x1.bb561cafe09dcp-4,
                    0x1.cdeba444ba93fp-3);
}

template <class T> inline constexpr T erfc_limit = is_single<T> ? 10.25 : 27.5;
template <class T> T erfc_exponent(T a) { return erfc_series((a - 3) / (a + 3)); }

template <class T> T error_function(T x) {
  T a = fabs(limit(x, T(6)));
  // The scaling keeps the smaller term from being flushed while the sum is still normal.
  if (a < 1) return (x * 0x1p30f + x * 0x1p30f * erf_series(x * x)) * 0x1p-30f;
  return with_sign(1 - exponential(erfc_exponent(a) - a * a) / (1 + 2 * a), x);
}

template <class T> T error_complement(T x) {
  T a = fabs(limit(x, erfc_limit<T>));
  if (a < 0.5f) return add(ordered_sum(T(1), -x), wide<T>{-x * erf_series(x * x), 0}).high;
  wide<T> exponent = add(exact_product(a, -a), wide<T>{erfc_exponent(a), 0});
  growth<T> parts = grow(exponent.high, exponent.low);
  wide<T> numerator = add(ordered_sum(T(1), parts.head), wide<T>{parts.tail, 0});
  T result = scale(divide(numerator, ordered_sum(2 * a, T(1))).high, parts.exponent);
  return x < 0 ? 2 - result : result;
}

}  // namespace detail

inline float erf(float x) { return detail::error_function(x); }
inline double erf(double x) { return detail::error_function(x); }
inline float erfc(float x) { return detail::error_complement(x); }
inline double erfc(double x) { return detail::error_complement(x); }
template <detail::number T> detail::promoted<T> erf(T x) { return detail::promoted<T>(erf(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> erfc(T x) { return detail::promoted<T>(erfc(detail::working<T>(x))); }

}  // namespace sheen::generator::library
