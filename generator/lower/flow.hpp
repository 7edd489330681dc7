// Structured control flow. It also says which code is sure to have run: that of a scope that is still open.
//
// No value crosses a merge directly. It goes through a variable, as in glslang's output, so there are no phi nodes.
#pragma once

#include <sheen/generator/lower/arithmetic.hpp>

namespace sheen::generator::lower {

/// `break`, `continue` and `return`, as bits.
enum way_out : std::uint8_t { no_way_out = 0, by_break = 1, by_continue = 2, by_return = 4 };

struct scope {
  int outer = 0;
  bool is_closed = false;
  int first_arm = 0;  ///< If this is an `else`, the scope in which its `if` ended.
};

/// An `if` under way.
struct fork {
  id branch, merge;
  int scope, exits;
  bool first_arm_falls = true;
};

/// Two arms that are emitted one after the other, and get branches only if running both would be unsafe or dear.
struct choice {
  id condition, start, middle;
  int scope, hazards, cost, outer_arm_start;
};

/// Something that a statement can leave. One that is neither a loop nor a switch costs nothing until it is left from
/// within a branch, and then becomes a loop of one trip.
struct region {
  int accepts = 0;
  int depth = 0, scope = 0;
  id start{};
  id merge{};  ///< None while it costs nothing.
  id header{}, step{};
  bool is_wrapper = false;

  /// SPIR-V leaves one construct at a time, so this variable says which of the `crossings` is under way.
  id reason{};
  int crossings = 0;

  // For a loop.
  int start_time = 0, outer_start_time = 0, body_scope = 0;
  bool is_stale = false;
  id merge_instruction{};
  int start_size = 0, start_subscripts = 0;
};

class flow {
 public:
  constexpr flow(spirv::builder& code, arithmetic& compute) : code_(code), compute_(compute) { open_scope(); }

  constexpr void open_scope() { current_scope = scopes_.add({current_scope}); }
  constexpr void close_scopes(int outer) {
    for (; current_scope != outer; current_scope = scopes[current_scope].outer) scopes[current_scope].is_closed = true;
  }

  /// Whether the statements that follow are passed over.
  [[nodiscard]] constexpr bool has_left() const { return !is_reachable_ || leaving_ >= 0; }

  /// Whether the code under way is in an arm of a branch.
  [[nodiscard]] constexpr bool is_conditional() const { return arm_start > 0 || forks_ > 0; }

  constexpr fork begin_if(id condition) {
    const id first = code_.label();
    const id merge = code_.label();
    const fork made{branch(condition, first, merge, merge), merge, current_scope, exits_};
    ++depth_;
    ++forks_;
    open_scope();
    return made;
  }

  constexpr void begin_else(fork& open) {
    open.first_arm_falls = is_reachable_;
    const int first_arm = current_scope;
    close_scopes(open.scope);
    open_scope();
    scopes[current_scope].first_arm = first_arm;
    fall_to(open.merge, code_.at[open.branch].c = code_.label());
  }

  constexpr void end_if(const fork& open) {
    const bool falls = is_reachable_ || open.first_arm_falls;
    --depth_;
    --forks_;
    close_scopes(open.scope);
    fall_to(open.merge, open.merge);
    // This block never runs, but OpUnreachable would be invalid within the step of a loop.
    if (!falls) code_.jump(regions_.back().merge);
    is_reachable_ = falls;
    // What follows runs only if no arm left.
    if (exits_ != open.exits) open_scope();
  }

  constexpr choice begin_choice(id condition) {
    const choice made{condition, code_.marker(), {}, current_scope, code_.hazards, code_.cost, arm_start};
    arm_start = ++time;
    open_scope();
    return made;
  }

  constexpr void next_arm(choice& open) {
    open.middle = code_.marker();
    close_scopes(open.scope);
    open_scope();
  }

  [[nodiscard]] constexpr bool may_run_both(const choice& open) const {
    return code_.hazards == open.hazards && code_.cost - open.cost <= speculation_limit;
  }

  /// Gives the value of the arm that is chosen, if the arms have values.
  constexpr id end_choice(const choice& open, id first = {}, id second = {}) {
    arm_start = open.outer_arm_start;
    close_scopes(open.scope);
    if (may_run_both(open)) return first ? compute_.select(open.condition, first, second) : id{};
    const id result = first ? code_.variable(code_.at[first].type) : id{};
    const id other = code_.label();
    const id merge = code_.label();
    {
      const spirv::insertion before(code_, open.start);
      branch(open.condition, code_.label(), other, merge);
    }
    {
      const spirv::insertion between(code_, open.middle);
      if (result) code_.emit(SpvOpStore, {}, result, first);
      fall_to(merge, other);
    }
    if (result) code_.emit(SpvOpStore, {}, result, second);
    fall_to(merge, merge);
    ++code_.hazards;
    return result ? code_.emit(SpvOpLoad, code_.at[first].type, result) : id{};
  }

  constexpr void begin_wrapper(way_out accepted) {
    regions_.push({accepted, depth_, current_scope, code_.marker(), {}, {}, {}, true});
  }

  constexpr void end_wrapper() {
    if (leaving_ == regions_.size() - 1) leaving_ = -1;
    const region& open = regions_.back();
    if (!open.merge) return regions_.truncate(regions_.size() - 1);
    fall_to(open.merge, open.step);
    code_.jump(open.header);
    end_region();
  }

  /// A loop is `begin_loop`, `test` if it has one there, the body, `begin_step` and `end_loop`.
  constexpr void begin_loop() {
    regions_.push({by_break | by_continue, depth_++, current_scope, code_.marker()});
    region& made = regions_.back();
    made.outer_start_time = loop_start;
    made.start_time = loop_start = ++time;
    made.start_size = unrolled_size();
    made.start_subscripts = local_subscripts;
    ++loop_count;
    emit_header(made);
    open_scope();
    test({});
  }

  constexpr void test(id condition) {
    if (condition && !(code_.at[condition].is_constant && code_.at[condition].bits)) {
      const id body = code_.label();
      code_.emit(SpvOpBranchConditional, {}, condition, body, regions_.back().merge);
      code_.place(body);
    }
    regions_.back().body_scope = current_scope;
    open_scope();
  }

  constexpr void begin_step() {
    const region& open = regions_.back();
    close_scopes(open.body_scope);
    fall_to(open.step, open.step);
  }

  /// Call before `end_loop`, for a loop that takes this many trips. A local array stays in registers only if every loop
  /// that subscripts it is unrolled, and drivers leave all but the smallest alone unless they are asked.
  constexpr void offer_unrolling(std::int64_t trips) {
    const region& open = regions_.back();
    const int size = unrolled_size() - open.start_size;
    if (local_subscripts == open.start_subscripts || open.is_stale) return;
    if (trips < 1 || trips > driver_trip_limit || trips * size > driver_size_limit) return;
    code_.at[open.merge_instruction].rest = code_.literal(SpvLoopControlUnrollMask);
    added_by_driver_ += static_cast<int>(trips - 1) * size;
  }

  /// Returns false, having dropped the loop's code, if it assumed something that the rest of the loop undid.
  constexpr bool end_loop(id again = {}) {
    const region& open = regions_.back();
    --depth_;
    loop_start = open.outer_start_time;
    if (open.is_stale) {
      close_scopes(open.scope);
      code_.last = open.start;
      regions_.pop();
      return false;
    }
    if (again) {
      code_.emit(SpvOpBranchConditional, {}, again, open.header, open.merge);
    } else {
      code_.jump(open.header);
    }
    end_region();
    return true;
  }

  /// Marks for another pass each loop that started after `birth` and no later than `use`.
  constexpr void spoil_loops(int birth, int use) {
    for (region& each : regions_) each.is_stale = each.is_stale || (each.start_time > birth && each.start_time <= use);
  }

  /// Calls `body` with each word from `first` up to `limit`, of which there is at least one.
  template <class Body> constexpr void count(id first, id limit, Body body) {
    const id counter = code_.variable(code_.word);
    code_.at[counter].is_watched = true;
    code_.emit(SpvOpStore, {}, counter, first);
    do {
      begin_loop();
      const id index = code_.emit(SpvOpLoad, code_.word, counter);
      test(compute_.below(index, limit));
      body(index);
      begin_step();
      code_.emit(SpvOpStore, {}, counter, compute_.plus(index, 1));
      if (code_.at[first].is_constant && code_.at[limit].is_constant)
        offer_unrolling(static_cast<std::int64_t>(code_.at[limit].bits - code_.at[first].bits));
    } while (!end_loop());
  }

  /// `cases` holds literals and labels in turn. Without a default, `otherwise` is none.
  constexpr void begin_switch(id selector, id otherwise, const list<std::uint32_t>& cases) {
    regions_.push({by_break, depth_++, current_scope, code_.marker(), code_.label()});
    const id merge = regions_.back().merge;
    code_.emit(SpvOpSelectionMerge, {}, merge, {}, {}, code_.zero_literal);
    code_.emit(SpvOpSwitch, {}, selector, otherwise ? otherwise : merge, {},
               code_.tail_of(cases.begin(), cases.size(), cases.size()));
    is_reachable_ = false;
  }

  constexpr void begin_case(id label) {
    close_scopes(regions_.back().scope);
    open_scope();
    fall_to(label, label);
  }

  constexpr void end_switch() {
    --depth_;
    if (is_reachable_) code_.jump(regions_.back().merge);
    end_region();
  }

  constexpr void leave(way_out way) {
    int target = regions_.size() - 1;
    bool is_direct = true;
    for (; !(regions_[target].accepts & way); --target) is_direct = is_direct && !regions_[target].merge;
    if (is_direct && regions_[target].is_wrapper && regions_[target].depth == depth_) {
      leaving_ = target;
      return;
    }
    region& inner = regions_.back();
    if (!inner.merge) {
      const spirv::insertion before(code_, inner.start);
      emit_header(inner);
    }
    const bool crosses = target != regions_.size() - 1;
    if (crosses) record_crossing(inner, way);
    code_.jump(way == by_continue && !crosses && !inner.is_wrapper ? inner.step : inner.merge);
    is_reachable_ = false;
    ++exits_;
  }

 private:
  static constexpr int speculation_limit = 12;
  static constexpr int driver_trip_limit = 32, driver_size_limit = 8192;

  [[nodiscard]] constexpr int unrolled_size() const { return code_.cost + added_by_driver_; }

  constexpr id branch(id condition, id first, id second, id merge) {
    ++code_.hazards;
    code_.emit(SpvOpSelectionMerge, {}, merge, {}, {}, code_.zero_literal);
    const id made = code_.emit(SpvOpBranchConditional, {}, condition, first, second);
    code_.place(first);
    return made;
  }

  /// Ends the block with a jump to `target`, unless it has ended, and starts the block `next`.
  constexpr void fall_to(id target, id next) {
    if (is_reachable_) code_.jump(target);
    code_.place(next);
    is_reachable_ = true;
  }

  constexpr void emit_header(region& loop) {
    loop.header = code_.label();
    loop.step = code_.label();
    loop.merge = code_.label();
    const id body = code_.label();
    // The reason is reset before the header, which for a wrapper is inserted at the old start.
    if (loop.is_wrapper) loop.start = code_.marker();
    fall_to(loop.header, loop.header);
    loop.merge_instruction = code_.emit(SpvOpLoopMerge, {}, loop.merge, loop.step, {}, code_.zero_literal);
    fall_to(body, body);
  }

  constexpr void record_crossing(region& inner, way_out way) {
    if (!inner.reason) {
      inner.reason = code_.variable(code_.word);
      const spirv::insertion before(code_, inner.start);
      code_.emit(SpvOpStore, {}, inner.reason, code_.number(no_way_out));
    }
    inner.crossings |= way;
    code_.emit(SpvOpStore, {}, inner.reason, code_.number(way));
  }

  constexpr void end_region() {
    const region ended = regions_.pop();
    close_scopes(ended.scope);
    code_.place(ended.merge);
    is_reachable_ = true;
    ++code_.hazards;
    for (int way = by_break; way <= ended.crossings; way *= 2) {
      if (!(ended.crossings & way)) continue;
      const fork onwards = begin_if(compute_.equal(code_.emit(SpvOpLoad, code_.word, ended.reason), code_.number(way)));
      leave(way_out(way));
      end_if(onwards);
    }
  }

  spirv::builder& code_;
  arithmetic& compute_;
  pool<scope> scopes_;
  list<region> regions_;
  bool is_reachable_ = true;
  int leaving_ = -1;  ///< A wrapper that is left by simply emitting no more of it.
  int depth_ = 0;     ///< Of branches, loops and switches.
  int forks_ = 0;
  int exits_ = 0;
  int added_by_driver_ = 0;  ///< Instructions, when it unrolls as asked.

 public:
  scope* const scopes = &scopes_[0];
  int current_scope = 0;

  /// Orders the births of objects, stores, and the starts of the innermost loop and of the innermost choice.
  int time = 0;
  int loop_start = 0;
  int arm_start = 0;
  int loop_count = 0;
  int local_subscripts = 0;  ///< Those that are not constants.
};

}  // namespace sheen::generator::lower
