// Arithmetic on constants, whose bits are an integer extended to 64 by its own sign, or those of a float.
// What has no certain result is left unfolded.
#pragma once

#include <bit>
#include <cstdint>

#include <sheen/generator/support/operations.hpp>

namespace sheen::generator {

struct number_format {
  int size;  ///< In bytes.
  bool is_signed, is_float, is_boolean;
};

struct folded {
  bool known = false;
  std::uint64_t bits = 0;
};

/// Cuts to an integer type's width, and extends again by its sign.
constexpr std::uint64_t wrapped(std::uint64_t bits, const number_format& to) {
  const int spare = 64 - (8 * to.size);
  return to.is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare)
                      : bits << spare >> spare;
}

constexpr double float_value(std::uint64_t bits, const number_format& of) {
  return of.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

constexpr std::uint64_t float_bits(double value, const number_format& of) {
  return of.size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value)) : std::bit_cast<std::uint64_t>(value);
}

constexpr bool is_nan(std::uint64_t bits, const number_format& of) {
  return of.size == 4 ? (bits & 0x7FFFFFFF) > 0x7F800000 : bits << 1 > 0xFFE0000000000000;
}

/// Overflow is an error in constant evaluation, so only numbers that cannot cause it are folded.
constexpr bool is_moderate(std::uint64_t bits, const number_format& of) {
  if (is_nan(bits, of)) return false;
  const double value = float_value(bits, of);
  const double size = value < 0 ? -value : value;
  const double limit = of.size == 4 ? 0x1p62 : 0x1p500;
  return size == 0 || (size < limit && size > 1 / limit);
}

template <class T> constexpr folded fold_comparison(operation kind, T a, T b) {
  switch (kind) {
    case operation::equal: return {true, a == b};
    case operation::not_equal: return {true, a != b};
    case operation::less: return {true, a < b};
    case operation::less_equal: return {true, a <= b};
    case operation::greater: return {true, a > b};
    case operation::greater_equal: return {true, a >= b};
    default: return {};
  }
}

// A double has more than twice a float's digits, so rounding these results a second time changes nothing.
constexpr folded fold_floats(operation kind, std::uint64_t left, std::uint64_t right, const number_format& of) {
  if (kind == operation::negate) return {true, left ^ (std::uint64_t{1} << ((8 * of.size) - 1))};
  if (is_nan(left, of) || is_nan(right, of)) return {kind >= operation::equal, kind == operation::not_equal};
  const double a = float_value(left, of);
  const double b = float_value(right, of);
  if (kind >= operation::equal) return fold_comparison(kind, a, b);
  if (!is_moderate(left, of) || !is_moderate(right, of) || (kind == operation::divide && b == 0)) return {};
  return {true, float_bits(kind == operation::add        ? a + b
                           : kind == operation::subtract ? a - b
                           : kind == operation::multiply ? a * b
                                                         : a / b,
                           of)};
}

constexpr folded fold_division(operation kind, std::uint64_t a, std::uint64_t b, const number_format& of) {
  if (b == 0) return {};
  if (!of.is_signed) return {true, kind == operation::divide ? a / b : a % b};
  if (b == ~std::uint64_t{0}) return {true, kind == operation::divide ? wrapped(-a, of) : 0};
  const auto dividend = static_cast<std::int64_t>(a);
  const auto divisor = static_cast<std::int64_t>(b);
  return {true, static_cast<std::uint64_t>(kind == operation::divide ? dividend / divisor : dividend % divisor)};
}

/// `of` is the type of the first operand. A unary operation ignores `b`.
constexpr folded fold(operation kind, std::uint64_t a, std::uint64_t b, const number_format& of) {
  if (of.is_float) return fold_floats(kind, a, b, of);
  switch (kind) {
    case operation::negate: return {true, wrapped(-a, of)};
    case operation::complement: return {true, wrapped(~a, of)};
    case operation::logical_not: return {true, a == 0};
    case operation::add: return {true, wrapped(a + b, of)};
    case operation::subtract: return {true, wrapped(a - b, of)};
    case operation::multiply: return {true, wrapped(a * b, of)};
    case operation::divide:
    case operation::remainder: return fold_division(kind, a, b, of);
    case operation::shift_left: return {b < 8U * of.size, wrapped(a << (b & 63), of)};
    case operation::shift_right:
      return {b < 8U * of.size,
              of.is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(a) >> (b & 63)) : a >> (b & 63)};
    case operation::bit_and: return {true, a & b};
    case operation::bit_or: return {true, a | b};
    case operation::bit_xor: return {true, a ^ b};
    default:
      return of.is_signed ? fold_comparison(kind, static_cast<std::int64_t>(a), static_cast<std::int64_t>(b))
                          : fold_comparison(kind, a, b);
  }
}

/// Of the functions of 32-bit integers.
constexpr folded fold_math(math_function which, std::uint64_t a, std::uint64_t b) {
  const auto word = static_cast<std::uint32_t>(a);
  switch (which) {
    case math_function::highest_bit: return {true, static_cast<std::uint64_t>(std::bit_width(word) - 1)};
    case math_function::lowest_bit: return {true, static_cast<std::uint64_t>(word ? std::countr_zero(word) : -1)};
    case math_function::bit_count: return {true, static_cast<std::uint64_t>(std::popcount(word))};
    case math_function::multiply_high: return {true, word * (b & 0xFFFFFFFF) >> 32};
    default: return {};
  }
}

constexpr folded fold_float_conversion(std::uint64_t bits, const number_format& from, const number_format& to) {
  if (is_nan(bits, from)) {
    const std::uint64_t sign = bits >> ((8 * from.size) - 1) << ((8 * to.size) - 1);
    if (to.is_float)
      return {true, to.size == from.size ? bits : sign | (to.size == 4 ? 0x7FC00000 : 0x7FF8000000000000)};
    return {to.is_boolean, 1};
  }
  const double value = float_value(bits, from);
  if (to.is_boolean) return {true, value != 0};
  if (to.is_float) {
    const bool overflows = to.size == 4 && (value >= 0x1.ffffffp127 || value <= -0x1.ffffffp127);
    return {true, !overflows ? float_bits(value, to) : value < 0 ? 0xFF800000 : 0x7F800000};
  }
  if (value >= 0 && value < 0x1p64) return {true, wrapped(static_cast<std::uint64_t>(value), to)};
  if (value < 0 && value >= -0x1p63)
    return {true, wrapped(static_cast<std::uint64_t>(static_cast<std::int64_t>(value)), to)};
  return {};
}

constexpr folded fold_conversion(std::uint64_t bits, const number_format& from, const number_format& to) {
  if (from.is_float) return fold_float_conversion(bits, from, to);
  if (to.is_boolean) return {true, bits != 0};
  if (!to.is_float) return {true, wrapped(bits, to)};
  const auto whole = static_cast<std::int64_t>(bits);
  if (to.size == 4)
    return {true, float_bits(from.is_signed ? static_cast<float>(whole) : static_cast<float>(bits), to)};
  return {true, float_bits(from.is_signed ? static_cast<double>(whole) : static_cast<double>(bits), to)};
}

}  // namespace sheen::generator
