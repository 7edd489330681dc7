// Writes any finite angle as a number of quarter turns and a rest of at most an eighth of a turn.
#pragma once

#include <sheen/generator/library/constants.hpp>
#include <sheen/generator/library/double_word.hpp>
#include <sheen/generator/library/long_words.hpp>

#include <cstdint>

namespace sheen::generator::library::detail {

template <class T> struct angle {
  int quarters;  ///< Only the lowest two bits count.
  wide<T> rest;
};

/// The binary digits of 2 / pi, after a word of zeros.
inline constexpr std::uint32_t single_digits[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                                  0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
inline constexpr std::uint64_t double_digits[] = {0,
                                                  0xa2f9836e4e441529,
                                                  0xfc2757d1f534ddc0,
                                                  0xdb6295993c439041,
                                                  0xfe5163abdebbc561,
                                                  0xb7246e3a424dd2e0,
                                                  0x06492eea09d1921c,
                                                  0xfe1deb1cb129a73e,
                                                  0xe88235f52ebb4484,
                                                  0xe99c7026b45f7e41,
                                                  0x3991d639835339f4,
                                                  0x9c845f8bbdf9283b,
                                                  0x1ff897ffde05980f,
                                                  0xef2f118b5a0a6d1f,
                                                  0x6d367ecf27cb09b7,
                                                  0x4f463f669e5fea2d,
                                                  0x7527bac7ebe5f17b,
                                                  0x3d0739f78a5292ea,
                                                  0x6bfb5fb11f8d5d08,
                                                  0x56033046fc7b6bab};

/// A word of those digits, from any bit on.
template <class T> bits_of<T> digits_at(int bit) {
  // The bounds change nothing, and spare the kernel a check.
  int last = is_single<T> ? 223 : 1215;
  bit = bit < 0 ? 0 : bit;
  bit = bit > last ? last : bit;
  if constexpr (is_single<T>)
    return single_digits[bit >> 5] << (bit & 31) | single_digits[(bit >> 5) + 1] >> 1 >> (~bit & 31);
  else
    return double_digits[bit >> 6] << (bit & 63) | double_digits[(bit >> 6) + 1] >> 1 >> (~bit & 63);
}

/// Multiplies in integers by three words of 2 / pi. Earlier digits add whole turns, and later ones too little.
template <class T> [[gnu::cold]] angle<T> reduce_large(T x) {
  using word = bits_of<T>;
  int width = is_single<T> ? 32 : 64, bit = exponent_field(x) - fraction_bits<T> + width - 2;
  word factor = (to_bits(x) & (hidden_bit<T> - 1)) | hidden_bit<T>, middle = digits_at<T>(bit + width);
  word carried = multiply_high(factor, digits_at<T>(bit + 2 * width)), low = factor * middle + carried;
  word high = factor * digits_at<T>(bit) + multiply_high(factor, middle) + (low < carried ? 1 : 0);
  int quarters = int((high + (sign_bit<T> >> 2)) >> (width - 2));
  high = high << 2 | low >> (width - 2);
  bool backward = high >= sign_bit<T>;
  word flip = backward ? ~word(0) : word(0);
  // No number is so near a multiple of pi / 2 that the upper word is all zeros.
  int zeros = width - 1 - highest_bit(high ^ flip);
  word digits = (high ^ flip) << zeros | ((low << 2) ^ flip) >> (width - zeros);
  T unit = power_of_two<T>(-1 - width - zeros);
  if (backward != is_negative(x)) unit = -unit;
  wide<T> half_turns = ordered_sum(T(digits & ~word(2047)) * unit, T(digits & 2047) * unit);
  return {is_negative(x) ? -quarters : quarters, multiply(half_turns, wide<T>{pi_high<T>, pi_low<T>})};
}

template <class T> inline constexpr T quarters_per_radian = is_single<T> ? 0x1.45f306p-1f : 0x1.45f306dc9c883p-1;
/// Below this, a count of quarter turns times each of the first three pieces of pi / 2 is exact.
template <class T> inline constexpr T moderate_angle = is_single<T> ? 0x1p12 : 0x1p20;
template <class T> inline constexpr T quarter_1 = is_single<T> ? 0x1.922p+0f : 0x1.921fb544p+0;
template <class T> inline constexpr T quarter_2 = is_single<T> ? -0x1.2cp-18f : 0x1.0b462p-34;
template <class T> inline constexpr T quarter_3 = is_single<T> ? 0x1.11p-26f : -0x1.cb3b399ep-55;
template <class T> inline constexpr T quarter_4 = is_single<T> ? 0x1.68c234p-39f : 0x1.1701b839a252p-88;

/// Of an angle that is not negative, without the rest's low word.
inline angle<float> reduce_roughly(float x) {
  if (x >= moderate_angle<float> && x < infinity<float>) return reduce_large(x);
  float shifted = x * quarters_per_radian<float> + rounder<float>, n = shifted - rounder<float>;
  return {int(to_bits(shifted)),
          {x - n * quarter_1<float> - n * quarter_2<float> - n * quarter_3<float> - n * quarter_4<float>, 0}};
}

template <class T> angle<T> reduce_angle(T x) {
  if (fabs(x) >= moderate_angle<T> && is_finite(x)) return reduce_large(x);
  T shifted = x * quarters_per_radian<T> + rounder<T>, n = shifted - rounder<T>;
  wide<T> rest = ordered_sum(x - n * quarter_1<T> - n * quarter_2<T>, -n * quarter_3<T>);
  return {rounded_integer(shifted), ordered_sum(rest.high, rest.low - n * quarter_4<T>)};
}

}  // namespace sheen::generator::library::detail
