// Who writes a workgroup kernel's outputs. Only if each thread has elements of its own do their extents say how many
// groups the kernel needs.
#pragma once

#include <sheen/generator/lower/group_memory.hpp>

namespace sheen::generator::lower {

class writer_analysis {
 public:
  constexpr writer_analysis(const ir::kernel& code, const group_memory& group) : code_(code), group_(group) {}

  constexpr writers classify() {
    if (group_.accumulates) return writers::anyone;
    for (const value index : group_.output_indices) {
      if (follows_thread(index)) return writers::threads;
    }
    return follows_data_ ? writers::anyone : writers::groups;
  }

 private:
  /// Other than through memory. A local variable, such as a loop's counter, is taken to.
  constexpr bool follows_thread(value each) {
    const ir::instruction& it = code_.at[each];
    if (!each || it.is_constant) return false;
    if (code_.threads.is_position(each) || each == code_.threads.lane || --budget_ < 0) return true;
    if (it.code == opcode::load || it.code == opcode::result) return true;
    if (it.code == opcode::read || it.code == opcode::atomic) {
      follows_data_ = follows_data_ || code_.object_of(it.a).kind != ir::space::arguments;
      return false;
    }
    for (int i = it.operands; code_.operands[i]; ++i) {
      if (follows_thread(code_.operands[i])) return true;
    }
    return it.code != opcode::call && (follows_thread(it.b) || follows_thread(it.a) || follows_thread(it.c));
  }

  const ir::kernel& code_;
  const group_memory& group_;
  bool follows_data_ = false;
  int budget_ = 2000;  ///< Of instructions, which cost compile time.
};

}  // namespace sheen::generator::lower
