// Under a condition that two arguments are equal, such as the extents of two arrays, one stands for both. So accesses
// to those arrays share their arithmetic and their proofs.
#pragma once

#include <sheen/generator/passes/loops.hpp>

namespace sheen::generator::passes {

class equal_arguments {
 public:
  constexpr equal_arguments(ir::kernel& code, value opener) : code_(code), opener_(opener) {}

  /// In the first arm.
  constexpr void merge() {
    assume(at_[opener_].a);
    if (!has_any_) return;
    const ir::insertion first(code_, at_[opener_].next);
    for (value each = at_[opener_].next, past = middle_of(opener_); each != past; each = at_[each].next) {
      ir::instruction& it = at_[each];
      it.a = substitute(it.a), it.b = substitute(it.b), it.c = substitute(it.c);
      for (int i = it.operands; i != 0 && code_.operands[i]; ++i) code_.operands[i] = substitute(code_.operands[i]);
      substitutes_[each] = each;
    }
  }

 private:
  [[nodiscard]] constexpr value middle_of(value opener) const {
    value each = opener;
    while (each != at_[opener].region && (at_[each].code != opcode::else_ || at_[each].region != opener))
      each = at_[each].next;
    return each;
  }

  constexpr void assume(value condition) {
    const ir::instruction& it = at_[condition];
    if (it.code == opcode::bit_and) return assume(it.a), assume(it.b);
    // What `&&` leaves.
    if (it.code == opcode::result && at_[it.region].code == opcode::if_) {
      const value middle = middle_of(it.region), second = yielded_before(code_, at_[it.region].region, condition);
      if (at_[middle].code != opcode::else_ || !at_[second].is_constant || at_[second].bits != 0) return;
      return assume(at_[it.region].a), assume(yielded_before(code_, middle, condition));
    }
    if (it.code != opcode::equal || at_[it.a].code != opcode::argument || at_[it.b].code != opcode::argument) return;
    const value a = substitute(it.a), b = substitute(it.b);
    if (a == b) return;
    // An extent has a known range.
    at_[a].is_natural || !at_[b].is_natural ? substitutes_[b] = a : substitutes_[a] = b;
    has_any_ = true;
  }

  /// An array's size is worked out at the start of the kernel, and so once more in the arm.
  constexpr value substitute(value each) {
    const ir::instruction& it = at_[each];
    if (it.code == opcode::argument) return substitutes_[each] ? substitute(substitutes_[each]) : each;
    if (it.code != opcode::multiply || it.of != ir::int32) return each;
    if (substitutes_[each]) return substitutes_[each];
    const value a = substitute(it.a), b = substitute(it.b), made = a == it.a && b == it.b ? each : code_.clone(each);
    at_[made].a = a, at_[made].b = b;
    return substitutes_[each] = made;
  }

  ir::kernel& code_;
  items_of<ir::instruction>& at_ = code_.at;
  value opener_;
  table<value> substitutes_;
  bool has_any_ = false;
};

}  // namespace sheen::generator::passes
