// 64-bit integers and `double` are optional on a device, and `size_t` or a literal such as 0.5 bring them in by
// accident. These rules look through a widening, wherever 32 bits give exactly the same result.
#pragma once

#include <sheen/generator/ir/folding.hpp>
#include <sheen/generator/lower/layout.hpp>

namespace sheen::generator::lower {

/// The 32-bit value that a 64-bit one was widened from, if any. Both flags are set for a float.
struct narrow_form {
  id value{};
  bool by_sign = false;
  bool by_zeros = false;
};

class widths {
 public:
  constexpr widths(const type_table& types, spirv::builder& code) : types_(types), code_(code), at_(code.at) {}

  constexpr narrow_form narrow(id wide) {
    const spirv::instruction& it = at_[wide];
    if (it.is_constant) return it.type == code_.twofold ? narrow_float(it.bits) : narrow_integer(it.bits);
    if (it.opcode == SpvOpFConvert) return {it.a, true, true};
    if (it.opcode == SpvOpSConvert) return {it.a, true, at_[it.a].is_natural};
    if (it.opcode == SpvOpUConvert) return {it.a, at_[it.a].is_natural, true};
    return {};
  }

  constexpr id widen(id value, bool by_sign) {
    const spirv::instruction& it = at_[value];
    if (it.type == code_.single) {
      if (!it.is_constant) return code_.emit(SpvOpFConvert, code_.twofold, value);
      return code_.constant(code_.twofold, fold_conversion(it.bits, types_[float_type], types_[double_type]).bits);
    }
    if (it.is_constant) return code_.constant(code_.long_word, by_sign ? wrapped(it.bits, types_[int_type]) : it.bits);
    return code_.emit(by_sign ? SpvOpSConvert : SpvOpUConvert, code_.long_word, value);
  }

  /// The lowest 32 bits of any integer.
  constexpr id low_word(id value) {
    if (at_[value].type == code_.word) return value;
    return has_narrow_roots(value, 4) ? recompute(value) : code_.emit(SpvOpUConvert, code_.word, value);
  }

  /// A `double` rounded to `float`, if that can be had without it. It has more than twice a float's digits, so one
  /// operation on floats rounds alike in either.
  constexpr id without_double(id value) {
    if (const id source = narrow(value).value) return source;
    const spirv::instruction& it = at_[value];
    if (it.opcode == SpvOpFAdd || it.opcode == SpvOpFSub || it.opcode == SpvOpFMul) {
      const id a = narrow(it.a).value;
      const id b = narrow(it.b).value;
      if (a && b) {
        const id made = code_.emit(it.opcode, code_.single, a, b);
        at_[made].is_exact = it.is_exact;
        return made;
      }
    }
    return {};
  }

 private:
  constexpr narrow_form narrow_integer(std::uint64_t bits) {
    const bool by_sign = wrapped(bits, types_[int_type]) == bits;
    if (!by_sign && bits >> 32 != 0) return {};
    return {code_.number(static_cast<std::int64_t>(bits)), by_sign, bits >> 32 == 0};
  }

  // Only moderate numbers, because a device may flush a float that is subnormal.
  constexpr narrow_form narrow_float(std::uint64_t bits) {
    const std::uint64_t single = fold_conversion(bits, types_[double_type], types_[float_type]).bits;
    if (!is_moderate(single, types_[float_type])) return {};
    if (fold_conversion(single, types_[float_type], types_[double_type]).bits != bits) return {};
    return {code_.constant(code_.single, single), true, true};
  }

  // The low half of these operations depends on the low halves of their operands alone.
  [[nodiscard]] constexpr bool has_narrow_roots(id value, int depth) const {
    const spirv::instruction& it = at_[value];
    switch (it.opcode) {
      case SpvOpConstant:
      case SpvOpSConvert:
      case SpvOpUConvert: return true;
      case SpvOpIAdd:
      case SpvOpISub:
      case SpvOpIMul:
      case SpvOpBitwiseAnd:
      case SpvOpBitwiseOr:
      case SpvOpBitwiseXor: return depth > 0 && has_narrow_roots(it.a, depth - 1) && has_narrow_roots(it.b, depth - 1);
      default: return false;
    }
  }

  constexpr id recompute(id value) {
    const spirv::instruction& it = at_[value];
    if (it.is_constant) return code_.number(static_cast<std::int64_t>(it.bits));
    if (!it.b) return it.a;
    const id a = recompute(it.a);
    return code_.emit(it.opcode, code_.word, a, recompute(it.b));
  }

  const type_table& types_;
  spirv::builder& code_;
  spirv::instruction* at_;
};

}  // namespace sheen::generator::lower
