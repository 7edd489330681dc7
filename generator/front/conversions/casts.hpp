// Explicit conversions.
#pragma once

#include <sheen/generator/front/calls/operators.hpp>

namespace sheen::generator {

[[noreturn]] constexpr void refuse_reinterpretation(position where) {
  refuse(where, "a device cannot view an object under another type, or without its const",
         "to reinterpret bytes, use std::bit_cast");
}

constexpr expression_id cast_to_reference(reader& r, type_id type, expression_id from, position where) {
  const type_id target = r.types[type].target;
  const type_id source = r.nodes[from].type;
  const bool is_lvalue =
      r.types[type].kind == type_kind::lvalue_reference || r.types[target].kind == type_kind::function;
  const bool is_upward = source && find_base(r, source, target) >= 0;
  const bool is_related = is_upward || (source && find_base(r, target, source) > 0);
  if (is_related ? is_const(source) && !is_const(target)
                 : is_lvalue && !is_const(target) && source && !is_record(r, source)) {
    if (r.body.unevaluated) ill_formed(where, "this is not a conversion");
    refuse_reinterpretation(where);
  }
  const expression_id place = !is_related ? initialize(r, type, from, initialization::direct)
                              : is_upward ? to_base(r, materialize(r, from), target)
                                          : to_derived(r, materialize(r, from), target);
  return recast(r, place, target, is_lvalue ? value_category::lvalue : value_category::xvalue);
}

/// What `static_cast` does. A cast in another notation that would do more is refused.
constexpr expression_id explicit_cast(reader& r, type_id type, expression_id from, position where) {
  if (plain(type) == void_type)
    return make_sequence(r, r.nodes[from].type ? from : expression_id{}, make_void(r, where));
  if (r.types.is_reference(type)) return cast_to_reference(r, type, from, where);
  require_usable(r, type, where);
  return not_literal(r, initialize(r, type, from, initialization::direct));
}

constexpr type_id deduce_class_arguments(reader& r, type_id template_name, const operands& arguments, bool is_braced,
                                         position where) {
  list<type_id> given;
  for (const expression_id argument : arguments) {
    if (!r.nodes[argument].type) refuse(where, "Sheen cannot deduce template arguments from this", "write them out");
    given.push(type_and_category(r, argument));
    introduce_closures(r, given.back());
  }
  const type_id deduced = r.host.deduce_class(plain(template_name), given, is_braced);
  if (!deduced) refuse(where, "Sheen cannot deduce these template arguments", "write them out");
  return with_const(deduced, is_const(template_name));
}

/// The values in the parentheses or braces of an initialiser, or after its "=".
struct initializer {
  operands values;
  initialization style = initialization::direct;
  bool is_parenthesized = false;
  position where{};
};

constexpr void read_initializer(reader& r, initializer& read) {
  const scoped_value angles(r.in_angles, false);
  read.where = here(r);
  read.is_parenthesized = accept(r, "("_n);
  if (read.is_parenthesized) return read_operands(r, ")"_n, read.values);
  if (accept(r, "="_n)) read.style = initialization::copy;
  if (read.style == initialization::copy || r.word == "{"_n) read.values.push(read_initializer_clause(r));
}

/// Replaces `auto`, or the bare name of a class template.
constexpr type_id deduce_from(reader& r, type_id type, const initializer& given) {
  if (r.types[type].kind != type_kind::template_name && !is_pattern(r, type)) return type;
  const bool is_braced =
      !given.is_parenthesized && !given.values.empty() && r.nodes[given.values[0]].kind == braced_list;
  operands inner;
  if (is_braced) operands_in(r, given.values[0], inner);
  const operands& values = is_braced ? inner : given.values;
  if (!is_pattern(r, type)) return deduce_class_arguments(r, type, values, is_braced, given.where);
  if (values.empty()) refuse(given.where, "Sheen cannot deduce a type from this", "write the type out");
  if (!is_braced || given.style == initialization::direct) return deduce_placeholder(r, type, values[0]);
  list<type_id> element;
  element.push(deduce_placeholder(r, placeholder_type(r), values[0]));
  return replace_placeholder(r, type,
                             apply_template(r, library_name(r, "initializer_list", given.where), element).type);
}

constexpr expression_id initialize_with(reader& r, type_id type, const initializer& given) {
  if (given.is_parenthesized) return construct(r, type, given.values, given.where);
  return given.values.empty() ? default_value(r, type, false, given.where)
                              : initialize(r, type, given.values[0], given.style);
}

// functional-cast: type ("(" operands ")" | braced-list)
constexpr expression_id read_functional_cast(reader& r, type_id type, position where) {
  if (r.word != "("_n && r.word != "{"_n) refuse_token(r);
  initializer given;
  read_initializer(r, given);
  given.where = where;
  type = deduce_from(r, type, given);
  if (given.is_parenthesized && given.values.size() == 1) return explicit_cast(r, type, given.values[0], where);
  if (plain(type) == void_type) return make_void(r, where);
  const expression_id made = initialize_with(r, type, given);
  return is_record(r, type) ? recast(r, made, type, value_category::value) : made;
}

/// Later phases trust `const`, so it may only be taken from what the function could change anyway: its own object.
constexpr expression_id remove_const(reader& r, type_id type, expression_id from, bool mentions_this, position where) {
  const scope* self = find_local(r.names, "this"_n);
  const bool is_reference = r.types.is_reference(type);
  const type_id source = is_reference ? r.nodes[from].type : r.types[r.nodes[from = value_of(r, from)].type].target;
  if (!is_const(source) || is_const(r.types[type].target)) return explicit_cast(r, type, from, where);
  if (!mentions_this || !self || is_const(r.nodes[self->value].type)) refuse_reinterpretation(where);
  return is_reference ? recast(r, from, r.types[type].target, value_category::lvalue)
                      : make(r, op::convert, plain(type), where, from);
}

// named-cast: ("static_cast" | "const_cast") "<" type ">" "(" expression ")"
constexpr expression_id read_named_cast(reader& r) {
  const position where = here(r);
  const bool is_static = r.word == "static_cast"_n;
  advance(r);
  expect(r, "<"_n);
  const type_id type = read_type(r);
  expect_closing_angle(r);
  if (r.word != "("_n) refuse_token(r);
  const bool mentions_this = !is_static && mentions(r.tokens, r.at, r.tokens[r.at].partner, "this"_n);
  const expression_id from = read_parenthesized(r);
  return is_static ? explicit_cast(r, type, from, where) : remove_const(r, type, from, mentions_this, where);
}

}  // namespace sheen::generator
