// The mirror of std::complex, and its operators.
#pragma once

#include <sheen/generator/library/complex_arithmetic.hpp>
#include <sheen/generator/library/promotion.hpp>

#include <type_traits>

namespace sheen::generator::library {

template <class T>
  requires(std::is_same_v<T, float> || std::is_same_v<T, double>)
struct complex {
  using value_type = T;

  T x, y;

  complex(T real_part = 0, T imaginary_part = 0) : x(real_part), y(imaginary_part) {}
  template <class U> explicit(sizeof(U) > sizeof(T)) complex(const complex<U>& other) : x(T(other.x)), y(T(other.y)) {}

  T real() const { return x; }
  T imag() const { return y; }
  void real(T value) { x = value; }
  void imag(T value) { y = value; }

  complex& assign(detail::parts<T> value) {
    x = value.x;
    y = value.y;
    return *this;
  }
  complex& operator=(T value) { return assign({value, 0}); }
  template <class U> complex& operator=(const complex<U>& other) { return assign({T(other.x), T(other.y)}); }

  complex& operator+=(T value) { return assign({x + value, y}); }
  complex& operator-=(T value) { return assign({x - value, y}); }
  complex& operator*=(T value) { return assign({x * value, y * value}); }
  complex& operator/=(T value) { return assign({x / value, y / value}); }

  // With `float` and `double` mixed, the host adds in `double`, but multiplies and divides in T.
  template <class U> complex& operator+=(const complex<U>& other) { return assign({T(x + other.x), T(y + other.y)}); }
  template <class U> complex& operator-=(const complex<U>& other) { return assign({T(x - other.x), T(y - other.y)}); }
  template <class U> complex& operator*=(const complex<U>& other) {
    return assign(detail::complex_product<T>({x, y}, {T(other.x), T(other.y)}));
  }
  template <class U> complex& operator/=(const complex<U>& other) {
    return assign(detail::complex_quotient<T>({x, y}, {T(other.x), T(other.y)}));
  }
};

template <class T> complex<T> operator+(const complex<T>& a, const complex<T>& b) { return complex<T>(a) += b; }
template <class T> complex<T> operator+(const complex<T>& a, const T& b) { return complex<T>(a) += b; }
template <class T> complex<T> operator+(const T& a, const complex<T>& b) { return complex<T>(b) += a; }
template <class T> complex<T> operator-(const complex<T>& a, const complex<T>& b) { return complex<T>(a) -= b; }
template <class T> complex<T> operator-(const complex<T>& a, const T& b) { return complex<T>(a) -= b; }
template <class T> complex<T> operator-(const T& a, const complex<T>& b) { return complex<T>(-b.x + a, -b.y); }
template <class T> complex<T> operator*(const complex<T>& a, const complex<T>& b) { return complex<T>(a) *= b; }
template <class T> complex<T> operator*(const complex<T>& a, const T& b) { return complex<T>(a) *= b; }
template <class T> complex<T> operator*(const T& a, const complex<T>& b) { return complex<T>(b) *= a; }
template <class T> complex<T> operator/(const complex<T>& a, const complex<T>& b) { return complex<T>(a) /= b; }
template <class T> complex<T> operator/(const complex<T>& a, const T& b) { return complex<T>(a) /= b; }
template <class T> complex<T> operator/(const T& a, const complex<T>& b) { return complex<T>(a) /= b; }
template <class T> complex<T> operator+(const complex<T>& z) { return z; }
template <class T> complex<T> operator-(const complex<T>& z) { return complex<T>(-z.x, -z.y); }
template <class T> bool operator==(const complex<T>& a, const complex<T>& b) { return a.x == b.x && a.y == b.y; }
template <class T> bool operator==(const complex<T>& a, const T& b) { return a.x == b && a.y == 0; }

template <class T> T real(const complex<T>& z) { return z.x; }
template <class T> T imag(const complex<T>& z) { return z.y; }
template <class T> T norm(const complex<T>& z) { return z.x * z.x + z.y * z.y; }
template <class T> complex<T> conj(const complex<T>& z) { return complex<T>(z.x, -z.y); }
template <detail::number T> detail::promoted<T> real(T x) { return x; }
template <detail::number T> detail::promoted<T> imag(T) { return 0; }
template <detail::number T> detail::promoted<T> norm(T x) { return library::real(x) * library::real(x); }
template <detail::number T> complex<detail::promoted<T>> conj(T x) {
  return complex<detail::promoted<T>>(library::real(x), -library::imag(x));
}

}  // namespace sheen::generator::library
