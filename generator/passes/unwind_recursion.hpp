// Replaces each `recurse`. A call saves the variables of its loop's trip on stacks, and starts the next trip. When that
// call has returned, a trip resumes the caller: it skips all that comes before the call, and restores the variables.
//
// It puts code in branches, so it runs while values still get out through variables.
#pragma once

#include <sheen/generator/ir/builder.hpp>
#include <sheen/generator/support/name.hpp>
#include <sheen/generator/support/refusal.hpp>

namespace sheen::generator::passes {

/// Of all the stacks of one recursion.
inline constexpr int stacked_scalar_limit = 1 << 16;

class recursion_unwinding {
 public:
  constexpr recursion_unwinding(ir::builder& out, ir::value call)
      : code_(out.code),
        compute_(out.compute),
        at_(out.code.at),
        loop_(at_[call].region),
        depth_(at_[call].a),
        limit_(static_cast<int>(at_[call].bits)) {}

  constexpr void run() {
    find_calls();
    code_.cursor = loop_;
    code_.store(resumed_, code_.number(0));
    code_.cursor = skip_when_resuming(loop_, calls_.size());
    const value stack = calls_.size() > 1 ? make_stack(ir::int32) : value{};
    code_.store(resumed_, stack ? code_.load(stack, code_.load(depth_)) : code_.number(1));
    demote_values();
    find_uses();
    for (int i = 0; i < calls_.size(); ++i) expand(i, stack);
    index_arrays();
  }

 private:
  using value = ir::value;
  using opcode = ir::opcode;

  struct region {
    int last_call = 0;  ///< Calls count from 1.
    int last_in_first_arm = 0;
    value outer{};
  };

  /// Of a variable that each call has for itself.
  struct uses {
    int first_store = 0, last_load = 0;
    value stack{};
    int length = 0;  ///< Of an array that has been given a part for each depth.
  };

  [[nodiscard]] constexpr bool is_opener(value each) const {
    return at_[each].code >= opcode::if_ && at_[each].code <= opcode::loop;
  }
  constexpr value is_running() { return compute_.is_zero(code_.load(resumed_)); }
  constexpr value is_up_to(int call) {
    return compute_.binary(opcode::less_equal, code_.load(resumed_), code_.number(call));
  }

  constexpr void find_calls() {
    value inner = loop_;
    for (value each = at_[loop_].next; each != at_[loop_].region; each = at_[each].next) {
      const opcode code = at_[each].code;
      if (code == opcode::else_ || code == opcode::step || (code == opcode::end && !is_divided_[inner])) {
        regions_[inner].last_in_first_arm = calls_.size();
        is_divided_[inner] = true;
      }
      if (code == opcode::end) inner = regions_[inner].outer;
      if (code == opcode::recurse) calls_.push(each);
      if (code == opcode::recurse || is_opener(each)) regions_[each].outer = inner;
      if (is_opener(each)) inner = each;
      for (value around = each; code == opcode::recurse && around; around = regions_[around].outer) {
        if (at_[around].code == opcode::loop && is_divided_[around])
          refuse(at_[each].where, "a device cannot recurse in the step of a loop, or in the condition of a do loop",
                 "make the call in the loop's body");
        regions_[around].last_call = calls_.size();
      }
    }
  }

  /// For the code that follows an opener or an `else_`, and whose last call is this one. Gives what ends that code.
  constexpr value skip_when_resuming(value head, int last_call) {
    value first = at_[head].next, each = first;
    for (; at_[each].code < opcode::else_ || at_[each].code > opcode::end; each = at_[each].next) {
      const value last = is_opener(each) ? at_[each].region : each;
      const int own = at_[each].code == opcode::recurse || is_opener(each) ? regions_[each].last_call : 0;
      if (own == 0) {
        each = last;
        continue;
      }
      if (at_[each].code == opcode::if_) give_by_variables(each);
      code_.cursor = first;
      if (first != each) end_at(each, skipped_.add(code_.begin_if(is_running())));
      const value past = at_[last].next;
      code_.cursor = each;
      const value reached = own == last_call ? value{} : code_.begin_if(is_up_to(own));
      if (last != each) enter_when_resuming(each);
      code_.cursor = past;
      if (reached) code_.end(reached);
      each = at_[first = past].previous;
    }
    return each;
  }

  constexpr void end_at(value past, int stretch) {
    code_.cursor = past;
    const value opener = skipped_[stretch];
    for (value each = at_[opener].next; each != past; each = at_[each].next) stretch_of_[each] = stretch;
    code_.end(opener);
  }

  constexpr void enter_when_resuming(value opener) {
    const region it = regions_[opener];
    if (at_[opener].code == opcode::if_) {
      const value running = is_running();
      at_[opener].a = compute_.select(running, at_[opener].a, is_up_to(it.last_in_first_arm));
    }
    const value divider = skip_when_resuming(opener, it.last_in_first_arm);
    if (at_[divider].code == opcode::else_) skip_when_resuming(divider, it.last_call);
  }

  constexpr void give_by_variables(value opener) {
    const value end = at_[opener].region;
    for (value each = opener; each != end; each = at_[each].next) {
      ir::instruction& it = at_[each];
      if (it.code != opcode::yield || at_[it.a].region != opener) continue;
      value& kept = variable_of_[it.a];
      if (!kept) kept = code_.declare(opcode::variable, at_[it.a].of, 0, it.a);
      it.code = opcode::store;
      it.a = kept;
      it.c = std::exchange(it.b, {});
    }
    for (value each = at_[end].next; at_[each].code == opcode::result; each = at_[each].next) {
      at_[each].code = opcode::load;
      at_[at_[each].a = std::exchange(variable_of_[each], {})].has_effects = true;
    }
  }

  /// What a skipped stretch computes gets out of it through a variable.
  constexpr void demote_values() {
    for (value each = loop_; each != at_[loop_].region; each = at_[each].next) {
      ir::instruction& it = at_[each];
      for (value* operand : {&it.a, &it.b, &it.c}) demote(*operand, each);
      for (int i = it.operands; i != 0 && code_.operands[i]; ++i) demote(code_.operands[i], each);
    }
  }

  constexpr void demote(value& operand, value user) {
    if (!stretch_of_[operand] || stretch_of_[operand] == stretch_of_[user]) return;
    value& kept = variable_of_[operand];
    if (!kept) {
      kept = code_.declare(opcode::variable, at_[operand].of, 0, operand);
      for (code_.cursor = at_[operand].next; at_[code_.cursor].code == opcode::result;)
        code_.cursor = at_[code_.cursor].next;
      code_.store(kept, operand);
    }
    for (code_.cursor = user; at_[at_[code_.cursor].previous].code == opcode::yield;)
      code_.cursor = at_[code_.cursor].previous;
    operand = code_.load(kept);
  }

  /// None unless the instruction loads or stores a variable that is younger than the loop.
  [[nodiscard]] constexpr value own_variable(const ir::instruction& it) const {
    if (it.code != opcode::load && it.code != opcode::store) return {};
    const value whole = at_[it.a].code == opcode::element ? at_[it.a].a : it.a;
    return at_[whole].code == opcode::variable && at_[whole].scale > loop_ ? whole : value{};
  }

  constexpr void find_uses() {
    int time = 0;
    for (value each = loop_; each != at_[loop_].region; each = at_[each].next) {
      times_[each] = ++time;
      const value variable = own_variable(at_[each]);
      if (!variable) continue;
      uses& found = uses_[variable];
      if (!found.first_store && !found.last_load) variables_.push(variable);
      if (at_[each].code == opcode::load) found.last_load = time;
      if (at_[each].code == opcode::store && !found.first_store) found.first_store = time;
    }
  }

  constexpr bool outlives(value variable, value call) {
    int start = times_[call], end = start;
    for (value around = regions_[call].outer; around != loop_; around = regions_[around].outer) {
      if (at_[around].code != opcode::loop || around < at_[variable].scale) continue;
      start = times_[around];
      end = times_[at_[around].region];
    }
    return uses_[variable].first_store && uses_[variable].first_store < end && uses_[variable].last_load > start;
  }

  constexpr void reserve(int scalars) {
    stacked_scalars_ += static_cast<std::int64_t>(scalars) * limit_;
    if (stacked_scalars_ <= stacked_scalar_limit) return;
    refuse(at_[calls_[0]].where,
           "the variables of " + decimal(limit_) + " calls are more than the " + decimal(stacked_scalar_limit) +
               " numbers that a recursion may keep",
           "allow fewer with [[=sheen::recursion_depth(n)]], or keep less across the call");
  }

  constexpr value make_stack(ir::type of) {
    reserve(1);
    return code_.declare(opcode::variable, of, limit_);
  }

  constexpr void expand(int number, value stack_of_calls) {
    const value call = calls_[number];
    list<value> saved;
    for (const value variable : variables_) {
      uses& found = uses_[variable];
      if (!outlives(variable, call) || found.length) continue;
      if (at_[variable].bits) {
        reserve(found.length = static_cast<int>(at_[variable].bits));
        at_[variable].bits *= limit_;
        continue;
      }
      if (!found.stack) found.stack = make_stack(at_[variable].of);
      saved.push(variable);
    }
    code_.cursor = call;
    code_.where = at_[call].where;
    const value depth = code_.load(depth_);
    const value starts = code_.begin_if(is_running());
    for (const value variable : saved) code_.store(uses_[variable].stack, code_.load(variable), depth);
    if (stack_of_calls) code_.store(stack_of_calls, code_.number(number + 1), depth);
    code_.store(depth_, compute_.plus(depth, 1));
    code_.control(opcode::continue_, loop_);
    code_.end(starts);
    for (const value variable : saved) code_.store(variable, code_.load(uses_[variable].stack, depth));
    code_.store(resumed_, code_.number(0));
    code_.remove(call);
  }

  constexpr void index_arrays() {
    for (value each = loop_; each != at_[loop_].region; each = at_[each].next) {
      ir::instruction& it = at_[each];
      const value array = own_variable(it);
      if (!array || !uses_[array].length) continue;
      code_.cursor = each;
      const value own = array == it.a ? it.b : code_.number(static_cast<std::int64_t>(at_[it.a].bits));
      it.b = compute_.add(compute_.times(code_.load(depth_), uses_[array].length), own);
      it.a = array;
    }
  }

  ir::kernel& code_;
  ir::arithmetic& compute_;
  items_of<ir::instruction>& at_;
  value loop_, depth_;
  int limit_;
  value resumed_ = code_.variable(ir::int32);  ///< The call that this trip has yet to come back to, or zero.
  list<value> calls_, variables_;
  table<region> regions_;
  table<bool> is_divided_;
  pool<value> skipped_;
  zeroed<int> stretch_of_, times_;
  table<value> variable_of_;
  table<uses> uses_;
  std::int64_t stacked_scalars_ = 0;
};

constexpr void unwind_recursion(ir::builder& out) {
  for (ir::function& whole : out.code.functions) {
    if (!whole.has_recursion) continue;
    const ir::editing edited(out.code, whole);
    out.skips_checks = true;  // Only the check of the depth protects the stacks.
    for (ir::value each = whole.self; each != whole.last; each = out.code.at[each].next) {
      if (out.code.at[each].code == ir::opcode::recurse) recursion_unwinding(out, each).run();
    }
  }
}

}  // namespace sheen::generator::passes
