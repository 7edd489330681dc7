// The threads of a workgroup kernel. Every invocation runs the whole kernel: code outside the thread loops computes the
// same in each, and the body of a thread loop runs once, for the invocation's own thread.
#pragma once

#include <sheen/generator/lower/flow.hpp>

namespace sheen::generator::lower {

class workgroup {
 public:
  /// The kernel's `threads` has its extents.
  constexpr workgroup(ir::builder& out, flow& control, bool has_subgroups)
      : threads(out.code.threads), code_(out.code), compute_(out.compute), flow_(control) {
    const ir::insertion first(code_, code_.current.prologue);
    has_subgroups ? number_by_subgroup() : void(threads.index = code_.built_in(ir::built_in::local_index));
    value rest = threads.index;
    for (int axis = 0, outer = threads.size(); axis < 3; ++axis) {
      const value extent = code_.number(threads.extents[axis]);
      outer /= threads.extents[axis];
      threads.coordinates[axis] = threads.extents[axis] == 1 ? code_.number(0)
                                  : outer == 1               ? rest
                                                             : compute_.remainder(rest, extent);
      rest = compute_.divide(rest, extent);
    }
  }

  /// Emits `body` as a phase, for those threads that run it.
  template <class Body> constexpr void in_phase(ir::phase kind, Body body) {
    const value opener = code_.emit(opcode::phase, ir::none, {}, {}, {}, static_cast<int>(kind));
    const value condition = kind == ir::phase::threads ? is_thread_
                            : kind == ir::phase::leader
                                ? compute_.is_zero(current == level::group ? threads.index : threads.lane)
                                : value{};
    const scoped_value outer_level(current, kind == ir::phase::subgroups ? level::subgroup : level::thread);
    const scoped_value outer_start(spread_start, kind != ir::phase::leader ? ++flow_.time : spread_start);
    ++code_.hazards;
    const fork some = condition ? flow_.begin_if(condition) : fork{};
    body();
    if (condition) flow_.end_if(some);
    code_.at[opener].region = code_.control(opcode::end_phase, opener);
  }

  /// The word that another lane of the subgroup has.
  constexpr value read_lane(value word, value source) {
    ++code_.hazards;
    return code_.emit(opcode::shuffle, ir::int32, word, source);
  }

  constexpr value ballot(value vote) {
    ++code_.hazards;
    return code_.emit(opcode::ballot, ir::int32x4, vote);
  }

  ir::workgroup& threads;

  level current = level::group;
  int spread_start = 0;  ///< The time at which the innermost loop over threads or subgroups began.

 private:
  static constexpr int largest_subgroup = 128;

  // A subgroup has no fixed relation to the local index, so threads are numbered by subgroup instead. The loader rounds
  // the group up to whole subgroups, and the invocations that this adds run no thread loop.
  constexpr void number_by_subgroup() {
    threads.subgroup_size = code_.built_in(ir::built_in::subgroup_size);
    threads.subgroup_count = code_.built_in(ir::built_in::subgroup_count);
    threads.subgroup = code_.built_in(ir::built_in::subgroup);
    threads.lane = code_.built_in(ir::built_in::lane);
    threads.index =
        compute_.natural(compute_.add(compute_.multiply(threads.subgroup, threads.subgroup_size), threads.lane));
    if (threads.size() % largest_subgroup == 0) return;
    // The first test is settled at load, so that a group of whole subgroups has no branch around its thread loops.
    const value count = code_.number(threads.size());
    const value none_added = compute_.equal(code_.built_in(ir::built_in::group_size), count);
    is_thread_ = compute_.either(none_added, compute_.below(threads.index, count));
  }

  ir::kernel& code_;
  ir::arithmetic& compute_;
  flow& flow_;
  value is_thread_{};
};

}  // namespace sheen::generator::lower
