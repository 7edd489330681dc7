// Explicit conversions.
#pragma once

#include <sheen/generator/front/calls/operators.hpp>

namespace sheen::generator {

/// What `reinterpret_cast` and `const_cast` do.
constexpr expression_id reinterpret(reader& r, type_id type, expression_id from, position where) {
  require_usable(r, type, where);
  if (r.types.is_reference(type)) {
    const type_id target = r.types[type].target;
    from = materialize(r, from);
    if (!is_const(target)) mark_modified(r, from);
    const expression_id address = make_address(r, op::address, from, r.nodes[from].type, where);
    return recast(r, make_dereference(r, reinterpret_pointer(r, address, r.types.pointer_to(target), where), where),
                  target,
                  r.types[type].kind == type_kind::lvalue_reference ? value_category::lvalue : value_category::xvalue);
  }
  type = plain(type);
  const expression_id value = value_of(r, from);
  const auto& source = r.types[r.nodes[value].type];
  const auto& wanted = r.types[type];
  if (r.nodes[value].type == type) return value;
  if (source.kind == type_kind::vector || wanted.kind == type_kind::vector) {
    if (source.size != wanted.size) ill_formed(where, "these types differ in size");
    return call_library(r, "bit_cast", operands_of(value), where, pack_of(r, type));
  }
  if (source.kind == type_kind::pointer && wanted.kind == type_kind::pointer)
    return reinterpret_pointer(r, value, type, where);
  if (source.kind == type_kind::pointer && wanted.kind == type_kind::integer)
    return make(r, op::address_bits, type, where, value);
  if (wanted.kind == type_kind::pointer && source.kind == type_kind::integer && !is_null_constant(r, value))
    refuse(where, "a device cannot make a pointer of a number", "keep the pointer, and add to it");
  return convert_scalar(r, value, type);
}

constexpr bool are_related(reader& r, type_id a, type_id b) {
  return a && (find_base(r, a, b) >= 0 || find_base(r, b, a) > 0);
}

constexpr expression_id cast_to_reference(reader& r, type_id type, expression_id from, bool is_static, position where) {
  const type_id target = r.types[type].target;
  const type_id source = r.nodes[from].type;
  const bool is_lvalue =
      r.types[type].kind == type_kind::lvalue_reference || r.types[target].kind == type_kind::function;
  const bool is_related = are_related(r, source, target);
  if (is_related ? is_const(source) && !is_const(target)
                 : source && find_conversion(r, from, type, true).worst == rank::none &&
                       (!is_static || (is_lvalue && !is_const(target) && !is_record(r, source)))) {
    if (is_static) ill_formed(where, "this is not a conversion");
    if (is_related) from = cast_to_reference(r, reference_to(r, with_const(target), true), from, true, where);
    return reinterpret(r, type, from, where);
  }
  const expression_id place = !is_related                         ? initialize(r, type, from, initialization::direct)
                              : find_base(r, source, target) >= 0 ? to_base(r, materialize(r, from), target)
                                                                  : to_derived(r, materialize(r, from), target);
  return recast(r, place, target, is_lvalue ? value_category::lvalue : value_category::xvalue);
}

/// What a cast in C's notation does, or only what `static_cast` may.
constexpr expression_id explicit_cast(reader& r, type_id type, expression_id from, bool is_static, position where) {
  if (plain(type) == void_type)
    return make_sequence(r, r.nodes[from].type ? from : expression_id{}, make_void(r, where));
  if (r.types.is_reference(type)) return cast_to_reference(r, type, from, is_static, where);
  require_usable(r, type, where);
  const auto& wanted = r.types[type];
  if (!is_static && r.nodes[from].type && !is_record(r, r.nodes[from].type)) {
    const auto& source = r.types[decayed(r, r.nodes[from].type)];
    const bool from_pointer = source.kind == type_kind::pointer;
    if (from_pointer && wanted.kind == type_kind::pointer && are_related(r, source.target, wanted.target))
      from =
          convert_scalar(r, value_of(r, from), r.types.pointer_to(with_const(wanted.target, is_const(source.target))));
    if (source.kind == type_kind::vector || wanted.kind == type_kind::vector || wanted.kind == type_kind::pointer ||
        (from_pointer && wanted.kind == type_kind::integer))
      return reinterpret(r, type, from, where);
  }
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
  if (given.is_parenthesized && given.values.size() == 1) return explicit_cast(r, type, given.values[0], false, where);
  if (plain(type) == void_type) return make_void(r, where);
  const expression_id made = initialize_with(r, type, given);
  return is_record(r, type) ? recast(r, made, type, value_category::value) : made;
}

// named-cast: ("static_cast" | "const_cast" | "reinterpret_cast") "<" type ">" "(" expression ")"
constexpr expression_id read_named_cast(reader& r) {
  const position where = here(r);
  const bool is_static = r.word == "static_cast"_n;
  advance(r);
  expect(r, "<"_n);
  const type_id type = read_type(r);
  expect_closing_angle(r);
  if (r.word != "("_n) refuse_token(r);
  const expression_id from = read_parenthesized(r);
  return is_static ? explicit_cast(r, type, from, true, where) : reinterpret(r, type, from, where);
}

}  // namespace sheen::generator
