// Constants to more than working precision. A short high word makes its products with small integers exact.
#pragma once

#include <sheen/generator/library/float_format.hpp>

namespace sheen::generator::library::detail {

template <class T> inline constexpr T ln2_high = is_single<T> ? 0x1.62e4p-1f : 0x1.62e42fefa4p-1;
template <class T> inline constexpr T ln2_low = is_single<T> ? 0x1.7f7d1cp-20f : -0x1.8432a1b0e2634p-43;
template <class T> inline constexpr T pi_high = is_single<T> ? 0x1.921fb6p+1f : 0x1.921fb54442d18p+1;
template <class T> inline constexpr T pi_low = is_single<T> ? -0x1.777a5cp-24f : 0x1.1a62633145c07p-53;

/// Adding this rounds to an integer, which is then in the low bits of the sum. Unlike a cast, it is defined for a NaN.
template <class T> inline constexpr T rounder = is_single<T> ? 0x1.8p23 : 0x1.8p52;
template <class T> int rounded_integer(T sum) { return static_cast<int>(to_bits(sum) - to_bits(rounder<T>)); }

}  // namespace sheen::generator::library::detail
