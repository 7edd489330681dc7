// The operators of `__int128`, on its two halves. They are inlined, since one half is so often zero.
#pragma once

#include <sheen/generator/library/exponents.hpp>
#include <sheen/generator/library/long_words.hpp>

#include <cstdint>

namespace sheen::generator::library {

struct alignas(16) wide_halves {
  std::uint64_t low, high;
};

[[gnu::always_inline]] inline wide_halves wide_complement(wide_halves a) { return {~a.low, ~a.high}; }
[[gnu::always_inline]] inline wide_halves wide_and(wide_halves a, wide_halves b) {
  return {a.low & b.low, a.high & b.high};
}
[[gnu::always_inline]] inline wide_halves wide_or(wide_halves a, wide_halves b) {
  return {a.low | b.low, a.high | b.high};
}
[[gnu::always_inline]] inline wide_halves wide_xor(wide_halves a, wide_halves b) {
  return {a.low ^ b.low, a.high ^ b.high};
}

[[gnu::always_inline]] inline wide_halves wide_add(wide_halves a, wide_halves b) {
  return {a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
}

[[gnu::always_inline]] inline wide_halves wide_subtract(wide_halves a, wide_halves b) {
  return {a.low - b.low, a.high - b.high - (a.low < b.low)};
}

[[gnu::always_inline]] inline wide_halves wide_negate(wide_halves a) { return wide_subtract({0, 0}, a); }

[[gnu::always_inline]] inline wide_halves wide_multiply(wide_halves a, wide_halves b) {
  return {a.low * b.low, detail::multiply_high(a.low, b.low) + (a.low * b.high) + (a.high * b.low)};
}

// What crosses between the halves is shifted twice, because a shift by 64 is undefined.
[[gnu::always_inline]] inline wide_halves wide_shift_left(wide_halves a, int count) {
  if (count >= 64) return {0, a.low << (count - 64)};
  return {a.low << count, a.high << count | a.low >> 1 >> (63 - count)};
}

[[gnu::always_inline]] inline wide_halves wide_shift_right(wide_halves a, int count) {
  if (count >= 64) return {a.high >> (count - 64), 0};
  return {a.low >> count | a.high << 1 << (63 - count), a.high >> count};
}

[[gnu::always_inline]] inline wide_halves wide_signed_shift_right(wide_halves a, int count) {
  const auto sign = std::uint64_t(std::int64_t(a.high) >> 63);
  return wide_xor(wide_shift_right(wide_xor(a, {sign, sign}), count), {sign, sign});
}

[[gnu::always_inline]] inline int wide_compare(wide_halves a, wide_halves b) {
  return a.high != b.high ? (a.high < b.high ? -1 : 1) : a.low != b.low ? (a.low < b.low ? -1 : 1) : 0;
}

[[gnu::always_inline]] inline int wide_signed_compare(wide_halves a, wide_halves b) {
  return wide_compare({a.low, a.high ^ 1UL << 63}, {b.low, b.high ^ 1UL << 63});
}

namespace detail {

struct wide_division {
  wide_halves quotient, remainder;
};

inline int highest_bit(wide_halves a) { return a.high != 0 ? 64 + highest_bit(a.high) : highest_bit(a.low); }
inline wide_halves negated_if(bool negates, wide_halves a) { return negates ? wide_negate(a) : a; }
inline bool is_negative(wide_halves a) { return a.high >> 63 != 0; }
inline wide_halves size_of(wide_halves a) { return negated_if(is_negative(a), a); }

inline wide_division divide_halves(wide_halves a, wide_halves b) {
  // A divisor of zero goes this way too, to be reported.
  if (b.high == 0 && (a.high == 0 || b.low == 0)) return {{a.low / b.low, 0}, {a.low % b.low, 0}};
  wide_halves quotient{0, 0};
  for (int shift = highest_bit(a) - highest_bit(b); shift >= 0; --shift) {
    const wide_halves multiple = wide_shift_left(b, shift);
    const bool fits = wide_compare(a, multiple) >= 0;
    if (fits) a = wide_subtract(a, multiple);
    quotient = wide_or(wide_shift_left(quotient, 1), {fits, 0});
  }
  return {quotient, a};
}

}  // namespace detail

inline wide_halves wide_divide(wide_halves a, wide_halves b) { return detail::divide_halves(a, b).quotient; }
inline wide_halves wide_remainder(wide_halves a, wide_halves b) { return detail::divide_halves(a, b).remainder; }

inline wide_halves wide_signed_divide(wide_halves a, wide_halves b) {
  return detail::negated_if(detail::is_negative(a) != detail::is_negative(b),
                            wide_divide(detail::size_of(a), detail::size_of(b)));
}

inline wide_halves wide_signed_remainder(wide_halves a, wide_halves b) {
  return detail::negated_if(detail::is_negative(a), wide_remainder(detail::size_of(a), detail::size_of(b)));
}

[[gnu::always_inline]] inline wide_halves wide_from(unsigned long x) { return {x, 0}; }
[[gnu::always_inline]] inline wide_halves wide_from(long x) { return {std::uint64_t(x), std::uint64_t(x >> 63)}; }

inline wide_halves wide_from(double x) {
  const double high = floor(fabs(x) * 0x1p-64);
  return detail::negated_if(x < 0, {std::uint64_t(fabs(x) - (high * 0x1p64)), std::uint64_t(high)});
}

/// The bits that are shifted out leave a trace in the lowest one, so that the result is rounded once.
template <class T> T wide_to_float(wide_halves a, bool is_signed) {
  const bool is_negative = is_signed && detail::is_negative(a);
  const wide_halves size = detail::negated_if(is_negative, a);
  const int shift = detail::highest_bit(size.high) + 1;
  const wide_halves top = wide_shift_right(size, shift);
  const T made = ldexp(T(top.low | (wide_compare(wide_shift_left(top, shift), size) != 0)), shift);
  return is_negative ? -made : made;
}

}  // namespace sheen::generator::library
