// Finds the values of a workgroup kernel that are the same in all its threads, and those that no loop computes anew.
#pragma once

#include <sheen/generator/ir/kernel.hpp>

namespace sheen::generator::passes {

/// It keeps its findings in `scratch`, so they last until the next pass.
class uniformity {
 public:
  constexpr uniformity(ir::kernel& code, const ir::function& whole) : code_(code), at_(code.at) {
    // What a loop carries may turn out to vary after it has been used.
    while (!walk(whole)) {
    }
  }

  [[nodiscard]] constexpr bool varies(ir::value each) const {
    const ir::instruction& it = at_[each];
    if (it.code != ir::opcode::built_in) return (it.scratch & differs) != 0;
    return ir::built_in(it.bits) >= ir::built_in::local_index && ir::built_in(it.bits) <= ir::built_in::subgroup;
  }

  [[nodiscard]] constexpr bool is_in_loop(ir::value each) const { return (at_[each].scratch & repeats) != 0; }

 private:
  static constexpr int differs = 1, repeats = 2;

  constexpr bool walk(const ir::function& whole) {
    using ir::opcode;
    bool is_settled = true;
    int phases = 0, loops = 0;
    for (ir::value each = at_[whole.self].next; each != whole.last; each = at_[each].next) {
      ir::instruction& it = at_[each];
      if (it.code == opcode::yield) {
        bool& known = varying_results_[it.a];
        if (known || (phases == 0 && !varies(it.b))) continue;
        known = true;
        is_settled = is_settled && at_[it.a].code != opcode::carried;
      } else if (it.code > opcode::yield) {
        phases += (it.code == opcode::phase) - (it.code == opcode::end_phase);
        loops += (it.code == opcode::loop) - (it.code == opcode::end && at_[it.region].code == opcode::loop);
      } else {
        it.scratch = (has_own_value(each, phases > 0) ? differs : 0) | (loops > 0 ? repeats : 0);
      }
    }
    return is_settled;
  }

  /// In a phase, threads may run at different times, and so read different things at one place.
  constexpr bool has_own_value(ir::value each, bool is_in_phase) {
    const ir::instruction& it = at_[each];
    if (it.code == ir::opcode::result || it.code == ir::opcode::carried) return varying_results_[each];
    if (it.code == ir::opcode::load || (it.code > ir::opcode::load && is_in_phase)) return true;
    for (int i = it.operands; i != 0 && code_.operands[i]; ++i) {
      if (varies(code_.operands[i])) return true;
    }
    return varies(it.a) || varies(it.b) || varies(it.c);
  }

  ir::kernel& code_;
  items_of<ir::instruction>& at_;
  table<bool> varying_results_;
};

}  // namespace sheen::generator::passes
