// Replaces each scalar variable by values: a load becomes what was last stored, and where paths meet, a result of their
// region or a value that their loop carries.
#pragma once

#include <sheen/generator/ir/kernel.hpp>

namespace sheen::generator::passes {

/// A variable's `scratch` is what it holds, or none if that is undefined.
class variable_promotion {
 public:
  constexpr explicit variable_promotion(ir::kernel& code) : code_(code), at_(code.at) {}

  constexpr void run(const ir::function& it) {
    find_merges(it);
    rewrite(it);
  }

 private:
  using value = ir::value;
  using opcode = ir::opcode;

  /// A variable that a region stores to, and that is loaded afterwards.
  struct merge {
    value variable{};
    int next = 0;
    value before{};  ///< What it holds on entry.
    value result{}, at_step{}, carried{};
  };

  struct uses {
    int last_load = 0;  ///< Times count backwards from the function's end.
    int loads = 0;      ///< Those that the rewriting has yet to come to.
    int carriers = 0;   ///< The open loops that carry it.
  };

  struct open_region {
    value opener;
    int boundary;      ///< The time of the nearest place ahead where paths meet or part.
    value inner_loop;  ///< The innermost around it, itself included.
  };

  // Backwards, so that the later loads of a variable are known at each store.
  constexpr void find_merges(const ir::function& it) {
    int time = 0;
    for (value each = it.last; each != it.self; each = at_[each].previous) {
      switch (const ir::instruction& step = at_[each]; step.code) {
        case opcode::load:
          if (at_[step.a].code == opcode::variable && !step.b) {
            uses& found = uses_[step.a];
            if (found.loads++ == 0) found.last_load = ++time;
          }
          break;
        case opcode::store:
          if (!at_[step.a].has_effects) {
            at_[at_[step.previous].next = step.next].previous = step.previous;
          } else if (at_[step.a].code == opcode::variable && !step.b) {
            note_store(step.a);
          }
          break;
        case opcode::end: {
          const value outer_loop = open_.empty() ? value{} : open_.back().inner_loop;
          at_[step.region].scratch = 0;
          open_.push({step.region, ++time, at_[step.region].code == opcode::loop ? step.region : outer_loop});
          break;
        }
        case opcode::else_:
        case opcode::step: open_.back().boundary = ++time; break;
        case opcode::if_:
        case opcode::block:
        case opcode::loop: open_.pop(); break;
        default: break;
      }
    }
  }

  /// An opener's `scratch` is its first merge.
  constexpr void note_store(value variable) {
    const int last_load = uses_[variable].last_load;
    for (int i = open_.size() - 1; i >= 0; --i) {
      const open_region& around = open_[i];
      const bool may_go_round = around.inner_loop && around.inner_loop >= at_[variable].scale;
      if (!may_go_round && (last_load == 0 || last_load > around.boundary)) return;
      bool& is_noted = noted_[variable, around.opener];
      if (is_noted) return;
      is_noted = true;
      at_[around.opener].scratch = merges_.add({variable, at_[around.opener].scratch});
    }
  }

  constexpr void rewrite(const ir::function& it) {
    for (value each = at_[it.self].next; each != it.last; each = at_[each].next) {
      const ir::instruction& step = at_[each];
      if (step.code < opcode::load) continue;
      switch (step.code) {
        case opcode::load:
          if (at_[step.a].code != opcode::variable || step.b) break;
          --uses_[step.a].loads;
          code_.replace(each, at_[step.a].scratch ? held(step.a) : code_.constant(step.of, 0));
          break;
        case opcode::store:
          if (at_[step.a].code != opcode::variable || step.b) break;
          at_[step.a].scratch = step.c;
          code_.remove(each);
          break;
        case opcode::if_:
        case opcode::block:
        case opcode::loop: open(each); break;
        case opcode::else_: begin_else(each); break;
        case opcode::step: begin_step(each); break;
        case opcode::end: close(each); break;
        case opcode::break_:
        case opcode::break_unless: yield_all(each, &merge::result); break;
        case opcode::continue_: yield_all(each, &merge::at_step); break;
        default: break;
      }
    }
  }

  constexpr value held(value variable) {
    const auto found = value(at_[variable].scratch);
    if (at_[found].code == opcode::carried) at_[found].scratch = 1;
    return found;
  }

  // A variable that is no longer loaded may hold a value that is out of scope.
  constexpr void open(value opener) {
    const bool is_loop = at_[opener].code == opcode::loop;
    for (int* link = &at_[opener].scratch; *link != 0;) {
      merge& it = merges_[*link];
      uses& found = uses_[it.variable];
      if (found.loads == 0 && found.carriers == 0) {
        *link = it.next;
        continue;
      }
      link = &it.next;
      it.before = value(at_[it.variable].scratch);
      if (!is_loop) continue;
      ++found.carriers;
      at_[it.variable].scratch = it.carried = make(opener, opcode::carried, it);
    }
  }

  constexpr value make(value opener, opcode code, const merge& it) {
    const value made = code_.declare_of(opener, code, at_[it.variable].of);
    at_[made].named = at_[it.variable].named;
    return made;
  }

  [[nodiscard]] constexpr bool is_reached(value divider) const {
    value before = at_[divider].previous;
    while (at_[before].code == opcode::marker) before = at_[before].previous;
    return at_[before].code != opcode::break_ && at_[before].code != opcode::continue_;
  }

  constexpr void yield_all(value exit, value merge::* target) {
    const value opener = at_[exit].region;
    for (int i = at_[opener].scratch; i != 0; i = merges_[i].next) {
      merge& it = merges_[i];
      if (!(it.*target)) it.*target = make(opener, opcode::result, it);
      if (at_[it.variable].scratch) code_.yield_before(exit, it.*target, held(it.variable));
    }
  }

  constexpr void place_results(value after, value merge::* target) {
    for (int i = at_[at_[after].region].scratch; i != 0; i = merges_[i].next) {
      const merge& it = merges_[i];
      at_[it.variable].scratch = it.*target;
      if (it.*target) code_.place_before(at_[after].next, it.*target);
    }
  }

  constexpr void begin_else(value divider) {
    if (is_reached(divider)) yield_all(divider, &merge::result);
    at_[at_[at_[divider].region].region].scratch = divider;
    for (int i = at_[at_[divider].region].scratch; i != 0; i = merges_[i].next)
      at_[merges_[i].variable].scratch = merges_[i].before;
  }

  constexpr void begin_step(value divider) {
    if (!merges_[at_[at_[divider].region].scratch].at_step) return;
    if (is_reached(divider)) yield_all(divider, &merge::at_step);
    place_results(divider, &merge::at_step);
  }

  /// The `scratch` of the end of an `if_` is its `else_`.
  constexpr void close(value end) {
    const value opener = at_[end].region;
    if (at_[opener].scratch == 0) return;
    if (at_[opener].code == opcode::if_ && !at_[end].scratch) {
      const ir::insertion last(code_, end);
      begin_else(code_.control(opcode::else_, opener));
    }
    if (at_[opener].code == opcode::loop ? at_[end].a != 0 : is_reached(end)) yield_all(end, &merge::result);
    if (at_[opener].code == opcode::loop) go_round(end);
    place_results(end, &merge::result);
  }

  /// Only a value that is used is carried, which its `scratch` says.
  constexpr void go_round(value end) {
    const value loop = at_[end].region;
    for (int i = at_[loop].scratch; i != 0; i = merges_[i].next) {
      const merge& it = merges_[i];
      --uses_[it.variable].carriers;
      if (!at_[it.carried].scratch) continue;
      code_.place_before(at_[loop].next, it.carried);
      if (at_[it.variable].scratch) code_.yield_before(end, it.carried, held(it.variable));
      at_[it.variable].scratch = it.before;
      if (it.before) code_.yield_before(loop, it.carried, held(it.variable));
    }
  }

  ir::kernel& code_;
  items_of<ir::instruction>& at_;
  table<uses> uses_;
  table<bool> noted_;
  pool<merge> merges_;
  list<open_region> open_;
};

constexpr void promote_variables(ir::kernel& code) {
  variable_promotion pass(code);
  for (const ir::function& each : code.functions) {
    if (each.has_loads) pass.run(each);
  }
}

}  // namespace sheen::generator::passes
