// Forward-mode automatic differentiation. A dual of duals carries second derivatives. It knows nothing of Sheen.
#pragma once

#include <cmath>
#include <compare>
#include <concepts>
#include <type_traits>

namespace ad {

template <typename T>
concept constant = std::is_arithmetic_v<T>;

/// value + slope ε, where ε² = 0.
template <typename T> struct dual {
  T value{}, slope{};

  constexpr dual() = default;
  constexpr dual(constant auto c) : value(c) {}
  constexpr dual(const T& v, const T& s) : value(v), slope(s) {}

  constexpr dual operator-() const { return {-value, -slope}; }
  constexpr dual& operator+=(const dual& other) { return *this = *this + other; }
  constexpr dual& operator-=(const dual& other) { return *this += -other; }

  friend constexpr dual operator+(const dual& a, const dual& b) { return {a.value + b.value, a.slope + b.slope}; }
  friend constexpr dual operator-(dual a, const dual& b) { return a -= b; }

  friend constexpr dual operator*(const dual& a, const dual& b) {
    return {a.value * b.value, a.slope * b.value + a.value * b.slope};
  }

  friend constexpr dual operator/(const dual& a, const dual& b) {
    const T quotient = a.value / b.value;
    return {quotient, (a.slope - quotient * b.slope) / b.value};
  }

  friend constexpr auto operator<=>(const dual& a, const dual& b) { return a.value <=> b.value; }
};

template <typename T> dual<T> sqrt(const dual<T>& x) {
  using std::sqrt;
  const T root = sqrt(x.value);
  return {root, x.slope / (2 * root)};
}

template <typename T> dual<T> exp(const dual<T>& x) {
  using std::exp;
  const T power = exp(x.value);
  return {power, power * x.slope};
}

template <typename T> dual<T> sin(const dual<T>& x) {
  using std::cos, std::sin;
  return {sin(x.value), cos(x.value) * x.slope};
}

template <typename T> dual<T> cos(const dual<T>& x) {
  using std::cos, std::sin;
  return {cos(x.value), -sin(x.value) * x.slope};
}

/// f(x) and f'(x).
template <typename F, typename T> auto differentiate(F&& f, const T& x) { return f(dual<T>(x, T(1))); }

/// f', as a function that can be differentiated in turn.
template <typename F> auto derivative(F f) {
  return [f](const auto& x) { return differentiate(f, x).slope; };
}

/// A zero of f near x, by Newton's method.
template <std::floating_point T> T find_root(const auto& f, T x, T tolerance = 1e-10, int most_steps = 30) {
  T change;
  do {
    const auto [value, slope] = differentiate(f, x);
    change = value / slope;
    x -= change;
  } while (std::abs(change) > tolerance && --most_steps > 0);
  return x;
}

}  // namespace ad
