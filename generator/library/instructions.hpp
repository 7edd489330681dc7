// The functions of the device library that are single instructions, wherever those are right for every argument.
#pragma once

#include <sheen/generator/library/promotion.hpp>
#include <sheen/generator/marks.hpp>

#include <bit>
#include <cmath>
#include <cstdint>

namespace sheen::generator::library {

[[= instruction{math_function::sqrt}]] inline float sqrt(float x) { return std::sqrt(x); }
[[= instruction{math_function::sqrt}]] inline double sqrt(double x) { return std::sqrt(x); }
[[= instruction{math_function::floor}]] inline float floor(float x) { return std::floor(x); }
[[= instruction{math_function::floor}]] inline double floor(double x) { return std::floor(x); }
[[= instruction{math_function::ceil}]] inline float ceil(float x) { return std::ceil(x); }
[[= instruction{math_function::ceil}]] inline double ceil(double x) { return std::ceil(x); }
[[= instruction{math_function::trunc}]] inline float trunc(float x) { return std::trunc(x); }
[[= instruction{math_function::rint}]] inline float rint(float x) { return std::rint(x); }
[[= instruction{math_function::fabs}]] inline float fabs(float x) { return std::fabs(x); }
[[= instruction{math_function::fabs}]] inline double fabs(double x) { return std::fabs(x); }

namespace detail {

/// Needs no 64-bit integers, which a device with `double` may lack.
inline double signed_as(double whole, double x) { return whole == 0 ? x * 0 : x < 0 ? -whole : whole; }

}  // namespace detail

// On a processor without AVX-512, lavapipe's Trunc ignores a `double` above 2^24, and its RoundEven breaks ties
// wrongly.
inline double trunc(double x) { return detail::signed_as(floor(fabs(x)), x); }
inline double rint(double x) {
  double whole = floor(fabs(x));
  double rest = fabs(x) - whole;
  bool is_odd = 2 * floor(whole * 0.5) != whole;
  return detail::signed_as(rest > 0.5 || (rest == 0.5 && is_odd) ? whole + 1 : whole, x);
}

template <detail::number T> detail::promoted<T> sqrt(T x) { return detail::promoted<T>(sqrt(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> floor(T x) { return detail::promoted<T>(floor(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> ceil(T x) { return detail::promoted<T>(ceil(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> trunc(T x) { return detail::promoted<T>(trunc(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> rint(T x) { return detail::promoted<T>(rint(detail::working<T>(x))); }
template <detail::number T> detail::promoted<T> fabs(T x) { return detail::promoted<T>(fabs(detail::working<T>(x))); }

namespace detail {

[[= intrinsic::bit_cast]] inline std::uint32_t to_bits(float x) { return std::bit_cast<std::uint32_t>(x); }
[[= intrinsic::bit_cast]] inline std::uint64_t to_bits(double x) { return std::bit_cast<std::uint64_t>(x); }
[[= intrinsic::bit_cast]] inline float from_bits(std::uint32_t x) { return std::bit_cast<float>(x); }
[[= intrinsic::bit_cast]] inline double from_bits(std::uint64_t x) { return std::bit_cast<double>(x); }

[[= instruction{math_function::bit_count}]] inline int count_bits(std::uint32_t x) { return std::popcount(x); }

/// -1 for zero.
[[= instruction{math_function::highest_bit}]] inline int highest_bit(std::uint32_t x) { return std::bit_width(x) - 1; }
[[= instruction{math_function::lowest_bit}]] inline int lowest_bit(std::uint32_t x) {
  return x ? std::countr_zero(x) : -1;
}

[[= instruction{math_function::multiply_high}]] inline std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
}

}  // namespace detail
}  // namespace sheen::generator::library
