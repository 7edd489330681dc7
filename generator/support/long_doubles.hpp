// The `long double` constants of a program. No device has that type, so a value is a handle of one of these, and all
// arithmetic on it is done while the kernel is generated.
#pragma once

#include <bit>
#include <cstdint>

#include <sheen/generator/support/folding.hpp>
#include <sheen/generator/support/list.hpp>

namespace sheen::generator {

/// The rest is padding, which a constant expression may not read.
inline constexpr int long_double_bytes = __LDBL_MANT_DIG__ == 64 ? 10 : sizeof(long double);

struct long_double_words {
  std::uint32_t items[4];
};

constexpr long_double_words words_of_long_double(long double value) {
  struct bytes {
    unsigned char items[sizeof value];
  };
  const auto given = std::bit_cast<bytes>(value);
  long_double_words made{};
  for (int i = 0; i < long_double_bytes; ++i) made.items[i / 4] |= std::uint32_t{given.items[i]} << (i % 4 * 8);
  return made;
}

/// Equal values have equal handles, and zero has 0.
class long_doubles {
 public:
  constexpr long double operator[](std::uint64_t handle) const { return values_[static_cast<int>(handle)]; }

  constexpr std::uint64_t add(long double value) {
    const auto [words] = words_of_long_double(value);
    const std::uint64_t low = words[0] | std::uint64_t{words[1]} << 32, high = words[2] | std::uint64_t{words[3]} << 32;
    int& known = handles_[low, high];
    return known || (!low && !high) ? known : known = values_.add(value);
  }

  constexpr std::uint64_t from_words(const std::uint32_t* words) {
    return add(std::bit_cast<long double>(long_double_words{{words[0], words[1], words[2], words[3]}}));
  }

  constexpr folded fold(operation kind, std::uint64_t left, std::uint64_t right) {
    const long double a = (*this)[left];
    if (kind == operation::negate) return {true, add(-a)};
    const long double b = (*this)[right];
    if (a != a || b != b) return {kind >= operation::equal, kind == operation::not_equal};
    if (kind >= operation::equal) return fold_comparison(kind, a, b);
    if (!is_within(a, 0x1p8000L) || !is_within(b, 0x1p8000L) || (kind == operation::divide && b == 0)) return {};
    return {true, add(kind == operation::add        ? a + b
                      : kind == operation::subtract ? a - b
                      : kind == operation::multiply ? a * b
                                                    : a / b)};
  }

  /// One of the formats is that of a `long double`.
  constexpr folded convert(std::uint64_t bits, const number_format& from, const number_format& to) {
    if (from.size <= 8) {
      if (from.is_float) return {true, add(float_value(bits, from))};
      return {true, add(from.is_signed ? static_cast<long double>(static_cast<std::int64_t>(bits)) : bits)};
    }
    if (to.size > 8) return {true, bits};
    const long double value = (*this)[bits];
    if (to.is_boolean) return {true, value != 0};
    if (value != value) return {};
    const long double size = value < 0 ? -value : value;
    if (to.is_float && size >= (to.size == 4 ? 0x1.ffffffp127L : 0x1.fffffffffffff8p1023L))
      return {true, float_bits(value < 0 ? -__builtin_inf() : __builtin_inf(), to)};
    if (to.is_float)
      return {true, float_bits(to.size == 4 ? static_cast<float>(value) : static_cast<double>(value), to)};
    if (value < -0x1p63L || value >= 0x1p64L) return {};
    return {true, wrapped(value < 0 ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value), to)};
  }

 private:
  /// Overflow is an error in constant evaluation.
  static constexpr bool is_within(long double value, long double limit) {
    const long double size = value < 0 ? -value : value;
    return size == 0 || (size < limit && size > 1 / limit);
  }

  pool<long double> values_;
  table<int> handles_;
};

}  // namespace sheen::generator
