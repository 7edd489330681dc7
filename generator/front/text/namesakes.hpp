// Tells apart declarations that share a name and a location, by reading their scopes, arguments and signatures.
#pragma once

#include <sheen/generator/front/calls/callees.hpp>

namespace sheen::generator {

/// The scope that a declaration outside any class is written in, or that of an entity if it is written in a class.
constexpr const scope* scope_of_text(reader& r, const outline_entry& entry, entity_id what) {
  const entity_id space = namespace_of_entry(r, entry.parent);
  return scope_of(r, space ? space : r.host.entities[what].parent);
}

/// The class that qualifies a name, or none if that has template parameters.
constexpr type_id qualifying_class(reader& r, position name_at, entity_id what) {
  const outline_entry& entry = entry_at(r, name_at);
  if (r.tokens[entry.first].word == "template"_n && r.tokens[entry.first + 2].word != ">"_n) return no_type;
  int start = entry.first;
  while (start < name_at && last_part(r.tokens, start) != name_at) ++start;
  const excursion trip(r, position(start), scope_of_text(r, entry, what));
  meaning named = read_first_name(r);
  for (read_optional_arguments(r, named, false); r.word == "::"_n && r.at + 1 < name_at;) {
    advance(r);
    named = lookup_in(r, named, read_name_part(r));
    read_optional_arguments(r, named, false);
  }
  return named.kind == meaning_kind::type ? plain(named.type) : no_type;
}

constexpr bool shares_scope(reader& r, position name_at, entity_id what) {
  const outline_entry& entry = entry_at(r, name_at);
  entity_id parent = r.host.entities[what].parent;
  if (r.tokens[name_at].word == "["_n && r.host.entities[what].word) parent = r.host.entities[parent].parent;
  const entity& around = r.host.entities[parent];
  if (r.tokens[name_at - 1].word == "::"_n) {
    if (const type_id owner = around.kind == entity_kind::type ? qualifying_class(r, name_at, what) : no_type)
      return owner == r.host.type_of(parent);
    return r.tokens[name_at - 2].word == around.word || r.tokens[name_at - 2].word == ">"_n;
  }
  if (around.kind == entity_kind::name_space) return namespace_of_entry(r, entry.parent) == parent;
  const position outer = position_of_entity(r, parent);
  return outer && &entry_at(r, outer) == (around.kind == entity_kind::type ? &r.texts.entry(entry.parent) : &entry);
}

/// Whether the template arguments after a name, if any, are the first of an instance's.
constexpr bool has_arguments_of(reader& r, position name_at, entity_id instance) {
  const outline_entry& entry = entry_at(r, name_at);
  int after = name_at + 1;
  if (r.tokens[name_at].word == "operator"_n) operator_name(r.tokens, name_at, after);
  if (r.tokens[after].word != "<"_n) return true;
  const excursion trip(r, position(after), scope_of_text(r, entry, instance));
  const without_calls quiet(r, true);
  list<type_id> written;
  list<type_id> own;
  read_template_arguments(r, written);
  r.host.template_arguments_of(instance, own);
  for (int i = 0; i < written.size(); ++i) {
    if (i >= own.size()) return false;
    // A constant is converted to the type of its parameter.
    const type& a = r.types[written[i]];
    const type& b = r.types[own[i]];
    const bool are_constants = a.kind == type_kind::constant && b.kind == type_kind::constant;
    if (are_constants ? a.bits != b.bits : written[i] != own[i]) return false;
  }
  return true;
}

/// False if a lambda initialises a variable of another type than this closure.
constexpr bool may_be_closure(reader& r, position lambda, entity_id closure) {
  const entity_id around = r.host.entities[closure].parent;
  const token& variable = r.tokens[lambda - 2];
  const outline_entry& entry = entry_at(r, lambda);
  if (r.host.entities[around].kind != entity_kind::name_space || entry.kind != outline_kind::other ||
      r.tokens[lambda - 1].word != "="_n || r.tokens[lambda - 3].word != "auto"_n)
    return true;
  int body = lambda;
  while (body < entry.last && r.tokens[body].word != "{"_n) body = after_group(r.tokens, body);
  if (r.tokens[body].partner + 1 != entry.last) return true;
  list<entity_id> found;
  r.host.find(around, variable.word, sketch_at(r, position(lambda - 2)), found);
  return found.size() != 1 || r.host.entities[found[0]].kind != entity_kind::variable ||
         r.types[r.host.type_of(found[0])].entity == closure;
}

constexpr bool may_declare(reader& r, position name_at, entity_id what) {
  const outline_entry& entry = entry_at(r, name_at);
  if (r.tokens[name_at].word == "["_n)
    return may_be_closure(r, name_at, r.host.entities[what].word ? r.host.entities[what].parent : what);
  const entity& facts = r.host.entities[what];
  const bool is_specialization = is_explicit_specialization(r, name_at);
  if (facts.pattern && !is_specialization) return true;
  if (facts.pattern && !has_arguments_of(r, name_at, what)) return false;
  const bool is_in_instance = r.host.entities[facts.parent].pattern;
  if (is_specialization && !facts.pattern && !is_in_instance) return false;
  if (facts.kind == entity_kind::function_template)
    return r.tokens[entry.first].word == "template"_n ||
           mentions(r.tokens, name_at, entry.body ? entry.body : entry.last, "auto"_n);
  if (facts.kind != entity_kind::function) return true;
  const bool is_outside_template = is_in_instance && r.tokens[name_at - 1].word == "::"_n && !is_specialization;
  if (entry.kind != outline_kind::function || entry.name_token != name_at || is_outside_template) return true;
  callee& written = *callee_in_text(r, name_at, scope_of(r, facts.parent), callee_of(r, what)->owner);
  if (written.is_template) return false;
  complete_callee(r, written, name_at);
  const function_traits traits = r.host.traits_of_function(what);
  const type_id result = r.types[written.traits.signature].target;
  return written.traits.is_const == traits.is_const && written.traits.rvalues_only == traits.rvalues_only &&
         have_same_parameters(r, written.traits.signature, traits.signature) &&
         (is_pattern(r, result) || result == r.types[traits.signature].target);
}

}  // namespace sheen::generator
