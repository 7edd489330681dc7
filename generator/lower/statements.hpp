#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr exit_kind exit_of(statement_kind kind) {
  return kind == statement_kind::return_     ? by_return
         : kind == statement_kind::continue_ ? by_continue
         : kind == statement_kind::break_    ? by_break
         : kind == statement_kind::goto_     ? by_goto
                                             : no_exit;
}

constexpr void lowering::execute(statement_id first, exit_kind at_end) {
  descend(4, statements_[first].where);
  ++flow_.lists;
  for (statement_id at = first; at && !flow_.has_left() && execute_one(at, at_end);) at = statements_[at].next;
  while (tree_.has_destructors && !cleanups_.empty() && cleanups_.back().list == flow_.lists) {
    if (const cleanup ended = cleanups_.pop(); !flow_.has_left()) run_cleanup(ended);
  }
  --flow_.lists;
  frames_ -= 4;
}

/// Returns whether the rest of its list is still to be done.
constexpr bool lowering::execute_one(statement_id which, exit_kind at_end) {
  const statement& it = statements_[which];
  if (!compute_.in_library && it.where) code_.where = it.where;
  switch (it.kind) {
    case statement_kind::declare:
      if (!tree_.has_destructors) return declare(it.variable, it.value), true;
      destroy_later(full_expression([&] { return declare(it.variable, it.value); }), tree_.variables[it.variable].type,
                    it.variable, false);
      return true;
    case statement_kind::evaluate:
      tree_.has_destructors ? full_expression([&] { return discard(it.value), value{}; }) : evaluate(it.value);
      return true;
    case statement_kind::labelled: labelled(it); return true;
    case statement_kind::branch: return branch(it, at_end);
    case statement_kind::block: execute(it.body, it.next ? no_exit : at_end); return true;
    case statement_kind::loop:
    case statement_kind::do_loop: loop(which); return true;
    case statement_kind::switch_: switch_on(it); return true;
    case statement_kind::label: return true;
    case statement_kind::group_threads:
    case statement_kind::subgroups:
    case statement_kind::subgroup_threads: spread(it); return true;
    default: break;
  }
  if (it.value && !it.variable)
    tree_.has_destructors ? void(full_expression([&] { return set_result(it.value), value{}; })) : set_result(it.value);
  const exit_kind way = exit_of(it.kind);
  if ((tree_.has_destructors && unwind(flow_.lists_after(way, it.label), it.variable)) || way != at_end)
    flow_.leave(way, it.label);
  return false;
}

constexpr void lowering::labelled(const statement& it) {
  descend(4, it.where);
  flow_.begin_block(by_goto, it.label);
  for (statement_id at = it.body; at; at = statements_[at].next) execute_case(at, flow_.has_left());
  flow_.end_block();
  frames_ -= 4;
}

constexpr void lowering::set_result(expression_id given) {
  if (result_form_->is_scalar) {
    const value result = evaluate(given);
    memory_.store(result_, *result_form_, result);
  } else {
    evaluate(given, result_);
  }
}

// After `if (c) return x;` the rest of the list becomes the other arm, which saves a jump out of the middle.
constexpr bool lowering::branch(const statement& it, exit_kind at_end) {
  const value condition = evaluate_whole(it.value);
  const bool guards = it.next && at_end && guards_ < guard_limit && ends_by(it.body, at_end);
  const exit_kind after_other = it.next ? no_exit : at_end;
  const exit_kind after_body = guards ? at_end : after_other;
  if (at_[condition].is_constant) {
    const bool holds = at_[condition].bits != 0;
    execute(holds ? it.body : it.other, holds ? after_body : after_other);
    return !(holds && guards);
  }
  fork open = flow_.begin_if(condition);
  execute(it.body, after_body);
  if (it.other || guards) {
    flow_.begin_else(open);
    execute(it.other, after_other);
  }
  if (guards) {
    const scoped_value deeper(guards_, guards_ + 1);
    execute(it.next, at_end);
  }
  flow_.end_if(open);
  return !guards;
}

constexpr bool lowering::ends_by(statement_id first, exit_kind way) const {
  if (!first) return false;
  while (statements_[first].next) first = statements_[first].next;
  const statement& last = statements_[first];
  return last.kind == statement_kind::block ? ends_by(last.body, way) : exit_of(last.kind) == way;
}

// Each run of labels becomes a branch of its own, which is also taken if the one before was, and falls through.
constexpr void lowering::switch_on(const statement& it) {
  const value selector = evaluate_whole(it.value);
  if (at_[selector].is_constant) return switch_on_known(it, selector);

  list<value> matches;
  value any = code_.truth(false);
  for (statement_id at = it.body; at; at = statements_[at].next) {
    if (statements_[at].kind != statement_kind::label || !statements_[at].value) continue;
    matches.push(compute_.equal(selector, evaluate(statements_[at].value)));
    any = compute_.either(any, matches.back());
  }

  flow_.begin_block(by_break);
  statement_id at = it.body;
  for (; at && statements_[at].kind != statement_kind::label; at = statements_[at].next) execute_case(at, true);
  int seen = 0;
  for (value enters{}; at;) {
    for (; at && statements_[at].kind == statement_kind::label; at = statements_[at].next)
      enters =
          compute_.either(enters, statements_[at].value ? matches[seen++] : compute_.unary(opcode::logical_not, any));
    const fork open = flow_.begin_if(enters);
    bool falls_through = true;
    at = execute_cases(at, falls_through);
    flow_.end_if(open);
    if (!falls_through) enters = {};
  }
  flow_.end_block();
}

/// Gives the next label. A `break` at the end needs no code, since no later branch is then taken.
constexpr statement_id lowering::execute_cases(statement_id first, bool& falls_through) {
  for (; first && statements_[first].kind != statement_kind::label; first = statements_[first].next) {
    falls_through = falls_through && statements_[first].kind != statement_kind::break_;
    execute_case(first, !falls_through || flow_.has_left());
  }
  falls_through = falls_through && !flow_.has_left();
  return first;
}

constexpr void lowering::switch_on_known(const statement& it, value selector) {
  statement_id start{};
  for (statement_id at = it.body; at; at = statements_[at].next) {
    const statement& each = statements_[at];
    if (each.kind == statement_kind::label && (each.value ? evaluate(each.value) == selector : !start)) start = at;
  }
  flow_.begin_block(by_break);
  bool has_started = false;
  for (statement_id at = it.body; at; at = statements_[at].next) {
    has_started = has_started || at == start;
    execute_case(at, !has_started || flow_.has_left());
  }
  flow_.end_block();
}

// A later case, or what follows a label, may use a variable whose declaration was jumped over.
constexpr void lowering::execute_case(statement_id which, bool is_passed_over) {
  const statement& it = statements_[which];
  if (!is_passed_over) {
    execute_one(which, no_exit);
  } else if (it.kind == statement_kind::declare) {
    bound_[it.variable] = memory_.local.make(forms_[tree_.variables[it.variable].type]);
  }
}

}  // namespace sheen::generator::lower
