// Mesa's drivers miscount a loop of constants that goes on while a rising unsigned counter is above a limit, and so
// until it wraps around. Such a test becomes a signed one of flipped top bits, in which they see no counter.
#pragma once

#include <sheen/generator/passes/loops.hpp>

namespace sheen::generator::spirv {

class wrapping_counters {
 public:
  constexpr explicit wrapping_counters(ir::kernel& code) : code_(code) {}

  constexpr void run() {
    for (const ir::function& whole : code_.functions) {
      for (value each = whole.self; whole.loops > 0 && each != whole.last; each = at_[each].next) {
        if (at_[each].code >= opcode::if_) follow(each);
      }
    }
  }

 private:
  using opcode = ir::opcode;
  using value = ir::value;

  static constexpr int depth_limit = 4;

  constexpr void follow(value each) {
    const ir::instruction& it = at_[each];
    if (it.code <= opcode::loop) open_.push(each);
    if (it.code == opcode::end) open_.pop();
    if (it.code == opcode::end || it.code == opcode::break_unless) hide(it.a, true, depth_limit);
    if (it.code < opcode::break_) return;
    int outermost = open_.size() - 1;
    while (open_[outermost] != it.region) --outermost;
    bool leaves_loop = false;
    for (int i = outermost + (it.code == opcode::continue_); i < open_.size(); ++i) {
      leaves_loop = leaves_loop || at_[open_[i]].code == opcode::loop;
      if (leaves_loop) hide(at_[open_[i]].a, true, depth_limit), hide(at_[open_[i]].a, false, depth_limit);
    }
  }

  /// The loop may go on when the condition is `goes_on`.
  constexpr void hide(value condition, bool goes_on, int depth) {
    ir::instruction& it = at_[condition];
    if (it.of != ir::boolean || depth == 0) return;
    if (it.code == opcode::result) return hide_yields(condition, goes_on, depth);
    if (it.code < opcode::less || it.code > opcode::greater_equal) {
      if (it.code < opcode::negate || it.code > opcode::copy) return;
      for (const value each : {it.a, it.b, it.c}) hide(each, goes_on != (it.code == opcode::logical_not), depth - 1);
      return;
    }
    if (it.is_signed || !may_rise((it.code >= opcode::greater) == goes_on ? it.a : it.b)) return;
    const ir::insertion before(code_, condition);
    const ir::type of = at_[it.a].of;
    const value top = code_.constant(of, std::uint64_t{1} << ((8 * ir::size_of(of)) - 1));
    it.a = code_.emit(opcode::bit_xor, of, it.a, top);
    it.b = code_.emit(opcode::bit_xor, of, it.b, top);
    it.is_signed = true;
  }

  /// What `&&`, `||` and `?:` leave.
  constexpr void hide_yields(value result, bool goes_on, int depth) {
    const value opener = at_[result].region;
    hide(at_[opener].a, true, depth - 1), hide(at_[opener].a, false, depth - 1);
    for (value each = opener; each != result; each = at_[each].next) {
      if (at_[each].code == opcode::yield && at_[each].a == result) hide(at_[each].b, goes_on, depth - 1);
    }
  }

  [[nodiscard]] constexpr bool may_rise(value each, int depth = depth_limit) const {
    const ir::instruction& it = at_[each];
    if (depth == 0 || (it.of != ir::int32 && it.of != ir::int64)) return false;
    if (it.code == opcode::add || it.code == opcode::subtract || it.code == opcode::copy)
      return may_rise(it.a, depth - 1) || may_rise(it.b, depth - 1);
    if (it.code != opcode::carried) return false;
    const ir::instruction& next = at_[passes::yielded_before(code_, at_[it.region].region, each)];
    const bool falls = next.code == opcode::subtract && next.a == each && at_[next.b].is_natural;
    return !falls && (next.code == opcode::add || next.code == opcode::subtract || next.code == opcode::copy);
  }

  ir::kernel& code_;
  items_of<ir::instruction>& at_ = code_.at;
  list<value> open_;
};

}  // namespace sheen::generator::spirv
