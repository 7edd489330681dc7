// Hyperbolic functions: polynomials below 1, where the exponentials would cancel.
#pragma once

#include <sheen/generator/library/exponential.hpp>

namespace sheen::generator::library {

namespace detail {

/// (sinh(x) - x) / x^3, of x^2
inline float sinh_series(float x) {
  return polynomial(x, 0x1.76ac86p-19f, 0x1.a01adp-13f, 0x1.1110ecp-7f, 0x1.555556p-3f);
}
inline double sinh_series(double x) {
  return polynomial(x, 0x1.b52e64dab1a79p-41, 0x1.6118e074b1b02p-33, 0x1.ae646b4b3abcp-26, 0x1.71de3a40584dep-19,
                    0x1.a01a01a0318c4p-13, 0x1.111111111104p-7, 0x1.5555555555556p-3);
}
/// (cosh(x) - 1) / x^2, of x^2
inline float cosh_series(float x) {
  return polynomial(x, 0x1.ac307p-16f, 0x1.6beaaep-10f, 0x1.5555d8p-5f, 0x1.fffffep-2f);
}
inline double cosh_series(double x) {
  return polynomial(x, 0x1.9a43a7068370ep-37, 0x1.1ee2e7e32594cp-29, 0x1.27e50d06e8219p-22, 0x1.a01a01806d31cp-16,
                    0x1.6c16c16c351ap-10, 0x1.55555555553a2p-5, 0x1.0000000000001p-1);
}
/// (tanh(x) - x) / x^3, of x^2
inline float tanh_series(float x) {
  return polynomial(x, -0x1.7bd5bap-12f, 0x1.2f5c66p-9f, -0x1.04f55p-7f, 0x1.603af8p-6f, -0x1.b96a7p-5f, 0x1.110c34p-3f,
                    -0x1.55553ep-2f);
}
inline double tanh_series(double x) {
  return polynomial(x, -0x1.1058fb9df7adp-24, 0x1.6244077e33675p-21, -0x1.cd69c26b77618p-19, 0x1.9f52d34e3a5d3p-17,
                    -0x1.2f1e915b0f8c1p-15, 0x1.8dac0ffe699cfp-14, -0x1.f346716b663eap-13, 0x1.35232070e2a58p-11,
                    -0x1.7d9c1e045f362p-10, 0x1.d6d319c190653p-9, -0x1.226e2f25b53edp-7, 0x1.664f483c0c7cep-6,
                    -0x1.ba1ba1b83c0f6p-5, 0x1.111111110dd79p-3, -0x1.5555555555517p-2);
}

/// (e^|x| + sign e^-|x|) / 2. Halving the exponential first keeps the largest results finite.
template <class T> T mean_of_exponentials(T x, T sign) {
  growth<T> parts = grow(fabs(limit(x, exponent_limit<T>)), T(0));
  parts.exponent -= 1;
  T half = finish(parts);
  return half + sign * 0.25f / limit(half, T(0x1p60f));
}

template <class T> T hyperbolic_sine(T x) {
  if (fabs(x) < 1) return fabs(x) < tiny<T> ? x : x + x * (x * x * sinh_series(x * x));
  return with_sign(mean_of_exponentials(x, T(-1)), x);
}

template <class T> T hyperbolic_cosine(T x) {
  return fabs(x) < 1 ? 1 + x * x * cosh_series(x * x) : mean_of_exponentials(x, T(1));
}

template <class T> T hyperbolic_tangent(T x) {
  if (fabs(x) < 1) return fabs(x) < tiny<T> ? x : x + x * (x * x * tanh_series(x * x));
  return with_sign(1 - T(2) / (finish(grow(2 * fabs(limit(x, T(20))), T(0))) + 1), x);
}

}  // namespace detail

[[= fast_instruction{math_function::sinh}]] inline float sinh(float x) { return detail::hyperbolic_sine(x); }
inline double sinh(double x) { return detail::hyperbolic_sine(x); }
[[= fast_instruction{math_function::cosh}]] inline float cosh(float x) { return detail::hyperbolic_cosine(x); }
inline double cosh(double x) { return detail::hyperbolic_cosine(x); }
[[= fast_instruction{math_function::tanh}]] inline float tanh(float x) { return detail::hyperbolic_tangent(x); }
inline double tanh(double x) { return detail::hyperbolic_tangent(x); }
template <detail::number T> detail::promoted<T> sinh(T x) { return detail::promoted<T>(sinh(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> cosh(T x) { return detail::promoted<T>(cosh(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> tanh(T x) { return detail::promoted<T>(tanh(detail::working<T>(x))); }

}  // namespace sheen::generator::library
