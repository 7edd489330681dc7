// Checks and messages in a workgroup kernel. A thread that fails tells its subgroup or its group at the end of the
// thread loop, and then all of them count as failed. So none reads what it left unwritten, and code outside the loops
// stays uniform. Phases are counted as they run, which also puts the messages in order.
#pragma once

#include <cstdint>
#include <utility>

#include <sheen/generator/passes/report_writer.hpp>
#include <sheen/generator/passes/skip_after_checks.hpp>

namespace sheen::generator::passes {

class failure_sharing {
 public:
  constexpr failure_sharing(ir::builder& out, ir::function& whole)
      : out_(out), whole_(whole), edited_(out.code, whole) {}

  constexpr void run() {
    const value first = at_[whole_.prologue].next;
    code_.cursor = first;
    code_.where = {};
    code_.store(phase_, code_.number(0));
    code_.store(element_, code_.number(none));
    if (whole_.has_prints) code_.store(code_.global(ir::global::place), threads_.group_index);
    set_order();
    const value start = code_.marker();
    for (value each = first, next{}; each != whole_.last; each = next) {
      next = at_[each].next;
      if (at_[each].code >= opcode::call) visit(each);
    }
    code_.cursor = whole_.last;
    if (checks_ > checks_in_loops_) own_up({});
    for (const value each : stops_) {
      if (const value opener = skip_after(code_, each)) code_.at[opener].is_plain = true;
    }
    if (!stop_) return;
    code_.cursor = start;
    update_stop(atomic_operation::store, code_.number(none));
    code_.emit(opcode::barrier, ir::none);
  }

 private:
  using level = ir::level;

  static constexpr std::uint32_t none = 0xFFFFFFFF;
  /// The flag of a thread whose failure is in the report, or was another's.
  static constexpr std::uint32_t reported = 0xFFFFFFFF;

  struct open_phase {
    level outer;
    value number;  ///< None unless the whole group runs it.
    int checks_before;
    value failure_before;
  };

  constexpr void visit(value each) {
    const ir::instruction& it = at_[each];
    code_.cursor = each;
    if (it.code == opcode::check || (it.code == opcode::call && code_.function_of(it.a).has_checks)) {
      ++checks_;
    } else if (it.code == opcode::work_on) {
      code_.store(element_, compute_.select(compute_.is_zero(failure()), it.a, code_.load(element_)));
      code_.remove(each);
    } else if (it.code == opcode::phase && ir::phase(it.bits) != ir::phase::leader) {
      if (level_ == level::group &&
          std::exchange(group_checks_owned_, checks_ - checks_in_loops_) < checks_ - checks_in_loops_)
        own_up({});
      const bool is_of_group = level_ == level::group;
      open_.push(
          {level_, is_of_group ? next_phase() : value{}, checks_, is_of_group && forgets_ ? failure() : value{}});
      level_ = ir::phase(it.bits) == ir::phase::threads ? level::thread : level::subgroup;
      code_.cursor = it.next;
      code_.store(element_, code_.number(none));
      set_order();
    } else if (it.code == opcode::end_phase && ir::phase(at_[it.region].bits) != ir::phase::leader) {
      end_phase(each, open_.pop());
    }
  }

  constexpr void end_phase(value end, const open_phase& ended) {
    const int checks = checks_ - ended.checks_before;
    const bool is_last = ends_kernel(end);
    if (checks > 0) own_up(is_last || forgets_ ? value{} : ended.number);
    level_ = ended.outer;
    code_.cursor = at_[end].next;
    if (ended.number && whole_.has_prints) next_phase();
    set_order();
    if (ended.number) checks_in_loops_ += checks;
    if (checks == 0 || is_last) return;
    if (ended.failure_before) return code_.store(code_.global(ir::global::failure), ended.failure_before);
    const value goes_on = ended.number ? group_goes_on(ended.number) : subgroup_goes_on();
    const value stops = code_.emit(opcode::check, ir::none, goes_on, {}, {}, reported);
    if (ended.number) stops_.push(stops);
  }

  [[nodiscard]] constexpr bool ends_kernel(value each) const {
    for (;;) {
      const ir::instruction& it = at_[each = at_[each].next];
      const bool leaves_branch = it.code == opcode::end && at_[it.region].code != opcode::loop;
      if (it.code == opcode::else_) each = at_[it.region].region;
      if (it.code != opcode::marker && it.code != opcode::else_ && !leaves_branch) return it.code == opcode::return_;
    }
  }

  /// Devices have multiples of 16 KiB, so a kernel that fills one has no room for the word that stops its group. A
  /// thread that has reported its failure then goes on with the others, which is safe while each access has its check.
  [[nodiscard]] constexpr bool must_forget() const {
    std::int64_t size = 0;
    for (int i = 1; i < code_.objects.size(); ++i) {
      const ir::memory_object& it = code_.objects[i];
      if (it.kind == ir::space::shared && !it.is_per_subgroup) size += it.size;
    }
    return size > 0 && size % 16384 == 0 && !out_.skips_checks && !out_.has_contracts;
  }

  constexpr value failure() { return code_.load(code_.global(ir::global::failure)); }

  constexpr value next_phase() {
    const value next = compute_.plus(code_.load(phase_), 1);
    code_.store(phase_, next);
    return next;
  }

  /// What all the threads of a group or a subgroup run, its first one prints.
  constexpr void set_order() {
    if (!whole_.has_prints) return;
    const value is_first = level_ == level::thread
                               ? code_.truth(true)
                               : compute_.is_zero(level_ == level::group ? threads_.index : threads_.lane);
    code_.store(code_.global(ir::global::thread),
                compute_.select(is_first, threads_.index, code_.number(report_writer::silent)));
  }

  /// Records this thread's failure, if it has one. With a `phase`, the group is to stop after that.
  constexpr void own_up(value phase) {
    const value number = failure();
    const value failed = code_.begin_if(compute_.is_not_zero(number));
    const value is_new = code_.begin_if(compute_.below(number, code_.number(reported)));
    const value group = threads_.group_index;
    const value fits = compute_.below(group, code_.number(none / threads_.size()));
    const value thread =
        compute_.select(fits, compute_.add(compute_.times(group, threads_.size()), threads_.index), code_.number(none));
    const bool is_thread = level_ == level::thread;
    report_.record(number, is_thread ? code_.load(element_) : value{}, group, is_thread ? thread : value{});
    code_.end(is_new);
    code_.store(code_.global(ir::global::failure), code_.number(reported));
    if (phase) update_stop(atomic_operation::min, phase);
    code_.end(failed);
  }

  // The word holds the first phase in which a thread failed. One that runs ahead and fails in a later phase does not
  // change the answer for the others, which saves a second barrier.
  constexpr value group_goes_on(value phase) {
    code_.emit(opcode::barrier, ir::none);
    return compute_.below(phase, update_stop(atomic_operation::load, {}));
  }

  constexpr value subgroup_goes_on() {
    const value votes = code_.emit(opcode::ballot, ir::int32x4, compute_.is_not_zero(failure()));
    value any = code_.extract(votes, ir::int32, 0);
    for (int i = 1; i < 4; ++i) any = compute_.merge(any, code_.extract(votes, ir::int32, i));
    return compute_.is_zero(any);
  }

  constexpr value update_stop(atomic_operation how, value operand) {
    if (!stop_)
      stop_ = code_.memory({.kind = ir::space::shared, .size = 4, .is_writable = true, .needs_barriers = false});
    return code_.atomic(how, ir::int32, {stop_}, operand);
  }

  ir::builder& out_;
  ir::function& whole_;
  ir::editing edited_;
  ir::kernel& code_ = out_.code;
  ir::arithmetic& compute_ = out_.compute;
  const items_of<ir::instruction>& at_ = code_.at;
  const ir::workgroup& threads_ = code_.threads;
  report_writer report_{out_};
  value phase_ = code_.global(ir::global::phase), element_ = code_.global(ir::global::element);
  value stop_{};
  list<open_phase> open_;
  list<value> stops_;  ///< The checks that the whole group has passed a phase.
  level level_ = level::group;
  int checks_ = 0, checks_in_loops_ = 0, group_checks_owned_ = 0;
  bool forgets_ = must_forget();
};

constexpr void share_failures(ir::builder& out) {
  ir::function& whole = out.code.functions.back();
  if (whole.has_checks || whole.has_prints) failure_sharing(out, whole).run();
}

}  // namespace sheen::generator::passes
