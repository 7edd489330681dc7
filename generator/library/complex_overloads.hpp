// The complex overloads of <cmath>'s names. A call with real arguments may read this file too, so it is kept short.
#pragma once

#include <sheen/generator/library/complex.hpp>
#include <sheen/generator/library/complex_functions.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T> complex<T> whole(parts<T> z) { return complex<T>(z.x, z.y); }
/// z / i
template <class T> complex<T> turned_back(parts<T> z) { return complex<T>(z.y, -z.x); }

template <class T> inline constexpr T log10_e = is_single<T> ? 0x1.bcb7b2p-2f : 0x1.bcb7b1526e50ep-2;

}  // namespace detail

template <class T> T abs(const complex<T>& z) { return hypot(z.x, z.y); }
template <class T> T arg(const complex<T>& z) { return atan2(z.y, z.x); }
template <class T> complex<T> polar(const T& size, const T& angle = T()) {
  return complex<T>(size * detail::cosine(angle), size * detail::sine(angle));
}
template <class T> complex<T> proj(const complex<T>& z) {
  return detail::is_infinite<T>({z.x, z.y}) ? complex<T>(detail::infinity<T>, detail::with_sign(T(0), z.y)) : z;
}
template <class T> complex<T> sqrt(const complex<T>& z) { return detail::whole(detail::complex_root<T>({z.x, z.y})); }
template <class T> complex<T> exp(const complex<T>& z) {
  return detail::whole(detail::complex_exponential<T>({z.x, z.y}));
}
template <class T> complex<T> log(const complex<T>& z) {
  return complex<T>(detail::log_of_size<T>({z.x, z.y}), library::arg(z));
}
template <class T> complex<T> log10(const complex<T>& z) { return library::log(z) * detail::log10_e<T>; }
template <class T> complex<T> sinh(const complex<T>& z) {
  return detail::whole(detail::complex_hyperbolic<T>({z.x, z.y}, true));
}
template <class T> complex<T> cosh(const complex<T>& z) {
  return detail::whole(detail::complex_hyperbolic<T>({z.x, z.y}, false));
}
template <class T> complex<T> tanh(const complex<T>& z) {
  return detail::whole(detail::complex_hyperbolic_tangent<T>({z.x, z.y}));
}
template <class T> complex<T> sin(const complex<T>& z) {
  return detail::turned_back(detail::complex_hyperbolic<T>({-z.y, z.x}, true));
}
template <class T> complex<T> cos(const complex<T>& z) { return library::cosh(complex<T>(-z.y, z.x)); }
template <class T> complex<T> tan(const complex<T>& z) {
  return detail::turned_back(detail::complex_hyperbolic_tangent<T>({-z.y, z.x}));
}

}  // namespace sheen::generator::library
