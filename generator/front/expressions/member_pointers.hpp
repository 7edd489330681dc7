// Pointers to members. One to a function points to a function whose first parameter is the object.
#pragma once

#include <sheen/generator/front/lookup/members.hpp>

namespace sheen::generator {

constexpr expression_id function_member_pointer(reader& r, routine& target, position where) {
  const callee& function = *target.source;
  result_of(r, target, where);
  const expression_id made =
      make(r, op::function_address,
           r.types.member_pointer_to(target.signature, with_const(function.owner, function.traits.is_const)), where);
  r.nodes[made].index = function_for(r, target, where);
  return made;
}

constexpr expression_id member_constant(reader& r, entity_id member, position where) {
  if (r.host.entities[member].kind == entity_kind::function)
    return function_member_pointer(r, routine_of_entity(r, member, where), where);
  const type_id owner = r.host.type_of(r.host.entities[member].parent);
  require_usable(r, owner, where);
  int index = 0;
  while (part_of(r, owner, index).member != member) ++index;
  const expression_id made =
      make(r, op::member_offset, r.types.member_pointer_to(part_of(r, owner, index).type, owner), where);
  r.nodes[made].bits = r.types.fields[r.types[owner].fields.first + index].offset;
  r.nodes[made].index = member;
  return made;
}

// member-pointer: "&" class "::" name
/// None, with the cursor where it was, if what follows the "&" is something else.
constexpr expression_id read_member_pointer(reader& r) {
  if (!at_identifier(r) || last_part(r.tokens, r.at) == r.at) return {};
  const cursor start = r;
  const meaning named = read_name(r);
  if (!is_one_of(r.word, {"("_n, "["_n, "."_n, "->"_n})) {
    if (named.kind == meaning_kind::field) return member_constant(r, named.entity, named.where);
    callee* function = named.overloads.count ? r.known.overloads[named.overloads.first].function : nullptr;
    if (function && is_member(*function)) complete_callee(r, *function, named.where);
    if (function && function->traits.has_object) {
      if (named.overloads.count > 1 || function->is_template)
        refuse(named.where, "Sheen cannot tell which function this names", "wrap the call in a lambda");
      return function_member_pointer(r, routine_of(r, *function, named.where), named.where);
    }
  }
  static_cast<cursor&>(r) = start;
  return {};
}

/// `object.*pointer`
constexpr expression_id apply_member_pointer(reader& r, expression_id object, expression_id pointer, position where) {
  pointer = value_of(r, pointer);
  const type_id type = r.nodes[pointer].type;
  if (r.types[type].kind != type_kind::member_pointer ||
      find_base(r, r.nodes[object].type, argument_at(r, type, 0)) < 0)
    no_such_operator(where);
  object = to_base(r, materialize(r, object), argument_at(r, type, 0));
  if (r.types[r.types[type].target].kind == type_kind::function)
    return make(r, bound_member, no_type, where, object, pointer);
  return make(r, op::at_member, with_const(r.types[type].target, is_const(r.nodes[object].type)), where, object,
              pointer, r.nodes[object].category);
}

constexpr expression_id call_bound_member(reader& r, expression_id bound, const operands& arguments, position where) {
  const expression& node = r.nodes[bound];
  const type_id type = r.nodes[node.b].type;
  const type_id signature = r.types[type].target;
  if (argument_count(r, signature) != arguments.size()) ill_formed(where, "this cannot be called so");
  if (!is_const(argument_at(r, type, 0))) mark_modified(r, node.a);
  operands passed = operands_of(recast(r, node.a, argument_at(r, type, 0), r.nodes[node.a].category));
  for (int i = 0; i < arguments.size(); ++i) passed.push(pass(r, argument_at(r, signature, i), arguments[i], where));
  const expression_id made = make_call(r, op::call_pointer, r.types[signature].target, passed, 1, where);
  r.nodes[made].a = node.b;
  r.nodes[made].has_effects |= r.nodes[node.b].has_effects;
  return made;
}

/// As `std::invoke` does.
constexpr expression_id call_member_pointer(reader& r, expression_id pointer, const operands& arguments,
                                            position where) {
  if (arguments.empty()) ill_formed(where, "this cannot be called so");
  const bool is_object = find_base(r, r.nodes[arguments[0]].type, argument_at(r, r.nodes[pointer].type, 0)) >= 0;
  const expression_id member = apply_member_pointer(
      r, is_object ? arguments[0] : apply_unary(r, "*"_n, arguments[0], false, where), pointer, where);
  operands rest;
  for (int i = 1; i < arguments.size(); ++i) rest.push(arguments[i]);
  return r.nodes[member].kind == bound_member ? call_bound_member(r, member, rest, where) : member;
}

}  // namespace sheen::generator
