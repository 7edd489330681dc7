#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr way_out way_out_of(statement_kind kind) {
  return kind == statement_kind::give      ? by_return
         : kind == statement_kind::proceed ? by_continue
         : kind == statement_kind::leave   ? by_break
                                           : no_way_out;
}

constexpr void lowering::execute(statement_id first, way_out at_end) {
  descend(4, statements_[first].where);
  for (statement_id at = first; at && !flow_.has_left() && execute_one(at, at_end);) at = statements_[at].next;
  frames_ -= 4;
}

/// Returns whether the rest of its list is still to be done.
constexpr bool lowering::execute_one(statement_id which, way_out at_end) {
  const statement& it = statements_[which];
  if (!compute_.in_library && it.where) code_.where = it.where;
  switch (it.kind) {
    case statement_kind::declare: declare(it.variable, it.value); return true;
    case statement_kind::evaluate: evaluate(it.value); return true;
    case statement_kind::branch: return branch(it, at_end);
    case statement_kind::block: execute(it.body, it.next ? no_way_out : at_end); return true;
    case statement_kind::loop:
    case statement_kind::do_loop: loop(which); return true;
    case statement_kind::select: select(it); return true;
    case statement_kind::label: return true;
    case statement_kind::group_threads:
    case statement_kind::subgroups:
    case statement_kind::subgroup_threads: spread(it, at_end == by_return && !it.next); return true;
    default:
      if (it.value) give(it.value);
      if (way_out_of(it.kind) != at_end) flow_.leave(way_out_of(it.kind));
      return false;
  }
}

constexpr void lowering::give(expression_id given) {
  if (result_form_->is_scalar) {
    const value result = evaluate(given);
    memory_.store(result_, *result_form_, result);
  } else {
    evaluate(given, result_);
  }
}

// After `if (c) return x;` the rest of the list becomes the other arm, which saves a jump out of the middle.
constexpr bool lowering::branch(const statement& it, way_out at_end) {
  const id condition = evaluate(it.value);
  const bool guards = it.next && at_end && guards_ < guard_limit && ends_by(it.body, at_end);
  const way_out after_other = it.next ? no_way_out : at_end;
  const way_out after_body = guards ? at_end : after_other;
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

constexpr bool lowering::ends_by(statement_id first, way_out way) const {
  if (!first) return false;
  while (statements_[first].next) first = statements_[first].next;
  const statement& last = statements_[first];
  return last.kind == statement_kind::block ? ends_by(last.body, way) : way_out_of(last.kind) == way;
}

constexpr void lowering::select(const statement& it) {
  const id selector = evaluate(it.value);
  const layout& form = forms_[expressions_[it.value].type];
  if (at_[selector].is_constant) return select_known(it, selector);

  // Labels that follow each other share a block, and the default's block needs no others.
  list<id> labels;
  id otherwise{};
  bool follows_label = false;
  for (statement_id at = it.body; at; at = statements_[at].next) {
    const bool is_label = statements_[at].kind == statement_kind::label;
    if (is_label) labels.push(follows_label ? labels.back() : code_.label());
    if (is_label && !statements_[at].value) otherwise = labels.back();
    follows_label = is_label;
  }
  list<std::uint32_t> cases;
  int seen = 0;
  for (statement_id at = it.body; at; at = statements_[at].next) {
    if (statements_[at].kind != statement_kind::label || labels[seen++] == otherwise) continue;
    const std::uint64_t bits = at_[evaluate(statements_[at].value)].bits;
    cases.push(static_cast<std::uint32_t>(bits));
    if (form.size == 8) cases.push(static_cast<std::uint32_t>(bits >> 32));
    cases.push(labels[seen - 1]);
  }

  flow_.begin_switch(selector, otherwise, cases);
  seen = 0;
  for (statement_id at = it.body; at; at = statements_[at].next) {
    if (statements_[at].kind != statement_kind::label) {
      execute_case(at, flow_.has_left());
      continue;
    }
    if (seen == 0 || labels[seen] != labels[seen - 1]) flow_.begin_case(labels[seen]);
    ++seen;
  }
  flow_.end_switch();
}

constexpr void lowering::select_known(const statement& it, id selector) {
  statement_id start{};
  for (statement_id at = it.body; at; at = statements_[at].next) {
    const statement& each = statements_[at];
    if (each.kind == statement_kind::label && (each.value ? evaluate(each.value) == selector : !start)) start = at;
  }
  flow_.begin_wrapper(by_break);
  bool has_started = false;
  for (statement_id at = it.body; at; at = statements_[at].next) {
    has_started = has_started || at == start;
    execute_case(at, !has_started || flow_.has_left());
  }
  flow_.end_wrapper();
}

// A later case may use a variable whose declaration was jumped over.
constexpr void lowering::execute_case(statement_id which, bool is_passed_over) {
  const statement& it = statements_[which];
  if (!is_passed_over) {
    execute_one(which, no_way_out);
  } else if (it.kind == statement_kind::declare) {
    bound_[it.variable] = memory_.local.make(forms_[ir_.variables[it.variable].type]);
  }
}

}  // namespace sheen::generator::lower
