// A stage that falls back on its own element at walls has a branch for each neighbour. This puts them all under one:
// their usual arms run first, as straight code, and only if some condition was wrong does the original code run.
#pragma once

#include <sheen/generator/passes/loops.hpp>
#include <sheen/generator/schedule/kernel/conjunction.hpp>
#include <sheen/generator/schedule/kernel/taps.hpp>

namespace sheen::generator::schedule {

class rare_branches {
 public:
  constexpr rare_branches(ir::builder& out, stages& fused) : out_(out), fused_(fused) {}

  constexpr void run() {
    if (fused_.inputs.rare_arms.size() < 2) return;
    const ir::editing edited(code_, code_.function_of(fused_.element.code));
    const scoped_value free(code_.cost);
    value first = at_[fused_.element.code].next;
    visit_region(first);
  }

 private:
  struct branch {
    value middle{};
    bool has_usual_arm = false, is_first_usual = false;
  };

  /// Goes on to the region's end, and tells whether it has a rare branch that is left alone.
  constexpr bool visit_region(value& each) {
    value first{}, last{};
    for (; at_[each].code != opcode::return_ && (at_[each].code < opcode::else_ || at_[each].code > opcode::end);
         each = at_[each].next) {
      const value opener = each;
      if (at_[each].code < opcode::if_ || at_[each].code > opcode::loop) continue;
      const bool in_first = visit_region(each = at_[each].next);
      const value middle = at_[each].code != opcode::end ? each : value{};
      const bool in_second = middle && visit_region(each = at_[each].next);
      if (at_[opener].code != opcode::if_) continue;
      const bool is_first_rare = fused_.inputs.rare_arms.contains(opener);
      const bool is_second_rare = middle && fused_.inputs.rare_arms.contains(middle);
      // Of a chain of tests, the arm that leads to the next test is the usual one.
      const bool is_rare = is_first_rare != is_second_rare || (!is_first_rare && in_first != in_second);
      branches_[opener] = {middle, is_rare, is_first_rare != is_second_rare ? is_second_rare : in_first};
      if (is_rare) first = first ? first : opener, last = opener;
    }
    if (first == last) return first != value{};
    value past = at_[at_[last].region].next;
    while (at_[past].code == opcode::result) past = at_[past].next;
    group(first, past);
    return false;
  }

  constexpr void group(value first, value past) {
    code_.cursor = first;
    conditions_.truncate(0);
    ++groups_;
    if (!copy(first, past)) return;
    const value all_usual = conjunction(out_).of(conditions_);
    if (at_[all_usual].is_constant) return;
    const value opener = code_.begin_if(all_usual), middle = code_.control(opcode::else_, opener);
    code_.cursor = past;
    code_.end(opener);
    const auto redirect = [&](value& used) {
      copied& it = copies_[used];
      if (it.group != groups_) return;
      if (!it.merged) it.merged = it.is_guessed ? code_.merge(middle, it.made, used) : it.made;
      used = it.merged;
    };
    for (value each = past; each; each = at_[each].next) {
      ir::instruction& it = at_[each];
      redirect(it.a), redirect(it.b), redirect(it.c);
      for (int i = it.operands; i != 0 && code_.operands[i]; ++i) redirect(code_.operands[i]);
    }
  }

  constexpr value copy_of(value each) { return copies_[each].group == groups_ ? copies_[each].made : each; }
  constexpr bool is_guessed(value each) { return copies_[each].group == groups_ && copies_[each].is_guessed; }

  /// Whether it can run on any operands.
  [[nodiscard]] constexpr bool is_harmless(const ir::instruction& it) const {
    if (it.code == opcode::call) {
      const ir::function& callee = code_.function_of(it.a);
      for (value each = at_[callee.self].next; each != callee.last; each = at_[each].next) {
        const opcode code = at_[each].code;
        const bool is_structure = code == opcode::result || code == opcode::yield || code >= opcode::if_;
        if (code == opcode::loop || !(is_structure || is_harmless(at_[each]))) return false;
      }
      return true;
    }
    const bool divides = (it.code == opcode::divide || it.code == opcode::remainder) && !ir::is_float(it.of);
    return it.code <= opcode::construct &&
           !(divides && !(at_[it.b].is_natural && at_[it.b].bits != 0 && at_[it.b].is_constant));
  }

  /// Without its branches. False if it cannot be; what it has emitted is then dead.
  constexpr bool copy(value first, value past) {
    for (value each = first; each != past; each = at_[each].next) {
      const ir::instruction& it = at_[each];
      if (it.code == opcode::if_) {
        if (!copy_branch(each)) return false;
        each = it.region;
      } else if (it.code != opcode::marker && it.code != opcode::yield && it.code != opcode::result) {
        if (!is_harmless(it)) return false;
        copy_instruction(each);
      }
    }
    return true;
  }

  constexpr void copy_instruction(value each) {
    const ir::instruction& it = at_[each];
    const value made = code_.clone(each);
    bool guesses = is_guessed(it.a) || is_guessed(it.b) || is_guessed(it.c);
    list<value> operands;
    for (int i = it.operands; i != 0 && code_.operands[i]; ++i) {
      guesses = guesses || is_guessed(code_.operands[i]);
      operands.push(copy_of(code_.operands[i]));
    }
    ir::instruction& own = at_[made];
    own.a = copy_of(it.a), own.b = copy_of(it.b), own.c = copy_of(it.c);
    own.named = {};
    if (it.operands) own.operands = code_.add_operands(operands.begin(), operands.size());
    copies_[each] = {groups_, made, guesses};
  }

  constexpr bool copy_branch(value opener) {
    const branch it = branches_[opener];
    const value end = at_[opener].region, middle = it.middle ? it.middle : end, condition = copy_of(at_[opener].a);
    const bool takes_first = !it.has_usual_arm || it.is_first_usual,
               takes_second = !it.has_usual_arm || !it.is_first_usual;
    if (it.has_usual_arm) require(condition, it.is_first_usual);
    if (takes_first && !copy(at_[opener].next, middle)) return false;
    if (takes_second && it.middle && !copy(at_[middle].next, end)) return false;
    for (value each = at_[end].next; at_[each].code == opcode::result; each = at_[each].next) {
      const value first = passes::yielded_before(code_, middle, each),
                  second = passes::yielded_before(code_, end, each);
      if (!first || !second || !it.middle) return false;
      const value made = it.has_usual_arm
                             ? copy_of(takes_first ? first : second)
                             : code_.emit(opcode::select, at_[each].of, condition, copy_of(first), copy_of(second));
      copies_[each] = {groups_, made,
                       it.has_usual_arm || is_guessed(at_[opener].a) || is_guessed(first) || is_guessed(second)};
    }
    return true;
  }

  /// Branches mostly test the same few things.
  constexpr void require(value condition, bool holds) {
    const ir::instruction& it = at_[condition];
    if (it.code == opcode::logical_not) return require(it.a, !holds);
    if (it.code == (holds ? opcode::bit_and : opcode::bit_or)) return require(it.a, holds), require(it.b, holds);
    if (!conditions_.contains({condition, holds})) conditions_.push({condition, holds});
  }

  struct copied {
    int group = 0;
    value made{};
    bool is_guessed = false;  ///< It is right only if all branches go their usual way.
    value merged{};
  };

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  items_of<ir::instruction>& at_ = code_.at;
  stages& fused_;
  table<branch> branches_;
  table<copied> copies_;
  list<conjunction::term> conditions_;
  int groups_ = 0;
};

}  // namespace sheen::generator::schedule
