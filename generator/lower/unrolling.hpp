// Decides which counted loops to unroll. A driver unrolls too, but only unrolling here turns a subscript into a fixed
// neighbour, a constant or a register. It costs compile time, so each kernel has a budget.
#pragma once

#include <cstdint>

#include <sheen/generator/front/tree/program.hpp>

namespace sheen::generator::lower {

class unrolling {
 public:
  constexpr explicit unrolling(const program& tree) : tree_(tree) {}

  /// Whether it is worth finding the loop's trip count.
  constexpr bool is_candidate(statement_id loop) {
    const survey& found = survey_of(tree_.statements[loop].body);
    return found.subscripts && !found.leaves;
  }

  /// Whether these statements may subscript something.
  constexpr bool subscripts(statement_id body) { return survey_of(body).subscripts; }

  /// Takes the cost from the budget if it agrees.
  constexpr bool approve(statement_id loop, std::int64_t trips) {
    if (trips > trip_limit) return false;
    const survey& found = survey_of(tree_.statements[loop].body);
    const int extra = static_cast<int>(trips - 1) * found.size;
    if (extra * (found.has_loop ? inner_trips : 1) > (budget_ < loop_limit ? budget_ : loop_limit)) return false;
    budget_ -= extra;
    return true;
  }

 private:
  // Sizes are in expressions.
  static constexpr int kernel_limit = 5000, loop_limit = 2000, call_size_limit = 48;
  static constexpr int trip_limit = 32, inner_trips = 3;

  struct survey {
    int size = 0;
    bool subscripts = false, leaves = false, has_loop = false;
  };

  constexpr const survey& survey_of(statement_id body) {
    survey& found = surveys_[body];
    if (found.size == 0) {
      found.size = 4;
      add_statements(found, body, false);
    }
    return found;
  }

  constexpr void add_statements(survey& found, statement_id first, bool catches_break) const {
    for (statement_id at = first; at && found.size <= loop_limit; at = tree_.statements[at].next) {
      const statement& it = tree_.statements[at];
      const bool is_loop = it.kind == statement_kind::loop || it.kind == statement_kind::do_loop;
      found.has_loop = found.has_loop || is_loop;
      if (it.kind == statement_kind::return_ || it.kind == statement_kind::goto_ ||
          (it.kind == statement_kind::break_ && !catches_break))
        found.leaves = true;
      if (it.value) add_expression(found, it.value);
      if (it.body) add_statements(found, it.body, catches_break || is_loop || it.kind == statement_kind::switch_);
      if (it.other) add_statements(found, it.other, catches_break);
    }
  }

  constexpr void add_expression(survey& found, expression_id which) const {
    const expression& it = tree_.expressions[which];
    if (++found.size > loop_limit) return;
    if (it.kind == op::element || it.kind == op::dereference) found.subscripts = true;
    if (it.kind == op::call) {
      const function& callee = tree_.functions[it.index];
      found.size += callee.size < call_size_limit && !callee.is_deferred ? callee.size : call_size_limit;
      found.subscripts = found.subscripts || callee.is_deferred || callee.has_object || takes_view(callee);
    }
    if (it.a) add_expression(found, it.a);
    if (it.b) add_expression(found, it.b);
    if (it.c) add_expression(found, it.c);
    for (int i = 0; i < it.arguments.count; ++i) add_expression(found, tree_.arguments[it.arguments.first + i]);
  }

  [[nodiscard]] constexpr bool takes_view(const function& callee) const {
    for (int i = 0; i < callee.parameters.count; ++i) {
      const type& taken = tree_.types[tree_.types.referred(tree_.variables[callee.parameters.first + i].type)];
      if (taken.holds_pointers || taken.kind == type_kind::array) return true;
    }
    return false;
  }

  const program& tree_;
  table<survey> surveys_;
  int budget_ = kernel_limit;
};

}  // namespace sheen::generator::lower
