// What a defaulted assignment or comparison does, written out at its call.
#pragma once

#include <sheen/generator/front/calls/operators.hpp>

namespace sheen::generator {

/// Applies an operator to each pair of bases, members and array elements.
constexpr void apply_to_parts(reader& r, name symbol, expression_id left, expression_id right, operands& results,
                              position where) {
  for (int i = 0, count = part_count(r, r.nodes[left].type); i < count; ++i) {
    const expression_id a = part_at(r, left, i, where);
    const expression_id b = part_at(r, right, i, where);
    if (results.size() > chain_limit)
      refuse(where, "this defaulted operator works on more than " + decimal(chain_limit) + " members and elements",
             "write the operator out, with a loop");
    if (r.types[r.nodes[a].type].kind == type_kind::array) {
      apply_to_parts(r, symbol, a, b, results, where);
    } else {
      results.push(apply_binary(r, symbol, a, b, where));
    }
  }
}

/// The first of the results that is not "equal", as the weakest of their types unless one is `declared`.
constexpr expression_id first_difference(reader& r, const operands& results, type_id declared, position where) {
  type_id type = library_name(r, "strong_ordering", where).type;
  expression_id value = make_constant(r, signed_char_type, 0, where);
  for (int i = results.size() - 1; i >= 0; --i) {
    const type_id next = r.nodes[results[i]].type;
    if (r.host.entities[r.types[next].entity].parent != library_namespace) no_such_operator(where);
    if (!is_library_class(r, type, "partial_ordering"_n) && !is_library_class(r, next, "strong_ordering"_n))
      type = next;
    const expression_id order = materialize(r, make_load(r, make_field(r, results[i], 0, where)));
    value = make_choice(r, make_condition(r, order), make_load(r, again(r, order)), value, where);
  }
  return make_ordering(r, is_record(r, declared) ? plain(declared) : type, value);
}

constexpr expression_id call_defaulted(reader& r, routine& target, expression_id object, const operands& arguments,
                                       position where) {
  const callee& function = *target.source;
  const name symbol = function.word;
  const type_id type = function.owner ? function.owner : bare_pattern(r, argument_at(r, target.signature, 0));
  if (symbol != "="_n && symbol != "=="_n && symbol != "<=>"_n)
    refuse(where, "Sheen cannot call this defaulted function", "remove its declaration, or write its body");
  const type_id compared = reference_to(r, with_const(type), true);
  expression_id right =
      pass(r, symbol == "="_n ? argument_at(r, target.signature, 0) : compared, arguments.back(), where);
  expression_id left = symbol == "="_n ? to_base(r, materialize(r, object), type)
                                       : pass(r, compared, object ? object : arguments[0], where);
  if (symbol == "="_n && copies_plainly(r, type, true)) return assign_plainly(r, left, right, where);
  expression_id steps = hold(r, right);
  if (const expression_id held = hold(r, left)) steps = make_sequence(r, steps, held);
  left = recast(r, left, r.nodes[left].type, value_category::lvalue);
  operands results;
  apply_to_parts(r, symbol, left, right, results, where);
  if (symbol == "<=>"_n)
    return make_sequence(r, steps, first_difference(r, results, r.types[target.signature].target, where));
  expression_id all = make_constant(r, bool_type, 1, where);
  for (const expression_id next : results)
    all = symbol == "="_n ? make_sequence(r, all, next)
                          : make_logical(r, op::logical_and, all, make_condition(r, next), where);
  return make_sequence(r, steps, symbol == "="_n ? make_sequence(r, all, left) : all);
}

}  // namespace sheen::generator
