// Scalars in 32-bit words that hold the host's bytes, at any alignment.
#pragma once

#include <cstdint>

#include <sheen/generator/ir/arithmetic.hpp>

namespace sheen::generator::ir {

/// A scalar in an object.
struct part {
  type of{};
  int offset = 0;
};

class packing {
 public:
  constexpr packing(kernel& code, arithmetic& compute) : code_(code), compute_(compute) {}

  /// The scalar at a byte offset in some words.
  constexpr value unpack(const value* from, int byte, type of) {
    const value low = bytes_at(from, byte, size_of(of));
    if (of >= int64) return join(low, bytes_at(from, byte + 4, 4), of);
    if (of >= int32) return compute_.bit_cast(low, of);
    return of == boolean ? compute_.is_not_zero(compute_.mask(low, 0xFF)) : compute_.truncate(low, of);
  }

  /// Adds a scalar to some words, in which none stands for zero.
  constexpr void pack(value* to, int byte, value scalar) {
    const type of = code_.at[scalar].of;
    if (of >= int64) {
      put_bytes(to, byte, 4, half_of(scalar, 0));
      put_bytes(to, byte + 4, 4, half_of(scalar, 1));
    } else if (of >= int32) {
      put_bytes(to, byte, 4, compute_.bit_cast(scalar, int32));
    } else {
      const value word = compute_.convert(scalar, false, int32, false);
      put_bytes(to, byte, size_of(of),
                of == int8 || of == int16 ? compute_.mask(word, of == int8 ? 0xFF : 0xFFFF) : word);
    }
  }

  /// Appends those of a word or a vector.
  constexpr void add_words(list<value>& to, value vector) {
    const type of = code_.at[vector].of;
    for (int i = 0; 4 * i < size_of(of); ++i) to.push(of == int32 ? vector : code_.extract(vector, int32, i));
  }

  /// The number of bits by which a byte offset is past the start of its word.
  constexpr value shift_of(value bytes) { return compute_.shift_left(compute_.mask(bytes, 3), 3); }

  /// The word that starts `shift` bits into `low`. It shifts twice, because a shift by 32 is undefined.
  constexpr value straddle(value low, value high, value shift) {
    const value doubled = compute_.shift_left(high, 1);
    const value upper = compute_.binary(opcode::shift_left, doubled, compute_.subtract(code_.number(31), shift));
    return compute_.merge(compute_.binary(opcode::shift_right, low, shift), upper);
  }

 private:
  /// A word whose lowest `size` bytes are those at an offset.
  constexpr value bytes_at(const value* from, int byte, int size) {
    const int skip = byte % 4;
    if (skip == 0) return from[byte / 4];
    const value low = compute_.shift_right(from[byte / 4], 8 * skip);
    return skip + size <= 4 ? low : compute_.merge(low, compute_.shift_left(from[(byte / 4) + 1], 32 - (8 * skip)));
  }

  constexpr void put_bytes(value* to, int byte, int size, value bits) {
    const int skip = byte % 4;
    put_bits(to[byte / 4], compute_.shift_left(bits, 8 * skip));
    if (skip + size > 4) put_bits(to[(byte / 4) + 1], compute_.shift_right(bits, 32 - (8 * skip)));
  }

  constexpr void put_bits(value& word, value bits) { word = word ? compute_.merge(word, bits) : bits; }

  constexpr value join(value low, value high, type of) {
    if (code_.at[low].is_constant && code_.at[high].is_constant) {
      return code_.constant(of, code_.at[low].bits | code_.at[high].bits << 32);
    }
    const value halves[] = {low, high};
    return code_.emit(opcode::bit_cast, of, code_.vector(halves, 2));
  }

  constexpr value half_of(value wide, int which) {
    if (code_.at[wide].is_constant) return code_.number(static_cast<std::int64_t>(code_.at[wide].bits >> (32 * which)));
    return code_.extract(code_.emit(opcode::bit_cast, int32x2, wide), int32, which);
  }

  kernel& code_;
  arithmetic& compute_;
};

}  // namespace sheen::generator::ir
