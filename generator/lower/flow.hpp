// Emits the IR's regions for C++'s control flow. It also says which code is sure to have run: that of a scope that is
// still open.
#pragma once

#include <cstdint>

#include <sheen/generator/lower/layout.hpp>

namespace sheen::generator::lower {

/// `break`, `continue`, `return` and `goto`, as bits.
enum exit_kind : std::uint8_t { no_exit = 0, by_break = 1, by_continue = 2, by_return = 4, by_goto = 8 };

struct scope {
  int outer = 0;
  bool is_closed = false;
};

/// An `if` under way.
struct fork {
  value opener;
  int scope, exits;
  bool first_arm_falls = true;
};

/// Two arms that are emitted one after the other, and become an `if` only if running both would be unsafe or dear.
struct conditional {
  value condition, start, middle;
  int scope, hazards, cost, outer_arm_start;
};

class flow {
 public:
  constexpr flow(ir::kernel& code, ir::arithmetic& compute) : code_(code), compute_(compute) { open_scope(); }

  constexpr void open_scope() { current_scope = scopes_.add({current_scope}); }
  constexpr void close_scopes(int outer) {
    for (; current_scope != outer; current_scope = scopes[current_scope].outer) scopes[current_scope].is_closed = true;
  }

  /// Whether the statements that follow are passed over.
  [[nodiscard]] constexpr bool has_left() const { return !is_reachable_ || leaving_ >= 0; }

  constexpr fork begin_if(value condition) {
    ++code_.hazards;
    code_.cost += branch_cost;
    const fork made{code_.begin_if(condition), current_scope, exits_};
    openers_.push(made.opener);
    open_scope();
    return made;
  }

  constexpr void begin_else(fork& open) {
    open.first_arm_falls = is_reachable_;
    is_reachable_ = true;
    close_scopes(open.scope);
    open_scope();
    code_.control(opcode::else_, open.opener);
  }

  constexpr void end_if(const fork& open) {
    is_reachable_ = is_reachable_ || open.first_arm_falls;
    openers_.pop();
    close_scopes(open.scope);
    code_.end(open.opener);
    // What follows runs only if no arm left.
    if (exits_ != open.exits) open_scope();
  }

  constexpr conditional begin_conditional(value condition) {
    const conditional made{condition, code_.marker(), {}, current_scope, code_.hazards, code_.cost, arm_start};
    arm_start = ++time;
    open_scope();
    return made;
  }

  constexpr void next_arm(conditional& open) {
    open.middle = code_.marker();
    close_scopes(open.scope);
    open_scope();
  }

  [[nodiscard]] constexpr bool may_run_both(const conditional& open) const {
    return code_.hazards == open.hazards && code_.cost - open.cost <= speculation_limit;
  }

  /// Gives the value of the arm that is chosen, if the arms have values.
  constexpr value end_conditional(const conditional& open, value first = {}, value second = {}) {
    arm_start = open.outer_arm_start;
    close_scopes(open.scope);
    if (may_run_both(open)) return first ? compute_.select(open.condition, first, second) : value{};
    code_.at[open.start].code = opcode::if_;
    code_.at[open.start].a = open.condition;
    code_.at[open.middle].code = opcode::else_;
    code_.at[open.middle].region = open.start;
    code_.end(open.start);
    ++code_.hazards;
    code_.cost += branch_cost;
    return first ? code_.merge(open.middle, first, second) : value{};
  }

  /// Something that a statement can leave. It costs nothing unless it is left from within a branch.
  constexpr void begin_block(exit_kind accepted, position label = {}) {
    targets_.push({accepted, label, lists, openers_.size(), current_scope});
  }

  constexpr void end_block() {
    if (leaving_ == targets_.size() - 1) leaving_ = -1;
    const target ended = targets_.pop();
    if (ended.opener) end_region(ended, {});
  }

  /// A loop is `begin_loop`, `test` if it has one there, the body, `begin_step` and `end_loop`.
  constexpr value begin_loop() {
    const value opener = code_.emit(opcode::loop, ir::none);
    code_.cost += branch_cost;
    ++code_.loops;
    targets_.push({by_break | by_continue,
                   {},
                   lists,
                   openers_.size(),
                   current_scope,
                   opener,
                   true,
                   ++time,
                   loop_start,
                   0,
                   unrolled_size(),
                   local_subscripts});
    openers_.push(opener);
    loop_start = time;
    open_scope();
    test({});
    return opener;
  }

  constexpr void test(value condition) {
    if (condition && !(code_.at[condition].is_constant && code_.at[condition].bits))
      code_.control(opcode::break_unless, targets_.back().opener, condition);
    targets_.back().body_scope = current_scope;
    open_scope();
  }

  constexpr void begin_step() {
    close_scopes(targets_.back().body_scope);
    code_.control(opcode::step, targets_.back().opener);
    is_reachable_ = true;
  }

  /// Call before `end_loop`, for a loop that takes this many trips. A local array stays in registers only if every loop
  /// that subscripts it is unrolled, and drivers leave all but the smallest alone unless they are asked.
  constexpr void offer_unrolling(std::int64_t trips) {
    const target& open = targets_.back();
    const int size = unrolled_size() - open.start_size;
    if (local_subscripts == open.start_subscripts || open.is_stale) return;
    if (trips < 1 || trips > driver_trip_limit || trips * size > driver_size_limit) return;
    code_.at[open.opener].bits = 1;
    added_by_driver_ += static_cast<int>(trips - 1) * size;
  }

  /// Returns false, having dropped the loop's code, if it assumed something that the rest of the loop undid.
  constexpr bool end_loop(value again = {}) {
    const target ended = targets_.pop();
    openers_.pop();
    loop_start = ended.outer_start_time;
    if (!ended.is_stale) return end_region(ended, again), true;
    close_scopes(ended.scope);
    code_.at[code_.at[code_.cursor].previous = code_.at[ended.opener].previous].next = code_.cursor;
    return false;
  }

  /// Marks for another pass each loop that started after `birth` and no later than `use`.
  constexpr void spoil_loops(int birth, int use) {
    for (target& each : targets_) each.is_stale = each.is_stale || (each.start_time > birth && each.start_time <= use);
  }

  /// Calls `body` with each word from `first` up to `limit`.
  template <class Body> constexpr void count(int first, value limit, Body body) {
    const value counter = code_.declare(opcode::variable, ir::int32, 0, code_.size);
    code_.store(counter, code_.number(first));
    do {
      begin_loop();
      const value index = code_.load(counter);
      test(compute_.below(index, limit));
      body(index);
      begin_step();
      code_.store(counter, compute_.plus(index, 1));
      offer_unrolling(code_.at[limit].is_constant ? static_cast<std::int64_t>(code_.at[limit].bits) - first : -1);
    } while (!end_loop());
  }

  /// The number of lists that an exit stays in.
  [[nodiscard]] constexpr int lists_after(exit_kind way, position label) const {
    return targets_[target_of(way, label)].lists;
  }

  constexpr void leave(exit_kind way, position label) {
    const int which = target_of(way, label);
    target& left = targets_[which];
    if (!left.opener) {
      const value first = outermost_within(which);
      if (!first) return void(leaving_ = which);
      const ir::insertion before(code_, first);
      left.opener = code_.emit(opcode::block, ir::none);
    }
    code_.control(way == by_continue && left.is_loop ? opcode::continue_ : opcode::break_, left.opener);
    is_reachable_ = false;
    ++exits_;
  }

 private:
  static constexpr int speculation_limit = 12, branch_cost = 3;
  static constexpr int driver_trip_limit = 32, driver_size_limit = 8192;

  /// A block or a loop.
  struct target {
    int accepts = 0;
    position label{};
    int lists = 0;
    int depth = 0, scope = 0;
    value opener{};  ///< None while it costs nothing.

    bool is_loop = false;
    int start_time = 0, outer_start_time = 0, body_scope = 0;
    int start_size = 0, start_subscripts = 0;
    bool is_stale = false;
  };

  [[nodiscard]] constexpr int target_of(exit_kind way, position label) const {
    int which = targets_.size() - 1;
    while (!(targets_[which].accepts & way) || targets_[which].label != label) --which;
    return which;
  }

  [[nodiscard]] constexpr int unrolled_size() const { return code_.cost + added_by_driver_; }

  /// The opener of the first region that is open inside a block. The block starts there, so that what it has computed
  /// until then can be used after it.
  [[nodiscard]] constexpr value outermost_within(int which) const {
    const int depth = targets_[which].depth;
    for (int inner = which + 1; inner < targets_.size() && targets_[inner].depth == depth; ++inner) {
      if (targets_[inner].opener) return targets_[inner].opener;
    }
    return depth < openers_.size() ? openers_[depth] : value{};
  }

  constexpr void end_region(const target& ended, value again) {
    close_scopes(ended.scope);
    // It may have left a block around it.
    open_scope();
    code_.end(ended.opener, again);
    is_reachable_ = true;
    ++code_.hazards;
  }

  ir::kernel& code_;
  ir::arithmetic& compute_;
  pool<scope> scopes_;
  list<target> targets_;
  list<value> openers_;  ///< Of the branches and loops under way.
  bool is_reachable_ = true;
  int leaving_ = -1;  ///< A block that is left by simply emitting no more of it.
  int exits_ = 0;
  int added_by_driver_ = 0;  ///< Instructions, when it unrolls as asked.

 public:
  scope* const scopes = &scopes_[0];
  int current_scope = 0;

  /// Orders the births of objects, stores, and the starts of the innermost loop and of the innermost conditional.
  int time = 0;
  int loop_start = 0;
  int arm_start = 0;
  /// Of the recursion under way, if any, and of its last call, which may have changed any object that is older.
  int recursion_start = 0, last_recursion = 0;
  int lists = 0;             ///< Of statements, under way.
  int local_subscripts = 0;  ///< Those that are not constants.
};

}  // namespace sheen::generator::lower
