// Calls of `sheen::print`. The host checks the format and applies it, so a device only passes on the arguments.
#pragma once

#include <sheen/generator/front/conversions/casts.hpp>

namespace sheen::generator {

constexpr bool is_print(reader& r, const meaning& named) {
  return named.word == "print"_n && named.overloads.count == 1 &&
         r.host.entities[r.known.overloads[named.overloads.first].function->entity].parent == sheen_namespace;
}

constexpr bool is_constant_string(reader& r, expression_id which) {
  const type& facts = r.types[r.nodes[which].type];
  return r.nodes[which].kind == op::static_data && facts.kind == type_kind::array && facts.target == char_type;
}

constexpr expression_id printed_value(reader& r, expression_id argument) {
  if (is_constant_string(r, argument)) return argument;
  const type_kind kind = r.types[r.nodes[argument].type].kind;
  if (kind != type_kind::boolean && kind != type_kind::integer && kind != type_kind::floating)
    refuse(r.nodes[argument].where, "a device prints only numbers, bools, characters and string literals",
           "print the members of an object one by one, and choose between two calls rather than two strings");
  return value_of(r, argument);
}

constexpr expression_id call_print(reader& r, const operands& arguments, position where) {
  if (arguments.empty() || !is_constant_string(r, arguments[0]))
    refuse(where, "on a device, the format of sheen::print is a string literal", "write it in the call");
  operands values;
  for (int i = 1; i < arguments.size(); ++i) values.push(printed_value(r, arguments[i]));
  const expression_id made = make_call(r, op::print, void_type, values, 0, where);
  if (r.nodes[made].has_effects && values.size() > 1) r.known.unsequenced.push({r.body.function, made});
  r.nodes[made].a = arguments[0];
  r.nodes[made].has_effects = true;
  r.known.functions[r.body.function].has_prints = true;
  return made;
}

}  // namespace sheen::generator
