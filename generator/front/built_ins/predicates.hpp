// The predicates of contracts and assertions.
#pragma once

#include <sheen/generator/front/lookup/members.hpp>

namespace sheen::generator {

/// The assertions of Sheen's own code are there for the host, and for the checked mode. Its preconditions are on the
/// user's data.
constexpr bool checks_assertions_here(reader& r) {
  return r.texts.origin_at(here(r)) == origin::sheen ? r.tree.options.is_checked : r.tree.options.contracts;
}

constexpr expression_id make_check(reader& r, check_kind kind, expression_id condition, position where, position open) {
  const expression_id made = make(r, op::check, void_type, where, make_condition(r, condition));
  r.nodes[made].index = static_cast<int>(kind);
  r.nodes[made].bits = open;
  return made;
}

constexpr expression_id as_constant(reader& r, expression_id place) {
  const expression& node = r.nodes[place];
  const bool is_object = is_place(r, place) && r.types[node.type].kind != type_kind::function;
  return is_object ? recast(r, place, with_const(node.type), node.category) : place;
}

/// In a contract's predicate the variables around it are const, which may choose other overloads.
constexpr void bind_as_constant(reader& r, name word) {
  const scope* local = find_local(r.names, word);
  if (local && local->kind == scope_kind::value && as_constant(r, local->value) != local->value)
    bind_value(r, word, as_constant(r, local->value), local->type);
  if (!local || local->kind != scope_kind::value_pack) return;
  operands places;
  for (int i = 0; i < local->values.count; ++i) places.push(as_constant(r, r.tree.arguments[local->values.first + i]));
  bind_value_pack(r, word, places, local->type);
}

// contract: keyword attributes "(" [name attributes ":"] conditional ")"
/// `result` is the place that the name stands for.
constexpr expression_id read_contract(reader& r, check_kind kind, expression_id result = {}) {
  const position where = here(r);
  const scoped_value names(r.names);
  const scoped_value angles(r.in_angles, false);
  advance(r);
  skip_attributes(r);

  const int close = r.tokens[r.at].partner;
  expect(r, "("_n);
  const int after_name = peek(r) == "["_n && peek(r, 2) == "["_n ? after_group(r.tokens, r.at + 1) : r.at + 1;
  if (result && at_identifier(r) && r.tokens[after_name].word == ":"_n) {
    bind_value(r, r.word, result, r.tree.functions[r.body.function].result);
    move_to(r, after_name + 1);
  }
  const position open{here(r) - 1};
  bind_as_constant(r, "this"_n);
  for (int at = r.at; at < close; ++at)
    if (r.tokens[at].kind == token_kind::identifier) bind_as_constant(r, r.tokens[at].word);
  if (kind != check_kind::precondition && r.texts.origin_at(where) == origin::sheen) kind = check_kind::library;
  const expression_id made = make_check(r, kind, read_conditional(r), where, open);
  expect(r, ")"_n);
  return made;
}

}  // namespace sheen::generator
