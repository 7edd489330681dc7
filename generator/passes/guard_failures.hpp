// Replaces each `check`. A compute shader cannot be stopped, and a thread that left early would miss its barriers. So
// after a failed check an invocation sets a flag and runs on, harmlessly: it addresses only first words, divides by
// one, enters no loop and changes nothing that other threads can see. Code that no check can precede gets no guards.
//
// It puts loops and phases in branches, so it runs while their values still get out through variables.
#pragma once

#include <cstdint>

#include <sheen/generator/ir/builder.hpp>

namespace sheen::generator::passes {

class failure_guards {
 public:
  constexpr explicit failure_guards(ir::builder& out) : code_(out.code), compute_(out.compute), at_(out.code.at) {}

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
  using value = ir::value;
  using opcode = ir::opcode;

  struct open_region {
    bool may_have_failed, is_uniform;
  };

  constexpr void visit(value each) {
    ir::instruction& it = at_[each];
    code_.cursor = each;
    code_.where = it.where;
    switch (it.code) {
      case opcode::check: return set_unless(each);
      case opcode::call:
        follows_check_[it.a] = follows_check_[it.a] || may_have_failed_;
        may_have_failed_ = may_have_failed_ || code_.function_of(it.a).has_checks;
        return;
      case opcode::phase:
      case opcode::loop:
        open_.push({may_have_failed_, is_uniform_});
        may_have_failed_ = false;
        if (it.code == opcode::phase) is_uniform_ = ir::phase(it.bits) == ir::phase::subgroups;
        return;
      case opcode::end_phase: return close(at_[it.region].next, each);
      case opcode::end:
        if (at_[it.region].code != opcode::loop) return;
        // A trip in which a check fails is the last, so each starts with no need of guards.
        if (may_have_failed_) it.a = compute_.both(it.a, is_clear());
        return close(it.region, it.next);
      default:
        if (may_have_failed_) guard(each);
    }
  }

  constexpr void guard(value each) {
    ir::instruction& it = at_[each];
    switch (it.code) {
      case opcode::divide:
      case opcode::remainder:
        if (!ir::is_float(it.of) && !is_safe_divisor(at_[it.b])) it.b = guarded(it.b, 1);
        return;
      case opcode::load:
      case opcode::store:
        if (it.b) it.b = guarded(it.b, 0);
        return;
      case opcode::read: return guard_read(each);
      case opcode::atomic:
      case opcode::write:
        if (!code_.object_of(it.a).needs_barriers) return;
        if (it.of != ir::none) return guard_atomic(each);
        [[fallthrough]];
      case opcode::print: return unless_failed(each, it.next);
      default: return;
    }
  }

  static constexpr bool is_safe_divisor(const ir::instruction& it) {
    return it.is_constant && it.bits != 0 && it.bits != (it.of == ir::int64 ? ~std::uint64_t{0} : 0xFFFFFFFF);
  }

  constexpr void guard_read(value each) {
    ir::instruction& it = at_[each];
    const ir::memory_object& object = code_.object_of(it.a);
    const bool is_within =
        it.b ? at_[it.b].code == opcode::neighbour_index
             : it.bits == 0 || object.kind == ir::space::neighbour || object.kind == ir::space::arguments;
    if (!is_within) {
      const auto offset = static_cast<std::int64_t>(it.bits);
      const int unit = static_cast<int>(ir::common_divisor(ir::common_divisor(it.scale, offset), 16));
      it.b = guarded(compute_.offset_in(unit, it.b, it.scale, offset), 0);
      it.scale = unit;
      it.bits = 0;
    }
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
    may_have_failed_ = true;
  }

  constexpr void close(value first, value past) {
    const open_region ended = open_.pop();
    is_uniform_ = ended.is_uniform;
    if (!ended.may_have_failed) return;
    unless_failed(first, past);
    may_have_failed_ = true;
  }

  constexpr void unless_failed(value first, value past) {
    code_.cursor = first;
    const value clear = code_.begin_if(is_clear());
    code_.cursor = past;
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
  list<open_region> open_;
  bool may_have_failed_ = false;
  bool is_uniform_ = true;  ///< Several threads run this code as one.
};

constexpr void guard_failures(ir::builder& out) {
  if (out.code.functions.back().has_checks) failure_guards(out).run();
}

}  // namespace sheen::generator::passes
