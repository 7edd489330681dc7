// The parts of a loop, once its variables are values: the test that ends it, and the counters that it steps.
#pragma once

#include <sheen/generator/ir/kernel.hpp>

namespace sheen::generator::passes {

using ir::opcode;
using ir::value;

struct loop_test {
  value exit{};           ///< The first `break_unless` that every trip comes to.
  bool is_first = false;  ///< Nothing that has effects or could fault comes before it.
};

constexpr loop_test test_of(const ir::kernel& code, value loop) {
  bool is_first = true;
  for (value each = code.at[loop].next;; each = code.at[each].next) {
    const ir::instruction& it = code.at[each];
    if (it.code == opcode::break_unless) return {each, is_first};
    if (it.code == opcode::if_) {
      for (const value end = it.region; each != end; each = code.at[each].next) {
        if (code.at[each].code >= opcode::break_) return {};
      }
    } else if (it.code >= opcode::phase) {
      return {};
    }
    const bool divides = (it.code == opcode::divide || it.code == opcode::remainder) && !code.at[it.b].is_constant;
    if (divides || (it.code >= opcode::load && it.code != opcode::carried && it.code != opcode::yield))
      is_first = false;
  }
}

/// What one of the yields that stand before an instruction gives to `target`.
constexpr value yielded_before(const ir::kernel& code, value exit, value target) {
  for (value each = code.at[exit].previous; code.at[each].code == opcode::yield; each = code.at[each].previous) {
    if (code.at[each].a == target) return code.at[each].b;
  }
  return {};
}

/// Where code goes that must run just before a loop or an exit.
constexpr value before_yields(const ir::kernel& code, value each) {
  while (code.at[code.at[each].previous].code == opcode::yield) each = code.at[each].previous;
  return each;
}

/// A word that a loop carries, and to which each trip adds something.
struct counter {
  value first{}, step{};
  bool subtracts = false;
};

/// It has no `step` if the value is no counter.
constexpr counter counter_of(const ir::kernel& code, value carried) {
  const ir::instruction& it = code.at[carried];
  if (it.code != opcode::carried || it.of != ir::int32) return {};
  const value first = yielded_before(code, it.region, carried);
  const ir::instruction& next = code.at[yielded_before(code, code.at[it.region].region, carried)];
  if (first && (next.code == opcode::add || next.code == opcode::subtract) && next.a == carried)
    return {first, next.b, next.code == opcode::subtract};
  return first && next.code == opcode::add && next.b == carried ? counter{first, next.a} : counter{};
}

constexpr std::int64_t signed_bits(const ir::instruction& constant) { return static_cast<std::int32_t>(constant.bits); }

/// The comparison with its operands the other way round.
constexpr opcode mirrored(opcode code) {
  if (code < opcode::less) return code;
  return opcode(static_cast<int>(code) + (code < opcode::greater ? 2 : -2));
}

/// The comparison of integers that holds if this one does not.
constexpr opcode negated(opcode code) {
  if (code < opcode::less) return code == opcode::equal ? opcode::not_equal : opcode::equal;
  return opcode(static_cast<int>(opcode::less) + static_cast<int>(opcode::greater_equal) - static_cast<int>(code));
}

/// `counted + offset` against `bound`.
struct counter_test {
  value counted{};
  std::int64_t offset = 0;
  opcode code{};
  value bound{};
  bool is_signed = false;
};

/// Nothing is `counted` unless the condition compares a counter of the loop.
constexpr counter_test counter_test_of(const ir::kernel& code, value loop, value condition) {
  const ir::instruction& test = code.at[condition];
  if (test.code < opcode::not_equal || test.code > opcode::greater_equal) return {};
  for (const bool on_left : {true, false}) {
    const value side = on_left ? test.a : test.b;
    const bool is_sum = code.at[side].code == opcode::add && code.at[code.at[side].b].is_constant;
    const value counted = is_sum ? code.at[side].a : side;
    if (code.at[counted].region != loop || !counter_of(code, counted).step) continue;
    return {counted, is_sum ? signed_bits(code.at[code.at[side].b]) : 0, on_left ? test.code : mirrored(test.code),
            on_left ? test.b : test.a, test.is_signed};
  }
  return {};
}

}  // namespace sheen::generator::passes
