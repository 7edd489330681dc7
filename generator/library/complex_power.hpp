// Powers of complex numbers, by the formulas that the host uses for each kind of argument.
#pragma once

#include <sheen/generator/library/complex_overloads.hpp>
#include <sheen/generator/library/power.hpp>

namespace sheen::generator::library {

template <class T> complex<T> pow(const complex<T>& z, int n) {
  unsigned left = n < 0 ? 0 - unsigned(n) : unsigned(n);
  complex<T> square = z, result = (left & 1) != 0 ? z : complex<T>(1);
  for (left >>= 1; left != 0; left >>= 1) {
    square *= square;
    if ((left & 1) != 0) result *= square;
  }
  return n < 0 ? T(1) / result : result;
}

template <class T, class U> complex<detail::promoted<T, U>> pow(const complex<T>& z, const complex<U>& w) {
  using result = complex<detail::promoted<T, U>>;
  return library::exp(result(w) * library::log(result(z)));
}

template <class T, detail::number U> complex<detail::promoted<T, U>> pow(const complex<T>& z, const U& y) {
  using real = detail::promoted<T, U>;
  if (z.y == 0 && z.x > 0) return complex<real>(pow(real(z.x), real(y)));
  complex<real> exponent = library::log(complex<real>(z)) * real(y);
  return library::polar(exp(exponent.x), exponent.y);
}

template <detail::number T, class U> complex<detail::promoted<T, U>> pow(const T& x, const complex<U>& w) {
  using real = detail::promoted<T, U>;
  if (x > 0) return library::polar(pow(real(x), real(w.x)), w.y * log(real(x)));
  return library::pow(complex<real>(real(x)), w);
}

}  // namespace sheen::generator::library
