// Template parameter lists, and the scopes of classes and namespaces.
#pragma once

#include <sheen/generator/front/templates/packs.hpp>
#include <sheen/generator/front/text/locations.hpp>
#include <sheen/generator/front/tree/nodes.hpp>

namespace sheen::generator {

inline constexpr int template_parameter_limit = 30;

/// An `auto` parameter makes a template parameter, which is named after its place.
constexpr name invented_name(position where) { return "(auto)"_n + where; }

constexpr int after_header(reader& r, int open) {
  const int after = after_angles(r.tokens, open);
  if (!after)
    refuse(position(open), "Sheen cannot find the end of these template parameters", "put comparisons in parentheses");
  return after;
}

// template-parameter: ("class" | "typename" | constraint | type | template-header "class") ["..."] [name] ["="
// argument]
constexpr template_parameter read_template_parameter(reader& r, int end) {
  template_parameter made{};
  const int first = r.at;
  int stop = first;
  while (stop < end && r.tokens[stop].word != "="_n) stop = after_nested(r, stop);
  if (stop < end) made.fallback = position(stop + 1);
  if (stop > end) stop = end;
  const name before_last = r.tokens[stop - 2].word;
  const bool is_named = stop - first > 1 && r.tokens[stop - 1].kind == token_kind::identifier && before_last != "::"_n;
  made.word = is_named ? r.tokens[stop - 1].word : invented_name(here(r));
  for (int at = first; at + 3 < stop; ++at)
    if (r.tokens[at].word == "("_n && r.tokens[at].partner == at + 3 &&
        r.tokens[at + 1].kind == token_kind::punctuator && !is_named)
      made.word = r.tokens[at + 2].word;
  made.is_pack = r.tokens[stop - 1 - is_named].word == "..."_n;
  const bool is_type = (r.word == "class"_n || r.word == "typename"_n) && stop - first == 1 + is_named + made.is_pack;
  if (is_type || r.word == "template"_n) return made;
  made.value_type = here(r);
  if (!at_identifier(r) && r.word != "::"_n) return made;
  const meaning first_name = read_name(r);
  if (first_name.kind == meaning_kind::template_name &&
      r.host.entities[first_name.entity].kind == entity_kind::concept_name && r.word != "auto"_n) {
    made.constraint = made.value_type;
    made.value_type = {};
  }
  return made;
}

constexpr void bind_pattern(reader& r, const template_parameter& parameter, int index) {
  if (index >= template_parameter_limit)
    refuse(here(r), "a template may have at most " + decimal(template_parameter_limit) + " parameters on a device",
           "group them in a class");
  type_id pattern = r.types.derived(type_kind::parameter, no_type, index);
  if (parameter.is_pack) {
    list<type_id> only;
    only.push(r.types.derived(type_kind::expansion, pattern));
    pattern = r.types.compound(type_kind::pack, no_type, only);
  }
  bind_template_argument(r, parameter.word, pattern);
  // Marks a constant, which tells `N` from `T` in a pattern.
  r.known.scopes[r.known.scopes.size() - 1].first = parameter.value_type;
}

/// Reads the header whose "<" is at the cursor, and binds its parameters to patterns.
constexpr void read_template_header(reader& r, list<template_parameter>& parameters) {
  const int close = after_header(r, r.at) - 1;
  const scoped_value angles(r.in_angles, true);
  for (advance(r); r.at < close;) {
    const bool is_template = r.word == "template"_n;
    const int first = r.at;
    if (is_template) move_to(r, after_header(r, r.at + 1));
    const int end = end_of_element(r);
    move_to(r, first);
    parameters.push(read_template_parameter(r, end < close || r.tokens[close].word == ">>"_n ? end : close));
    bind_pattern(r, parameters.back(), parameters.size() - 1);
    move_to(r, end < close ? end + 1 : close);
  }
  move_to(r, close + 1);
}

constexpr run read_template_header(reader& r) {
  list<template_parameter> parameters;
  read_template_header(r, parameters);
  return add_all(r.known.template_parameters, parameters);
}

/// Gives a pack the arguments from its own place on.
constexpr void group_arguments(reader& r, run parameters, const list<type_id>& flat, list<type_id>& values) {
  for (int i = 0; i < parameters.count; ++i) {
    if (!r.known.template_parameters[parameters.first + i].is_pack) {
      if (i < flat.size()) values.push(flat[i]);
      continue;
    }
    list<type_id> rest;
    for (int k = i; k < flat.size(); ++k) rest.push(flat[k]);
    return values.push(r.types.compound(type_kind::pack, no_type, rest));
  }
}

constexpr void flatten_arguments(reader& r, type_id values, list<type_id>& flat) {
  for (int i = 0, count = argument_count(r, values); i < count; ++i) {
    const type_id next = argument_at(r, values, i);
    r.types[next].kind == type_kind::pack ? flatten_arguments(r, next, flat) : flat.push(next);
  }
}

constexpr void bind_template_arguments(reader& r, run parameters, const type_id* values) {
  for (int i = 0; i < parameters.count; ++i)
    bind_template_argument(r, r.known.template_parameters[parameters.first + i].word, values[i]);
}

constexpr void read_template_arguments(reader& r, list<type_id>& arguments);

/// Reads the template headers at the cursor.
constexpr void read_headers(reader& r, function_head& head) {
  while (r.word == "template"_n && peek(r) == "<"_n && head.header_count < function_head::header_limit) {
    head.headers[head.header_count++] = position(here(r) + 1);
    move_to(r, after_header(r, r.at + 1));
    if (r.word == "requires"_n) move_to(r, after_requires_clause(r.tokens, r.at));
  }
}

constexpr void enter_class_from_outside(reader& r, entity_id what, const function_head& head, int& headers_used);

/// Binds the parameters of the template, or of the partial specialisation, that an instance's text at `name_at` has.
/// Gives their values.
constexpr type_id bind_instance(reader& r, entity_id instance, position name_at) {
  const scope* outer = r.names;
  list<type_id> flat;
  list<type_id> values;
  run parameters;
  r.host.template_arguments_of(instance, flat);
  {
    const excursion trip(r, position(entry_at(r, name_at).first), outer);
    function_head head{};
    read_headers(r, head);
    const int header = head.header_count ? head.headers[head.header_count - 1] : 0;
    if (header) move_to(r, header);
    if (header) parameters = read_template_header(r);
    move_to(r, name_at + 1);
    if (r.word != "<"_n) {
      group_arguments(r, parameters, flat, values);
    } else if (parameters.count > 0) {
      list<type_id> patterns;
      read_template_arguments(r, patterns);
      flat.truncate(r.types[patterns.back()].kind == type_kind::expansion || patterns.size() > flat.size()
                        ? flat.size()
                        : patterns.size());
      deduce_arguments(r, r.types.compound(type_kind::pack, no_type, patterns), flat, parameters, values);
    }
    if (values.size() != parameters.count)
      refuse(name_at, "Sheen cannot match this specialisation to its arguments",
             "use a simpler pattern, or 'if constexpr'");
  }
  bind_template_arguments(r, parameters, values.begin());
  return parameters.count ? r.types.compound(type_kind::pack, no_type, values) : no_type;
}

constexpr int entry_of_class(reader& r, type_id record) {
  class_facts& facts = facts_of(r, record);
  if (facts.names || facts.declared_at) return facts.entry;
  facts.declared_at = position_of_entity(r, entity_id{r.types[record].entity});
  if (!facts.declared_at) return 0;
  const int entry = r.texts.entry_number_at(facts.declared_at);
  const outline_entry& text = r.texts.entry(entry);
  if (text.kind == outline_kind::class_body && facts.declared_at <= text.body) facts.entry = entry;
  return facts.entry;
}

constexpr const scope* scope_of_class(reader& r, type_id record) {
  class_facts& facts = facts_of(r, record);
  if (facts.names) return facts.names;
  const entity_id what{r.types[record].entity};
  const scoped_value restore(r.names, scope_of(r, r.host.entities[what].parent));
  if (entry_of_class(r, record) && r.names && r.names->in_template &&
      r.texts.entry(r.texts.entry(facts.entry).parent).kind != outline_kind::class_body) {
    // It may have its own names for the parameters of the templates around it.
    const scope* around = nullptr;
    {
      const excursion trip(r, position(r.texts.entry(facts.entry).first), nullptr);
      function_head head{};
      head.name_at = facts.declared_at;
      int headers_used = 0;
      read_headers(r, head);
      enter_class_from_outside(r, r.host.entities[what].parent, head, headers_used);
      around = r.names;
    }
    r.names = around;
  }
  if (facts.declared_at && r.host.entities[what].pattern)
    facts.template_arguments = bind_instance(r, what, facts.declared_at);
  push_scope(r, 0, scope_kind::members).type = plain(record);
  return facts.names = r.names;
}

/// The scope inside a namespace or class. For a function, it is the scope around it.
constexpr const scope* scope_of(reader& r, entity_id what) {
  if (!what) return nullptr;
  const entity& facts = r.host.entities[what];
  if (facts.kind == entity_kind::type && is_record(r, r.host.type_of(what)))
    return scope_of_class(r, r.host.type_of(what));
  if (facts.kind != entity_kind::name_space) return scope_of(r, facts.parent);
  const scope*& known = r.known.scope_of_namespace[what];
  if (known) return known;
  // Sheen's own device code needs nothing from the namespaces around it.
  const bool is_own = what == library_namespace || what == sheen_namespace;
  const scoped_value restore(r.names, is_own ? nullptr : scope_of(r, facts.parent));
  if (is_own) bind_meaning(r, facts.word, {meaning_kind::name_space, {}, {}, what, {}, {}, 0, {}, false}, {});
  push_scope(r, 0, scope_kind::name_space).entity = what;
  return known = r.names;
}

}  // namespace sheen::generator
