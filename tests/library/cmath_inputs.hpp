// Seeded arguments for each function: special values, the whole range, and the places where it is hard to get right.
#pragma once

#include "cmath_functions.hpp"

#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

namespace library_test {

template <class T> std::vector<T> special_values() {
  using limits = std::numeric_limits<T>;
  std::vector<T> values = {0,
                           limits::denorm_min(),
                           limits::min(),
                           limits::epsilon(),
                           0.5,
                           1,
                           1.5,
                           2,
                           2.5,
                           3,
                           8,
                           1 / limits::epsilon() + 1,
                           limits::max(),
                           limits::infinity(),
                           limits::quiet_NaN()};
  values.push_back(std::nextafter(T(0.5), T(0)));
  values.push_back(std::nextafter(T(1), T(0)));
  values.push_back(std::nextafter(T(1), T(2)));
  for (std::size_t i = values.size(); i-- > 0;) values.push_back(-values[i]);
  return values;
}

template <class T> class number_source {
 public:
  /// Evenly spread between two bounds, with every bit of the significand in use.
  T between(long double low, long double high) { return T(low + (high - low) * 0x1p-64L * engine_()); }
  /// Of either sign, with an evenly spread exponent.
  T binades(int low, int high) { return std::ldexp(between(1, 2), low + below(high - low)) * (below(2) ? 1 : -1); }
  T anywhere() { return binades(least - digits, 2 - least); }
  T near(T x) { return x + x * binades(-digits - 1, -2); }
  /// With few significant bits, so that sums and quotients meet ties.
  T short_number() { return std::ldexp(T(below(129) - 64), below(9) - 4); }
  int below(int bound) { return static_cast<int>(engine_() % bound); }

  T mixed() {
    switch (below(8)) {
      case 0: return anywhere();
      case 1: return binades(-digits - 6, digits + 6);
      case 2: return binades(-6, 12);
      case 3: return near(short_number());
      case 4: return short_number();
      case 5: return between(-1, 1);
      case 6: return between(-6, 6);
      default: return between(-1, 1) * (below(2) ? 30 : 2 - least + digits);
    }
  }

  static constexpr int digits = std::numeric_limits<T>::digits, least = std::numeric_limits<T>::min_exponent - 1;

 private:
  std::mt19937_64 engine_{1};
};

template <class T> long double halfway_after(T x) {
  return (static_cast<long double>(x) + std::nextafter(x, 2 * x)) / 2;
}

/// A hard case for the functions that have some.
template <class T> arguments<T> hard_case(function which, number_source<T>& source, arguments<T> a) {
  switch (which) {
    case function::sin:
    case function::cos:
    case function::tan: return {T(std::rint(source.binades(0, 30)) * std::numbers::pi_v<long double> / 2), 0, 0};
    case function::pow: {
      // Any base, with an exponent that keeps the result finite.
      T y = source.between(source.least, -source.least) / std::log2(std::fabs(a.x));
      return {a.x, a.x < 0 ? std::rint(y) : y, 0};
    }
    case function::fma: {
      T product = a.x * a.y, half_place = std::ldexp(product, -source.digits + source.below(3) - 1);
      T addends[] = {-product, source.near(-product), half_place, std::ldexp(a.z, source.digits)};
      return {a.x, a.y, addends[source.below(4)]};
    }
    // Results that lie very near the middle between two numbers.
    case function::sqrt: {
      const long double middle = halfway_after(a.x);
      return {T(middle * middle), 0, 0};
    }
    case function::quotient: return {T(a.y * halfway_after(a.x)), a.y, 0};
    default: return {a.x, a.x * source.binades(-14, 14), a.z};
  }
}

/// How many random arguments follow the special ones.
inline int sweep_size() {
  const char* setting = std::getenv("SHEEN_SWEEP");
  return setting ? std::atoi(setting) : 20'000;
}

template <class T> std::vector<arguments<T>> inputs_for(function which) {
  std::vector<arguments<T>> inputs;
  const std::vector<T> specials = special_values<T>();
  const bool ternary = which == function::fma || which == function::lerp || which == function::hypot3;
  for (T x : specials)
    for (T y : specials)
      for (T z : ternary ? specials : std::vector<T>{0}) inputs.push_back({x, y, z});

  number_source<T> source;
  for (int i = sweep_size(); i > 0; --i) {
    arguments<T> a{source.mixed(), source.mixed(), source.mixed()};
    inputs.push_back(i % 3 == 0 ? hard_case(which, source, a) : a);
  }
  return inputs;
}

}  // namespace library_test
