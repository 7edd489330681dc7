// From what a name means to an expression, with or without an object before it.
#pragma once

#include <sheen/generator/front/conversions/casts.hpp>

namespace sheen::generator {

/// The variable that a place is or lies in, or is reached from.
constexpr variable_id root_variable(const reader& r, expression_id place) {
  while (place && r.nodes[place].kind != op::variable && r.nodes[place].kind != op::temporary) place = r.nodes[place].a;
  return variable_id(r.nodes[place].index);
}

/// A lambda can name a variable that it has not captured only for its constant value.
constexpr expression_id use_local(reader& r, expression_id place, position where) {
  const expression& node = r.nodes[place];
  const variable_id root = node.kind == op::variable ? variable_id(node.index) : root_variable(r, place);
  if (!root || r.tree.variables[root].owner == r.body.function || r.body.unevaluated) return located(r, place, where);
  if (r.body.is_constant) return located(r, place, where);
  const expression_id constant = try_evaluate(r, make_load(r, place), evaluation::manifest);
  if (!constant)
    refuse(where, "Sheen cannot reach " + text_at(r, where) + " from this lambda",
           "make it a constexpr variable outside the function, or an argument: step<f>(args)");
  return located(r, constant_place(r, constant), where);
}

/// `*this`, or none.
constexpr expression_id implicit_object(reader& r, position where) {
  const scope* self = find_local(r.names, "this"_n);
  r.body.uses_of_this += self != nullptr;
  return self ? located(r, self->value, where) : expression_id{};
}

/// The base or anonymous member of an object that has this type, or none.
constexpr expression_id holder_of(reader& r, expression_id object, type_id holder, position where) {
  const type_id type = r.nodes[object].type;
  if (find_base(r, type, holder) >= 0) return to_base(r, object, holder);
  for (int i = 0, count = part_count(r, type); i < count; ++i) {
    const part& next = part_of(r, type, i);
    if (!is_anonymous(r, next) && !is_base(r, type, next)) continue;
    if (const expression_id found = holder_of(r, make_field(r, object, i, where), holder, where)) return found;
  }
  return {};
}

constexpr expression_id access_field(reader& r, expression_id object, const meaning& named) {
  if (object) object = holder_of(r, object, named.type, named.where);
  if (!object) {
    if (!r.body.unevaluated) ill_formed(named.where, "this member needs an object");
    object = make_unevaluated(r, reference_to(r, named.type, true), named.where);
  }

  const run parts = facts_of(r, named.type).parts;
  int index = 0;
  while (index < parts.count && r.known.parts[parts.first + index].member != named.entity) ++index;
  if (index == parts.count)
    refuse(named.where, text_at(r, named.where) + " is not available on a device",
           "Sheen's page on the standard library lists what a stage may use");
  return make_member(r, object, index, named.where);
}

/// `object` is what stands before the dot, if anything.
constexpr expression_id expression_of(reader& r, const meaning& named, expression_id object) {
  const position where = named.where;
  if (r.body.unevaluated) require_accessible(r, named.entity, where);
  switch (named.kind) {
    case meaning_kind::field: return access_field(r, object ? object : implicit_object(r, where), named);
    case meaning_kind::value: {
      const expression_id value =
          named.value ? use_local(r, named.value, where) : named_constant(r, named.entity, where);
      return r.nodes[object].has_effects ? make_sequence(r, object, value) : value;
    }
    case meaning_kind::nothing:
      if (r.word != "("_n || !named.searches_arguments) refuse_unknown_name(r, where);
      [[fallthrough]];
    case meaning_kind::functions: {
      if (!object && named.overloads.count && is_member(*r.known.overloads[named.overloads.first].function))
        object = implicit_object(r, where);
      const expression_id made = make(r, overload_set, no_type, where, object);
      r.nodes[made].index = r.known.meanings.add(named);
      return made;
    }
    default: break;
  }
  if (named.kind != meaning_kind::template_name || !named.template_arguments)
    ill_formed(where, text_at(r, where) + " is not a value");
  list<type_id> arguments;
  flatten_arguments(r, named.template_arguments, arguments);
  return make_constant(r, bool_type, is_concept_satisfied(r, named.entity, arguments, where), where);
}

/// Narrows a class's conversion functions to those that give one type.
constexpr meaning conversion_named(reader& r, type_id record, const name_part& part) {
  list<overload> functions;
  find_conversion_functions(r, record, functions);
  search s{part.word, 0, part.where};
  for (const overload& next : functions)
    if (r.types[next.function->traits.signature].target == part.conversion_type) add_function(s, next.function, false);
  return finish(r, s);
}

// destructor-call: "~" type "(" ")"
constexpr expression_id read_destructor_call(reader& r, expression_id object) {
  const position where = here(r);
  while (r.word && (r.word != "("_n || peek(r) != ")"_n)) move_to(r, after_nested(r, r.at));
  skip_group(r);
  require_usable(r, r.nodes[object].type, where);
  if (!r.types[r.nodes[object].type].has_destructor) return make_sequence(r, object, make_void(r, where));
  const expression_id made = make(r, op::destroy, void_type, where, materialize(r, object));
  r.nodes[made].has_effects = true;
  return made;
}

// member-access: ("." | "->") (["template"] [class "::"] name | destructor-call)
constexpr expression_id read_member_access(reader& r, expression_id object) {
  const position where = here(r);
  if (r.word == "->"_n) {
    while (is_record(r, r.nodes[object].type)) object = apply_unary(r, "->"_n, object, false, where);
    object = built_in_unary(r, "*"_n, object, false, where);
  }
  advance(r);
  if (r.word == "~"_n) return read_destructor_call(r, object);
  const type_id record = r.nodes[object].type;
  if (!is_record(r, record)) ill_formed(where, "this is not an object of a class");
  if (!r.body.unevaluated) require_usable(r, record, where);
  const bool is_template = accept(r, "template"_n);
  const int start = r.at;
  const name_part part = read_name_part(r);
  meaning named = part.conversion_type ? conversion_named(r, record, part)
                                       : lookup_member(r, record, part.word, part.sketch, part.where);
  read_optional_arguments(r, named, is_template);
  if (r.word == "::"_n && named.kind == meaning_kind::nothing) {
    move_to(r, start);
    named = read_name(r);
  }
  while (accept(r, "::"_n)) {
    const bool names_template = accept(r, "template"_n);
    named = lookup_in(r, named, read_name_part(r));
    read_optional_arguments(r, named, names_template);
  }
  if (named.kind != meaning_kind::nothing) return expression_of(r, named, object);
  if (!is_read_in_full(r, record) && !r.body.unevaluated)
    refuse(part.where, quoted(type_text(r, plain(record))) + " has no " + text_at(r, part.where) + " on a device",
           "Sheen's page on the standard library lists what a stage may use");
  ill_formed(part.where, "Sheen cannot find the member " + text_at(r, part.where));
}

}  // namespace sheen::generator
