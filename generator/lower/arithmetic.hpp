// C++'s operators and conversions on scalars, folded where the operands are constants.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <sheen/generator/ir/folding.hpp>
#include <sheen/generator/lower/widths.hpp>

namespace sheen::generator::lower {

class arithmetic {
 public:
  constexpr arithmetic(const type_table& types, spirv::builder& code, layouts& forms)
      : width(types, code),
        unsigned_word(forms[unsigned_type]),
        signed_word(forms[int_type]),
        types_(types),
        code_(code),
        at_(code.at) {}

  /// `bits` are in the form of `op::constant`.
  constexpr id constant(std::uint64_t bits, const layout& form) {
    return code_.constant(form.held_as, form.size == 8 ? bits : bits & 0xFFFFFFFF);
  }

  [[nodiscard]] constexpr std::uint64_t bits_of(id known, const layout& form) const {
    const std::uint64_t bits = at_[known].bits;
    return form.is_signed && form.size < 8 ? static_cast<std::uint64_t>(static_cast<std::int32_t>(bits)) : bits;
  }

  constexpr id unary(op kind, id a, const layout& form) {
    if (at_[a].is_constant) return constant(fold(kind, bits_of(a, form), 0, types_[form.type]).bits, form);
    if (is_float(form)) return floating(SpvOpFNegate, form.held_as, a);
    return code_.emit(kind == op::negate       ? SpvOpSNegate
                      : kind == op::complement ? SpvOpNot
                                               : SpvOpLogicalNot,
                      form.held_as, a);
  }

  /// An arithmetic operator or a comparison. `form` is that of `a`.
  constexpr id binary(op kind, id a, id b, const layout& form) {
    if (kind == op::shift_left || kind == op::shift_right) b = width.low_word(b);
    const bool compares = kind >= op::equal;
    if (in_library && !compares && is_float(form)) is_approximate = has_library_floats = true;
    if (at_[a].is_constant && at_[b].is_constant) {
      const folded result = fold(kind, bits_of(a, form), bits_of(b, form), types_[form.type]);
      if (result.known) return compares ? code_.truth(result.bits != 0) : constant(result.bits, form);
    }
    if (form.size == 8) {
      if (const id made = in_32_bits(kind, a, b, form)) return made;
    }
    const id type = compares ? code_.boolean : form.held_as;
    if (is_float(form)) return floating(float_opcode(kind), type, a, b);
    if (form.held_as == code_.boolean) return code_.emit(logical_opcode(kind), type, a, b);
    if (!compares && (at_[a].is_constant || at_[b].is_constant)) {
      if (const id same = identity(kind, a, b)) return same;
    }
    if (kind == op::divide || kind == op::remainder) return division(kind, a, b, form);
    return code_.emit(integer_opcode(kind, form.is_signed), type, a, b);
  }

  constexpr id convert(id value, const layout& from, const layout& to) {
    if (from.type == to.type) return value;
    if (at_[value].is_constant) {
      const folded result = fold_conversion(bits_of(value, from), types_[from.type], types_[to.type]);
      if (result.known) return constant(result.bits, to);
    }
    if (to.held_as == code_.boolean) return binary(op::not_equal, value, constant(0, from), from);
    if (from.held_as == code_.boolean) {
      return select(value, constant(is_float(to) ? float_bits(1, types_[to.type]) : 1, to), constant(0, to));
    }
    if (is_float(from)) return from_float(value, to);
    if (is_float(to)) return to_float(value, from, to);
    if (to.size == 8) return from.size == 8 ? value : width.widen(value, from.is_signed);
    const bool fits = from.size < to.size && (to.is_signed || !from.is_signed);
    return fits ? value : normalize(width.low_word(value), to);
  }

  /// Extends the low bits of a word as a narrow type is held.
  constexpr id normalize(id value, const layout& form) {
    if (form.size >= 4) return value;
    const int spare = 32 - (8 * form.size);
    if (form.is_signed) return binary(op::shift_right, shift_left(value, spare), code_.number(spare), signed_word);
    return natural(mask(value, 0xFFFFFFFFU >> spare));
  }

  constexpr id select(id condition, id a, id b) {
    if (at_[condition].is_constant) return at_[condition].bits ? a : b;
    if (a == b) return a;
    const id type = at_[a].type;
    if (type == code_.boolean && at_[b].is_constant && !at_[b].bits) return both(condition, a);
    if (type == code_.boolean && at_[a].is_constant && at_[a].bits) {
      return code_.emit(SpvOpLogicalOr, type, condition, b);
    }
    if (type == code_.long_word || type == code_.twofold) {
      const narrow_form x = width.narrow(a);
      const narrow_form y = width.narrow(b);
      const bool by_sign = x.by_sign && y.by_sign;
      if (by_sign || (x.by_zeros && y.by_zeros)) return width.widen(select(condition, x.value, y.value), by_sign);
    }
    const id made = code_.emit(SpvOpSelect, type, condition, a, b);
    at_[made].is_natural = at_[a].is_natural && at_[b].is_natural;
    return made;
  }

  constexpr id bit_cast(id value, id type) {
    if (at_[value].type == type) return value;
    return at_[value].is_constant ? code_.constant(type, at_[value].bits) : code_.emit(SpvOpBitcast, type, value);
  }

  /// Records that a word is below 2^31 wherever it is defined.
  constexpr id natural(id value) {
    at_[value].is_natural = true;
    return value;
  }

  // Shorthand for the unsigned words of addresses.
  constexpr id add(id a, id b) { return binary(op::add, a, b, unsigned_word); }
  constexpr id subtract(id a, id b) { return binary(op::subtract, a, b, unsigned_word); }
  constexpr id multiply(id a, id b) { return binary(op::multiply, a, b, unsigned_word); }
  constexpr id merge(id a, id b) { return binary(op::bit_or, a, b, unsigned_word); }
  constexpr id below(id a, id b) { return binary(op::less, a, b, unsigned_word); }
  constexpr id equal(id a, id b) { return binary(op::equal, a, b, unsigned_word); }
  constexpr id plus(id a, std::int64_t b) { return b == 0 ? a : add(a, code_.number(b)); }
  constexpr id times(id a, std::int64_t b) { return b == 1 ? a : multiply(a, code_.number(b)); }
  constexpr id mask(id a, std::uint32_t b) { return binary(op::bit_and, a, code_.number(b), unsigned_word); }
  constexpr id shift_left(id a, int b) { return binary(op::shift_left, a, code_.number(b), unsigned_word); }
  constexpr id shift_right(id a, int b) { return binary(op::shift_right, a, code_.number(b), unsigned_word); }

  /// Of two conditions that are both evaluated. None counts as true.
  constexpr id both(id a, id b) {
    if (!a || !b) return a ? a : b;
    if (at_[a].is_constant) return at_[a].bits ? b : a;
    if (at_[b].is_constant) return at_[b].bits ? a : b;
    return code_.emit(SpvOpLogicalAnd, code_.boolean, a, b);
  }

  [[nodiscard]] constexpr bool is_float(const layout& form) const {
    return form.held_as == code_.single || form.held_as == code_.twofold;
  }

  constexpr void note_floats() { (fast_math ? has_fast_floats : has_exact_floats) = true; }

  widths width;
  const layout& unsigned_word;
  const layout& signed_word;

  // Of the function being lowered.
  bool fast_math = false;
  bool in_library = false;

  // Of the whole kernel: whether it computes with floats outside `fast_math` and under it, and whether a result may
  // differ from the host's in its last digits. That is assumed of all the library's arithmetic.
  bool has_exact_floats = false, has_fast_floats = false, is_approximate = false, has_library_floats = false;

 private:
  // The library's sums recover their own rounding errors, which contraction would defeat. Conversions are marked too:
  // Mesa would otherwise drop both of `double(float(x))`.
  constexpr id floating(SpvOp opcode, id type, id a, id b = {}) {
    const id made = code_.emit(opcode, type, a, b);
    note_floats();
    if (opcode == SpvOpFDiv) is_approximate = true;
    at_[made].is_exact = type != code_.boolean && (!fast_math || in_library);
    return made;
  }

  constexpr id from_float(id value, const layout& to) {
    if (to.held_as == code_.single) {
      const id made = width.without_double(value);
      return made ? made : floating(SpvOpFConvert, code_.single, value);
    }
    if (to.held_as == code_.twofold) return width.widen(value, true);
    if (at_[value].type == code_.twofold) {
      if (const id source = width.narrow(value).value) value = source;
    }
    if (to.size < 4 && at_[value].type == code_.single) return normalize(low_bits_of(value), to);
    return normalize(floating(to.is_signed || to.size < 4 ? SpvOpConvertFToS : SpvOpConvertFToU, to.held_as, value),
                     to);
  }

  // Adding 1.5 * 2^23 leaves a small whole number in the low bits. A GPU does that as fast as a conversion, and a
  // software
  // driver several times faster.
  constexpr id low_bits_of(id small) {
    const id whole = code_.extended(GLSLstd450Trunc, code_.single, small);
    const id sum = floating(SpvOpFAdd, code_.single, whole, code_.constant(code_.single, 0x4B400000));
    at_[sum].is_exact = true;
    return bit_cast(sum, code_.word);
  }

  constexpr id to_float(id value, const layout& from, const layout& to) {
    bool is_signed = from.is_signed;
    if (from.size == 8) {
      const narrow_form source = width.narrow(value);
      if (source.by_zeros || (source.by_sign && is_signed)) {
        value = source.value;
        is_signed = !source.by_zeros;
      }
    }
    is_signed = is_signed || from.size < 4 || at_[value].is_natural;
    return floating(is_signed ? SpvOpConvertSToF : SpvOpConvertUToF, to.held_as, value);
  }

  // OpSRem is undefined for negative operands in Vulkan.
  constexpr id division(op kind, id a, id b, const layout& form) {
    if (!at_[b].is_constant || at_[b].bits == 0 || !at_[b].is_natural) ++code_.hazards;
    const bool is_natural = at_[a].is_natural && at_[b].is_natural;
    if (!form.is_signed || is_natural) {
      const id made = code_.emit(kind == op::divide ? SpvOpUDiv : SpvOpUMod, form.held_as, a, b);
      at_[made].is_natural = at_[a].is_natural;
      return made;
    }
    const id quotient = code_.emit(SpvOpSDiv, form.held_as, a, b);
    if (kind == op::divide) return quotient;
    return code_.emit(SpvOpISub, form.held_as, a, code_.emit(SpvOpIMul, form.held_as, quotient, b));
  }

  [[nodiscard]] constexpr id identity(op kind, id a, id b) const {
    const bool on_right = at_[b].is_constant;
    const id known = on_right ? b : a;
    const id other = on_right ? a : b;
    const std::uint64_t bits = at_[known].bits;
    if (bits > 1) return {};
    switch (kind) {
      case op::multiply: return bits == 0 ? known : other;
      case op::bit_and: return bits == 0 ? known : id{};
      case op::add:
      case op::bit_or:
      case op::bit_xor: return bits == 0 ? other : id{};
      case op::subtract:
      case op::shift_left:
      case op::shift_right: return on_right && bits == 0 ? a : id{};
      case op::divide: return on_right && bits == 1 ? a : id{};
      default: return {};
    }
  }

  constexpr id in_32_bits(op kind, id a, id b, const layout& form) {
    const narrow_form x = width.narrow(a);
    if (!x.value || kind == op::shift_left || kind == op::shift_right) return {};
    const narrow_form y = width.narrow(b);
    const bool by_sign = x.by_sign && y.by_sign;
    const bool by_zeros = x.by_zeros && y.by_zeros;
    if (!by_sign && !by_zeros) return {};
    if (is_float(form)) return kind >= op::equal ? floating(float_opcode(kind), code_.boolean, x.value, y.value) : id{};
    // Extending by sign keeps the unsigned order too.
    if (kind >= op::equal)
      return binary(kind, x.value, y.value, form.is_signed && by_sign ? signed_word : unsigned_word);
    const bool is_natural = by_sign && by_zeros;
    const bool fits = kind == op::add || kind == op::subtract       ? is_natural
                      : kind == op::divide || kind == op::remainder ? by_zeros
                                                                    : kind != op::multiply;
    if (!fits) return {};
    return width.widen(binary(kind, x.value, y.value, unsigned_word), kind == op::subtract || !by_zeros);
  }

  // Only != holds for a NaN.
  static constexpr SpvOp float_opcode(op kind) {
    switch (kind) {
      case op::add: return SpvOpFAdd;
      case op::subtract: return SpvOpFSub;
      case op::multiply: return SpvOpFMul;
      case op::divide: return SpvOpFDiv;
      case op::equal: return SpvOpFOrdEqual;
      case op::not_equal: return SpvOpFUnordNotEqual;
      case op::less: return SpvOpFOrdLessThan;
      case op::less_equal: return SpvOpFOrdLessThanEqual;
      case op::greater: return SpvOpFOrdGreaterThan;
      default: return SpvOpFOrdGreaterThanEqual;
    }
  }

  static constexpr SpvOp logical_opcode(op kind) {
    switch (kind) {
      case op::bit_and: return SpvOpLogicalAnd;
      case op::bit_or: return SpvOpLogicalOr;
      case op::equal: return SpvOpLogicalEqual;
      default: return SpvOpLogicalNotEqual;
    }
  }

  static constexpr SpvOp integer_opcode(op kind, bool is_signed) {
    switch (kind) {
      case op::add: return SpvOpIAdd;
      case op::subtract: return SpvOpISub;
      case op::multiply: return SpvOpIMul;
      case op::shift_left: return SpvOpShiftLeftLogical;
      case op::shift_right: return is_signed ? SpvOpShiftRightArithmetic : SpvOpShiftRightLogical;
      case op::bit_and: return SpvOpBitwiseAnd;
      case op::bit_or: return SpvOpBitwiseOr;
      case op::bit_xor: return SpvOpBitwiseXor;
      case op::equal: return SpvOpIEqual;
      case op::not_equal: return SpvOpINotEqual;
      case op::less: return is_signed ? SpvOpSLessThan : SpvOpULessThan;
      case op::less_equal: return is_signed ? SpvOpSLessThanEqual : SpvOpULessThanEqual;
      case op::greater: return is_signed ? SpvOpSGreaterThan : SpvOpUGreaterThan;
      default: return is_signed ? SpvOpSGreaterThanEqual : SpvOpUGreaterThanEqual;
    }
  }

  const type_table& types_;
  spirv::builder& code_;
  spirv::instruction* at_;
};

}  // namespace sheen::generator::lower
