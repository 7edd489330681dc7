// Turns SPIR-V functions into steps with no branches. Every block runs, under a mask of the elements that reach it, and
// a store to a variable becomes a selection. What cannot be followed gives an unknown value, which matters only if the
// result needs it.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <sheen/generator/lanes/program.hpp>
#include <sheen/generator/spirv/builder.hpp>

namespace sheen::generator::lanes {

using spirv::id;

class straightener {
 public:
  constexpr explicit straightener(const spirv::builder& code) : code_(code) {}

  /// The value of an instruction is this input, wherever the instruction is.
  constexpr void bind(id result, int number, int size) {
    int& known = inputs_[number];
    if (!known) known = steps.add({code::input, static_cast<std::uint8_t>(size), 4, 0, 0, 0, std::uint64_t(number)});
    bound_[result] = known;
  }

  /// Gives the step of what it returns, for `member`.
  constexpr int call(id function, const int* arguments) {
    list<id> body;
    for (const spirv::function_code& each : code_.functions) {
      for (id at = each.self == function ? each.last : id{}; at; at = at_[at].previous) body.push(at);
    }
    const scoped_value outer_mask(mask_, always_);
    const scoped_value outer_call(call_, ++calls_);
    bool is_entry = true;
    int result = 0;
    for (int i = body.size() - 1; i >= 0; --i) {
      const id at = body[i];
      const spirv::instruction& it = at_[at];
      if (it.opcode == SpvOpFunctionParameter) {
        values_[at] = arguments ? *arguments++ : bound_[at];
      } else if (it.opcode == SpvOpLabel) {
        mask_ = is_entry ? always_ : masks_[at, call_];
        masks_[at, call_] = passed;
        is_entry = false;
      } else if (it.opcode == SpvOpReturnValue) {
        result = value_of(it.a);
      } else if (!it.type) {
        if (mask_) act(it);
      } else if (it.is_live) {
        const int given = bound_[at];
        values_[at] = given ? given : compute(it);
      }
    }
    return result;
  }

  constexpr int member(int composite, int which) {
    const int first = members_of_[composite];
    return first ? members_[first + which] : 0;
  }

  pool<step> steps;  ///< The first is unknown.
  bool has_failed = false;

 private:
  /// The mask of a block that has run. Those that nothing has reached have none.
  static constexpr int passed = -1;

  constexpr void act(const spirv::instruction& it) {
    if (it.opcode == SpvOpBranch) {
      reach(it.a, mask_);
    } else if (it.opcode == SpvOpBranchConditional) {
      const int condition = value_of(it.a);
      reach(it.b, both(mask_, condition));
      reach(it.c, both(mask_, negation(condition)));
    } else if (it.opcode == SpvOpSwitch) {
      switch_on(it);
    } else if (it.opcode == SpvOpStore && at_[it.a].opcode == SpvOpVariable) {
      int& held = variables_[it.a, call_];
      held = held ? overlay(mask_, known(value_of(it.b)), held) : known(value_of(it.b));
    }
  }

  constexpr void switch_on(const spirv::instruction& it) {
    const run cases = code_.tails[it.rest].words;
    const int selector = value_of(it.a);
    if (size_of(at_[it.a].type) != 4) has_failed = true;
    int rest = mask_;
    for (int i = 0; i + 1 < cases.count && !has_failed; i += 2) {
      const int matches = make(code::equal, 4, selector, constant(code_.words[cases.first + i], 4));
      reach(id(code_.words[cases.first + i + 1]), both(mask_, matches));
      rest = both(rest, negation(matches));
    }
    reach(it.b, rest);
  }

  constexpr void reach(id block, int mask) {
    int& known = masks_[block, call_];
    if (known == passed) has_failed = true;  // A loop.
    if (!has_failed) known = known ? either(known, mask) : mask;
  }

  /// A step that is not zero, even if it is unknown.
  constexpr int known(int value) { return value ? value : steps.add({}); }

  // The two arms of an `if` leave one selection, and nothing of what the variable held before.
  constexpr int overlay(int mask, int stored, int held) {
    if (mask == always_) return stored;
    const step& before = steps[held];
    if (before.what == code::select && are_halves(before.a, mask))
      return overlay(either(before.a, mask), select(before.a, before.b, stored), before.c);
    return select(mask, stored, held);
  }

  [[nodiscard]] constexpr bool is_negation(int of, int it) const {
    return steps[it].what == code::bit_xor && steps[it].a == of && steps[it].b == always_;
  }

  /// Whether they are the masks of the arms of one branch.
  [[nodiscard]] constexpr bool are_halves(int a, int b) const {
    if (is_negation(a, b) || is_negation(b, a)) return true;
    const step& x = steps[a];
    const step& y = steps[b];
    return x.what == code::bit_and && y.what == code::bit_and && x.a == y.a &&
           (is_negation(x.b, y.b) || is_negation(y.b, x.b));
  }

  constexpr int either(int a, int b) {
    if (!are_halves(a, b)) return make(code::bit_or, 4, a, b);
    return is_negation(a, b) || is_negation(b, a) ? always_ : steps[a].a;
  }

  constexpr int both(int mask, int condition) {
    return mask == always_ ? known(condition) : make(code::bit_and, 4, mask, condition);
  }

  constexpr int negation(int condition) { return make(code::bit_xor, 4, condition, always_); }

  constexpr int select(int condition, int a, int b) {
    return steps.add({code::select, steps[a].size, 4, condition, a, b});
  }

  constexpr int constant(std::uint64_t bits, int size) {
    int& known = constants_[bits, size];
    return known ? known : known = steps.add({code::constant, static_cast<std::uint8_t>(size), 4, 0, 0, 0, bits});
  }

  constexpr int make(code what, int size, int a, int b = -1) {
    return steps.add({what, static_cast<std::uint8_t>(size), steps[a].size, a, b < 0 ? a : b, a});
  }

  [[nodiscard]] constexpr int size_of(id type) const {
    return type == code_.long_word || type == code_.twofold ? 8 : 4;
  }

  constexpr int value_of(id which) {
    const spirv::instruction& it = at_[which];
    if (!it.is_constant) return values_[which];
    return it.type == code_.boolean && it.bits ? always_ : constant(it.bits, size_of(it.type));
  }

  constexpr id operand(const spirv::instruction& it, int which) const {
    return id(code_.words[code_.tails[it.rest].words.first + which]);
  }

  constexpr list<int> operands_of(const spirv::instruction& it) {
    list<int> found;
    for (int i = 0; i < code_.tails[it.rest].words.count; ++i) found.push(value_of(operand(it, i)));
    return found;
  }

  constexpr list<int> parts_of(const spirv::instruction& it) {
    list<int> found;
    for (const id each : {it.a, it.b, it.c}) {
      if (each) found.push(value_of(each));
    }
    for (const int each : operands_of(it)) found.push(each);
    return found;
  }

  constexpr int compute(const spirv::instruction& it) {
    const int size = size_of(it.type);
    const int a = it.a ? value_of(it.a) : 0;
    const int b = it.b ? value_of(it.b) : a;
    if (const code same = equivalent(it.opcode); same != code::unknown) return make(same, size, a, b);
    switch (it.opcode) {
      case SpvOpLoad: return load(it);
      case SpvOpFunctionCall: return call(it.a, operands_of(it).begin());
      case SpvOpCompositeConstruct: return construct(parts_of(it));
      case SpvOpCompositeExtract: return member(a, operand(it, 0));
      case SpvOpBitcast: return bit_cast(it, a);
      case SpvOpExtInst: return extended(operand(it, 0), size, value_of(operand(it, 1)));
      case SpvOpSelect: return select(a, known(b), value_of(it.c));
      case SpvOpLogicalNot: return negation(a);
      case SpvOpNot: return make(code::bit_xor, size, a, constant(size == 8 ? ~std::uint64_t{0} : ~0U, size));
      case SpvOpSNegate: return make(code::subtract, size, constant(0, size), a);
      case SpvOpUDiv: return divide(code::unsigned_divide, it, a, b);
      case SpvOpUMod: return divide(code::unsigned_remainder, it, a, b);
      case SpvOpSDiv: return divide(code::signed_divide, it, a, b);
      case SpvOpINotEqual: return negation(make(code::equal, 4, a, b));
      case SpvOpFUnordNotEqual: return negation(make(code::float_equal, 4, a, b));
      case SpvOpFOrdGreaterThan: return make(code::float_less, 4, b, a);
      case SpvOpFOrdGreaterThanEqual: return make(code::float_less_equal, 4, b, a);
      case SpvOpUGreaterThan: return make(code::unsigned_less, 4, b, a);
      case SpvOpSGreaterThan: return make(code::signed_less, 4, b, a);
      case SpvOpULessThanEqual: return negation(make(code::unsigned_less, 4, b, a));
      case SpvOpSLessThanEqual: return negation(make(code::signed_less, 4, b, a));
      case SpvOpUGreaterThanEqual: return negation(make(code::unsigned_less, 4, a, b));
      case SpvOpSGreaterThanEqual: return negation(make(code::signed_less, 4, a, b));
      default: return 0;
    }
  }

  static constexpr code equivalent(SpvOp opcode) {
    switch (opcode) {
      case SpvOpIAdd: return code::add;
      case SpvOpISub: return code::subtract;
      case SpvOpIMul: return code::multiply;
      case SpvOpLogicalAnd:
      case SpvOpBitwiseAnd: return code::bit_and;
      case SpvOpLogicalOr:
      case SpvOpBitwiseOr: return code::bit_or;
      case SpvOpLogicalNotEqual:
      case SpvOpBitwiseXor: return code::bit_xor;
      case SpvOpShiftLeftLogical: return code::shift_left;
      case SpvOpShiftRightLogical: return code::unsigned_shift_right;
      case SpvOpShiftRightArithmetic: return code::signed_shift_right;
      case SpvOpLogicalEqual:
      case SpvOpIEqual: return code::equal;
      case SpvOpULessThan: return code::unsigned_less;
      case SpvOpSLessThan: return code::signed_less;
      case SpvOpUConvert: return code::unsigned_resize;
      case SpvOpSConvert: return code::signed_resize;
      case SpvOpConvertUToF: return code::unsigned_to_float;
      case SpvOpConvertSToF: return code::signed_to_float;
      case SpvOpFAdd: return code::float_add;
      case SpvOpFSub: return code::float_subtract;
      case SpvOpFMul: return code::float_multiply;
      case SpvOpFDiv: return code::float_divide;
      case SpvOpFNegate: return code::float_negate;
      case SpvOpFOrdEqual: return code::float_equal;
      case SpvOpFOrdLessThan: return code::float_less;
      case SpvOpFOrdLessThanEqual: return code::float_less_equal;
      case SpvOpFConvert: return code::float_resize;
      case SpvOpConvertFToU: return code::float_to_unsigned;
      case SpvOpConvertFToS: return code::float_to_signed;
      default: return code::unknown;
    }
  }

  constexpr int extended(int which, int size, int a) {
    switch (which) {
      case GLSLstd450FAbs: return make(code::float_absolute, size, a);
      case GLSLstd450Sqrt: return make(code::float_root, size, a);
      case GLSLstd450Trunc: return make(code::float_truncate, size, a);
      case GLSLstd450Floor: return make(code::float_floor, size, a);
      case GLSLstd450Ceil: return make(code::float_ceiling, size, a);
      default: return 0;
    }
  }

  // Any other divisor could trap for an element that does not take this branch.
  constexpr int divide(code what, const spirv::instruction& it, int a, int b) {
    const spirv::instruction& divisor = at_[it.b];
    return divisor.is_constant && divisor.is_natural && divisor.bits != 0 ? make(what, size_of(it.type), a, b) : 0;
  }

  constexpr int load(const spirv::instruction& it) {
    const spirv::instruction& from = at_[it.a];
    if (from.opcode == SpvOpVariable) {
      if (is_in(from, SpvStorageClassPrivate)) return 0;
      const int held = variables_[it.a, call_];
      return held ? held : constant(0, size_of(it.type));
    }
    if (from.opcode != SpvOpAccessChain || !is_in(from, SpvStorageClassPushConstant)) return 0;
    return steps.add({code::argument, 4, 4, 0, 0, 0, at_[from.c].bits});
  }

  [[nodiscard]] constexpr bool is_in(const spirv::instruction& pointer, SpvStorageClass storage) const {
    return static_cast<int>(operand(at_[pointer.type], 0)) == storage;
  }

  constexpr int construct(const list<int>& parts) {
    const int made = steps.add({});
    members_of_[made] = add_all(members_, parts).first;
    return made;
  }

  constexpr int bit_cast(const spirv::instruction& it, int a) {
    if (at_[it.type].opcode == SpvOpTypePointer) return 0;
    if (at_[at_[it.a].type].opcode == SpvOpTypeVector) return make(code::join, 8, member(a, 0), member(a, 1));
    if (at_[it.type].opcode != SpvOpTypeVector) return a;
    list<int> halves;
    halves.push(make(code::unsigned_resize, 4, a));
    halves.push(make(code::unsigned_resize, 4, make(code::unsigned_shift_right, 8, a, constant(32, 4))));
    return construct(halves);
  }

  const spirv::builder& code_;
  const spirv::instruction* at_ = code_.at;
  table<int> values_, bound_, inputs_, constants_, members_of_;
  table<int> masks_, variables_;  ///< For each call.
  pool<int> members_;
  int always_ = constant(~0U, 4);
  int mask_ = 0;
  int call_ = 0, calls_ = 0;
};

}  // namespace sheen::generator::lanes
