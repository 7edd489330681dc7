// Functions and function templates: their declarations, and the scopes that those are read in.
#pragma once

#include <sheen/generator/front/text/function_heads.hpp>

namespace sheen::generator {

constexpr int number_of(const reader& r, const callee& function) {
  return static_cast<int>(&function - &r.known.callees[0]);
}
constexpr bool is_member(const callee& function) { return function.owner && !function.is_friend; }

constexpr callee& new_callee(reader& r) {
  callee& made = r.known.callees[r.known.callees.add({})];
  made.pack_index = -1;
  return made;
}

constexpr callee* callee_of(reader& r, entity_id function) {
  callee*& known = r.known.callee_of_entity[function];
  if (known) return known;
  const entity& facts = r.host.entities[function];
  known = &new_callee(r);
  known->entity = function;
  known->word = facts.word;
  known->is_template = facts.kind == entity_kind::function_template;
  if (r.host.entities[facts.parent].kind == entity_kind::type) known->owner = r.host.type_of(facts.parent);
  return known;
}

/// The scope of a member that is defined outside its class. Each template around it takes one of its headers.
constexpr void enter_class_from_outside(reader& r, entity_id what, const function_head& head, int& headers_used) {
  if (r.host.entities[what].kind != entity_kind::type) {
    r.names = scope_of(r, what);
    return;
  }
  enter_class_from_outside(r, r.host.entities[what].parent, head, headers_used);
  const type_id record = r.host.type_of(what);
  scope_of_class(r, record);
  const type_id values = facts_of(r, record).template_arguments;
  if (values && headers_used < head.header_count) {
    const scope* outer = r.names;
    move_to(r, head.headers[headers_used++]);
    const run parameters = read_template_header(r);
    r.names = outer;
    if (parameters.count > argument_count(r, values))
      refuse(head.name_at, "Sheen cannot match this definition to its class", "define it inside the class");
    bind_template_arguments(r, parameters, &r.types.arguments[r.types[values].arguments.first]);
  }
  push_scope(r, 0, scope_kind::members).type = record;
}

/// Reads a function's own template parameters, and leaves them bound to patterns.
constexpr void read_own_parameters(reader& r, callee& function, int headers_used) {
  list<template_parameter> parameters;
  function_head& head = function.head;
  head.headers[0] = head.header_count > headers_used ? head.headers[head.header_count - 1] : position{};
  if (head.headers[0]) {
    move_to(r, head.headers[0]);
    read_template_header(r, parameters);
  }
  if (head.parameters) invent_parameters(r, head.parameters, parameters);
  function.template_parameters = add_all(r.known.template_parameters, parameters);
}

constexpr const scope* scope_around_lambda(reader& r, entity_id closure, position lambda);

/// Of a lambda outside device code, whose closure the host has laid out.
constexpr run host_captures(reader& r, type_id closure) {
  list<capture> found;
  for (int i = 0; i < facts_of(r, closure).parts.count; ++i)
    found.push({r.host.entities[part_of(r, closure, i).member].word, part_of(r, closure, i).type, i, -1});
  return add_all(r.known.captures, found);
}

/// Joins a reflected function to one of its declarations. Afterwards the first header is its own, if it has one.
constexpr void attach_text(reader& r, callee& function, position name_at) {
  function_traits written{};
  written.has_object = is_member(function) && function.word != constructor_name;
  function.head = read_head(r, name_at, written);
  const entity_id parent = r.host.entities[function.entity].parent;
  const excursion trip(r, name_at, nullptr);
  function.is_lambda = r.word == "["_n;
  const bool is_in_class = r.texts.entry(entry_at(r, name_at).parent).kind == outline_kind::class_body;
  int headers_used = 0;
  if (function.is_lambda) {
    r.names = scope_around_lambda(r, parent, name_at);
    function.captures = host_captures(r, function.owner);
  } else if (function.owner && !is_in_class) {
    enter_class_from_outside(r, parent, function.head, headers_used);
  } else if (!function.owner && is_in_class) {
    refuse(name_at, "Sheen cannot read this friend through a declaration outside its class",
           "remove that declaration, or move the definition to it");
  } else {
    // Reflection puts a function with C linkage in the global namespace, wherever it is written.
    const entity_id around = parent == global_namespace ? namespace_of_entry(r, entry_at(r, name_at).parent) : parent;
    r.names = scope_of(r, around ? around : parent);
  }
  function.context = r.names;
  if (!function.traits.signature) function.traits = written;
  read_own_parameters(r, function, headers_used);
}

constexpr callee* callee_in_text(reader& r, position name_at, const scope* context, type_id owner) {
  if (callee* known = r.known.callee_at_position[name_at, owner]) return known;
  callee& made = new_callee(r);
  const outline_entry& entry = entry_at(r, name_at);
  made.word = owner && entry.word == r.host.entities[r.types[owner].entity].word ? constructor_name : entry.word;
  made.owner = owner;
  made.is_friend = entry.is_friend;
  made.context = context;
  made.traits.has_object = is_member(made) && made.word != constructor_name;
  made.head = read_head(r, name_at, made.traits);
  const excursion trip(r, name_at, context);
  read_own_parameters(r, made, 0);
  made.is_template = made.template_parameters.count > 0;
  return r.known.callee_at_position[name_at, owner] = &made;
}

/// A result that is to be deduced is a pattern, and `decltype(auto)` is the non-deduced one.
constexpr type_id read_result_type(reader& r, const callee& function, const parameter_list& parameters) {
  const function_head& head = function.head;
  if (function.word == constructor_name || function.word == destructor_name) return void_type;
  if (function.is_lambda && !head.trailing_result) return placeholder_type(r);
  const scoped_value restore(r.names);
  if (head.trailing_result) bind_parameters(r, parameters);
  move_to(r, head.trailing_result               ? head.trailing_result
             : function.word == conversion_name ? position(head.name_at + 1)
                                                : head.specifiers);
  const specifiers result = read_specifiers(r);
  if (result.is_decltype_auto) return non_deduced_type;
  return head.trailing_result ? read_declarator(r, result.type, false).type : read_pointer_operators(r, result.type);
}

constexpr void read_parameters_of(reader& r, const callee& function, parameter_list& parameters) {
  if (!function.head.parameters) return;
  move_to(r, function.head.parameters);
  read_parameters(r, parameters);
}

/// Goes to a function's text, with its template parameters bound to `values`, or to patterns if there are none.
class inside_function : excursion {
 public:
  constexpr inside_function(reader& r, const callee& function, type_id values)
      : excursion(r, function.head.name_at, function.context) {
    const run parameters = function.template_parameters;
    r.pack_index = function.pack_index;
    if (values) bind_template_arguments(r, parameters, &r.types.arguments[r.types[values].arguments.first]);
    for (int i = 0; i < parameters.count && !values; ++i)
      bind_pattern(r, r.known.template_parameters[parameters.first + i], i);
  }
};

/// The `this` of a declaration, for a trailing return type or a constraint.
constexpr void bind_unevaluated_object(reader& r, const callee& function) {
  if (!function.traits.has_object || function.is_lambda) return;
  const type_id object = with_const(function.owner, function.traits.is_const);
  bind_value(r, "this"_n, place_of(r, new_variable(r, object, {}), function.head.name_at), object);
}

constexpr void read_declared_signature(reader& r, callee& function) {
  const inside_function trip(r, function, no_type);
  const without_calls quiet(r, true);
  parameter_list parameters;
  read_parameters_of(r, function, parameters);
  function_traits& traits = function.traits;
  traits.has_explicit_object = parameters.has_explicit_object;
  traits.has_object &= !parameters.has_explicit_object;
  traits.is_variadic = parameters.is_variadic;
  traits.required = 0;
  for (const parameter_text& text : parameters.written)
    for (int i = text.first; i < text.first + text.count; ++i)
      traits.required += !text.fallback && r.types[parameters.types[i]].kind != type_kind::expansion;
  const bool reads_result = !function.is_template || function.word == conversion_name;
  const bool implies_equality = function.word == "=="_n && traits.is_defaulted;
  traits.signature = function_type_of(r,
                                      implies_equality ? bool_type
                                      : reads_result   ? read_result_type(r, function, parameters)
                                                       : void_type,
                                      parameters);
}

/// Whether a function with C linkage is the C library's, which `std` has by a using-declaration, and the device library
/// has its namesake. The C library's headers may give it a body that is only for inlining.
constexpr bool is_c_function(reader& r, entity_id function) {
  const entity& facts = r.host.entities[function];
  const run in_standard = r.texts.find(topic::suppliers, space_key(r, standard_namespace), facts.word);
  bool is_standard = is_one_of(facts.word, {"sincos"_n, "sincosf"_n, "exp10"_n, "exp10f"_n});
  for (int i = 0; i < in_standard.count; ++i)
    is_standard |= r.texts.entry(r.texts.value(in_standard, i)).kind == outline_kind::using_declaration;
  if (!is_standard || !r.texts.find(topic::suppliers, space_key(r, library_namespace), facts.word).count) return false;
  const position name_at = position_of_entity(r, function);
  return !name_at || r.texts.origin_at(name_at) == origin::standard || !entry_at(r, name_at).body;
}

/// Fills in `traits`.
constexpr void complete_callee(reader& r, callee& function, position used_at) {
  if (function.traits.signature) return;
  if (function.entity && !function.is_template) {
    function.traits = r.host.traits_of_function(function.entity);
    function.is_c_function = function.traits.has_c_linkage && is_c_function(r, function.entity);
    return;
  }
  if (function.entity) attach_text(r, function, require_position(r, function.entity, "the declaration of", used_at));
  read_declared_signature(r, function);
}

/// Whether a class is an instance of a template, with a function's closure somewhere among its arguments.
constexpr bool wraps_local_closure(reader& r, type_id type) {
  if (r.types[type].kind != type_kind::record) return false;
  const entity_id record = entity_id(r.types[type].entity);
  if (!r.host.entities[record].pattern) return false;
  list<type_id> arguments;
  r.host.template_arguments_of(record, arguments);
  for (const type_id argument : arguments) {
    const entity& about = r.host.entities[r.types[argument].entity];
    if (r.types[argument].kind != type_kind::record) continue;
    if (about.label.empty() && r.host.entities[about.parent].kind == entity_kind::function) return true;
    if (wraps_local_closure(r, argument)) return true;
  }
  return false;
}

constexpr routine& routine_of(reader& r, callee& function, position used_at) {
  if (function.only) return *function.only;
  complete_callee(r, function, used_at);
  type_id signature = function.traits.signature;
  // The host has its own type for a closure that a function returns, so it is deduced again.
  const entity& result = r.host.entities[r.types[r.types[signature].target].entity];
  const bool is_in_template = function.owner && r.host.entities[r.types[function.owner].entity].pattern;
  if (r.host.entities[result.parent].kind == entity_kind::function ||
      (!is_in_template && wraps_local_closure(r, r.types[signature].target))) {
    list<type_id> parameters;
    flatten_arguments(r, signature, parameters);
    signature = r.types.compound(type_kind::function, placeholder_type(r), parameters);
  }
  return *(function.only = &r.known.routines[r.known.routines.add(
               {&function, function.entity, {}, signature, function.traits.is_explicit, true, {}})]);
}

}  // namespace sheen::generator
