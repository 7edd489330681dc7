// Drops an instruction whose value an earlier one has computed, and with it every copy.
#pragma once

#include <sheen/generator/ir/kernel.hpp>

namespace sheen::generator::passes {

/// An instruction's `scratch` is its scope.
class common_subexpressions {
 public:
  constexpr explicit common_subexpressions(ir::kernel& code) : code_(code), at_(code.at) {}

  constexpr void run(const ir::function& whole) {
    using ir::opcode;
    int scope = scopes_.add({});
    for (ir::value each = at_[whole.self].next; each; each = at_[each].next) {
      ir::instruction& it = at_[each];
      if (at_[it.a].code == opcode::copy) it.a = at_[it.a].a;
      if (at_[it.b].code == opcode::copy) it.b = at_[it.b].a;
      if (at_[it.c].code == opcode::copy) it.c = at_[it.c].a;
      for (int i = it.operands; i != 0 && code_.operands[i]; ++i) {
        if (at_[code_.operands[i]].code == opcode::copy) code_.operands[i] = at_[code_.operands[i]].a;
      }
      if (it.code >= opcode::if_) {
        scope = pass(it.code, scope);
      } else if (it.code == opcode::copy) {
        drop(each, it.a);
      } else if (it.code < opcode::load ? it.code != opcode::marker && !it.operands : is_constant_read(it)) {
        ir::value& slot =
            latest_[((it.a * 31) + (it.b * 7) + (2 * static_cast<int>(it.code)) + it.is_signed + it.bits) % slot_count];
        ir::value same = slot;
        for (int left = search_limit; same && !is_available(at_[same], it); --left)
          same = left > 0 ? earlier_[same] : ir::value{};
        if (same) {
          drop(each, same);
        } else {
          if (slot) earlier_[each] = slot;
          slot = each;
          it.scratch = scope;
        }
      }
    }
    scopes_[scope].is_closed = true;
  }

 private:
  struct scope_state {
    int outer = 0;
    bool is_closed = false;
  };

  /// Gives the scope after a control instruction.
  constexpr int pass(ir::opcode code, int scope) {
    if (code > ir::opcode::end) return scope;
    if (code < ir::opcode::else_) return scopes_.add({scope});
    scopes_[scope].is_closed = true;
    return code == ir::opcode::end ? scopes_[scope].outer : scopes_.add({scopes_[scope].outer});
  }

  [[nodiscard]] constexpr bool is_constant_read(const ir::instruction& it) const {
    return it.code == ir::opcode::read && !code_.object_of(it.a).is_writable;
  }

  [[nodiscard]] constexpr bool is_available(const ir::instruction& a, const ir::instruction& b) const {
    return a.a == b.a && a.b == b.b && a.code == b.code && a.of == b.of && a.c == b.c && a.bits == b.bits &&
           a.scale == b.scale && a.is_signed == b.is_signed && a.is_exact == b.is_exact && a.is_plain == b.is_plain &&
           !scopes_[a.scratch].is_closed;
  }

  constexpr void drop(ir::value each, ir::value same) {
    if (at_[each].named && at_[same].code >= ir::opcode::negate && !at_[same].named) at_[same].named = at_[each].named;
    code_.remove(each);
    at_[each].code = ir::opcode::copy;
    at_[each].a = same;
  }

  static constexpr int slot_count = 1021, search_limit = 3;

  ir::kernel& code_;
  items_of<ir::instruction>& at_;
  pool<scope_state> scopes_;
  ir::value latest_[slot_count]{};  ///< For each hash. To forget one only leaves an instruction in.
  zeroed<ir::value> earlier_;       ///< With the same hash.
};

constexpr void merge_common_subexpressions(ir::kernel& code) {
  common_subexpressions pass(code);
  for (const ir::function& each : code.functions) pass.run(each);
}

}  // namespace sheen::generator::passes
