// Where a whole group fails a check together, it can skip what follows. That code then needs no guards, and the
// condition is a fact in it. So a kernel's preconditions prove its subscripts.
#pragma once

#include <sheen/generator/passes/equal_arguments.hpp>

namespace sheen::generator::passes {

/// Puts the rest of the region under the check's condition, and the check in the other arm. Gives that `if_`, or none
/// if the region is a loop, or passes on a value.
constexpr value skip_after(ir::kernel& code, value check) {
  value past = code.at[check].next;
  for (; code.at[past].code < opcode::else_ ||
         (code.at[past].code > opcode::end && code.at[past].code != opcode::return_);
       past = code.at[past].next) {
    const ir::instruction& it = code.at[past];
    if (it.code >= opcode::break_) return {};
    if (it.code >= opcode::if_) past = it.region;
  }
  if (code.at[past].code == opcode::step || before_yields(code, past) != past) return {};
  const ir::insertion before(code, check);
  const value opener = code.begin_if(code.at[check].a);
  code.remove(check);
  code.cursor = past;
  code.control(opcode::else_, opener);
  code.place_before(past, check);
  code.end(opener);
  return opener;
}

/// Of the contracts that a workgroup kernel starts with.
constexpr void skip_after_preconditions(ir::kernel& code) {
  const ir::function& whole = code.functions.back();
  for (value each = whole.self, next{}; whole.has_checks && each != whole.last; each = next) {
    const ir::instruction& it = code.at[each];
    next = it.next;
    if (it.code == opcode::phase || it.code == opcode::else_) return;
    if (it.code == opcode::check && !it.is_plain && !code.at[it.a].is_constant) {
      if (const value opener = skip_after(code, each)) equal_arguments(code, opener).merge();
    }
    if (it.code < opcode::if_ || it.code > opcode::loop) continue;
    for (next = each; next != it.region; next = code.at[next].next) {
      if (code.at[next].code == opcode::phase) return;
    }
  }
}

}  // namespace sheen::generator::passes
