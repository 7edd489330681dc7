// Requires-expressions.
#pragma once

#include <sheen/generator/front/expressions/expressions.hpp>

namespace sheen::generator {

// requirement: expression | "typename" name | "requires" constraint | "{" expression "}" ["->" concept]
constexpr bool meets_requirement(reader& r, int end) {
  if (r.word == "requires"_n) return is_satisfied(r, r.at + 1, end);
  if (r.word == "typename"_n && r.tokens[end - 1].word != ")"_n && r.tokens[end - 1].word != "}"_n) {
    read_name(r);
  } else if (accept(r, "{"_n)) {
    const type_id type = type_and_category(r, read_expression(r));
    expect(r, "}"_n);
    if (accept(r, "->"_n)) {
      list<type_id> arguments;
      const entity_id which = read_type_constraint(r, here(r), type, arguments);
      return is_concept_satisfied(r, which, arguments, here(r));
    }
  } else if (const expression_id value = read_expression(r); !r.nodes[value].type) {
    if (r.nodes[value].a) return false;
    value_of(r, value);
  }
  if (r.at != end) refuse_token(r);
  return true;
}

// requires-expression: "requires" [parameters] "{" {requirement ";"} "}"
constexpr expression_id read_requires_expression(reader& r) {
  const position where = here(r);
  advance(r);
  const int open = r.word == "("_n ? after_group(r.tokens, r.at) : r.at;
  const int close = r.tokens[open].partner;
  bool holds = true;
  try {
    const excursion trip(r);
    const without_calls quiet(r, true);
    r.in_angles = false;
    parameter_list parameters;
    if (r.word == "("_n) read_parameters(r, parameters);
    bind_parameters(r, parameters);
    for (int first = open + 1, end = first; holds && first < close; first = ++end) {
      while (end < close && r.tokens[end].word != ";"_n) end = after_group(r.tokens, end);
      move_to(r, first);
      holds = meets_requirement(r, end);
    }
  } catch (const refusal& failure) {
    if (!failure.ill_formed) throw;
    holds = false;
  }
  if (close <= open) refuse_token(r);
  move_to(r, close + 1);
  return make_constant(r, bool_type, holds, where);
}

}  // namespace sheen::generator
