// Gives the host's answer to `if consteval` in the constants of functions that were not folded while they were read.
// It runs only for a program that asks, once every body is known.
#pragma once

#include <sheen/generator/front/conversions/copy_elision.hpp>

namespace sheen::generator {

class local_constants {
 public:
  constexpr explicit local_constants(reader& r) : r_(r) {}

  constexpr void settle_from(function_id stage) {
    functions_.push(stage);
    for (int i = 0; i < functions_.size(); ++i) {
      const function& next = r_.tree.functions[r_.tree.current = functions_[i]];
      visit(next.before);
      visit(next.body);
      visit(next.after);
    }
    // Last, since these run the bodies above as the device would.
    for (const expression_id call : recursions_) fold_recursion(call);
  }

 private:
  /// The tokens of a declaration from its name on, or of the header of a range-for.
  struct text {
    position first, end;
  };

  constexpr bool may_ask(expression_id value) { return question_search(r_).in_expression(value); }

  constexpr void visit(statement_id first) {
    for (statement_id at = first; at; at = r_.tree.statements[at].next) {
      const statement& it = r_.tree.statements[at];
      if (it.kind == statement_kind::declare) settle_variable(it);
      visit(it.value);
      visit(it.step);
      const expression& test = r_.nodes[it.kind == statement_kind::branch ? it.value : expression_id{}];
      if (!asks_evaluation(test)) visit(it.body);
      if (test.kind != op::logical_not || !asks_evaluation(r_.nodes[test.a])) visit(it.other);
    }
  }

  constexpr void visit(expression_id which) {
    if (!which) return;
    const expression& node = r_.nodes[which];
    if (node.kind == op::call || node.kind == op::construct) settle_call(which);
    if ((node.kind == op::call || node.kind == op::construct || node.kind == op::function_address) &&
        !functions_.contains(function_id(node.index)))
      functions_.push(function_id(node.index));
    for (int i = 0; i < node.arguments.count; ++i) visit(operand_at(r_, which, i));
    visit(node.a);
    if (node.kind != op::choose || !asks_evaluation(r_.nodes[node.a])) visit(node.b);
    visit(node.c);
  }

  constexpr void settle_call(expression_id call) {
    const expression& node = r_.nodes[call];
    const callee& function = *r_.known.functions[node.index].source->source;
    if (is_declared(r_, function, "consteval"_n)) {
      const position where = node.where;
      if (!question_search(r_).in_function(r_.tree.current)) return;
      trial outcome = try_as_constant(r_, call, evaluation::manifest, where);
      // Its arguments are not constants, so the function around it is evaluated as one too.
      if (outcome.verdict == constancy::run_time) return apply_trial(r_, call, {constancy::unsure, {}, true}, where);
      if (may_ask(call)) apply_trial(r_, call, outcome, where);
      return;
    }
    operands arguments;
    for (int i = 0; i < node.arguments.count; ++i) arguments.push(operand_at(r_, call, i));
    if (node.kind == op::call && is_immediate(r_, function, arguments) && may_ask(call)) recursions_.push(call);
  }

  /// The call stays in the other arm, for a later constant that runs the same body.
  constexpr void fold_recursion(expression_id call) {
    const expression_id value = is_place(r_, call) || r_.nodes[call].kind != op::call
                                    ? expression_id{}
                                    : try_evaluate(r_, call, evaluation::run_time);
    if (!value) return;
    const position where = r_.nodes[call].where;
    r_.nodes[call] =
        r_.nodes[make_choice(r_, make_is_constant_evaluated(r_, where), located(r_, call, where), value, where)];
  }

  constexpr void settle_variable(const statement& declaration) {
    const variable& it = r_.tree.variables[declaration.variable];
    const bool is_reference = r_.types.is_reference(it.type);
    expression_id& initial = r_.known.initializers[declaration.variable];
    const bool is_tried = it.where && !is_reference && (initial || (is_const(it.type) && is_integral(r_, it.type)));
    if (is_tried || is_reference) initial = declaration.value;
    const auto settle = [&](expression_id value) {
      if (may_ask(value)) settle_value(value, it.where, it.where ? it.where : declaration.where);
    };
    each_extended_temporary(r_, declaration.value, settle);
    if (is_tried || (is_reference && it.where && local_is_declared(r_, it.where, "constexpr"_n)))
      settle(declaration.value);
  }

  constexpr void settle_value(expression_id value, position name_at, position where) {
    const bool is_manifest =
        name_at && (local_is_declared(r_, name_at, "constexpr"_n) || local_is_declared(r_, name_at, "constinit"_n));
    const text written = text_around(where, name_at != 0);
    trial outcome = try_as_constant(r_, value, is_manifest ? evaluation::manifest : evaluation::tentative, written.end);
    const bool is_doubted = outcome.verdict == constancy::run_time ? is_manifest || names_captured_constant(written)
                                                                   : !is_manifest && names_run_time_constant(written);
    if (is_doubted) outcome.verdict = constancy::unsure;
    apply_trial(r_, value, outcome, where);
  }

  constexpr text text_around(position where, bool is_name) {
    const token_array& tokens = r_.tokens;
    int first = where;
    const int start = r_.tree.functions[r_.tree.current].where;
    while (!is_name && first > start && tokens[first].word != "for"_n && tokens[first].word != ";"_n) --first;
    int end = ++first;
    while (tokens[end].word && tokens[end].word != ";"_n && !closes_bracket(tokens[end].word) &&
           (tokens[first - 1].word != "for"_n || end == first))
      end = after_group(tokens, end);
    return {position(first), position(end)};
  }

  /// Scopes are gone by now, so this tests each earlier variable that has a name which the text mentions.
  template <class Test> constexpr bool names_variable(text written, const Test& test) {
    const token_array& tokens = r_.tokens;
    const function_id current = r_.tree.current;
    const position outermost = position(entry_at(r_, written.first).first);
    const bool is_lambda = r_.known.functions[current].source->source->is_lambda;
    for (int i = 1; i < r_.tree.variables.size(); ++i) {
      const variable& next = r_.tree.variables[i];
      const run parameters = r_.tree.functions[next.owner].parameters;
      if (next.where >= outermost && next.where + 1 < written.first && (next.owner == current || is_lambda) &&
          (i < parameters.first || i >= parameters.first + parameters.count) &&
          mentions(tokens, written.first, written.end, tokens[next.where].word) && test(variable_id(i), next))
        return true;
    }
    return false;
  }

  /// Sheen folds every `const` variable that it can, but of those C++ takes only integers for constants.
  constexpr bool names_run_time_constant(text written) {
    for (const global_read& next : r_.known.global_reads)
      if (next.where >= written.first && next.where < written.end) return true;
    return names_variable(written, [&](variable_id, const variable& it) {
      if (local_is_declared(r_, it.where, "constexpr"_n)) return false;
      if (r_.types.is_reference(it.type)) return true;
      return is_const(it.type) && (!is_integral(r_, it.type) || names_run_time_constant(text_around(it.where, true)));
    });
  }

  /// To the host it is still a constant, though a device reads it from the closure.
  constexpr bool names_captured_constant(text written) {
    return names_variable(written, [&](variable_id which, const variable& it) {
      if (it.owner == r_.tree.current || !is_const(it.type)) return false;
      const expression_id initial = r_.known.initializers[which];
      return local_is_declared(r_, it.where, "constexpr"_n) ||
             (is_integral(r_, it.type) &&
              (!initial ||
               try_as_constant(r_, initial, evaluation::tentative, it.where).verdict != constancy::run_time));
    });
  }

  reader& r_;
  list<function_id> functions_;
  list<expression_id> recursions_;
};

}  // namespace sheen::generator
