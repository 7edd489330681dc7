// Finds the text that defines a function, and the names of its parameters.
#pragma once

#include <sheen/generator/front/templates/instances.hpp>
#include <sheen/generator/front/text/namesakes.hpp>

namespace sheen::generator {

/// The routine of a function that reflection gave, which may be an instance of a template.
constexpr routine& routine_of_entity(reader& r, entity_id function, position used_at) {
  const entity_id pattern = r.host.entities[function].pattern;
  if (r.host.entities[pattern].kind != entity_kind::function_template)
    return routine_of(r, *callee_of(r, function), used_at);
  // Only a template that is taken from its scope, or an instance, has a location.
  if (!position_of_entity(r, pattern))
    r.known.positions[pattern] = require_position(r, function, "the body of", used_at);
  callee& source = *callee_of(r, pattern);
  complete_callee(r, source, used_at);
  list<type_id> flat;
  list<type_id> values;
  r.host.template_arguments_of(function, flat);
  group_arguments(r, source.template_parameters, flat, values);
  deduction found(r, source.template_parameters);
  for (int i = 0; i < values.size(); ++i) found.values[i] = values[i];
  routine* instance = instantiate(r, source, found);
  if (!instance)
    refuse(source.head.name_at, "Sheen cannot follow this template's arguments",
           "call it from a function that is no template");
  instance->entity = function;
  instance->is_confirmed = true;
  return *instance;
}

constexpr callee& declaration_at(reader& r, const callee& function, position name_at) {
  callee& made = new_callee(r);
  made.entity = function.entity;
  made.word = function.word;
  made.owner = function.owner;
  made.is_template = function.is_template;
  attach_text(r, made, name_at);
  return made;
}

/// Reflection locates a member of a class template in its class, even if it is defined outside.
constexpr const callee* definition_outside_class(reader& r, const callee& function) {
  const name owner = r.host.entities[r.types[function.owner].entity].word;
  const name word = function.word == constructor_name ? owner : function.word;
  const run definitions = r.texts.find(topic::outside_class, owner, word);
  const callee* found = nullptr;
  for (int i = 0; i < definitions.count; ++i) {
    const outline_entry& entry = r.texts.entry(r.texts.value(definitions, i));
    const position name_at{entry.name_token};
    if (!encloses(r, namespace_of_entry(r, entry.parent), function.entity)) continue;
    callee& other = declaration_at(r, function, name_at);
    if ((other.template_parameters.count > 0) != function.is_template) continue;
    read_declared_signature(r, other);
    const function_traits& a = other.traits;
    const function_traits& b = function.traits;
    if (a.is_const != b.is_const || a.rvalues_only != b.rvalues_only ||
        !have_same_parameters(r, a.signature, b.signature))
      continue;
    if (found)
      refuse(name_at, "Sheen cannot tell which definition belongs to this member", "define it inside its class");
    found = &other;
  }
  return found;
}

/// The host may call another definition of such a function, as it does for some of the C library's.
constexpr bool is_only_for_inlining(const reader& r, const function_head& head) {
  // GCC's SIMD intrinsics have no other.
  if (mentions(r.tokens, head.specifiers, head.name_at, "__always_inline__"_n) &&
      r.texts.spell(head.name_at).bytes[1] == 'm')
    return false;
  return head.specifiers && r.tokens[head.specifiers].word == "extern"_n &&
         (mentions(r.tokens, head.specifiers, head.name_at, "__gnu_inline__"_n) ||
          mentions(r.tokens, head.specifiers, head.name_at, "gnu_inline"_n));
}

constexpr const callee& definition_of(reader& r, const routine& target, position used_at) {
  callee* function = target.source;
  if (function->entity) {
    // An instance that cannot be found is its template's text, unless it may be a specialisation.
    const bool needs_instance =
        !function->is_template || (r.host.entities[function->entity].home != origin::sheen &&
                                   r.texts.find(topic::specializations, 0, function->word).count);
    const entity_id instance =
        target.entity && (needs_instance || position_of_entity(r, target.entity)) ? target.entity : function->entity;
    const position name_at = require_position(r, instance, "the body of", used_at);
    if (!function->head.name_at) attach_text(r, *function, name_at);
    if (function->head.name_at != name_at) function = &declaration_at(r, *function, name_at);
  }
  if (function->head.body && r.tokens[function->head.body + 1].word == unreadable_word &&
      r.host.entities[function->entity].home == origin::standard)
    refuse_host_function(r, function->entity, used_at);
  if (function->head.body && !is_only_for_inlining(r, function->head)) return *function;
  if (const callee* outside = function->entity && function->owner ? definition_outside_class(r, *function) : nullptr)
    return *outside;
  if (r.host.entities[function->entity].home == origin::standard) refuse_host_function(r, function->entity, used_at);
  refuse(used_at ? used_at : function->head.name_at,
         entity_text(r, function->entity) + " has no body in this translation unit",
         "define it in this file or inline in a header, or call it on the host");
}

/// Takes the types from the compiler, and only the names and their `const` from the text. False if that is not simple.
constexpr bool read_parameter_names(reader& r, type_id signature, parameter_list& to) {
  const int close = r.tokens[r.at].partner;
  if (r.names->in_template || peek(r) == "this"_n) return false;
  for (int at = r.at + 1; at < close; ++at)
    if (opens_bracket(r.tokens[at].word) || r.tokens[at].word == "="_n) return false;
  for (int i = 0, at = r.at + 1; i < argument_count(r, signature); ++i, ++at) {
    const type_id type = argument_at(r, signature, i);
    int words = 0;
    bool is_constant = false;
    for (; at < close && r.tokens[at].word != ","_n; at = after_nested(r, at)) {
      const name word = r.tokens[at].word;
      is_constant = word == "const"_n || (is_constant && word != "*"_n && word != "&"_n && word != "&&"_n);
      words += word != "const"_n && word != "struct"_n && word != "enum"_n;
    }
    const token& last = r.tokens[at - 1];
    // An alias may hold a `const`.
    const bool is_alias = r.tokens[at - 2].kind == token_kind::identifier && r.tokens[at - 4].word != "std"_n;
    if (is_alias && r.types[type].kind < type_kind::record) {
      to.written.truncate(0);
      to.types.truncate(0);
      return false;
    }
    const bool is_named = words > 1 && last.kind == token_kind::identifier && r.tokens[at - 2].word != "::"_n;
    to.written.push({is_named ? last.word : 0, is_named ? position(at - 1) : position{}, {}, i, 1, false});
    to.types.push(with_const(type, is_constant && !r.types.is_reference(type)));
  }
  return true;
}

}  // namespace sheen::generator
