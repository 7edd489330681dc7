// Replaces each `check`. A compute shader cannot be stopped, and a thread that left early would miss its barriers. So
// after a failed check an invocation sets a flag and runs on, harmlessly: it leaves its loops, and changes nothing that
// other threads can see. Its reads and divisions have guards of their own, unless the kernel has unchecked code: then
// it addresses only first words, and divides by one. Code that no check can precede is left alone.
#pragma once

#include <cstdint>
#include <utility>

#include <sheen/generator/ir/builder.hpp>
#include <sheen/generator/passes/loops.hpp>

namespace sheen::generator::passes {

class failure_guards {
 public:
  constexpr explicit failure_guards(ir::builder& out)
      : code_(out.code), compute_(out.compute), at_(out.code.at), guards_all_(out.skips_checks) {}

  // Callers come first, since a function needs guards if any of them may have failed.
  constexpr void run() {
    at_[flag_].has_effects = true;  // The entry point loads it.
    for (int which = code_.functions.size() - 1; which >= 0; --which) {
      ir::function& whole = code_.functions[which];
      may_have_failed_ = follows_check_[whole.self];
      if (!whole.has_checks && !may_have_failed_) continue;
      const ir::editing edited(code_, whole);
      for (value each = at_[whole.self].next, next{}; each != whole.last; each = next) {
        next = at_[each].next;
        if (at_[each].code >= opcode::load || at_[each].code == opcode::divide || at_[each].code == opcode::remainder)
          visit(each);
      }
    }
    code_.cursor = code_.functions.back().prologue;
    code_.where = {};
    code_.store(flag_, code_.number(0));
  }

 private:
  struct open_loop {
    bool may_have_failed;
    value test;  ///< None unless it comes first.
  };

  /// Before an `if_`, and from its `else_` on, after its first arm.
  struct arm_state {
    bool may_have_failed, fails_alone;
  };

  constexpr void visit(value each) {
    ir::instruction& it = at_[each];
    code_.cursor = each;
    code_.where = it.where;
    switch (it.code) {
      case opcode::check: return set_unless(each);
      case opcode::call:
        follows_check_[it.a] = follows_check_[it.a] || may_have_failed_;
        if (code_.function_of(it.a).has_checks) note_check();
        return;
      case opcode::phase:
        phases_.push(is_uniform_);
        fails_alone_ = fails_alone_ && !is_uniform_;
        is_uniform_ = ir::phase(it.bits) == ir::phase::subgroups;
        return;
      case opcode::end_phase: is_uniform_ = phases_.pop(); return;
      case opcode::if_:
        arms_.push({may_have_failed_, fails_alone_});
        may_have_failed_ = may_have_failed_ && !it.is_plain;
        return;
      case opcode::else_:
        std::swap(arms_.back().may_have_failed, may_have_failed_);
        std::swap(arms_.back().fails_alone, fails_alone_);
        return;
      case opcode::loop: return begin_loop(each);
      case opcode::break_unless:
        if (!loops_.empty() && each == loops_.back().test) may_have_failed_ = false;
        return;
      case opcode::end:
        if (at_[it.region].code == opcode::loop) end_loop(each, loops_.pop());
        if (at_[it.region].code == opcode::if_) join(arms_.pop());
        return;
      default:
        if (it.code == opcode::read && at_[it.b].code == opcode::guard && !(may_have_failed_ && guards_all_))
          keep_near(it);
        if (may_have_failed_) guard(each);
    }
  }

  constexpr void join(const arm_state& other) {
    may_have_failed_ = may_have_failed_ || other.may_have_failed;
    fails_alone_ = fails_alone_ || other.fails_alone;
  }

  constexpr void note_check() { may_have_failed_ = fails_alone_ = true; }

  // A driver unrolls a loop of few trips only if nothing else ends it.
  constexpr void begin_loop(value opener) {
    const bool runs_on = at_[opener].is_natural;
    const loop_test test = runs_on ? loop_test{} : test_of(code_, opener);
    if (runs_on && has_check(opener)) note_check();
    loops_.push({may_have_failed_, test.is_first ? test.exit : value{}});
  }

  [[nodiscard]] constexpr bool has_check(value loop) const {
    for (value each = loop; each != at_[loop].region; each = at_[each].next) {
      const ir::instruction& it = at_[each];
      if (it.code == opcode::check || (it.code == opcode::call && code_.function_of(it.a).has_checks)) return true;
    }
    return false;
  }

  /// A trip in which a check fails is the last, so each starts with no need of guards.
  constexpr void end_loop(value end, const open_loop& ended) {
    may_have_failed_ = may_have_failed_ || ended.may_have_failed;
    if (!may_have_failed_ || at_[at_[end].region].is_natural) return;
    const value exit = ended.test ? ended.test : end;
    code_.cursor = before_yields(code_, exit);
    const value before = at_[exit].a;
    at_[exit].a = compute_.both(before, is_clear());
    for (value each = at_[end].next; !before && at_[each].code == opcode::result; each = at_[each].next)
      code_.yield_before(end, each, code_.constant(at_[each].of, 0));
  }

  constexpr void guard(value each) {
    ir::instruction& it = at_[each];
    switch (it.code) {
      case opcode::divide:
      case opcode::remainder:
        if (guards_all_ && !ir::is_float(it.of) && !is_safe_divisor(at_[it.b])) it.b = guarded(it.b, 1);
        return;
      case opcode::load:
      case opcode::store:
        if (guards_all_ && it.b) it.b = guarded(it.b, 0);
        return;
      case opcode::read: return guard_read(each);
      case opcode::atomic:
      case opcode::write: {
        const ir::memory_object& object = code_.object_of(it.a);
        // A group that has failed as a whole may spoil its own memory.
        const bool is_own = object.kind == ir::space::shared && !fails_alone_ && !is_uniform_ && !guards_all_ &&
                            it.code == opcode::write;
        if (!object.needs_barriers || is_own) return;
        if (at_[it.b].code == opcode::guard) it.b = at_[it.b].b;
        return it.of != ir::none ? guard_atomic(each) : unless_failed(each);
      }
      case opcode::print: return unless_failed(each);
      default: return;
    }
  }

  static constexpr bool is_safe_divisor(const ir::instruction& it) {
    return it.is_constant && it.bits != 0 && it.bits != (it.of == ir::int64 ? ~std::uint64_t{0} : 0xFFFFFFFF);
  }

  /// A guard leads to an array's first element, but an empty array has only its spare bytes.
  constexpr void keep_near(ir::instruction& read) {
    const ir::instruction& index = at_[read.b];
    if (code_.object_of(read.a).kind != ir::space::array || !at_[index.c].is_constant) return;
    const std::int64_t end =
        (signed_bits(at_[index.c]) * read.scale) + static_cast<std::int64_t>(read.bits) + ir::size_of(read.of);
    if (end + (read.scale % 4 != 0 ? 4 : 0) > kernel_abi::buffer_alignment) redirect(read, index.b, index.a);
  }

  constexpr void redirect(ir::instruction& read, value index, value holds) {
    const auto offset = static_cast<std::int64_t>(read.bits);
    int unit = static_cast<int>(ir::common_divisor(read.scale, 16));
    if ((offset & (unit - 1)) + ir::size_of(read.of) > unit) unit = static_cast<int>(ir::common_divisor(unit, offset));
    read.b = code_.emit(opcode::guard, ir::int32, holds, compute_.offset_in(unit, index, read.scale, offset),
                        code_.number(0));
    read.scale = unit;
    read.bits = offset & (unit - 1);
  }

  constexpr void guard_read(value each) {
    ir::instruction& it = at_[each];
    const ir::memory_object& object = code_.object_of(it.a);
    it.is_plain = true;
    const bool is_within =
        it.b ? at_[it.b].code == opcode::neighbour_index
             : it.bits == 0 || object.kind == ir::space::neighbour || object.kind == ir::space::arguments;
    if (guards_all_ && !is_within) redirect(it, it.b, is_clear());
    // Another group may be changing the word that is read after a failure, and the threads have to agree.
    if (is_uniform_ && object.is_writable && it.of != ir::int32x2 && it.of != ir::int32x4)
      code_.replace(each, guarded(code_.clone(each), 0));
  }

  constexpr void guard_atomic(value each) {
    const value clear = code_.begin_if(is_clear());
    const value old = code_.clone(each);
    const value middle = code_.control(opcode::else_, clear);
    code_.end(clear);
    code_.replace(each, code_.merge(middle, old, code_.constant(at_[each].of, 0)));
  }

  /// After a failure the condition may be undefined, so the earlier one decides first.
  constexpr void set_unless(value check) {
    const value found = compute_.select(at_[check].a, code_.number(0), code_.constant(ir::int32, at_[check].bits));
    const value before = may_have_failed_ ? code_.load(flag_) : code_.number(0);
    code_.store(flag_, compute_.select(compute_.is_zero(before), found, before));
    code_.remove(check);
    note_check();
  }

  constexpr void unless_failed(value each) {
    const value clear = code_.begin_if(is_clear());
    code_.cursor = at_[each].next;
    code_.end(clear);
  }

  constexpr value is_clear() { return compute_.is_zero(code_.load(flag_)); }

  constexpr value guarded(value scalar, std::uint32_t harmless) {
    return code_.emit(opcode::guard, at_[scalar].of, is_clear(), scalar, code_.constant(at_[scalar].of, harmless));
  }

  ir::kernel& code_;
  ir::arithmetic& compute_;
  items_of<ir::instruction>& at_;
  value flag_ = code_.global(ir::global::failure);  ///< Zero, or the number of the first check that failed.
  table<bool> follows_check_;                       ///< For each function.
  list<open_loop> loops_;
  list<arm_state> arms_;
  list<bool> phases_;
  bool guards_all_;
  bool may_have_failed_ = false;
  bool fails_alone_ = false;  ///< The failure may be in the phase under way, so that other threads know nothing of it.
  bool is_uniform_ = true;    ///< Several threads run this code as one.
};

constexpr void guard_failures(ir::builder& out) {
  if (out.code.functions.back().has_checks) failure_guards(out).run();
}

}  // namespace sheen::generator::passes
