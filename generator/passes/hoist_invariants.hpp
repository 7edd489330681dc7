// Moves the integer arithmetic that is the same on every trip out of a loop, which not every GPU's compiler does.
#pragma once

#include <sheen/generator/passes/loops.hpp>

namespace sheen::generator::passes {

constexpr void hoist_invariants(ir::kernel& code, value loop) {
  const value before = before_yields(code, loop);
  table<bool> stays;
  for (value each = code.at[loop].next, next{}; each != code.at[loop].region; each = next) {
    const ir::instruction& it = code.at[each];
    next = it.next;
    const bool may_move = it.code >= opcode::negate && it.code <= opcode::math && it.code != opcode::divide &&
                          it.code != opcode::remainder && (it.of == ir::int32 || it.of == ir::boolean);
    if (may_move && !stays[it.a] && !stays[it.b] && !stays[it.c]) {
      code.remove(each);
      code.place_before(before, each);
    } else if (it.of != ir::none) {
      stays[each] = true;
    }
  }
}

}  // namespace sheen::generator::passes
