// Constraints: whether they hold, and whether one set implies another.
#pragma once

#include <sheen/generator/front/templates/deduction.hpp>

namespace sheen::generator {

/// The first `symbol` between two tokens that is in no brackets and no template arguments, or 0.
constexpr int find_top_level(const reader& r, int first, int end, name symbol) {
  for (; first < end; first = after_nested(r, first))
    if (r.tokens[first].word == symbol) return first;
  return 0;
}

/// Splits a constraint at its weakest logical operator, which is 0 for an atom. Strips parentheses around it first.
constexpr int split_constraint(const reader& r, int& first, int& end) {
  while (r.tokens[first].word == "("_n && r.tokens[first].partner == end - 1 && !has_ellipsis(r, first + 1, end - 1)) {
    ++first;
    --end;
  }
  const int either = find_top_level(r, first, end, "||"_n);
  return either ? either : find_top_level(r, first, end, "&&"_n);
}

/// Reads an expression of type bool that must be constant.
constexpr bool read_constant_condition(reader& r) {
  const without_calls quiet(r, false);
  const scoped_value angles(r.in_angles, false);
  return r.nodes[evaluate_constant(r, initialize(r, bool_type, read_conditional(r), initialization::direct), true)]
             .bits != 0;
}

constexpr expression_id read_binary(reader& r, int weakest);
constexpr expression_id read_parenthesized(reader& r);

constexpr bool is_satisfied(reader& r, int first, int end) {
  const nesting level(r);
  if (const int middle = split_constraint(r, first, end)) {
    const bool left = is_satisfied(r, first, middle);
    return left == (r.tokens[middle].word == "||"_n) ? left : is_satisfied(r, middle + 1, end);
  }
  const excursion trip(r);
  const without_calls quiet(r, false);
  move_to(r, first);
  r.in_angles = false;
  try {
    // What follows a clause is a declaration, which must not be read as more of it.
    const bool is_primary = r.word == "("_n && r.tokens[first].partner == end - 1;
    const expression_id value = is_primary ? read_parenthesized(r) : read_binary(r, 3);
    if (r.at != end) refuse_token(r);
    return r.nodes[evaluate_constant(r, initialize(r, bool_type, value, initialization::direct), true)].bits != 0;
  } catch (const refusal& failure) {
    if (!failure.ill_formed) throw;
    return false;
  }
}

/// Goes to the expression of a concept whose text is read. Gives its end.
constexpr int enter_concept(reader& r, position name_at, const list<type_id>& arguments) {
  const scope* outer = r.names;
  move_to(r, entry_at(r, name_at).first + 1);
  const run parameters = read_template_header(r);
  list<type_id> values;
  group_arguments(r, parameters, arguments, values);
  if (values.size() != parameters.count)
    refuse(name_at, "Sheen cannot follow this concept's default arguments", "write all of its arguments");
  r.names = outer;
  bind_template_arguments(r, parameters, values.begin());
  move_to(r, name_at + 2);
  return entry_at(r, name_at).last;
}

constexpr bool is_concept_satisfied(reader& r, entity_id which, const list<type_id>& arguments, position where) {
  bool is_generic = false;
  for (const type_id argument : arguments) is_generic |= holds_generic_closure(r, argument);
  const entity& facts = r.host.entities[which];
  if (is_generic && facts.home == origin::standard &&
      (facts.word == "invocable"_n || facts.word == "regular_invocable"_n || facts.word == "predicate"_n))
    return invocation_result(r, arguments, where) != no_type;
  const position name_at = is_generic ? position_of_entity(r, which) : position{};
  if (!name_at) return substitute(r, which, arguments, where) != 0;
  const excursion trip(r, name_at, scope_of(r, facts.parent));
  const int end = enter_concept(r, name_at, arguments);
  return is_satisfied(r, r.at, end);
}

/// Reads the concept at `where`, and puts `subject` before its arguments.
constexpr entity_id read_type_constraint(reader& r, position where, type_id subject, list<type_id>& arguments) {
  const excursion trip(r, where, r.names);
  const meaning named = read_name(r);
  if (named.kind != meaning_kind::template_name) refuse_unknown_name(r, named.where);
  if (subject) arguments.push(subject);
  if (named.template_arguments) flatten_arguments(r, named.template_arguments, arguments);
  return named.entity;
}

/// Calls `on_concept` and `on_clause` with each constraint of a function, until one gives false.
template <class OnConcept, class OnClause> constexpr bool each_constraint(reader& r, const callee& function,
                                                                          type_id values, OnConcept on_concept,
                                                                          OnClause on_clause) {
  const inside_function trip(r, function, values);
  const without_calls quiet(r, true);
  for (int i = 0; i < function.template_parameters.count; ++i) {
    const template_parameter& parameter = r.known.template_parameters[function.template_parameters.first + i];
    if (!parameter.constraint) continue;
    const type_id value = argument_at(r, values, i);
    for (int k = 0; k < (parameter.is_pack ? argument_count(r, value) : 1); ++k) {
      list<type_id> arguments;
      const entity_id which = read_type_constraint(r, parameter.constraint,
                                                   parameter.is_pack ? argument_at(r, value, k) : value, arguments);
      if (!on_concept(which, arguments)) return false;
    }
  }
  const auto clause = [&](int keyword) { return on_clause(keyword + 1, after_requires_clause(r.tokens, keyword)); };
  const int after = function.head.headers[0] ? after_header(r, function.head.headers[0]) : 0;
  if (after && r.tokens[after].word == "requires"_n && !clause(after)) return false;
  if (!function.head.trailing_requires) return true;
  parameter_list parameters;
  read_parameters_of(r, function, parameters);
  bind_unevaluated_object(r, function);
  bind_parameters(r, parameters);
  return clause(function.head.trailing_requires);
}

constexpr bool meets_constraints(reader& r, const callee& function, type_id values) {
  return each_constraint(
      r, function, values,
      [&](entity_id which, const list<type_id>& arguments) {
        return is_concept_satisfied(r, which, arguments, function.head.name_at);
      },
      [&](int first, int end) { return is_satisfied(r, first, end); });
}

/// Constraints in normal form.
class formulas {
 public:
  constexpr explicit formulas(reader& r) : r_(r) {}

  /// 0 if the function is unconstrained.
  constexpr int of(const routine& function) {
    int all = 0;
    if (!function.source->head.name_at) return all;
    each_constraint(
        r_, *function.source, function.template_arguments,
        [&](entity_id which, const list<type_id>& arguments) {
          return (all = join("&&"_n, all, of_concept(which, arguments)));
        },
        [&](int first, int end) { return (all = join("&&"_n, all, of_text(first, end))); });
    return all;
  }

  [[nodiscard]] constexpr bool implies(int premise, int conclusion) const {
    if (!premise || !conclusion) return !conclusion;
    const term& p = terms_[premise];
    const term& q = terms_[conclusion];
    if (q.symbol == "&&"_n) return implies(premise, q.left) && implies(premise, q.right);
    if (p.symbol == "||"_n) return implies(p.left, conclusion) && implies(p.right, conclusion);
    if (q.symbol == "||"_n && (implies(premise, q.left) || implies(premise, q.right))) return true;
    if (p.symbol == "&&"_n) return implies(p.left, conclusion) || implies(p.right, conclusion);
    return p.symbol == q.symbol && p.left == q.left && p.right == q.right;
  }

 private:
  /// An atom has the name of its concept or of its place as its symbol, and its arguments on the left.
  struct term {
    name symbol;
    int left, right;
  };

  constexpr int join(name symbol, int left, int right) { return left ? terms_.add({symbol, left, right}) : right; }

  constexpr int of_concept(entity_id which, const list<type_id>& arguments) {
    const entity& facts = r_.host.entities[which];
    const type_id pack = r_.types.compound(type_kind::pack, no_type, arguments);
    if (const position name_at = position_of_entity(r_, which)) {
      const excursion trip(r_, name_at, scope_of(r_, facts.parent));
      const scoped_value mapping(mapping_, pack);
      const int end = enter_concept(r_, name_at, arguments);
      return of_text(r_.at, end);
    }
    return terms_.add({facts.word, pack, facts.parent});
  }

  constexpr int of_text(int first, int end) {
    const nesting level(r_);
    if (const int middle = split_constraint(r_, first, end)) {
      const int left = of_text(first, middle);
      return join(r_.tokens[middle].word, left, of_text(middle + 1, end));
    }
    move_to(r_, first);
    const name last = r_.tokens[end - 1].word;
    if ((at_identifier(r_) || r_.word == "::"_n) && (last == ">"_n || last == ">>"_n)) {
      meaning named{};
      try {
        named = read_name(r_);
      } catch (const refusal& failure) {
        if (!failure.ill_formed) throw;
      }
      list<type_id> arguments;
      if (named.template_arguments) flatten_arguments(r_, named.template_arguments, arguments);
      if (r_.at == end && named.kind == meaning_kind::template_name) return of_concept(named.entity, arguments);
    }
    return terms_.add({invented_name(position(first)), mapping_, 0});
  }

  reader& r_;
  pool<term> terms_;
  type_id mapping_{};
};

}  // namespace sheen::generator
