// The bits of `float` and `double`, and what every maths routine needs.
// A bare `float` literal in a template is exact in both types, and brings no `double` into a `float` routine.
#pragma once

#include <sheen/generator/library/instructions.hpp>

#include <cstdint>
#include <limits>
#include <type_traits>

namespace sheen::generator::library::detail {

template <class T> inline constexpr bool is_single = sizeof(T) == 4;
template <class T> using bits_of = std::conditional_t<is_single<T>, std::uint32_t, std::uint64_t>;
template <class T> inline constexpr int fraction_bits = is_single<T> ? 23 : 52;
template <class T> inline constexpr int bias = is_single<T> ? 127 : 1023;
template <class T> inline constexpr bits_of<T> sign_bit = bits_of<T>(1) << (8 * sizeof(T) - 1);
template <class T> inline constexpr bits_of<T> hidden_bit = bits_of<T>(1) << fraction_bits<T>;
template <class T> inline constexpr bits_of<T> bits_of_one = bias<T> * hidden_bit<T>;
template <class T> inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
/// Below this, a square is lost beside 1.
template <class T> inline constexpr T tiny = is_single<T> ? 0x1p-12 : 0x1p-27;

template <class T> bool is_finite(T x) { return fabs(x) < infinity<T>; }
/// Finite and not zero. It goes by the bits, since a device may compare a subnormal as zero and yet copy it whole.
template <class T> bool has_exponent(T x) { return to_bits(x) << 1 != 0 && is_finite(x); }
template <class T> bool is_negative(T x) { return to_bits(x) >= sign_bit<T>; }
template <class T> T with_sign(T x, T sign) { return from_bits(to_bits(fabs(x)) | (to_bits(sign) & sign_bit<T>)); }
/// Keeps a NaN.
template <class T> T limit(T x, T bound) {
  T least = -bound, below = bound < x ? bound : x;
  return least > below ? least : below;
}

/// For a normal result.
template <class T> T power_of_two(int n) { return from_bits(bits_of<T>(n + bias<T>) << fraction_bits<T>); }
/// x * 2^n for x near 1 and |n| < 2 * bias - 1. Only the second product can round.
template <class T> T scale(T x, int n) { return x * power_of_two<T>(n >> 1) * power_of_two<T>(n - (n >> 1)); }
template <class T> int exponent_field(T x) { return int(to_bits(fabs(x)) >> fraction_bits<T>) - bias<T>; }
/// An n for which x / 2^n is moderate, and both 2^n and 2^-n are normal.
template <class T> int magnitude(T x) {
  int n = exponent_field(x);
  return n >= bias<T> ? bias<T> - 1 : n == -bias<T> ? 1 - bias<T> : n;
}

template <class T> struct scaled {
  T value;
  int exponent;
};

/// |x| as a value in [1, 2) times a power of two, for a finite x that is not zero.
template <class T> scaled<T> decompose(T x) {
  // A subnormal is normalised by a subtraction of normal numbers, which no device flushes.
  bool subnormal = exponent_field(x) == -bias<T>;
  T normal = subnormal ? from_bits(to_bits(fabs(x)) | bits_of_one<T>) - 1 : x;
  return {from_bits((to_bits(normal) & (hidden_bit<T> - 1)) | bits_of_one<T>),
          exponent_field(normal) + (subnormal ? 1 - bias<T> : 0)};
}

/// Horner's rule, highest power first.
template <class T, class... Rest> T polynomial(T x, T sum, Rest... rest) {
  ((sum = sum * x + rest), ...);
  return sum;
}

}  // namespace sheen::generator::library::detail
