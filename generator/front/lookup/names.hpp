// Qualified names and template arguments.
#pragma once

#include <sheen/generator/front/lookup/lookup.hpp>

namespace sheen::generator {

constexpr meaning meaning_of_type(type_id type, position where) {
  return {meaning_kind::type, type, {}, {}, {}, {}, 0, where, false};
}

constexpr meaning meaning_of_value(expression_id value, type_id declared, position where) {
  return {meaning_kind::value, declared, value, {}, {}, {}, 0, where, false};
}

constexpr meaning meaning_of_argument(reader& r, type_id argument, bool is_constant, position where) {
  const type& facts = r.types[argument];
  meaning made = meaning_of_type(argument, where);
  if (facts.kind == type_kind::template_name) {
    made.kind = meaning_kind::template_name;
    made.entity = entity_id(facts.bits);
  } else if (facts.kind == type_kind::constant) {
    const bool is_number = r.types[facts.target].kind <= type_kind::floating;
    const entity_kind named = is_number ? entity_kind::other : r.host.entities[static_cast<int>(facts.bits)].kind;
    const bool is_member = r.types[facts.target].kind == type_kind::member_pointer && named != entity_kind::variable;
    made = meaning_of_value(is_number   ? make_constant(r, facts.target, facts.bits, where)
                            : is_member ? member_constant(r, entity_id(facts.bits), where)
                                        : named_constant(r, entity_id(facts.bits), where),
                            facts.target, where);
  } else if (is_constant && facts.mentions) {
    made.kind = meaning_kind::dependent;
  }
  return made;
}

constexpr int read_constant_index(reader& r);

/// The name is at the cursor, or just before it if it is an operator's.
constexpr meaning meaning_of_local(reader& r, const scope& named, position where) {
  if (named.kind == scope_kind::value) return meaning_of_value(named.value, named.type, where);
  const int length = pack_length(r, named);
  if (length < 0) return meaning_of_argument(r, named.type, named.first, where);
  int index = r.pack_index;
  if (peek(r) == "..."_n && r.tokens[r.at + 2].word == "["_n) {
    const int close = r.tokens[r.at + 2].partner;
    move_to(r, r.at + 3);
    index = read_constant_index(r);
    move_to(r, close);
  }
  if (index < 0 || index >= length)
    refuse(where, "Sheen cannot tell which element of " + text_at(r, where) + " this is", "expand one pack at a time");
  const type_id element = argument_at(r, named.type, index);
  if (named.kind == scope_kind::value_pack)
    return meaning_of_value(r.tree.arguments[named.values.first + index], element, where);
  return meaning_of_argument(r, r.types[element].kind == type_kind::expansion ? r.types[element].target : element,
                             named.first, where);
}

// template-arguments: "<" [argument ["..."] {"," argument ["..."]}] ">"
constexpr void read_template_arguments(reader& r, list<type_id>& arguments) {
  const nesting level(r);
  expect(r, "<"_n);
  {
    const scoped_value angles(r.in_angles, true);
    while (!at_closing_angle(r)) {
      read_expanding(r, [&](bool is_expansion) {
        const type_id next = read_template_argument(r);
        arguments.push(is_expansion && is_pattern(r, next) ? r.types.derived(type_kind::expansion, next) : next);
      });
      if (!accept(r, ","_n)) break;
    }
  }
  expect_closing_angle(r);
}

constexpr bool has_plain_signature(reader& r, const callee& lambda) {
  const int open = lambda.head.parameters;
  return !lambda.is_template && lambda.traits.is_const &&
         !(open && mentions(r.tokens, open, r.tokens[open].partner, "="_n));
}

/// A closure's stand-in can only have a plain call operator, and that of a local class has no function at all. So the
/// host's answers about the others would be wrong.
constexpr bool holds_generic_closure(reader& r, type_id id) {
  const type& facts = r.types[id];
  if (facts.kind == type_kind::record) {
    const class_facts* known = r.known.class_of_type[plain(id)];
    return facts.entity ? known && known->has_own_code
                        : !known->known_calls && !has_plain_signature(r, *known->call_operator);
  }
  for (int i = 0; facts.kind == type_kind::function && i < facts.arguments.count; ++i)
    if (holds_generic_closure(r, argument_at(r, id, i))) return true;
  return facts.kind >= type_kind::pointer && facts.kind <= type_kind::rvalue_reference && facts.target &&
         holds_generic_closure(r, facts.target);
}

constexpr void introduce_closures(reader& r, type_id id);

template <class Ask> constexpr auto unless_measured(reader& r, entity_id what, position where, Ask ask) {
  try {
    return ask();
  } catch (const closure_measured&) {
    refuse(where, entity_text(r, what) + " depends on the size of a lambda, and Sheen cannot tell the host's",
           "list the lambda's captures by name");
  }
}

constexpr bool has_specializations(reader& r, entity_id pattern) {
  const entity& facts = r.host.entities[pattern];
  return facts.home == origin::user && r.texts.find(topic::user_types, 0, facts.word).count != 1;
}

/// Whether a template cannot care what functions its arguments have.
constexpr bool ignores_calls(const entity& pattern) {
  if (pattern.home != origin::standard) return pattern.kind == entity_kind::class_template;
  for (const std::string_view start :
       {"decay",      "remove_",        "add_",           "conditional",  "is_same",       "same_as",
        "is_pointer", "is_class",       "is_const_v",     "is_reference", "is_lvalue_",    "is_rvalue_",
        "is_array",   "is_void",        "is_integral",    "is_floating",  "is_arithmetic", "iterator_traits",
        "iter_value", "iter_reference", "__remove_cvref", "__conditional"})
    if (pattern.label.starts_with(start)) return true;
  return false;
}

[[noreturn]] constexpr void refuse_stand_in(reader& r, entity_id pattern, type_id argument, position where) {
  while (!is_record(r, argument)) argument = r.types[argument].target;
  if (r.types[argument].entity)
    refuse(
        where,
        "Sheen cannot apply " + entity_text(r, pattern) + " to a class with functions that is declared in a function",
        "move the class to namespace scope");
  refuse(where, "Sheen cannot apply " + entity_text(r, pattern) + " to this lambda",
         "write the types of the lambda's parameters, and do without defaults and 'mutable'");
}

constexpr entity_id substitute(reader& r, entity_id pattern, const list<type_id>& arguments, position where) {
  const entity& facts = r.host.entities[pattern];
  bool holds_generic = false;
  for (const type_id argument : arguments) {
    if (r.types[argument].kind == type_kind::unsupported && !r.types[argument].entity && !r.types[argument].target)
      require_usable(r, argument, where);
    const bool is_generic = holds_generic_closure(r, argument);
    if (is_generic && !ignores_calls(facts)) refuse_stand_in(r, pattern, argument, where);
    const bool is_closure = is_record(r, r.types.referred(argument)) && !r.types[r.types.referred(argument)].entity;
    if (is_closure && facts.home == origin::standard && r.texts.origin_at(where) != origin::standard) {
      for (const char* topic : {"empty", "default", "assignable", "nothrow", "aggregate", "trivial"})
        if (facts.label.contains(topic))
          refuse(where, "Sheen cannot apply " + entity_text(r, pattern) + " to a lambda",
                 "use a class with a call operator");
    }
    holds_generic |= is_generic;
    introduce_closures(r, argument);
  }
  const entity_id instance = unless_measured(r, pattern, where, [&] { return r.host.substitute(pattern, arguments); });
  // A class that holds nothing is a trait, and may ask about calls.
  if (holds_generic && instance && facts.kind == entity_kind::class_template &&
      facts_of(r, r.host.type_of(instance)).traits.is_empty && has_specializations(r, pattern))
    refuse(where, "Sheen cannot apply " + entity_text(r, pattern) + " to this lambda", "use a requires-expression");
  return instance;
}

/// An alias is transparent to deduction, so its text is read with the patterns put in.
constexpr type_id alias_pattern(reader& r, entity_id alias, const list<type_id>& arguments, position where) {
  const entity& facts = r.host.entities[alias];
  if (facts.home == origin::standard && facts.label.ends_with("_t")) return non_deduced_type;
  const position name_at = require_position(r, alias, "the definition of", where);
  const scope* outer = scope_of(r, facts.parent);
  const excursion trip(r, position(entry_at(r, name_at).first + 1), outer);
  const run parameters = read_template_header(r);
  list<type_id> values;
  group_arguments(r, parameters, arguments, values);
  r.names = outer;
  for (int i = 0; i < parameters.count; ++i) {
    const template_parameter& parameter = r.known.template_parameters[parameters.first + i];
    if (i >= values.size() && !parameter.fallback) return non_deduced_type;
    if (i >= values.size()) {
      const excursion fallback(r, parameter.fallback, r.names);
      r.in_angles = true;
      values.push(read_template_argument(r));
    }
    bind_template_argument(r, parameter.word, values[i]);
    r.known.scopes[r.known.scopes.size() - 1].first = parameter.value_type;
  }
  move_to(r, name_at + 1);
  skip_attributes(r);
  expect(r, "="_n);
  return read_type(r);
}

constexpr meaning apply_template(reader& r, const meaning& named, const list<type_id>& arguments) {
  const type_id pack = r.types.compound(type_kind::pack, no_type, arguments);
  const entity_kind kind = r.host.entities[named.entity].kind;
  meaning made = named;
  if (named.kind == meaning_kind::functions || named.kind == meaning_kind::nothing ||
      kind == entity_kind::concept_name) {
    made.template_arguments = pack;
    return made;
  }
  if (is_pattern(r, pack) || !named.entity) {
    if (kind == entity_kind::alias_template)
      return meaning_of_type(alias_pattern(r, named.entity, arguments, named.where), named.where);
    if (kind == entity_kind::variable_template) return meaning_of_argument(r, non_deduced_type, true, named.where);
    const type_id pattern =
        named.entity ? r.types.derived(type_kind::template_name, no_type, named.entity) : named.type;
    return meaning_of_type(r.types.compound(type_kind::specialization, pattern, arguments), named.where);
  }
  if (named.word == "invoke_result_t"_n || named.word == "is_invocable_v"_n) {
    if (r.host.entities[named.entity].home == origin::standard && holds_generic_closure(r, arguments[0])) {
      const type_id result = invocation_result(r, arguments, named.where);
      if (named.word == "is_invocable_v"_n)
        return meaning_of_value(make_constant(r, bool_type, result != no_type, named.where), bool_type, named.where);
      if (!result) ill_formed(named.where, "this cannot be called so");
      return meaning_of_type(result, named.where);
    }
  }
  type_id& known = r.known.substitutions[named.entity, pack];
  if (known) return meaning_of_type(known, named.where);
  entity_id instance = substitute(r, named.entity, arguments, named.where);
  list<entity_id> on_host;
  if (const entity& facts = r.host.entities[named.entity]; !instance && facts.parent == library_namespace)
    r.host.find(unmirrored_namespace, facts.word, sketch_of(facts.label[0], facts.label.size()), on_host);
  if (on_host.size() == 1) instance = substitute(r, on_host[0], arguments, named.where);
  if (!instance) {
    ill_formed(named.where, "these arguments do not suit " + entity_text(r, named.entity));
  }
  made = meaning_of_entity(r, instance);
  made.where = named.where;
  if (made.kind == meaning_kind::type) known = made.type;
  return made;
}

/// Reads template arguments if the name can take them.
constexpr void read_optional_arguments(reader& r, meaning& named, bool is_forced) {
  if (r.word != "<"_n) return;
  if (named.kind == meaning_kind::dependent) {
    list<type_id> ignored;
    if (is_forced || named.template_arguments) read_template_arguments(r, ignored);
    return;
  }
  if (named.kind == meaning_kind::type) {
    // A class template's own name, inside it, or a template parameter that is a template.
    const type& facts = r.types[named.type];
    const entity& about = r.host.entities[facts.entity];
    if (facts.kind != type_kind::parameter && !(about.pattern && about.word == named.word)) return;
    named.entity = about.pattern;
  } else if (named.kind == meaning_kind::value || named.kind == meaning_kind::field ||
             named.kind == meaning_kind::name_space ||
             (named.kind == meaning_kind::nothing && !after_angles(r.tokens, r.at))) {
    return;
  }
  list<type_id> arguments;
  read_template_arguments(r, arguments);
  named = apply_template(r, named, arguments);
}

constexpr type_id read_conversion_type(reader& r);

struct name_part {
  name word;
  int sketch;
  position where;
  type_id conversion_type;
};

/// Reads an identifier or the name of an operator function.
constexpr name_part read_name_part(reader& r) {
  const position where = here(r);
  if (at_identifier(r)) {
    const name word = r.word;
    advance(r);
    return {word, sketch_at(r, where), where, {}};
  }
  if (r.word != "operator"_n) refuse_token(r);
  int next = 0;
  const name word = operator_name(r.tokens, r.at, next);
  move_to(r, next);
  return {word, 0, where, word == conversion_name ? read_conversion_type(r) : no_type};
}

constexpr meaning lookup_in(reader& r, const meaning& outer, const name_part& part) {
  if (outer.kind == meaning_kind::dependent || (outer.kind == meaning_kind::type && is_pattern(r, outer.type)))
    return {meaning_kind::dependent, non_deduced_type, {}, {}, {}, {}, part.word, part.where, false};
  search s{part.word, part.sketch, part.where, false, r.word == "::"_n};
  const type_kind kind = outer.kind == meaning_kind::type ? r.types[outer.type].kind : type_kind::none;
  if (outer.kind == meaning_kind::name_space) {
    if (outer.entity == global_namespace && part.word == "std"_n) return meaning_of_entity(r, standard_namespace);
    const position view =
        r.host.entities[outer.entity].home == origin::user ? declaration_around(r, part.where) : position{};
    int& known =
        r.known.qualified_names[part.word, (((std::uint64_t(outer.entity) << 32) | view) << 1) | s.wants_scope];
    if (known) return located(r.known.meanings[known], part.where);
    list<entity_id> visited;
    search_namespace(r, s, outer.entity, visited);
    if (s.found()) return r.known.meanings[known = r.known.meanings.add(finish(r, s))];
  } else if (kind == type_kind::record) {
    const meaning& found = member_named(r, s, outer.type, false);
    if (found.kind != meaning_kind::nothing) return located(found, part.where);
  } else if (kind == type_kind::enumeration) {
    search_enumeration(r, s, outer.type);
  }
  const bool is_standard =
      outer.entity == standard_namespace || r.host.entities[r.types[outer.type].entity].parent == library_namespace;
  if (!s.found() && is_standard)
    refuse(part.where, "the standard library's " + text_at(r, part.where) + " is not available on a device",
           "include its header; Sheen's page on the standard library lists what a stage may use");
  if (!s.found()) ill_formed(part.where, "Sheen cannot find " + text_at(r, part.where) + " here");
  return finish(r, s);
}

constexpr type_id read_decltype(reader& r);

constexpr meaning read_first_name(reader& r) {
  if (r.word == "::"_n) return meaning_of_entity(r, global_namespace);
  if (r.word == "decltype"_n) return meaning_of_type(read_decltype(r), here(r));
  if (!at_identifier(r)) {
    const name_part part = read_name_part(r);
    const scope* in_class = r.names;
    while (in_class && in_class->kind != scope_kind::members) in_class = in_class->outer;
    const meaning member = in_class ? lookup_member(r, in_class->type, part.word, 0, part.where) : meaning{};
    return member.kind != meaning_kind::nothing ? member : lookup(r, part.word, part.where, 0, false);
  }
  const bool is_scope = r.tokens[r.at + 1].word == "::"_n;
  meaning named = is_scope && r.word == "std"_n ? meaning_of_entity(r, standard_namespace)
                                                : lookup(r, r.word, here(r), sketch_at(r, here(r)), is_scope);
  named.word = r.word;
  advance(r);
  return named;
}

constexpr meaning read_name_anew(reader& r);

/// Macros repeat long names, and a name is often read twice to see whether it is a type. So the last few are kept.
constexpr meaning read_name(reader& r) {
  const token_array& tokens = r.tokens;
  const int first = r.at;
  const name next = r.word ? tokens[first + 1].word : 0;
  if ((next != "::"_n && next != "<"_n) || r.pack_index >= 0 ||
      (tokens[first + 3].word != "::"_n && tokens[first + 3].word != "<"_n && next != "<"_n))
    return read_name_anew(r);
  const std::uint64_t start =
      r.word + (3 * tokens[first + 2].word) + (5 * tokens[first + 4].word) + (7 * tokens[first + 6].word);
  long_name& known = r.known.long_names[start, context_of(r, r.names, here(r))];
  int same = 0;
  while (same < known.length && tokens[first + same].spelling == tokens[known.first + same].spelling) ++same;
  if (same == known.length && same > 0) {
    r.at += same - 1;
    r.word = known.last_word;
    return located(known.named, position(known.named.where ? known.named.where - known.first + first : 0));
  }
  const int lambdas = r.known.lambdas;
  const meaning named = read_name_anew(r);
  if (!named.value && r.known.lambdas == lambdas && !r.known.open_usings)
    known = {first, r.at + 1 - first, r.word, named};
  return named;
}

// name: ["::"] part {"::" ["template"] part}; part: (identifier | operator-name) [template-arguments]
constexpr meaning read_name_anew(reader& r) {
  const bool is_type = accept(r, "typename"_n);
  meaning named = read_first_name(r);
  if (r.word == "<"_n) read_optional_arguments(r, named, false);
  while (r.word == "::"_n && peek(r) != "*"_n) {
    if (named.kind == meaning_kind::nothing) return named;
    advance(r);
    const bool is_template = accept(r, "template"_n);
    named = lookup_in(r, named, read_name_part(r));
    read_optional_arguments(r, named, is_template);
  }
  if (is_type && named.kind == meaning_kind::dependent) named.kind = meaning_kind::type;
  if (is_type && named.kind != meaning_kind::type && named.kind != meaning_kind::template_name)
    ill_formed(named.where, text_at(r, named.where) + " is not a type");
  return named;
}

}  // namespace sheen::generator
