// Checks the rules that instruction.hpp states. Tests run it after every pass.
#pragma once

#include <string>

#include <sheen/generator/ir/spellings.hpp>
#include <sheen/generator/support/name.hpp>

namespace sheen::generator::ir {

class verifier {
 public:
  constexpr explicit verifier(const kernel& code) : code_(code), at_(code.at) {}

  /// The first fault, or nothing.
  constexpr std::string verify() {
    for (int i = 0; i < code_.functions.size() && fault_.empty(); ++i) verify(code_.functions[i]);
    return fault_;
  }

 private:
  struct open_region {
    value opener{};
    int scope = 0;
    int first_exit = 0;  ///< The time of a loop's first `continue_`.
    bool is_divided = false;
  };

  /// Where a value was made.
  struct definition {
    int scope = 0, time = 0;
  };

  constexpr void require(bool holds, const char* rule) {
    if (holds || !fault_.empty()) return;
    fault_ = "'" + spelling(at_[each_].code) + "', instruction " + decimal(time_ - start_) + " of function @" +
             decimal(at_[function_].bits) + ", " + rule;
  }

  constexpr void verify(const function& it) {
    function_ = each_ = it.self;
    start_ = time_;
    open_.truncate(0);
    open_.push({it.self, scope_ends_.add(0)});
    for (int i = it.parameters; code_.operands[i]; ++i) definitions_[code_.operands[i]] = {open_.back().scope, time_};
    while (each_ != it.last && fault_.empty()) {
      const value next = at_[each_].next;
      require(next && at_[next].previous == each_, "is not linked to the next");
      each_ = next;
      ++time_;
      if (fault_.empty()) verify(at_[each_]);
    }
    require(open_.size() == 1 && phases_ == 0, "comes within a region");
    scope_ends_[open_[0].scope] = -1;
  }

  constexpr void verify(const instruction& it) {
    require(it.code == opcode::marker || it.code >= opcode::negate, "is a declaration");
    for (const value operand : {it.code == opcode::yield ? value{} : it.a, it.b, it.c}) use(operand);
    for (int i = it.operands; code_.operands[i]; ++i) use(code_.operands[i]);
    verify_types(it);
    if (it.code >= opcode::phase) verify_control(it);
    if (it.code == opcode::yield) verify_yield(it);
    if (it.code == opcode::result || it.code == opcode::carried) verify_merge(it);
    definitions_[each_] = {open_.back().scope, time_};
  }

  constexpr void use(value operand) {
    const instruction& it = at_[operand];
    if (it.code == opcode::function) require(it.bits < at_[function_].bits, "calls a later function");
    if (!operand || (it.code < opcode::negate && it.code != opcode::parameter && it.code != opcode::marker)) return;
    const definition made = definitions_[operand];
    const int end = scope_ends_[made.scope];
    require(made.scope != 0 && (end == 0 || made.time < end), "uses a value that is not in scope");
  }

  constexpr void verify_types(const instruction& it) {
    const type a = at_[it.a].of, b = at_[it.b].of, c = at_[it.c].of;
    const bool shifts = it.code == opcode::shift_left || it.code == opcode::shift_right;
    bool fits = true;
    if (it.code >= opcode::negate && it.code <= opcode::greater_equal) {
      fits = a != none && !is_narrow(a) && it.of == (it.code >= opcode::equal ? boolean : a) &&
             b == (it.code < opcode::add ? none
                   : shifts              ? int32
                                         : a);
    }
    switch (it.code) {
      case opcode::select:
      case opcode::guard: fits = a == boolean && b == it.of && c == it.of; break;
      case opcode::copy: fits = a == it.of; break;
      case opcode::convert: fits = a > boolean && it.of > boolean && a != it.of; break;
      case opcode::bit_cast: fits = size_of(a) == size_of(it.of) && a >= int32; break;
      case opcode::load:
      case opcode::store:
        fits = at_[it.a].code >= opcode::variable && at_[it.a].code <= opcode::global && (!it.b || b == int32) &&
               a == (it.code == opcode::load ? it.of : c);
        break;
      case opcode::read:
      case opcode::write:
      case opcode::atomic: fits = at_[it.a].code == opcode::memory && (!it.b || (b == int32 && it.scale > 0)); break;
      case opcode::yield: fits = a == b; break;
      case opcode::call: fits = at_[it.a].code == opcode::function && a == it.of && takes(it); break;
      case opcode::end: fits = !it.a || a == boolean; break;
      case opcode::if_:
      case opcode::break_unless:
      case opcode::check:
      case opcode::ballot: fits = a == boolean; break;
      default: break;
    }
    require(fits, "has an operand of the wrong type");
  }

  [[nodiscard]] constexpr bool takes(const instruction& call) const {
    const value* wanted = code_.operands + code_.function_of(call.a).parameters;
    const value* given = code_.operands + call.operands;
    for (; *wanted && at_[*wanted].of == at_[*given].of; ++wanted) ++given;
    return !*wanted && !*given;
  }

  constexpr void verify_control(const instruction& it) {
    open_region& inner = open_.back();
    switch (it.code) {
      case opcode::phase: ++phases_; return;
      case opcode::end_phase: return require(--phases_ >= 0, "ends no phase");
      case opcode::return_: return;
      case opcode::if_:
      case opcode::block:
      case opcode::loop: return open_.push({each_, scope_ends_.add(0)});
      case opcode::else_:
      case opcode::step:
        require(it.region == inner.opener && !inner.is_divided &&
                    at_[it.region].code == (it.code == opcode::step ? opcode::loop : opcode::if_),
                "does not divide the innermost region");
        inner.is_divided = true;
        // What a loop's body makes before its first `continue_` is sure to be there in its step.
        if (it.code == opcode::step && !inner.first_exit) return;
        scope_ends_[inner.scope] = it.code == opcode::step ? inner.first_exit : -1;
        bodies_[inner.opener] = inner.scope;
        inner.scope = scope_ends_.add(0);
        return;
      case opcode::end:
        require(it.region == inner.opener && at_[it.region].region == each_, "does not end the innermost region");
        require(inner.is_divided || at_[it.region].code != opcode::loop, "ends a loop that has no step");
        scope_ends_[inner.scope] = scope_ends_[bodies_[inner.opener]] = -1;
        return open_.truncate(open_.size() > 1 ? open_.size() - 1 : 1);
      default: return verify_exit(it);
    }
  }

  constexpr void verify_exit(const instruction& it) {
    int target = open_.size() - 1;
    for (; target > 0 && open_[target].opener != it.region; --target)
      require(it.code != opcode::break_unless || at_[open_[target].opener].code == opcode::if_, "crosses a region");
    const opcode kind = at_[it.region].code;
    require(target > 0 && (kind == opcode::loop || (kind == opcode::block && it.code != opcode::continue_)),
            "has no region to leave");
    require(!open_[target].is_divided, "leaves the step of a loop");
    if (it.code == opcode::continue_ && !open_[target].first_exit) open_[target].first_exit = time_;
  }

  constexpr void verify_yield(const instruction& it) {
    value exit = it.next;
    while (at_[exit].code == opcode::yield) exit = at_[exit].next;
    const instruction& target = at_[it.a];
    require(target.code == opcode::result || target.code == opcode::carried, "sets no result");
    require(at_[exit].code == opcode::loop ? exit == target.region
                                           : at_[exit].code >= opcode::else_ && at_[exit].region == target.region,
            "is not at an exit of its region");
  }

  constexpr void verify_merge(const instruction& it) {
    value before = it.previous;
    while (at_[before].code == it.code) before = at_[before].previous;
    const bool follows_end = at_[before].code == opcode::end || at_[before].code == opcode::step;
    require(it.code == opcode::carried ? before == it.region : follows_end && at_[before].region == it.region,
            "does not follow its region");
  }

  const kernel& code_;
  const items_of<instruction>& at_;
  std::string fault_;
  value function_{}, each_{};
  int time_ = 0, start_ = 0, phases_ = 0;
  list<open_region> open_;
  pool<int> scope_ends_;  ///< Zero while it is open. Otherwise only what it made before that time can be used.
  table<definition> definitions_;
  table<int> bodies_;  ///< The scope before a region's divider.
};

}  // namespace sheen::generator::ir
