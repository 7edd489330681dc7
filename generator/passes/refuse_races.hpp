// Refuses a thread loop in which one thread is sure to write what another reads or writes. It works out the places that
// a few threads of the first group reach, on the first trip of every loop. What depends on data proves nothing.
#pragma once

#include <sheen/generator/ir/narrowing.hpp>
#include <sheen/generator/passes/loops.hpp>
#include <sheen/generator/passes/uniformity.hpp>
#include <sheen/generator/support/name.hpp>
#include <sheen/generator/support/refusal.hpp>

namespace sheen::generator::passes {

class race_search {
 public:
  constexpr explicit race_search(ir::kernel& code) : code_(code), uniform_(code, code.functions.back()) {
    const int size = threads_.size();
    for (const int each : {0, 1, 2, 4, threads_.extents[0], size / 2, size - 1}) {
      if (each < size && !sample_.contains(each)) sample_.push(each);
    }
  }

  constexpr void run() {
    const ir::function& whole = code_.functions.back();
    for (value each = at_[whole.self].next; each != whole.last && budget_ > 0; each = at_[each].next) {
      const ir::instruction& it = at_[each];
      if (it.code >= opcode::phase) {
        follow(each);
      } else if ((it.code == opcode::read || it.code == opcode::write) && phase_ && code_.object_of(it.a).is_writable) {
        accesses_.push({each, condition_});
      }
    }
  }

 private:
  /// `number` more than `base`, which is the same in all threads, or none.
  struct estimate {
    bool is_examined = false, is_known = false;
    std::uint32_t number = 0;
    value base{};
  };

  /// One of those under which some code runs. Without a `test` it may or may not hold.
  struct condition {
    value test{};
    bool holds = false, is_in_phase = false;
    int outer = 0;
  };

  struct access {
    value which;
    int condition;
  };

  struct visit {
    value which;
    int thread;
    value base;
    std::int64_t byte;
  };

  struct region {
    value opener;
    int outer;  ///< The conditions around it.
    bool is_left = false;
  };

  constexpr int with(int outer, value test, bool holds) { return conditions_.add({test, holds, phase_ != 0, outer}); }

  constexpr void follow(value each) {
    const ir::instruction& it = at_[each];
    if (it.code == opcode::phase && ir::phase(it.bits) == ir::phase::threads) phase_ = each;
    if (it.code == opcode::end_phase && it.region == phase_) end_phase();
    if (it.code < opcode::if_) return;
    if (it.code < opcode::else_) open_.push({each, condition_});
    if (it.code == opcode::if_ || it.code == opcode::break_unless) condition_ = with(condition_, it.a, true);
    if (it.code == opcode::else_) condition_ = with(open_.back().outer, at_[it.region].a, false);
    if (it.code == opcode::end) {
      const region ended = open_.pop();
      condition_ = ended.is_left ? with(ended.outer, {}, false) : ended.outer;
    }
    for (int i = open_.size() - 1; it.code >= opcode::break_ && open_[i].opener != it.region; --i)
      open_[i].is_left = true;
  }

  constexpr void end_phase() {
    phase_ = {};
    list<visit> visits;
    for (const access& each : accesses_) {
      const ir::instruction& it = at_[each.which];
      bool is_written = false;
      for (const access& other : accesses_)
        is_written = is_written || (at_[other.which].a == it.a && at_[other.which].c);
      for (int i = 0; is_written && i < sample_.size() && budget_ > 0; ++i) {
        if (!is_reached(each.condition, sample_[i])) continue;
        const estimate index = it.b ? estimate_of(it.b, sample_[i]) : estimate{true, true};
        if (!index.is_known) break;
        const std::int64_t byte =
            (std::int64_t{static_cast<std::int32_t>(index.number)} * it.scale) + static_cast<std::int64_t>(it.bits);
        visits.push({each.which, sample_[i], index.base, byte});
        compare(visits);
      }
    }
    accesses_.truncate(0);
  }

  /// The last with an earlier one at its place.
  constexpr void compare(const list<visit>& visits) {
    const visit& later = visits.back();
    const ir::instruction& b = at_[later.which];
    int& slot = places_[later.byte, (std::uint64_t(b.a) << 32) | unsigned(later.base)];
    if (slot > 0 && slot < visits.size() && visits[slot - 1].byte == later.byte &&
        visits[slot - 1].base == later.base) {
      const visit& earlier = visits[slot - 1];
      const ir::instruction& a = at_[earlier.which];
      // Threads that all store one value leave what a plain loop does.
      const bool agree = a.c == b.c && !(a.c && uniform_.varies(a.c));
      if (a.a == b.a && (!later.base || a.scale == b.scale) && earlier.thread != later.thread && !agree)
        refuse_race(a.c ? earlier : later, a.c ? later : earlier);
      if (a.a == b.a && a.c && !b.c) return;
    }
    slot = visits.size();
  }

  [[noreturn]] constexpr void refuse_race(const visit& writer, const visit& other) const {
    refuse(at_[writer.which].where,
           "the threads of this loop race: thread " + decimal(writer.thread) + " writes here what thread " +
               decimal(other.thread) + (at_[other.which].c ? " writes too" : " reads") + ", and they run at once",
           "give each thread its own element, read and write in separate thread loops, or use std::atomic_ref");
  }

  /// Code that the whole group may or may not come to is taken to matter.
  constexpr bool is_reached(int which, int thread) {
    for (; which != 0; which = conditions_[which].outer) {
      const condition& it = conditions_[which];
      const estimate found = it.test ? estimate_of(it.test, thread) : estimate{};
      if (found.is_known && !found.base ? (found.number != 0) != it.holds : it.is_in_phase) return false;
    }
    return true;
  }

  constexpr estimate estimate_of(value each, int thread) {
    const ir::instruction& it = at_[each];
    if (it.is_constant) return {true, it.of <= ir::int32, static_cast<std::uint32_t>(it.bits)};
    estimate& known = estimates_[each, thread];
    if (known.is_examined || --budget_ < 0 || depth_ == depth_limit) return known;
    const scoped_value deeper(depth_, depth_ + 1);
    estimate found = it.of == ir::int32 || it.of == ir::boolean ? compute(each, thread) : estimate{};
    if (!found.is_known && it.of == ir::int32 && !uniform_.varies(each)) found = {true, true, 0, each};
    found.is_examined = true;
    return known = found;
  }

  constexpr estimate compute(value each, int thread) {
    const ir::instruction& it = at_[each];
    const auto exactly = [](std::uint64_t number) { return estimate{true, true, static_cast<std::uint32_t>(number)}; };
    if (each == threads_.index) return exactly(thread);
    if (it.code == opcode::built_in && ir::built_in(it.bits) == ir::built_in::group_position) return exactly(0);
    if (it.code == opcode::argument && 4 * it.bits < offsetof(kernel_abi::group_header, count)) return exactly(0);
    if (it.code == opcode::guard || it.code == opcode::copy)
      return estimate_of(it.code == opcode::copy ? it.a : it.b, thread);
    if (it.code == opcode::carried) {
      const value first = yielded_before(code_, it.region, each);
      return first ? estimate_of(first, thread) : estimate{};
    }
    if (it.code < opcode::negate || it.code > opcode::select) return {};
    const estimate a = estimate_of(it.a, thread);
    if (!a.is_known) return {};
    if (it.code == opcode::select) return estimate_of(a.number != 0 ? it.b : it.c, thread);
    const estimate b = it.b ? estimate_of(it.b, thread) : exactly(0);
    const bool keeps_base = it.code == opcode::add ? !a.base || !b.base : it.code == opcode::subtract && !b.base;
    if (!b.is_known || ((a.base || b.base) && !keeps_base)) return {};
    const number_format format = ir::format_of(at_[it.a].of, it.is_signed);
    const folded result = fold(operation(it.code), wrapped(a.number, format), wrapped(b.number, format), format);
    return {true, result.known, static_cast<std::uint32_t>(result.bits), a.base ? a.base : b.base};
  }

  static constexpr int depth_limit = 40;

  ir::kernel& code_;
  const items_of<ir::instruction>& at_ = code_.at;
  const ir::workgroup& threads_ = code_.threads;
  uniformity uniform_;
  list<int> sample_;
  pool<condition> conditions_;
  list<region> open_;
  list<access> accesses_;  ///< Of the phase under way.
  table<estimate> estimates_;
  table<int> places_;  ///< One more than the number of a visit there, which may be of an earlier phase.
  value phase_{};
  int condition_ = 0, depth_ = 0;
  int budget_ = 3000;  ///< Of estimates, which cost compile time.
};

constexpr void refuse_races(ir::kernel& code) {
  if (code.threads.size() > 1) race_search(code).run();
}

}  // namespace sheen::generator::passes
