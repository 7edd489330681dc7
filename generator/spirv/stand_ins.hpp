// Outside `fast_math`, replaces each instruction that Vulkan lets be inexact by a call of its stand-in.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>

#include <sheen/generator/ir/spellings.hpp>
#include <sheen/generator/spirv/exact_arithmetic.hpp>

namespace sheen::generator::spirv {

constexpr std::optional<kernel_abi::stand_in> stand_in_for(math_function which) {
  using enum kernel_abi::stand_in;
  switch (which) {
    case math_function::divide: return divide;
    case math_function::sqrt: return sqrt;
    case math_function::fabs: return fabs;
    case math_function::floor: return floor;
    case math_function::ceil: return ceil;
    case math_function::trunc: return trunc;
    case math_function::rint: return rint;
    case math_function::fma: return fma;
    default: return {};
  }
}

class stand_ins {
 public:
  constexpr explicit stand_ins(ir::builder& out) : out_(out) {}

  constexpr void run() {
    const int own = code_.functions.size();
    for (int which = 0; which < own && out_.compute.has_exact_floats; ++which) {
      const value last = code_.functions[which].last;
      for (value each = code_.functions[which].self; each != last; each = at_[each].next) {
        if (at_[each].is_exact && (at_[each].code == opcode::divide || at_[each].code == opcode::math)) replace(each);
        if (at_[each].is_exact && at_[each].code == opcode::convert) round_once(each);
      }
    }
    if (code_.functions.size() == own) return;
    // A function comes after those that it calls.
    std::rotate(code_.functions.begin(), code_.functions.begin() + own, code_.functions.end());
    for (int which = 0; which < code_.functions.size(); ++which) at_[code_.functions[which].self].bits = which;
  }

 private:
  constexpr void replace(value each) {
    ir::instruction& it = at_[each];
    if (it.code == opcode::divide && at_[it.b].is_constant) {
      const number_format format = ir::format_of(it.of, true);
      const std::uint64_t bits = at_[it.b].bits, fraction = bits << (it.of == ir::float32 ? 41 : 12);
      if (fraction == 0 && is_moderate(bits, format) && float_value(bits, format) != 0) {
        it.code = opcode::multiply;
        it.b = code_.constant(it.of, float_bits(1 / float_value(bits, format), format));
        return;
      }
    }
    const math_function which = it.code == opcode::math ? math_function(it.bits) : math_function::divide;
    if (!stand_in_for(which)) return;
    value& callee = made_[static_cast<int>(which), static_cast<int>(it.of)];
    if (!callee) callee = make(which, it.of);
    const value operands[] = {it.a, it.b};
    it.operands = code_.add_operands(operands, it.b ? 2 : 1);
    it.code = opcode::call;
    it.a = callee;
    it.b = {};
  }

  /// SwiftShader rounds an unsigned word twice if its top bit is set. Its halves are exact, and so only their sum
  /// rounds.
  constexpr void round_once(value each) {
    ir::instruction& it = at_[each];
    const ir::instruction& given = at_[it.a];
    if (it.of != ir::float32 || given.of != ir::int32 || it.is_signed) return;
    const bool is_small = at_[given.b].is_constant && at_[given.b].is_natural &&
                          (given.code == opcode::bit_and ||
                           (given.code == opcode::shift_right && !given.is_signed && at_[given.b].bits % 32 != 0));
    if (is_small) return;
    const ir::insertion before(code_, each);
    const auto exact = [&](opcode code, value a, value b = {}) {
      const value made = code_.emit(code, ir::float32, a, b);
      at_[made].is_exact = true;
      at_[made].is_signed = code == opcode::convert;
      return made;
    };
    const value high = exact(opcode::convert, code_.emit(opcode::shift_right, ir::int32, it.a, code_.number(16)));
    it.b = exact(opcode::convert, code_.emit(opcode::bit_and, ir::int32, it.a, code_.number(0xFFFF)));
    it.a = exact(opcode::multiply, high, code_.constant(ir::float32, std::bit_cast<std::uint32_t>(65536.0F)));
    it.code = opcode::add;
  }

  constexpr value make(math_function which, ir::type of) {
    const scoped_value nowhere(code_.where, {});
    const ir::kernel::suspended outer = code_.begin_function();
    code_.current.stands_for = which;
    code_.current.label = ir::math_spellings[static_cast<int>(which)];
    exact_arithmetic exact(out_, of);
    list<value> parameters, results;
    for (int i = which == math_function::divide ? 2 : 1; i > 0; --i)
      parameters.push(code_.declare(opcode::parameter, of));
    results.push(which == math_function::divide ? exact.quotient(parameters[0], parameters[1])
                 : which == math_function::sqrt ? exact.root(parameters[0])
                 : which == math_function::fabs ? exact.absolute(parameters[0])
                                                : exact.whole(which, parameters[0]));
    return code_.end_function(outer, parameters, results);
  }

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  items_of<ir::instruction>& at_ = code_.at;
  table<value> made_;
};

}  // namespace sheen::generator::spirv
