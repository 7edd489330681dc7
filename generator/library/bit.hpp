// <bit>, for every width.
#pragma once

#include <sheen/generator/library/long_words.hpp>

#include <cstdint>
#include <type_traits>

namespace sheen::generator::library {

namespace detail {

/// The type that the instructions take.
template <class T> using word_for = std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>;
template <class T> inline constexpr int width = 8 * sizeof(T);

}  // namespace detail

template <class To, class From>[[= intrinsic::bit_cast]] To bit_cast(const From& x) { return std::bit_cast<To>(x); }

template <class T> int popcount(T x) { return detail::count_bits(detail::word_for<T>(x)); }
template <class T> int bit_width(T x) { return detail::highest_bit(detail::word_for<T>(x)) + 1; }
template <class T> int countl_zero(T x) { return detail::width<T> - bit_width(x); }
template <class T> int countl_one(T x) { return countl_zero(T(~x)); }
template <class T> int countr_zero(T x) {
  return x == 0 ? detail::width<T> : detail::lowest_bit(detail::word_for<T>(x));
}
template <class T> int countr_one(T x) { return countr_zero(T(~x)); }
template <class T> bool has_single_bit(T x) { return popcount(x) == 1; }
template <class T> T bit_floor(T x) { return x == 0 ? x : T(T(1) << (bit_width(x) - 1)); }
template <class T> T bit_ceil(T x) { return x <= 1 ? T(1) : T(T(1) << bit_width(T(x - 1))); }

// Both counts are masked, because a shift by the whole width is undefined.
template <class T> T rotl(T x, int count) {
  int mask = detail::width<T> - 1, left = count & mask;
  return T(x << left | x >> (-left & mask));
}
template <class T> T rotr(T x, int count) { return rotl(x, -(count & (detail::width<T> - 1))); }

template <class T> T byteswap(T x) {
  detail::word_for<T> from = x, to = 0;
  for (int shift = 0; shift < detail::width<T>; shift += 8) to = to << 8 | (from >> shift & 255);
  return T(to);
}

}  // namespace sheen::generator::library
