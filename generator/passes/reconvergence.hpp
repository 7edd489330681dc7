// Threads that have taken different ways are only promised to run together again where their whole group does. So a
// subgroup operation that just some subgroups come to needs the driver to promise more.
#pragma once

#include <utility>

#include <sheen/generator/passes/loops.hpp>

namespace sheen::generator::passes {

class reconvergence_search {
 public:
  constexpr explicit reconvergence_search(const ir::kernel& code) : code_(code) {}

  /// The first operation that needs it, if any.
  constexpr value run() {
    value found{};
    // What a loop carries, or its way out, may turn out to differ after it has been looked at.
    while (!std::exchange(is_settled_, true)) found = walk(code_.functions.back());
    return found;
  }

 private:
  [[nodiscard]] constexpr bool differs(value each) const {
    const ir::instruction& it = at_[each];
    if (it.code != opcode::built_in) return differs_[each];
    return ir::built_in(it.bits) >= ir::built_in::local_index && ir::built_in(it.bits) <= ir::built_in::subgroup;
  }

  /// The results of a launch that has failed do not matter, and so neither does the way that it takes.
  [[nodiscard]] constexpr bool is_about_failure(value each) const {
    const ir::instruction& it = at_[each];
    if (it.code == opcode::ballot || it.code == opcode::not_equal) return is_about_failure(it.a);
    return it.code == opcode::load && at_[it.a].code == opcode::global &&
           ir::global(at_[it.a].bits) == ir::global::failure;
  }

  constexpr void mark(value each) {
    if (!std::exchange(differs_[each], true)) is_settled_ = false;
  }

  /// Whether a region from this one inwards is left or entered by only some threads.
  [[nodiscard]] constexpr bool is_divergent(value outermost = {}) const {
    for (int i = open_.size() - 1; i >= 0; --i) {
      if (differs_[open_[i]] || open_[i] == outermost) return differs_[open_[i]];
    }
    return false;
  }

  constexpr value walk(const ir::function& whole) {
    value found{};
    int phases = 0;
    for (value each = at_[whole.self].next; each != whole.last; each = at_[each].next) {
      const ir::instruction& it = at_[each];
      if (is_about_failure(each)) continue;
      const bool is_collective = it.code == opcode::ballot || it.code == opcode::shuffle ||
                                 (it.code == opcode::barrier && ir::level(it.bits) == ir::level::subgroup);
      if (is_collective && !found && is_divergent()) found = each;
      phases += (it.code == opcode::phase) - (it.code == opcode::end_phase);
      bool own = differs(it.a) || differs(it.b) || differs(it.c);
      for (int i = it.operands; code_.operands[i]; ++i) own = own || differs(code_.operands[i]);
      if (it.code == opcode::end) open_.pop();
      if (it.code >= opcode::if_ && it.code <= opcode::loop) open_.push(each);
      if (it.code == opcode::yield) {
        if (differs(it.b)) mark(it.a);
      } else if (it.code >= opcode::end) {
        if (differs(it.a) || (it.code != opcode::end && is_divergent(it.region))) mark(it.region);
      } else if (it.code == opcode::result) {
        if (differs_[it.region]) mark(each);
      } else {
        const bool is_shared =
            (it.code == opcode::read && code_.object_of(it.a).is_writable) || it.code == opcode::atomic;
        if (own || is_collective || (phases > 0 && (is_shared || it.code == opcode::load))) differs_[each] = true;
      }
    }
    return found;
  }

  const ir::kernel& code_;
  const items_of<ir::instruction>& at_ = code_.at;
  zeroed<bool> differs_;  ///< Between the threads of a group. For an opener, the way through its region does.
  list<value> open_;
  bool is_settled_ = false;
};

}  // namespace sheen::generator::passes
