// Removes the checks that are sure to hold, with their guards, and hoists others out of their loops. A check that
// follows from earlier ones goes too, but its guard stays. The rest are numbered for the report. On the
// way, a signed division of numbers that cannot be negative becomes an unsigned one, which is cheaper.
//
// It counts on `guard_failures` to keep an invocation that has failed out of loops, all but those of few trips.
#pragma once

#include <algorithm>

#include <sheen/generator/ir/builder.hpp>
#include <sheen/generator/passes/hoist_checks.hpp>
#include <sheen/generator/passes/inequalities.hpp>
#include <sheen/generator/passes/merge_checks.hpp>

namespace sheen::generator::passes {

class check_removal {
 public:
  constexpr explicit check_removal(ir::builder& out) : out_(out) {}

  constexpr void run(ir::function& whole) {
    const ir::editing edited(code_, whole);
    check_merging(code_, compute_).run();
    const ranges::state start = ranges_.now();
    const ir::workgroup& threads = code_.threads;
    if (threads.lane) {
      ranges_.assume({opcode::less, threads.lane, threads.subgroup_size, true, false});
      ranges_.assume({opcode::less, threads.subgroup, threads.subgroup_count, true, false});
    }
    code_.current.has_checks = false;
    walk(at_[whole.self].next, whole.last);
    ranges_.go_back(start);
  }

 private:
  /// A loop of more trips ends when a check fails.
  static constexpr int few_trips = 256;

  struct region {
    value opener{};
    ranges::state outer{};
    int outer_doubts = 0, first_assumption = 0;
    int inner_loop = -1;   ///< In `open_`, itself included, unless a phase lies between.
    bool is_left = false;  ///< An exit may have skipped the rest of it.
    bool first_arm_leaves = false;
    // Of a loop.
    loop_test test{};
    counted_loop counted{};  ///< It has a `marker` if checks can be hoisted.
    ranges::state body{};
    bool is_in_body = false;
    value start{};  ///< What stands before the hoisted code.
  };

  constexpr void walk(value first, value past) {
    for (value each = first, next{}; each != past; each = next) {
      ir::instruction& it = at_[each];
      next = it.next;
      if (at_[it.a].code == opcode::copy) it.a = at_[it.a].a;
      if (at_[it.b].code == opcode::copy) it.b = at_[it.b].a;
      if (at_[it.c].code == opcode::copy) it.c = at_[it.c].a;
      hoisting_.depths[each] = depth_ + 1;
      if (it.code == opcode::guard && ranges_[it.a].low > 0) {
        code_.replace(each, it.b);
      } else if (it.code == opcode::check) {
        check(each);
      } else if (it.code >= opcode::phase) {
        follow(each);
      } else if (it.of > ir::none && it.of <= ir::int32 && it.code != opcode::carried) {
        ranges_.evaluate(each);
      }
      if (it.code == opcode::call) {
        const ir::function& callee = code_.function_of(it.a);
        it.has_effects = callee.has_checks || callee.has_prints;
        code_.current.has_checks = code_.current.has_checks || callee.has_checks;
      }
      const bool divides = it.code == opcode::divide || it.code == opcode::remainder;
      if (divides && it.is_signed && it.of == ir::int32 && ranges_[it.a].low >= 0 && ranges_[it.b].low > 0)
        it.is_signed = false;
      if (divides || (it.code >= opcode::load && it.code != opcode::check)) latest_ = {};
    }
  }

  constexpr void check(value each) {
    ir::instruction& it = at_[each];
    const value whole = it.a;
    code_.cursor = each;
    code_.where = it.where;
    is_sure_ = true;
    it.a = reduce(it, whole);
    const int facts_before = ranges_.facts.size();
    ranges_.assume(whole, true, !is_sure_);
    for (int i = facts_before; !it.a && i < ranges_.facts.size(); ++i) ranges_.facts[i].is_proved = true;
    if (!it.a) return code_.remove(each);
    int& number = numbers_[it.bits];
    if (!number) {
      out_.check_sites.push(static_cast<int>(it.bits));
      number = out_.check_sites.size();
    }
    it.bits = number;
    code_.current.has_checks = true;
    out_.has_contracts = out_.has_contracts || !it.is_plain;
    if (latest_ && at_[latest_].bits == it.bits) {
      it.a = compute_.both(at_[latest_].a, it.a);
      code_.remove(latest_);
    }
    latest_ = each;
  }

  /// The part of a condition that is still to be checked here, if any.
  constexpr value reduce(const ir::instruction& check, value condition) {
    const ir::instruction& it = at_[condition];
    if (it.code == opcode::bit_and) {
      const value a = reduce(check, it.a), b = reduce(check, it.b);
      return a == it.a && b == it.b ? condition : compute_.both(a, b);
    }
    const proof found = prover_.prove(it.code == opcode::bit_or ? it.a : condition);
    if (found != proof::none) return is_sure_ = is_sure_ && found == proof::sure, value{};
    if (it.code == opcode::bit_or) {
      const ranges::state before = ranges_.now();
      assume(it.a, false);
      const value rest = reduce(check, it.b);
      assumptions_.pop();
      ranges_.go_back(before);
      return rest == it.b ? condition : rest ? compute_.either(it.a, rest) : rest;
    }
    return check.is_plain && hoist(check, condition) ? value{} : (is_sure_ = false, condition);
  }

  /// Out of a loop of few trips, which a failure does not end, it goes straight on to the next if it can.
  constexpr bool hoist(const ir::instruction& check, value condition) {
    const region* left = nullptr;
    for (int which = open_.empty() ? -1 : open_.back().inner_loop; which >= 0;
         which = which > 0 ? open_[which - 1].inner_loop : -1) {
      region& loop = open_[which];
      const assumption* past = left != nullptr ? assumptions_.begin() + left->first_assumption : assumptions_.end();
      if (!loop.counted.marker || !loop.is_in_body || std::any_of(&loop, open_.end(), is_left)) break;
      const value holds =
          hoisting_.hoist(loop.counted, condition, {assumptions_.begin() + loop.first_assumption, past});
      if (!holds) break;
      condition = holds;
      left = &loop;
      if (!at_[loop.opener].is_natural) break;
    }
    if (left == nullptr) return false;
    const ir::insertion before(code_, left->counted.marker);
    at_[code_.emit(opcode::check, ir::none, condition, {}, {}, check.bits)].is_plain = true;
    is_sure_ = is_sure_ && !at_[left->opener].is_natural;
    return true;
  }

  static constexpr bool is_left(const region& it) { return it.is_left; }

  constexpr void assume(value condition, bool holds) {
    ranges_.assume(condition, holds);
    assumptions_.push({condition, holds});
  }

  constexpr void follow(value each) {
    const ir::instruction& it = at_[each];
    switch (it.code) {
      case opcode::phase:
        open(each).inner_loop = -1;
        if (ir::phase(it.bits) == ir::phase::threads) begin_threads();
        return;
      case opcode::if_: return open(each), assume(it.a, true);
      case opcode::block: return void(open(each));
      case opcode::loop: return begin_loop(each);
      case opcode::else_:
        ranges_.middles[it.region] = each;
        open_.back().first_arm_leaves = leaves(each);
        restart(open_.back());
        return assume(at_[it.region].a, false);
      case opcode::step:
        if (open_.back().is_left) ranges_.go_back(open_.back().body);
        return;
      case opcode::end_phase:
      case opcode::end: return close(each);
      case opcode::break_unless:
        ranges_.assume(it.a, true);
        if (each == open_.back().test.exit) return begin_body(open_.back());
        [[fallthrough]];
      default:
        for (region& around : open_) around.is_left = around.is_left || around.opener == it.region;
    }
  }

  constexpr region& open(value opener) {
    open_.push({opener, ranges_.now(), prover_.first_doubted_fact, assumptions_.size(),
                open_.empty() ? -1 : open_.back().inner_loop});
    return open_.back();
  }

  constexpr void restart(const region& it) {
    ranges_.go_back(it.outer);
    prover_.first_doubted_fact = it.outer_doubts;
    assumptions_.truncate(it.first_assumption);
  }

  [[nodiscard]] constexpr bool leaves(value divider) const {
    do divider = at_[divider].previous;
    while (at_[divider].code == opcode::marker);
    return at_[divider].code == opcode::break_ || at_[divider].code == opcode::continue_;
  }

  constexpr void close(value end) {
    const region ended = open_.pop();
    const ir::instruction& opener = at_[ended.opener];
    restart(ended);
    if (opener.code == opcode::loop) --depth_;
    if (opener.code == opcode::if_ && (leaves(end) || ended.first_arm_leaves))
      ranges_.assume(opener.a, ranges_.middles[ended.opener] && !ended.first_arm_leaves);
    if (!ended.counted.is_empty) return;
    latest_ = {};
    walk(at_[ended.start].next, ended.counted.marker);
  }

  /// The invocations that only fill up a subgroup do not come here.
  constexpr void begin_threads() {
    const ir::workgroup& threads = code_.threads;
    ranges_.narrow(threads.index, 0, threads.size() - 1);
    for (int axis = 0; axis < 3; ++axis) ranges_.narrow(threads.coordinates[axis], 0, threads.extents[axis] - 1);
  }

  constexpr void begin_loop(value opener) {
    region& loop = open(opener);
    loop.inner_loop = open_.size() - 1;
    loop.test = test_of(code_, opener);
    loop.counted = {opener, ++depth_};
    loop.body = ranges_.now();
    bound_scaled(opener, at_[loop.test.exit].a);
    if (!loop.test.exit) return;
    const bool is_counted = bound_counters(loop, at_[loop.test.exit].a);
    if (!is_counted || !loop.test.is_first || !has_only_safety_checks(loop)) return;
    const ir::insertion before(code_, before_yields(code_, opener));
    loop.start = code_.marker();
    loop.counted.marker = code_.marker();
  }

  /// The strides of a tree, which halve, or double up to a limit.
  constexpr void bound_scaled(value loop, value condition) {
    const ir::instruction& test = at_[condition];
    for (value each = at_[loop].next; at_[each].code == opcode::carried; each = at_[each].next) {
      const value start = yielded_before(code_, loop, each);
      const ir::instruction& next = at_[yielded_before(code_, at_[loop].region, each)];
      if (!start || next.of != ir::int32 || next.a != each || !at_[next.b].is_constant) continue;
      const range first = ranges_[start];
      const std::int64_t by = signed_bits(at_[next.b]);
      if (first.low < 0 || by < 1 || by > 16) continue;
      if (next.code == opcode::divide || next.code == opcode::shift_right) ranges_.narrow(each, 0, first.high);
      const std::int64_t factor = next.code == opcode::multiply ? by : next.code == opcode::shift_left ? 1 << by : 0;
      if (factor == 0 || (test.code != opcode::less && test.code != opcode::less_equal) || test.a != each) continue;
      const range bound = ranges_[test.b];
      if (hoisting_.depths[test.b] == 0 && !at_[test.b].is_constant) continue;
      if (bound.low >= 0 && bound.high * factor <= INT_MAX)
        ranges_.narrow(each, first.low, std::max(first.high, bound.high * factor));
    }
  }

  /// Gives whether the condition is one test of a counter, which ends the loop before the counter wraps around.
  constexpr bool bound_counters(region& loop, value condition) {
    const ir::instruction& it = at_[condition];
    if (it.code == opcode::bit_and) return bound_counters(loop, it.a), bound_counters(loop, it.b), false;
    if (it.code == opcode::result && at_[it.region].code == opcode::if_) {
      const value second = yielded_before(code_, at_[it.region].region, condition);
      if (at_[second].is_constant && at_[second].bits == 0) bound_counters(loop, at_[it.region].a);
    }
    const counter_test test = counter_test_of(code_, loop.opener, condition);
    if (!test.counted) return false;
    const counter steps = counter_of(code_, test.counted);
    const range first = ranges_[steps.first], bound = ranges_[test.bound], step = ranges_[steps.step];
    const std::int64_t least = steps.subtracts ? -step.high : step.low, most = steps.subtracts ? -step.low : step.high;
    const bool is_up = least >= 0, is_fixed = hoisting_.is_invariant(loop.counted, test.bound);
    const bool is_even = at_[steps.step].is_constant && least != 0 && is_fixed;
    const bool is_strict = test.code != opcode::less_equal && test.code != opcode::greater_equal;
    const bool meets = test.code == opcode::not_equal && is_even && test.offset == 0 &&
                       prover_.leads_to(steps.first, test.bound, least);
    const bool nears = test.code != opcode::not_equal && (test.code < opcode::greater ? is_up : most <= 0);
    const std::int64_t last = (is_up ? bound.high - is_strict + most : bound.low + is_strict + least) - test.offset;
    const std::int64_t low = is_up ? first.low : meets ? bound.low : std::min(first.low, last);
    const std::int64_t high = !is_up ? first.high : meets ? bound.high : std::max(first.high, last);
    const bool has_signs = test.is_signed || meets || (bound.low >= 0 && low + test.offset >= 0);
    const bool fits = std::min(low, low + test.offset) >= INT_MIN && std::max(high, high + test.offset) <= INT_MAX;
    if (is_even) loop.counted.test = test;
    if (!(meets || nears) || !has_signs || !fits)
      return is_even && (least == 1 || least == -1) && is_strict && (nears || test.code == opcode::not_equal);

    ranges_.narrow(test.counted, low, high);
    ranges_.assume(is_up ? fact{opcode::less_equal, steps.first, test.counted, true, false}
                         : fact{opcode::less_equal, test.counted, steps.first, true, false});
    if (meets) met_ = test;
    if (is_even && (high - low) / (is_up ? least : -least) <= few_trips) at_[loop.opener].is_natural = true;
    return is_even;
  }

  constexpr void begin_body(region& loop) {
    if (met_.counted && at_[met_.counted].region == loop.opener) {
      // A whole step is left.
      const counter steps = counter_of(code_, met_.counted);
      const std::int64_t step = signed_bits(at_[steps.step]) * (steps.subtracts ? -1 : 1);
      const range bound = ranges_[met_.bound];
      ranges_.narrow(met_.counted, step > 0 ? INT_MIN : bound.low - step, step > 0 ? bound.high - step : INT_MAX);
      const value next = yielded_before(code_, at_[loop.opener].region, met_.counted);
      ranges_.evaluate(next);
      ranges_.assume(step > 0 ? fact{opcode::less_equal, next, met_.bound, true, false}
                              : fact{opcode::less_equal, met_.bound, next, true, false});
    }
    if (loop.test.is_first && !at_[loop.opener].is_natural) prover_.first_doubted_fact = ranges_.facts.size();
    loop.body = ranges_.now();
    loop.is_in_body = true;
  }

  /// And no other way out. A contract or a message must not be overtaken by a later trip's failure.
  [[nodiscard]] constexpr bool has_only_safety_checks(const region& loop) {
    const value end = at_[loop.opener].region;
    for (value each = at_[loop.test.exit].next; each != end; each = at_[each].next) {
      const ir::instruction& it = at_[each];
      if (it.code < opcode::call) continue;
      if (it.code >= opcode::if_ && it.code <= opcode::loop) owners_[each] = loop.opener;
      const bool exits = it.code >= opcode::break_ && owners_[it.region] != loop.opener &&
                         (it.code != opcode::continue_ || it.region != loop.opener);
      const bool reports =
          it.code == opcode::call && (code_.function_of(it.a).has_checks || code_.function_of(it.a).has_prints);
      if (exits || reports || it.code == opcode::print || it.code == opcode::work_on ||
          (it.code == opcode::check && !it.is_plain))
        return false;
    }
    return !at_[end].a;
  }

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  ir::arithmetic& compute_ = out_.compute;
  items_of<ir::instruction>& at_ = code_.at;
  ranges ranges_{code_};
  inequalities prover_{code_, ranges_};
  check_hoisting hoisting_{code_, compute_, ranges_};
  list<region> open_;
  list<assumption> assumptions_;
  zeroed<value> owners_;  ///< Of an opener: the loop as a part of which it was last looked at.
  table<int> numbers_;
  counter_test met_;  ///< The latest test by `!=` of a counter that is sure to meet its bound.
  value latest_{};    ///< A check that only arithmetic has followed.
  int depth_ = 0;
  bool is_sure_ = false;  ///< The condition under way holds even after a failure.
};

constexpr void remove_checks(ir::builder& out) {
  const auto needs_ranges = [](const ir::function& it) { return it.has_checks || it.has_signed_divisions; };
  bool has_work = false;
  for (const ir::function& each : out.code.functions) has_work = has_work || needs_ranges(each);
  if (!has_work) return;
  check_removal pass(out);
  for (ir::function& each : out.code.functions) {
    if (needs_ranges(each) && (each.calls > 0 || !each.label.empty() || &each == &out.code.functions.back()))
      pass.run(each);
  }
}

}  // namespace sheen::generator::passes
