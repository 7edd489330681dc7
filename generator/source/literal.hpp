// The values of number and character literals, rounded exactly as the host compiler rounds them.
#pragma once

#include <sheen/generator/support/list.hpp>
#include <sheen/generator/support/name.hpp>

#include <bit>
#include <climits>
#include <cstdint>

namespace sheen::generator {

/// The bytes of a token.
struct spelling {
  const unsigned char* bytes;
  int size;
};

enum class literal_type : std::uint8_t {
  unsupported,
  plain_char,
  char8,
  char16,
  char32,
  wide_char,
  signed_int,
  unsigned_int,
  signed_long,
  unsigned_long,
  signed_long_long,
  unsigned_long_long,
  half,  ///< Held as a `float`: the host compiler rounds it only when it is stored.
  single,
  double_precision,
  extended,
  quadruple,  ///< Held as a `long double` that is rounded to odd, and so converts to `float` and `double` as it does.
};

struct literal {
  literal_type type = literal_type::unsupported;
  std::uint64_t bits = 0;
  long double extended = 0;  ///< In place of those.
};

static_assert(sizeof(int) == 4 && sizeof(long) == 8, "sheen: the host must be an LP64 system");

/// 16 or more for a byte that is no digit.
constexpr unsigned digit_value(unsigned c) {
  return c - '0' < 10 ? c - '0' : (c | 32) - 'a' < 6 ? (c | 32) - 'a' + 10 : 16;
}

/// An unsigned integer of any size.
class big_number {
 public:
  constexpr void multiply_add(std::uint32_t factor, std::uint32_t addend) {
    std::uint64_t carry = addend;
    for (int i = 0, size = limbs_.size(); i < size; ++i) {
      carry += std::uint64_t{limbs_[i]} * factor;
      limbs_[i] = static_cast<std::uint32_t>(carry);
      carry >>= 32;
    }
    if (carry) limbs_.push(static_cast<std::uint32_t>(carry));
  }

  /// Gives the remainder.
  constexpr std::uint64_t divide(std::uint32_t divisor) {
    std::uint64_t rest = 0;
    for (int i = limbs_.size() - 1; i >= 0; --i) {
      rest = rest << 32 | limbs_[i];
      limbs_[i] = static_cast<std::uint32_t>(rest / divisor);
      rest %= divisor;
    }
    if (!limbs_.empty() && limbs_.back() == 0) limbs_.pop();
    return rest;
  }

  [[nodiscard]] constexpr int width() const {
    return limbs_.empty() ? 0 : 32 * limbs_.size() - std::countl_zero(limbs_.back());
  }
  [[nodiscard]] constexpr __uint128_t low_bits() const {
    __uint128_t bits = 0;
    for (int i = limbs_.size() - 1; i >= 0; --i) bits = bits << 32 | limbs_[i];
    return bits;
  }

 private:
  list<std::uint32_t> limbs_;
};

/// The IEEE bits nearest to `digits` * 2^`twos` * 5^`fives`.
constexpr __uint128_t round_to_float(big_number& digits, int twos, int fives, int fraction_bits, int bias) {
  if (digits.width() == 0) return 0;
  for (int wanted = fraction_bits + 12 + (fives < 0 ? -fives * 7 / 3 : 0); digits.width() < wanted; twos -= 31)
    digits.multiply_add(1U << 31, 0);
  bool inexact = false;
  while (fives != 0) {
    std::uint32_t power = 1;
    const bool grows = fives > 0;
    for (; fives != 0 && power <= UINT32_MAX / 5; fives += grows ? -1 : 1) power *= 5;
    if (grows) digits.multiply_add(power, 0);
    if (!grows && digits.divide(power)) inexact = true;
  }
  int exponent = digits.width() - 1 + twos;
  if (exponent < 1 - bias) exponent = 1 - bias;
  if (exponent > bias) return __uint128_t(2 * bias + 1) << fraction_bits;
  // Keeps one bit beyond the result's last.
  for (int excess = exponent - fraction_bits - 1 - twos; excess > 0 && digits.width() > 0; excess -= 31)
    if (digits.divide(1U << (excess < 31 ? excess : 31))) inexact = true;
  const __uint128_t kept = digits.low_bits();
  const __uint128_t rounded = (kept >> 1) + ((kept & 1) && (inexact || (kept & 2)));
  return (__uint128_t(exponent + bias - 1) << fraction_bits) + rounded;
}

constexpr name lower_case_suffix(spelling text, int from) {
  name suffix = name_seed;
  for (; from < text.size; ++from) suffix = (suffix ^ (text.bytes[from] | 32U)) * name_factor;
  return suffix;
}

/// The digits of a floating literal, and the power of its base's radix that scales them.
struct float_parts {
  int digits_end = 0;
  int scale = 0;
  int suffix = 0;
  std::uint64_t digits = 0;  ///< Exact while it is below 2^53.
};

constexpr float_parts split_float(spelling text, unsigned base) {
  float_parts parts;
  int at = base == 16 ? 2 : 0;
  for (int step = 0; at < text.size; ++at) {
    const unsigned c = text.bytes[at];
    if (c == '.') step = base == 16 ? 4 : 1;
    if (c == '.' || c == '\'') continue;
    const unsigned digit = digit_value(c);
    if (digit >= base) break;
    if (parts.digits >> 53 == 0) parts.digits = parts.digits * base + digit;
    parts.scale -= step;
  }
  parts.digits_end = at;
  if (at < text.size && (text.bytes[at] | 32) == (base == 16 ? 'p' : 'e')) {
    ++at;
    const bool negative = at < text.size && text.bytes[at] == '-';
    if (at < text.size && (negative || text.bytes[at] == '+')) ++at;
    int exponent = 0;
    for (; at < text.size && (digit_value(text.bytes[at]) < 10 || text.bytes[at] == '\''); ++at)
      if (text.bytes[at] != '\'' && exponent < 100'000) exponent = exponent * 10 + (text.bytes[at] - '0');
    parts.scale += negative ? -exponent : exponent;
  }
  parts.suffix = at;
  return parts;
}

constexpr literal read_float(spelling text, unsigned base) {
  const float_parts parts = split_float(text, base);
  const name suffix = lower_case_suffix(text, parts.suffix);
  if ((suffix != ""_n && suffix != "f"_n && suffix != "f16"_n && suffix != "l"_n && suffix != "q"_n) ||
      parts.scale > 2000 || parts.scale < -2000)
    return {};
  const bool single = suffix == "f"_n;

  // Exact digits and an exact power of ten round correctly in one division.
  if (base == 10 && (single || suffix == ""_n) && parts.scale <= 0 && parts.scale >= (single ? -10 : -22) &&
      parts.digits >> (single ? 24 : 53) == 0) {
    double power = 1;
    for (int i = parts.scale; i < 0; ++i) power *= 10;
    if (single) return {literal_type::single, std::bit_cast<std::uint32_t>(float(parts.digits) / float(power))};
    return {literal_type::double_precision, std::bit_cast<std::uint64_t>(double(parts.digits) / power)};
  }

  if (base == 10 && suffix == "l"_n && parts.scale <= 0 && parts.scale >= -22 && parts.digits >> 53 == 0) {
    long double power = 1;
    for (int i = parts.scale; i < 0; ++i) power *= 10;
    return {literal_type::extended, 0, parts.digits / power};
  }
  const auto rounded = [&](int fraction_bits, int bias) {
    big_number digits;
    for (int at = base == 16 ? 2 : 0; at < parts.digits_end; ++at)
      if (const unsigned digit = digit_value(text.bytes[at]); digit < base) digits.multiply_add(base, digit);
    return round_to_float(digits, parts.scale, base == 10 ? parts.scale : 0, fraction_bits, bias);
  };
  if (single || suffix == "f16"_n)
    return {single ? literal_type::single : literal_type::half, static_cast<std::uint64_t>(rounded(23, 127))};
  if (suffix == ""_n) return {literal_type::double_precision, static_cast<std::uint64_t>(rounded(52, 1023))};
  const bool is_quadruple = suffix == "q"_n;
  const int fraction_bits = is_quadruple ? 112 : __LDBL_MANT_DIG__ - 1;
  constexpr int bias = __LDBL_MAX_EXP__ - 1;
  const __uint128_t bits = rounded(fraction_bits, bias);
  const auto exponent = static_cast<int>(bits >> fraction_bits);
  if (exponent > 2 * bias) return {};
  __uint128_t digits = bits - (__uint128_t(exponent ? exponent - 1 : 0) << fraction_bits);
  const __uint128_t last = __uint128_t{1} << (fraction_bits + 1 - __LDBL_MANT_DIG__);
  if (digits % last != 0) digits = (digits - (digits % last)) | last;
  return {is_quadruple ? literal_type::quadruple : literal_type::extended, 0,
          __builtin_ldexpl(static_cast<long double>(digits), (exponent ? exponent : 1) - bias - fraction_bits)};
}

constexpr literal_type integer_literal_type(std::uint64_t value, name suffix, bool is_decimal) {
  using enum literal_type;
  const bool fits_signed = value <= INT64_MAX;
  if (!fits_signed && is_decimal && (suffix == ""_n || suffix == "l"_n || suffix == "ll"_n)) return unsupported;
  switch (suffix) {
    case ""_n:
      if (value <= INT32_MAX) return signed_int;
      if (value <= UINT32_MAX && !is_decimal) return unsigned_int;
      return fits_signed ? signed_long : unsigned_long;
    case "u"_n: return value <= UINT32_MAX ? unsigned_int : unsigned_long;
    case "l"_n:
    case "z"_n: return fits_signed ? signed_long : unsigned_long;
    case "ul"_n:
    case "lu"_n:
    case "uz"_n:
    case "zu"_n: return unsigned_long;
    case "ll"_n: return fits_signed ? signed_long_long : unsigned_long_long;
    case "ull"_n:
    case "llu"_n: return unsigned_long_long;
    default: return unsupported;
  }
}

constexpr literal read_number(spelling text) {
  const unsigned first = text.bytes[0];
  if (text.size == 1) return {literal_type::signed_int, first - '0'};
  const unsigned prefix = first == '0' ? text.bytes[1] | 32 : 0;
  const unsigned base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : first == '0' ? 8 : 10;
  std::uint64_t value = 0;
  bool overflows = false;
  int at = base == 16 || base == 2 ? 2 : 0;
  for (; at < text.size; ++at) {
    const unsigned c = text.bytes[at];
    if (c == '\'') continue;
    if (c == '.' || (c | 32) == (base == 16 ? 'p' : 'e')) return read_float(text, base == 16 ? 16 : 10);
    const unsigned digit = digit_value(c);
    if (digit >= (base == 16 ? 16 : 10)) break;
    if (value > (UINT64_MAX - digit) / base) overflows = true;
    value = value * base + digit;
  }
  if (overflows) return {};
  return {integer_literal_type(value, lower_case_suffix(text, at), base == 10), value};
}

/// Reads one code unit of a quoted literal and moves past it. Gives -1 for an escape that depends on the encoding.
constexpr std::int64_t read_code_unit(spelling text, int& at) {
  if (text.bytes[at++] != '\\') return text.bytes[at - 1];
  if (at >= text.size) return -1;
  const unsigned escape = text.bytes[at];
  if (escape == 'x' || digit_value(escape) < 8) {
    const unsigned base = escape == 'x' ? 16 : 8;
    const int start = at += escape == 'x';
    std::int64_t value = 0;
    for (; at < text.size && digit_value(text.bytes[at]) < base && at - start < (base == 16 ? 8 : 3); ++at)
      value = value * base + digit_value(text.bytes[at]);
    return at == start || (base == 16 && at < text.size && digit_value(text.bytes[at]) < 16) ? -1 : value;
  }
  ++at;
  constexpr std::string_view letters = "abfnrtv\\'\"?";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"?";
  const std::size_t found = letters.find(static_cast<char>(escape));
  return found == std::string_view::npos ? -1 : meanings[found];
}

constexpr literal read_character(spelling text) {
  using enum literal_type;
  int at = 0;
  while (text.bytes[at] != '\'') ++at;
  const unsigned prefix = text.bytes[0];
  const literal_type type = at == 0         ? plain_char
                            : at == 2       ? char8
                            : prefix == 'u' ? char16
                            : prefix == 'U' ? char32
                                            : wide_char;
  if (++at >= text.size) return {};
  const bool escaped = text.bytes[at] == '\\';
  const std::int64_t unit = read_code_unit(text, at);
  if (unit < 0 || (unit > 127 && !escaped) || at != text.size - 1) return {};
  if (type == plain_char) return {type, static_cast<std::uint64_t>(static_cast<char>(unit))};
  return {type, static_cast<std::uint64_t>(type == wide_char ? static_cast<wchar_t>(unit) : unit)};
}

}  // namespace sheen::generator
