// Puts a barrier before each phase that could otherwise collide with one that ran since the last. A read outside the
// thread loops counts as a phase of its own.
//
// Inner loops are settled first. What is left to do for an outer one then goes before the inner loop, not into it.
#pragma once

#include <utility>

#include <sheen/generator/passes/footprints.hpp>

namespace sheen::generator::passes {

class barrier_placement {
 public:
  constexpr barrier_placement(ir::kernel& code, const ir::function& whole)
      : code_(code), at_(code.at), footprints_(code, whole) {
    read_regions(whole);
  }

  constexpr void run() {
    for (const int scope : scopes_) settle(scope);
    code_.threads.shares_outputs = shares_outputs();
    code_.where = {};
    for (int at = 1; at < points_.size(); ++at) {
      const point& it = points_[at];
      if (!it.has_barrier) continue;
      const value barrier = it.kind == role::barrier ? it.first : emit_barrier(it);
      at_[barrier].releases = code_.threads.shares_outputs && follows_output(at);
    }
  }

 private:
  using value = ir::value;
  using opcode = ir::opcode;
  using level = ir::level;

  enum class role : std::uint8_t { join, kernel, loop, subgroups, threads, read, leader, barrier };

  /// The start of a phase or of a scope around phases, or a place where paths meet. They are numbered in order.
  struct point {
    role kind{};
    level within{};
    value first{};
    int scope = 0;
    int last = 0;  ///< Of a scope: the last point in it.
    int predecessors = 0;
    generator::run accesses{};
    bool has_barrier = false;
    int visits[2]{};
  };

  struct edge {
    int from = 0, next = 0;
  };

  /// The paths into the ends of a region.
  struct paths {
    int entry = 0;  ///< A point: the one before an `if_`, or the head of a loop.
    int to_end = 0, to_step = 0;
  };

  struct search {
    int subject;
    int scope;  ///< That it stays in.
    bool follows_loops;
    bool only_outputs = false;  ///< It looks at nothing else, and past every barrier.
  };

  constexpr value emit_barrier(const point& it) {
    code_.cursor = it.first;
    // A loop's first values stand just before it.
    while (at_[at_[code_.cursor].previous].code == opcode::yield) code_.cursor = at_[code_.cursor].previous;
    return code_.emit(opcode::barrier, ir::none, {}, {}, {}, static_cast<int>(it.within));
  }

  constexpr void read_regions(const ir::function& whole) {
    begin_scope(role::kernel, {});
    for (value each = at_[whole.self].next; each != whole.last; each = at_[each].next) {
      const ir::instruction& it = at_[each];
      if (it.code == opcode::phase && ir::phase(it.bits) != ir::phase::subgroups) {
        add_phase(ir::phase(it.bits) == ir::phase::leader ? role::leader : role::threads, each, it.region);
        each = it.region;
      } else if (is_common_access(it)) {
        add_phase(role::read, each, each);
      } else if (it.code >= opcode::barrier) {
        follow(each);
      }
    }
    end_scope();
  }

  constexpr void follow(value each) {
    const ir::instruction& it = at_[each];
    paths& region = regions_[it.code < opcode::else_ ? each : it.region];
    switch (it.code) {
      case opcode::barrier: points_[add(role::barrier, each)].has_barrier = true; return;
      case opcode::phase:
        begin_scope(role::subgroups, each);
        level_ = level::subgroup;
        return;
      case opcode::end_phase: level_ = level::group; return end_scope();
      case opcode::if_: region.entry = current_; return;
      case opcode::else_:
        region.to_end = with_edge(region.to_end);
        current_ = region.entry;
        region.entry = 0;
        return;
      case opcode::loop:
        begin_scope(role::loop, each);
        region.entry = join(0);
        return;
      case opcode::step: return void(join(region.to_step));
      case opcode::end: return end_region(it, region);
      case opcode::continue_:
        region.to_step = with_edge(region.to_step);
        current_ = 0;
        return;
      case opcode::break_:
        region.to_end = with_edge(region.to_end);
        current_ = 0;
        return;
      case opcode::break_unless: region.to_end = with_edge(region.to_end); return;
      default: return;
    }
  }

  constexpr void end_region(const ir::instruction& end, const paths& region) {
    if (at_[end.region].code != opcode::loop)
      return void(join(region.entry ? edges_.add({region.entry, region.to_end}) : region.to_end));
    points_[region.entry].predecessors = with_edge(points_[region.entry].predecessors);
    if (!end.a) current_ = 0;
    end_scope();
    join(region.to_end);
  }

  /// Adds the path from here, unless nothing comes here.
  constexpr int with_edge(int edges) { return current_ ? edges_.add({current_, edges}) : edges; }

  constexpr int add(role kind, value first, int edges = 0) {
    return current_ = points_.add({kind, level_, first, scope_, 0, with_edge(edges)});
  }

  constexpr int join(int edges) { return add(role::join, {}, edges); }
  constexpr void begin_scope(role kind, value first) { scope_ = add(kind, first); }

  constexpr void end_scope() {
    scopes_.push(scope_);
    points_[scope_].last = points_.size() - 1;
    scope_ = points_[scope_].scope;
  }

  [[nodiscard]] constexpr bool is_common_access(const ir::instruction& it) const {
    if (it.code != opcode::read && it.code != opcode::write && it.code != opcode::atomic) return false;
    return code_.object_of(it.a).is_writable && code_.object_of(it.a).needs_barriers;
  }

  constexpr void add_phase(role kind, value first, value last) {
    const int start = accesses_.size();
    for (value each = first; each != at_[last].next; each = at_[each].next) {
      if (at_[each].code >= opcode::read && is_common_access(at_[each])) accesses_.push(each);
    }
    points_[add(kind, first)].accesses = {start, accesses_.size() - start};
  }

  /// Forward paths come first, since their barriers often serve the paths round a loop as well.
  constexpr void settle(int scope) {
    for (const bool follows_loops : {false, true}) {
      for (int subject = scope + 1; subject <= points_[scope].last; ++subject) {
        if (points_[subject].accesses.count == 0) continue;
        int outermost = subject;
        int start = subject;
        while (points_[outermost].scope != scope) {
          outermost = points_[outermost].scope;
          // Within one loop over subgroups, only each subgroup's own phases are in order.
          if (points_[outermost].kind == role::subgroups) start = outermost;
        }
        if (!points_[outermost].has_barrier && !points_[start].has_barrier)
          points_[outermost].has_barrier = collides({subject, scope, follows_loops}, start);
      }
    }
  }

  constexpr bool shares_outputs() {
    for (const value each : accesses_) {
      if (is_ordered(at_[each])) return true;
    }
    for (int subject = 1; subject < points_.size(); ++subject) {
      if (reaches_output(points_[subject]) && collides({subject, 1, true, true}, subject)) return true;
    }
    return false;
  }

  [[nodiscard]] constexpr bool reaches_output(const point& it) const {
    for (int i = it.accesses.first; i < it.accesses.first + it.accesses.count; ++i) {
      if (is_output(at_[accesses_[i]])) return true;
    }
    return false;
  }

  /// Since the group's last barrier. Only such a barrier has to order the buffers too, which is slow on a GPU.
  constexpr bool follows_output(int start) {
    constexpr search everywhere{0, 0, true};
    ++visit_;
    waiting_.truncate(0);
    add_predecessors(start, false, everywhere);
    while (!waiting_.empty()) {
      const int next = waiting_.pop() / 2;
      point& it = points_[next];
      if (std::exchange(it.visits[0], visit_) == visit_) continue;
      if (reaches_output(it)) return true;
      if (!it.has_barrier || it.within != level::group) add_predecessors(next, false, everywhere);
    }
    return false;
  }

  [[nodiscard]] constexpr bool is_output(const ir::instruction& it) const {
    return code_.object_of(it.a).kind == ir::space::array;
  }
  [[nodiscard]] constexpr bool is_ordered(const ir::instruction& it) const {
    return (it.acquires || it.releases) && is_output(it);
  }

  [[nodiscard]] constexpr bool writes(const ir::instruction& it) const {
    return it.code == opcode::write ||
           (it.code == opcode::atomic && (it.update != atomic_operation::load || is_ordered(it)));
  }

  /// Goes back from a point along every path, as far as a barrier.
  constexpr bool collides(const search& wanted, int start) {
    const point& scope = points_[wanted.scope];
    const level together = scope.kind == role::subgroups ? level::subgroup : scope.within;
    ++visit_;
    waiting_.truncate(0);
    add_predecessors(start, false, wanted);
    while (!waiting_.empty()) {
      const int next = waiting_.pop();
      const bool on_later_trip = next % 2 != 0;
      point& it = points_[next / 2];
      if (it.visits[on_later_trip] == visit_ || next / 2 == wanted.scope) continue;
      it.visits[on_later_trip] = visit_;
      if (it.accesses.count > 0 && phases_collide(it, wanted, together, on_later_trip)) return true;
      if (!it.has_barrier || it.within > together || wanted.only_outputs)
        add_predecessors(next / 2, on_later_trip, wanted);
    }
    return false;
  }

  constexpr void add_predecessors(int at, bool on_later_trip, const search& wanted) {
    for (int i = points_[at].predecessors; i != 0; i = edges_[i].next) {
      const bool goes_round = edges_[i].from >= at;
      if (!goes_round || wanted.follows_loops) waiting_.push((2 * edges_[i].from) + (on_later_trip || goes_round));
    }
  }

  constexpr bool phases_collide(const point& earlier, const search& wanted, level together, bool on_later_trip) {
    const point& later = points_[wanted.subject];
    const auto is_led = [&](const point& it) { return it.kind == role::leader && it.within == together; };
    if (is_led(earlier) && is_led(later)) return false;
    for (int i = earlier.accesses.first; i < earlier.accesses.first + earlier.accesses.count; ++i) {
      const ir::instruction& a = at_[accesses_[i]];
      if (wanted.only_outputs && !is_output(a)) continue;
      for (int k = later.accesses.first; k < later.accesses.first + later.accesses.count; ++k) {
        const ir::instruction& b = at_[accesses_[k]];
        if (a.a != b.a || !(writes(a) || writes(b)) || commute(accesses_[i], accesses_[k])) continue;
        // What one thread acquires or releases, it does for the whole group.
        if (is_ordered(a) || is_ordered(b) || footprints_.may_collide(accesses_[i], accesses_[k], on_later_trip))
          return true;
      }
    }
    return false;
  }

  /// Whether they have the same effect in either order, and nothing could tell the order by their results.
  [[nodiscard]] constexpr bool commute(value first, value second) const {
    const ir::instruction& a = at_[first];
    const ir::instruction& b = at_[second];
    return a.update > atomic_operation::compare_exchange && a.update == b.update && a.of == b.of &&
           !ir::is_float(a.of) && a.is_signed == b.is_signed && !code_.is_used(first) && !code_.is_used(second);
  }

  ir::kernel& code_;
  items_of<ir::instruction>& at_;
  footprints footprints_;

  pool<point> points_;
  pool<edge> edges_;
  table<paths> regions_;
  list<value> accesses_;
  list<int> scopes_;  ///< Each after those within it.
  int current_ = 0, scope_ = 0;
  level level_ = level::group;

  list<int> waiting_;  ///< Twice a point, plus one if the path has gone round a loop.
  int visit_ = 0;
};

/// After `remove_dead_code`, which tells the atomic operations whose results are not used.
constexpr void place_barriers(ir::kernel& code) { barrier_placement(code, code.functions.back()).run(); }

}  // namespace sheen::generator::passes
