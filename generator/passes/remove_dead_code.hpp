// Removes what has no effect and is not used, and notes in `used_in` what is, declarations and functions too.
#pragma once

#include <sheen/generator/ir/kernel.hpp>

namespace sheen::generator::passes {

/// Whether an instruction stays although nothing has used it. What a loop carries may be used further up. An empty
/// `if_` takes its end with it.
constexpr bool must_stay(const ir::kernel& code, const ir::instruction& it) {
  using enum ir::opcode;
  switch (it.code) {
    case store: return code.at[it.a].has_effects;
    case yield: return code.at[it.a].code == carried || code.is_used(it.a);
    case work_on: return false;  // `share_failures` has taken those that matter.
    case else_: return code.at[it.next].code != end;
    case if_:
      if (it.next != it.region) return true;
      code.remove(it.region);
      return false;
    default: return it.has_effects || it.code > yield;
  }
}

// A value is only used after it is made, so one walk from the end finds everything.
constexpr void remove_dead_code(ir::kernel& code) {
  const int sweep = ++code.sweeps;
  items_of<ir::instruction>& at = code.at;
  at[code.functions.back().self].used_in = sweep;
  for (int which = code.functions.size() - 1; which >= 0; --which) {
    const ir::value first = code.functions[which].self;
    if (at[first].used_in != sweep) continue;
    for (ir::value each = code.functions[which].last; each != first; each = at[each].previous) {
      const ir::instruction& it = at[each];
      if (it.used_in != sweep && !must_stay(code, it)) {
        at[at[it.previous].next = it.next].previous = it.previous;
        continue;
      }
      at[it.a].used_in = at[it.b].used_in = at[it.c].used_in = sweep;
      for (int i = it.operands; i != 0 && code.operands[i]; ++i) at[code.operands[i]].used_in = sweep;
    }
  }
}

}  // namespace sheen::generator::passes
