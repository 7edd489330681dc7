// Control flow. Where all lanes go one way, the code jumps. Where they part, both ways run, each under a mask of its
// lanes, and a way that is dear or could fault is skipped if it has none.
#pragma once

#include <sheen/generator/simd/values.hpp>

namespace sheen::generator::simd {

class masks {
 public:
  constexpr masks(graph& code, assembler& out, values& given) : at_(code.at), out_(out), values_(given) {}

  /// All the lanes that a function, a vector of elements or one of threads has.
  constexpr void begin_with(int all) { mask = whole = all; }

  constexpr void open(int each) {
    node& it = at_[each];
    region made{.node = each, .outer_mask = mask};
    if (it.code == opcode::if_) {
      made.condition = at_[it.a].stride != 0 ? values_.lanes(it.a) : values_.held(it.a);
    } else if (it.is_divergent || it.loses_lanes) {
      made.running = out_.keep(out_.copy(active()));
    }
    it.made = out_.marker();
    it.scale = loops_;
    open_.push(made);
    begin_arm(open_.back(), true);
    if (it.code != opcode::loop) return;
    ++loops_;
    ++out_.hazards;
    if (made.running) mask = out_.copy(made.running);
  }

  constexpr void begin_else() {
    end_arm(open_.back());
    begin_arm(open_.back(), false);
  }

  constexpr void close() {
    end_arm(open_.back());
    const region ended = open_.pop();
    loops_ -= at_[ended.node].code == opcode::loop;
    mask = ended.outer_mask;
    if (at_[ended.node].is_padded) whole = mask;
    if (!at_[ended.node].loses_lanes) return;
    int around = open_.size() - 1;
    while (!open_[around].running) --around;
    mask = around == open_.size() - 1 ? out_.copy(open_[around].running) : both(mask, open_[around].running);
    skip_rest_if_empty();
  }

  /// A `break_` or a `break_unless`.
  constexpr void leave(const node& exit) {
    int target = open_.size() - 1;
    while (open_[target].node != exit.region) --target;
    if (!exit.is_divergent) {
      const int condition = exit.a ? values_.held(exit.a) : 0;
      open_[target].is_jumped_to = true;
      out_.control(op::exit, exit.a ? vector_abi::if_none : vector_abi::always, condition, open_[target].opener);
      return;
    }
    const int stays = exit.a ? values_.lanes(exit.a) : 0;
    const int leaving = stays ? out_.compute(op::and_not, active(), stays) : active();
    mask = stays ? both(mask, stays) : out_.constant(varying_u32, 0);
    for (int i = target; i < open_.size(); ++i) {
      const int running = open_[i].running;
      if (running) out_.assign(running, i == open_.size() - 1 ? mask : out_.compute(op::and_not, running, leaving));
    }
    skip_rest_if_empty();
  }

  constexpr void yield(const node& it) {
    node& target = at_[it.a];
    const node& from = at_[target.region];
    const form of = form_of(target);
    int given = values_.as(it.b, of);
    if (target.code == opcode::carried) {
      target.variable ? out_.assign(target.variable, given) : void(target.variable = out_.keep(out_.copy(given)));
      return;
    }
    // Lanes that yield later overwrite their own, so the first yield need not spare any.
    const bool is_first = !target.variable && loops_ == from.scale;
    if (from.is_divergent && target.a == given && target.b == mask && target.c == open_.back().opener) return;
    const int variable = variable_of(target);
    if (from.is_divergent && !is_first) {
      target.a = given;
      target.b = mask;
      target.c = open_.back().opener;
      given =
          from.code == opcode::if_ ? blend(open_.back().condition, variable, given) : blend(active(), given, variable);
    }
    out_.assign(variable, given);
  }

  /// Of a result or a carried value. It is set before its region, so that no value lives on from an earlier run of
  /// that.
  constexpr int variable_of(node& it) {
    if (it.variable) return it.variable;
    const scoped_value before(out_.cursor, at_[it.region].made);
    const scoped_value free(out_.cost);
    it.variable = out_.constant(form_of(it), 0);
    return it.code == opcode::carried ? out_.keep(it.variable) : it.variable;
  }

  constexpr int blend(int condition, int chosen, int other) {
    const form of = out_.at[chosen].of;
    return out_.put(op::select, of, of, values_.mask_for(condition, of), chosen, other);
  }

  constexpr int both(int some, int condition) { return some ? out_.compute(op::bit_and, some, condition) : condition; }
  constexpr int active() { return mask ? mask : out_.constant(varying_u32, -1); }

  /// It is the same wherever an earlier value is in reach and has the same lanes.
  [[nodiscard]] constexpr std::uint64_t scope() const {
    return (std::uint64_t(open_.empty() ? 0 : open_.back().opener) << 40) | (std::uint64_t(values_.thread_loop) << 20) |
           unsigned(mask);
  }

  int mask = 0;   ///< Zero is all lanes. It has some lane wherever a hazard runs.
  int whole = 0;  ///< The others never become active, so what they hold does not matter.

 private:
  /// In instructions. A branch that the lanes' data decides is often mispredicted.
  static constexpr int worth_skipping = 12;

  struct skip {
    int instruction, cost, hazards;
  };

  struct region {
    int node = 0, outer_mask = 0, condition = 0;
    int running = 0;  ///< A variable with the lanes that have not left it.
    int opener = 0, first_skip = 0;
    bool is_jumped_to = false;
  };

  constexpr void begin_arm(region& it, bool is_first) {
    const node& opened = at_[it.node];
    it.first_skip = skips_.size();
    it.is_jumped_to = false;
    if (!it.condition) {
      it.opener = out_.control(opened.code == opcode::loop ? op::loop : op::block, vector_abi::always, 0);
    } else if (at_[opened.a].stride == 0) {
      mask = it.outer_mask;
      it.opener = out_.control(op::block, is_first ? vector_abi::if_any : vector_abi::if_none, it.condition);
    } else if (opened.is_padded) {
      begin_with(it.condition);
      it.opener = out_.control(op::block, vector_abi::always, 0);
    } else {
      mask = it.outer_mask;
      mask = is_first ? both(mask, it.condition) : out_.compute(op::and_not, active(), it.condition);
      it.opener = out_.control(op::block, vector_abi::if_any, mask);
      skips_.push({it.opener, out_.cost, out_.hazards});
    }
  }

  constexpr void skip_rest_if_empty() {
    skips_.push({out_.control(op::exit, vector_abi::if_none, mask, open_.back().opener), out_.cost, out_.hazards});
  }

  constexpr void end_arm(region& it) {
    const bool is_loop = at_[it.node].code == opcode::loop;
    // The last test of a loop is what ends it.
    for (bool is_needed = is_loop; skips_.size() > it.first_skip; is_needed = false) {
      const skip each = skips_.pop();
      if (is_needed || out_.hazards > each.hazards || out_.cost - each.cost >= worth_skipping) {
        it.is_jumped_to = it.is_jumped_to || each.instruction != it.opener;
      } else if (each.instruction == it.opener) {
        out_.at[it.opener].variant = vector_abi::always;
        out_.at[it.opener].a = 0;
      } else {
        out_.at[each.instruction].code = op::nothing;
        out_.at[each.instruction].to = each.instruction;
      }
    }
    if (is_loop || it.is_jumped_to || out_.at[it.opener].variant != vector_abi::always)
      out_.control(op::end, vector_abi::always, 0, it.opener);
    else
      out_.at[it.opener].code = op::nothing;
  }

  items_of<node>& at_;
  assembler& out_;
  values& values_;
  list<region> open_;
  list<skip> skips_;
  int loops_ = 0;
};

}  // namespace sheen::generator::simd
