// Emits operators and conversions, and simplifies them on the way: constants are folded, and identities left out.
#pragma once

#include <cstdint>

#include <sheen/generator/ir/narrowing.hpp>

namespace sheen::generator::ir {

class arithmetic {
 public:
  constexpr explicit arithmetic(kernel& code) : width(code), code_(code), at_(code.at) {}

  /// `bits` are as `fold` takes them.
  constexpr value constant(std::uint64_t bits, type of) {
    return code_.constant(of, of >= int64 ? bits : bits & 0xFFFFFFFF);
  }

  constexpr value unary(opcode code, value a) {
    const type of = at_[a].of;
    if (at_[a].is_constant) return constant(fold(operation(code), at_[a].bits, 0, format_of(of, false)).bits, of);
    return is_float(of) ? floating(code, of, a) : code_.emit(code, of, a);
  }

  /// An arithmetic operator or a comparison.
  constexpr value binary(opcode code, value a, value b, bool is_signed = false) {
    if (code == opcode::shift_left || code == opcode::shift_right) b = width.low_word(b);
    const type of = at_[a].of;
    const bool compares = code >= opcode::equal;
    const bool has_floats = of == float32 || of == float64;
    if (has_floats && in_library && !compares) is_approximate = true;
    if (at_[a].is_constant && at_[b].is_constant) {
      const number_format format = format_of(of, is_signed);
      const folded result = fold(operation(code), bits_of(a, format), bits_of(b, format), format);
      if (result.known) return constant(result.bits, compares ? boolean : of);
    }
    if (of >= int64) {
      if (const value made = in_32_bits(code, a, b, is_signed)) return made;
    }
    if (has_floats) return floating(code, compares ? boolean : of, a, b);
    if (!compares && of != boolean && (at_[a].is_constant || at_[b].is_constant)) {
      if (const value same = identity(code, a, b)) return same;
    }
    if (code == opcode::divide || code == opcode::remainder) return division(code, a, b, is_signed);
    const value made = code_.emit(code, compares ? boolean : of, a, b);
    if (is_signed && (code >= opcode::less || code == opcode::shift_right)) at_[made].is_signed = true;
    return made;
  }

  /// A sign counts only for an integer of 32 or 64 bits.
  constexpr value convert(value given, bool from_signed, type to, bool to_signed) {
    const type from = at_[given].of;
    if (from == to) return given;
    if (at_[given].is_constant) {
      const number_format format = format_of(from, from_signed);
      const folded result = fold_conversion(bits_of(given, format), format, format_of(to, to_signed));
      if (result.known) return constant(result.bits, to);
    }
    if (from == boolean) {
      return select(given, constant(is_float(to) ? float_bits(1, format_of(to, true)) : 1, to), constant(0, to));
    }
    if (is_narrow(from)) {
      if (is_narrow(to)) return code_.emit(opcode::convert, to, given);
      return convert(width.low_word(given), from == int8 || from == int16 || is_float(to), to, to_signed);
    }
    if (to == boolean) return binary(opcode::not_equal, given, constant(0, from));
    if (is_float(from)) return from_float(given, to, to_signed);
    if (is_float(to)) return to_float(given, from_signed, to);
    return to == int64 ? width.widen(given, from_signed) : truncate(width.low_word(given), to);
  }

  /// The low bits of a word, as a type of up to 32 bits.
  constexpr value truncate(value word, type to) {
    const instruction& it = at_[word];
    if (to == int32) return word;
    if (it.is_constant) return constant(wrapped(it.bits, format_of(to, false)), to);
    return it.code == opcode::convert && at_[it.a].of == to ? it.a : code_.emit(opcode::convert, to, word);
  }

  constexpr value select(value condition, value a, value b) {
    if (at_[condition].is_constant) return at_[condition].bits ? a : b;
    if (a == b) return a;
    const type of = at_[a].of;
    if (of == boolean && at_[b].is_constant && !at_[b].bits) return both(condition, a);
    if (of == boolean && at_[a].is_constant && at_[a].bits) return either(condition, b);
    if (of >= int64) {
      const narrow_form x = width.narrow(a);
      const narrow_form y = width.narrow(b);
      const bool by_sign = x.by_sign && y.by_sign;
      if (by_sign || (x.by_zeros && y.by_zeros)) return width.widen(select(condition, x.value, y.value), by_sign);
    }
    const value made = code_.emit(opcode::select, of, condition, a, b);
    if (at_[a].is_natural && at_[b].is_natural) at_[made].is_natural = true;
    return made;
  }

  /// Between types of 32 bits, or of 64.
  constexpr value bit_cast(value given, type to) {
    if (at_[given].of == to) return given;
    return at_[given].is_constant ? code_.constant(to, at_[given].bits) : code_.emit(opcode::bit_cast, to, given);
  }

  constexpr value math(math_function which, type of, value a, value b = {}, value c = {}) {
    if (at_[a].is_constant && (!b || at_[b].is_constant)) {
      if (const folded result = fold_math(which, at_[a].bits, at_[b].bits); result.known)
        return constant(result.bits, of);
    }
    const value made = code_.emit(opcode::math, of, a, b, c, static_cast<int>(which));
    if (is_float(of) && !fast_math) at_[made].is_exact = true;
    return made;
  }

  /// Records that a word is below 2^31 wherever it is defined.
  constexpr value natural(value word) {
    at_[word].is_natural = true;
    return word;
  }

  // Shorthand for the words of addresses, which have no sign unless the name says so.
  constexpr value number(std::int64_t a) { return code_.number(a); }
  constexpr value add(value a, value b) { return binary(opcode::add, a, b); }
  constexpr value subtract(value a, value b) { return binary(opcode::subtract, a, b); }
  constexpr value multiply(value a, value b) { return binary(opcode::multiply, a, b); }
  constexpr value divide(value a, value b) { return binary(opcode::divide, a, b); }
  constexpr value remainder(value a, value b) { return binary(opcode::remainder, a, b); }
  constexpr value merge(value a, value b) { return binary(opcode::bit_or, a, b); }
  constexpr value below(value a, value b) { return binary(opcode::less, a, b); }
  constexpr value equal(value a, value b) { return binary(opcode::equal, a, b); }
  constexpr value is_negative(value a) { return binary(opcode::less, a, code_.number(0), true); }
  constexpr value is_zero(value a) { return binary(opcode::equal, a, code_.number(0)); }
  constexpr value is_not_zero(value a) { return binary(opcode::not_equal, a, code_.number(0)); }
  constexpr value plus(value a, std::int64_t b) { return b == 0 ? a : binary(opcode::add, a, code_.number(b)); }
  constexpr value times(value a, std::int64_t b) { return b == 1 ? a : binary(opcode::multiply, a, code_.number(b)); }
  constexpr value mask(value a, std::uint32_t b) { return binary(opcode::bit_and, a, code_.number(b)); }
  constexpr value shift_left(value a, int b) { return b == 0 ? a : binary(opcode::shift_left, a, code_.number(b)); }
  constexpr value shift_right(value a, int b) { return b == 0 ? a : binary(opcode::shift_right, a, code_.number(b)); }
  constexpr value abs(value a) { return math(math_function::abs, int32, a); }
  constexpr value min(value a, value b) { return math(math_function::unsigned_min, int32, a, b); }
  constexpr value signed_min(value a, value b) { return math(math_function::signed_min, int32, a, b); }
  constexpr value signed_max(value a, value b) { return math(math_function::signed_max, int32, a, b); }

  /// Of two conditions that are both evaluated. One that is none is left out.
  constexpr value both(value a, value b) { return logical(opcode::bit_and, a, b); }
  constexpr value either(value a, value b) { return logical(opcode::bit_or, a, b); }

  /// The offset of a place, in units of so many bytes and rounded down.
  constexpr value offset_in(int unit, value index, int scale, std::int64_t offset) {
    const std::int64_t rest = ((offset % unit) + unit) % unit;
    if (!index) return code_.number((offset - rest) / unit);
    if (scale % unit == 0) return plus(times(index, scale / unit), (offset - rest) / unit);
    return divide(plus(times(index, scale), offset), code_.number(unit));
  }

  constexpr void note_floats() { (fast_math ? has_fast_floats : has_exact_floats) = true; }

  narrowing width;

  // Of the function under way.
  bool fast_math = false;
  bool in_library = false;

  // Of the whole kernel: whether it computes with floats outside `fast_math` and under it, and whether a result may
  // differ from the host's in its last digits. That is assumed of all the library's arithmetic.
  bool has_exact_floats = false, has_fast_floats = false, is_approximate = false;

 private:
  /// As `fold` takes them.
  [[nodiscard]] constexpr std::uint64_t bits_of(value known, const number_format& format) const {
    const std::uint64_t bits = at_[known].bits;
    const bool extends = format.is_signed && !format.is_float && format.size < 8;
    return extends ? static_cast<std::uint64_t>(static_cast<std::int32_t>(bits)) : bits;
  }

  constexpr value logical(opcode code, value a, value b) {
    if (!a || !b) return a ? a : b;
    if (at_[a].is_constant) return (at_[a].bits != 0) == (code == opcode::bit_and) ? b : a;
    return at_[b].is_constant ? logical(code, b, a) : code_.emit(code, boolean, a, b);
  }

  // The library's sums recover their own rounding errors, which contraction would defeat. Conversions are marked too:
  // Mesa would otherwise drop both of `double(float(x))`.
  constexpr value floating(opcode code, type of, value a, value b = {}) {
    const value made = code_.emit(code, of, a, b);
    (fast_math ? has_fast_floats : has_exact_floats) = true;
    if (of != boolean && (!fast_math || (in_library && code != opcode::divide))) at_[made].is_exact = true;
    if (of == boolean && fast_math) at_[made].is_plain = true;
    return made;
  }

  constexpr value from_float(value given, type to, bool to_signed) {
    if (to == float64) return width.widen(given, false);
    if (to == float32) {
      const value made = width.without_double(given);
      return made ? made : floating(opcode::convert, float32, given);
    }
    if (at_[given].of == float64) {
      if (const value source = width.narrow(given).value) given = source;
    }
    const value made = floating(opcode::convert, to, given);
    at_[made].is_signed = to_signed && !is_narrow(to);
    return made;
  }

  constexpr value to_float(value given, bool is_signed, type to) {
    if (at_[given].of == int64) {
      const narrow_form source = width.narrow(given);
      if (source.by_zeros || (source.by_sign && is_signed)) {
        given = source.value;
        is_signed = !source.by_zeros;
      }
    }
    const value made = floating(opcode::convert, to, given);
    at_[made].is_signed = is_signed || at_[given].is_natural;
    return made;
  }

  constexpr value division(opcode code, value a, value b, bool is_signed) {
    if (!at_[b].is_constant || at_[b].bits == 0 || !at_[b].is_natural) ++code_.hazards;
    const value made = code_.emit(code, at_[a].of, a, b);
    at_[made].is_signed = is_signed && !(at_[a].is_natural && at_[b].is_natural);
    at_[made].is_natural = at_[a].is_natural && !at_[made].is_signed;
    if (at_[made].is_signed && at_[a].of == int32) code_.current.has_signed_divisions = true;
    return made;
  }

  [[nodiscard]] constexpr value identity(opcode code, value a, value b) const {
    const bool on_right = at_[b].is_constant;
    const value known = on_right ? b : a;
    const value other = on_right ? a : b;
    const std::uint64_t bits = at_[known].bits;
    if (bits > 1) return {};
    switch (code) {
      case opcode::multiply: return bits == 0 ? known : other;
      case opcode::bit_and: return bits == 0 ? known : value{};
      case opcode::add:
      case opcode::bit_or:
      case opcode::bit_xor: return bits == 0 ? other : value{};
      case opcode::subtract:
      case opcode::shift_left:
      case opcode::shift_right: return on_right && bits == 0 ? a : value{};
      case opcode::divide: return on_right && bits == 1 ? a : value{};
      default: return {};
    }
  }

  constexpr value in_32_bits(opcode code, value a, value b, bool is_signed) {
    const narrow_form x = width.narrow(a);
    if (!x.value || code == opcode::shift_left || code == opcode::shift_right) return {};
    const narrow_form y = width.narrow(b);
    const bool by_sign = x.by_sign && y.by_sign;
    const bool by_zeros = x.by_zeros && y.by_zeros;
    if (!by_sign && !by_zeros) return {};
    if (at_[a].of == float64) return code >= opcode::equal ? floating(code, boolean, x.value, y.value) : value{};
    // Extending by sign keeps the unsigned order too.
    if (code >= opcode::equal) return binary(code, x.value, y.value, is_signed && by_sign);
    const bool fits = code == opcode::add || code == opcode::subtract       ? by_sign && by_zeros
                      : code == opcode::divide || code == opcode::remainder ? by_zeros
                                                                            : code != opcode::multiply;
    if (!fits) return {};
    return width.widen(binary(code, x.value, y.value), code == opcode::subtract || !by_zeros);
  }

  kernel& code_;
  items_of<instruction>& at_;
};

/// Emits a loop that calls `body(index, loop)` with each word from `first` up to `limit`, and gives the loop.
template <class Body> constexpr value count(kernel& code, arithmetic& compute, value first, value limit, Body body) {
  const value loop = code.emit(opcode::loop, none);
  const value index = code.carry(loop, int32, first);
  code.control(opcode::break_unless, loop, compute.below(index, limit));
  body(index, loop);
  code.control(opcode::step, loop);
  const value next = compute.plus(index, 1);
  code.yield_before(code.end(loop), index, next);
  return loop;
}

constexpr std::int64_t common_divisor(std::int64_t a, std::int64_t b) {
  return b == 0 ? (a < 0 ? -a : a) : common_divisor(b, a % b);
}

}  // namespace sheen::generator::ir
