// 64-bit integers and `double` are optional on a device, and `size_t` or a literal such as 0.5 bring them in by
// accident. These rules look through a widening, wherever 32 bits give exactly the same result.
#pragma once

#include <cstdint>

#include <sheen/generator/ir/kernel.hpp>
#include <sheen/generator/support/folding.hpp>

namespace sheen::generator::ir {

constexpr number_format format_of(type of, bool is_signed) {
  return {size_of(of), is_narrow(of) ? of == int8 || of == int16 : is_signed, is_float(of), of == boolean};
}

/// The 32-bit value that a 64-bit one was widened from, if any. Both flags are set for a float.
struct narrow_form {
  ir::value value{};
  bool by_sign = false;
  bool by_zeros = false;
};

class narrowing {
 public:
  constexpr explicit narrowing(kernel& code) : code_(code), at_(code.at) {}

  constexpr narrow_form narrow(value wide) {
    const instruction& it = at_[wide];
    if (it.is_constant) return it.of == float64 ? narrow_float(it.bits) : narrow_integer(it.bits);
    if (it.code != opcode::convert) return {};
    const instruction& source = at_[it.a];
    if (it.of == float64) return source.of == float32 ? narrow_form{it.a, true, true} : narrow_form{};
    if (source.of != int32) return {};
    return {it.a, it.is_signed || source.is_natural, !it.is_signed || source.is_natural};
  }

  /// Of an `int32` or a `float32`.
  constexpr value widen(value given, bool by_sign) {
    const instruction& it = at_[given];
    const type to = it.of == float32 ? float64 : int64;
    if (it.is_constant) {
      return code_.constant(to, to == float64 ? fold_conversion(it.bits, single, wide_float).bits
                                : by_sign     ? wrapped(it.bits, signed_word)
                                              : it.bits);
    }
    const value made = code_.emit(opcode::convert, to, given);
    at_[made].is_signed = by_sign && to == int64;
    return made;
  }

  /// The lowest 32 bits of any integer.
  constexpr value low_word(value given) {
    const instruction& it = at_[given];
    if (it.of == int32) return given;
    if (it.of == int64) return is_from_words(given) ? recompute(given) : code_.emit(opcode::convert, int32, given);
    if (it.is_constant) return code_.constant(int32, it.bits);
    const value made = code_.emit(opcode::convert, int32, given);
    --code_.cost;
    at_[made].is_natural = it.of == uint8 || it.of == uint16;
    return made;
  }

  /// Whether `low_word` gives that without any 64-bit integer.
  [[nodiscard]] constexpr bool is_from_words(value given) const { return has_narrow_roots(given, 4); }

  /// A `double` rounded to `float`, if that can be had without it. It has more than twice a float's digits, so one
  /// operation on floats rounds alike in either.
  constexpr value without_double(value given) {
    if (const value source = narrow(given).value) return source;
    const instruction& it = at_[given];
    if (it.code < opcode::add || it.code > opcode::multiply) return {};
    const value a = narrow(it.a).value;
    const value b = narrow(it.b).value;
    if (!a || !b) return {};
    const value made = code_.emit(it.code, float32, a, b);
    at_[made].is_exact = it.is_exact;
    return made;
  }

 private:
  static constexpr number_format signed_word{4, true, false, false}, single{4, true, true, false},
      wide_float{8, true, true, false};

  constexpr narrow_form narrow_integer(std::uint64_t bits) {
    const bool by_sign = wrapped(bits, signed_word) == bits;
    if (!by_sign && bits >> 32 != 0) return {};
    return {code_.number(static_cast<std::int64_t>(bits)), by_sign, bits >> 32 == 0};
  }

  // Only moderate numbers, because a device may flush a float that is subnormal.
  constexpr narrow_form narrow_float(std::uint64_t bits) {
    const std::uint64_t rounded = fold_conversion(bits, wide_float, single).bits;
    if (!is_moderate(rounded, single) || fold_conversion(rounded, single, wide_float).bits != bits) return {};
    return {code_.constant(float32, rounded), true, true};
  }

  // The low half of these operations depends on the low halves of their operands alone.
  [[nodiscard]] constexpr bool has_narrow_roots(value given, int depth) const {
    const instruction& it = at_[given];
    switch (it.code) {
      case opcode::constant: return true;
      case opcode::convert: return at_[it.a].of == int32;
      case opcode::add:
      case opcode::subtract:
      case opcode::multiply:
      case opcode::bit_and:
      case opcode::bit_or:
      case opcode::bit_xor: return depth > 0 && has_narrow_roots(it.a, depth - 1) && has_narrow_roots(it.b, depth - 1);
      default: return false;
    }
  }

  constexpr value recompute(value given) {
    const instruction& it = at_[given];
    if (it.is_constant) return code_.number(static_cast<std::int64_t>(it.bits));
    if (!it.b) return it.a;
    const value a = recompute(it.a);
    return code_.emit(it.code, int32, a, recompute(it.b));
  }

  kernel& code_;
  items_of<instruction>& at_;
};

}  // namespace sheen::generator::ir
