// The 64-bit forms of the bit instructions, which devices have for 32 bits only.
#pragma once

#include <sheen/generator/library/instructions.hpp>

#include <cstdint>

namespace sheen::generator::library::detail {

inline std::uint32_t low_word(std::uint64_t x) { return static_cast<std::uint32_t>(x); }
inline std::uint32_t high_word(std::uint64_t x) { return static_cast<std::uint32_t>(x >> 32); }

inline int count_bits(std::uint64_t x) { return count_bits(low_word(x)) + count_bits(high_word(x)); }

/// -1 for zero.
inline int highest_bit(std::uint64_t x) {
  return high_word(x) != 0 ? 32 + highest_bit(high_word(x)) : highest_bit(low_word(x));
}
inline int lowest_bit(std::uint64_t x) {
  return low_word(x) != 0 || x == 0 ? lowest_bit(low_word(x)) : 32 + lowest_bit(high_word(x));
}

inline std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) {
  std::uint64_t a0 = low_word(a), a1 = a >> 32, b0 = low_word(b), b1 = b >> 32;
  std::uint64_t first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + low_word(first);
  return a1 * b1 + (first >> 32) + (second >> 32);
}

}  // namespace sheen::generator::library::detail
