// What a name means: in a namespace, in a class, or unqualified.
#pragma once

#include <sheen/generator/front/lookup/additions.hpp>
#include <sheen/generator/front/lookup/visibility.hpp>

namespace sheen::generator {

/// A search for one name.
struct search {
  name word;
  int sketch;
  position where;
  bool ignores_order = false;
  bool wants_scope = false;  ///< Before "::", only types and namespaces count.

  meaning result{};
  list<overload> functions{};
  bool is_unsure = false;  ///< Of `result`, or of every one of the functions.

  [[nodiscard]] constexpr bool found() const { return result.kind != meaning_kind::nothing || !functions.empty(); }
};

[[noreturn]] constexpr void refuse_unsure(reader& r, position where) {
  refuse(where, "Sheen cannot be sure which declaration of " + text_at(r, where) + " is visible here",
         "define all of that name before this use, or give them different names");
}

constexpr void add_function(search& s, callee* function, bool is_unsure) {
  for (overload& known : s.functions) {
    if (known.function != function) continue;
    known.is_unsure &= is_unsure;
    return;
  }
  s.is_unsure = is_unsure && (s.is_unsure || !s.found());
  s.functions.push({function, is_unsure});
}

constexpr meaning meaning_of_entity(reader& r, entity_id what) {
  meaning made{};
  made.entity = what;
  switch (r.host.entities[what].kind) {
    case entity_kind::name_space:
      made.kind = meaning_kind::name_space;
      if (r.host.entities[what].pattern) made.entity = r.host.entities[what].pattern;
      break;
    case entity_kind::type:
      made.kind = meaning_kind::type;
      made.type = r.host.type_of(what);
      break;
    case entity_kind::field:
      made.kind = meaning_kind::field;
      made.type = r.host.type_of(r.host.entities[what].parent);
      break;
    case entity_kind::variable:
    case entity_kind::enumerator:
    case entity_kind::other: made.kind = meaning_kind::value; break;
    default: made.kind = meaning_kind::template_name;
  }
  return made;
}

constexpr void add_entity(reader& r, search& s, entity_id what, bool is_unsure) {
  const entity_kind kind = r.host.entities[what].kind;
  const bool is_function = kind == entity_kind::function || kind == entity_kind::function_template;
  if (s.wants_scope && (is_function || kind >= entity_kind::variable)) return;
  if (is_function) return add_function(s, callee_of(r, what), is_unsure);
  const meaning next = meaning_of_entity(r, what);
  const meaning& known = s.result;
  if (known.kind != meaning_kind::nothing) {
    if (known.entity == next.entity ||
        (next.kind == meaning_kind::type && known.kind == meaning_kind::type && next.type == known.type))
      return;
    // A variable hides a class of its own scope.
    const bool share_scope = r.host.entities[known.entity].parent == r.host.entities[what].parent;
    if (!share_scope || is_unsure || s.is_unsure) refuse_unsure(r, s.where);
    if (next.kind == meaning_kind::type) return;
  }
  s.result = next;
  s.is_unsure = is_unsure;
}

constexpr meaning finish(reader& r, search& s) {
  if (!s.functions.empty()) {
    if (s.result.kind != meaning_kind::nothing && s.result.kind != meaning_kind::type) refuse_unsure(r, s.where);
    s.result = {};
    s.result.kind = meaning_kind::functions;
    s.result.overloads = add_all(r.known.overloads, s.functions);
  }
  s.result.word = s.word;
  s.result.where = s.where;
  return s.result;
}

constexpr void add_meaning(reader& r, search& s, const meaning& named) {
  for (int i = 0; i < named.overloads.count; ++i)
    add_function(s, r.known.overloads[named.overloads.first + i].function,
                 r.known.overloads[named.overloads.first + i].is_unsure);
  if (named.kind == meaning_kind::functions) return;
  named.entity ? add_entity(r, s, named.entity, false) : void(s.result = named);
}

constexpr void add_found(reader& r, search& s, const search& other) {
  for (const overload& next : other.functions) add_function(s, next.function, next.is_unsure);
  if (other.result.kind != meaning_kind::nothing) add_meaning(r, s, other.result);
}

constexpr void search_enumeration(reader& r, search& s, type_id enumeration) {
  list<entity_id> found;
  r.host.find(entity_id(r.types[enumeration].entity), s.word, s.sketch, found);
  if (!found.empty()) add_entity(r, s, found[0], false);
}

/// Adds what the using-declaration or `using enum` of an outline entry brings in under this name.
constexpr void search_using(reader& r, search& s, const outline_entry& entry, const scope* context) {
  const token_array& tokens = r.tokens;
  const excursion trip(r, position(entry.name_token + 1), context);
  if (accept(r, "enum"_n)) return search_enumeration(r, s, read_name(r).type);
  for (int end = r.at; r.at < entry.last; move_to(r, end + 1)) {
    end = end_of_element(r);
    int last = end - 1;
    if (tokens[last].word == "..."_n) --last;
    const bool is_wanted =
        s.sketch ? tokens[last].word == s.word : spells(tokens, last - 1, s.word) || spells(tokens, last - 2, s.word);
    if (!is_wanted) continue;
    accept(r, "typename"_n);
    read_expanding(r, [&](bool) { add_meaning(r, s, read_name(r)); });
  }
}

/// The standard's literals are inline namespaces, which hold nothing that a device can use.
constexpr bool names_standard_literals(reader& r, int first, int last) {
  return mentions(r.tokens, first, last, "std"_n) && to_string(r.texts.spell(last)).ends_with("literals");
}

constexpr entity_id directive_target(reader& r, int directive) {
  entity_id& known = r.known.directive_targets[directive];
  if (known) return known < 0 ? entity_id{} : known;
  known = entity_id(-1);
  const outline_entry& entry = r.texts.entry(directive);
  if (entry.kind == outline_kind::namespace_body) {
    const entity_id unnamed = namespace_of_entry(r, directive);
    return unnamed ? known = unnamed : unnamed;
  }
  const excursion trip(r, position(entry.name_token + 2), scope_of(r, namespace_of_entry(r, entry.parent)));
  if (names_standard_literals(r, r.at, entry.last - 1)) return {};
  const meaning target = read_name(r);
  if (target.kind != meaning_kind::name_space)
    refuse(target.where, "Sheen cannot find this namespace", "write its whole name");
  return known = target.entity;
}

/// Adds the namespaces that the directives of `space` nominate before a use.
constexpr void add_nominated(reader& r, entity_id space, position use, list<entity_id>& targets) {
  const run directives = r.texts.find(topic::directives, space_key(r, space));
  for (int i = 0; i < directives.count && r.texts.entry(r.texts.value(directives, i)).first < use; ++i) {
    const entity_id target = directive_target(r, r.texts.value(directives, i));
    if (target && !targets.contains(target)) targets.push(target);
  }
}

/// The same, and those that their directives nominate in turn.
constexpr void gather_directives(reader& r, entity_id space, position use, list<entity_id>& targets) {
  int next = targets.size();
  for (add_nominated(r, space, use, targets); next < targets.size(); ++next)
    add_nominated(r, targets[next], use, targets);
}

/// Adds what reflection lists in a namespace. Gives whether that is the device library's version.
constexpr bool search_own_members(reader& r, search& s, entity_id space) {
  list<entity_id> found;
  r.host.find(space, s.word, s.sketch, found);
  if (found.empty()) return false;
  const bool is_mirrored = r.host.entities[found[0]].home == origin::sheen;
  if (is_mirrored) check_additions(r, space, s.word, s.where);
  for (const entity_id what : found) {
    const visibility seen = s.ignores_order ? visibility::yes : visibility_of(r, what, space, s.where);
    if (seen != visibility::no) add_entity(r, s, what, seen == visibility::unsure);
  }
  return is_mirrored;
}

/// Adds a namespace's own members, those of its inline namespaces, and those of its using-declarations. Reflection is
/// dear for a large namespace, so it is only asked for a name that the text has there.
constexpr void search_members(reader& r, search& s, entity_id space) {
  const name key = space_key(r, space);
  const run suppliers = r.texts.find(topic::suppliers, key, s.word);
  if (suppliers.count && r.host.entities[space].home == origin::standard) {
    // The device library's version stands for all that have the name.
    search own{s.word, s.sketch, s.where, true, s.wants_scope};
    if (search_own_members(r, own, space) || own.result.kind != meaning_kind::nothing) return add_found(r, s, own);
    add_found(r, s, own);
  } else if ((suppliers.count && r.texts.value(suppliers, 0) == 0) || r.texts.field(index_field::has_imports)) {
    search_own_members(r, s, space);
  }
  for (const run each : {suppliers, s.sketch ? r.texts.find(topic::enum_usings, key) : run{}}) {
    for (int i = 0; i < each.count; ++i) {
      const int number = r.texts.value(each, i);
      const outline_entry& entry = r.texts.entry(number);
      if (entry.kind == outline_kind::namespace_body) {
        if (const entity_id inner = namespace_of_entry(r, number)) search_own_members(r, s, inner);
      } else if (number && (entry.last < s.where || s.ignores_order)) {
        search_using(r, s, entry, scope_of(r, namespace_of_entry(r, entry.parent)));
      }
    }
  }
}

/// A qualified name. Directives are followed only as far as the first namespaces that have it.
constexpr void search_namespace(reader& r, search& s, entity_id space, list<entity_id>& visited) {
  if (visited.contains(space)) return;
  visited.push(space);
  search own{s.word, s.sketch, s.where, s.ignores_order, s.wants_scope};
  search_members(r, own, space);
  if (own.found()) return add_found(r, s, own);
  list<entity_id> targets;
  add_nominated(r, space, s.where, targets);
  for (const entity_id target : targets) search_namespace(r, s, target, visited);
}

constexpr bool is_member_of_template(reader& r, const scope* names, position word_at) {
  list<entity_id> found;
  for (; names && names->in_template; names = names->outer)
    if (names->kind == scope_kind::members)
      r.host.find(entity_id(r.types[names->type].entity), r.texts.token_at(word_at).word, sketch_at(r, word_at), found);
  return !found.empty();
}

/// Whether base number `index` of a class is written with a template parameter, and so hidden from unqualified names.
constexpr bool is_dependent_base(reader& r, type_id record, int index) {
  const scope* names = scope_of_class(r, record);
  const class_facts& facts = facts_of(r, record);
  if (!names->in_template || !facts.entry) return false;
  const excursion trip(r, facts.declared_at, names);
  const int end = r.texts.entry(facts.entry).body;
  while (r.at < end && r.word != ":"_n) move_to(r, after_nested(r, r.at));
  if (has_ellipsis(r, r.at, end)) return true;
  for (int i = 0; i < index; ++i)
    for (advance(r); r.at < end && r.word != ","_n;) move_to(r, after_nested(r, r.at));
  for (int at = r.at + 1; at < end && r.tokens[at].word != ","_n;) {
    for (const int next = after_nested(r, at); at < next; ++at)
      if (r.tokens[at].kind == token_kind::identifier &&
          (find_local(names, r.tokens[at].word) || is_member_of_template(r, names->outer, position(at))))
        return true;
  }
  return false;
}

constexpr void search_class(reader& r, search& s, type_id record, bool skips_dependent_bases = false) {
  class_facts& facts = facts_of(r, record);
  const entity_id what{r.types[record].entity};
  if (!what) {
    if (s.word == "()"_n) add_function(s, facts.call_operator, false);
    return;
  }
  if (s.word == r.host.entities[what].word) return add_entity(r, s, what, false);
  list<entity_id> found;
  r.host.find(what, s.word, s.sketch, found);
  for (const entity_id member : found) add_entity(r, s, member, false);
  const bool has_bases = facts.parts.count > 0 && is_base(r, record, r.known.parts[facts.parts.first]);
  if (r.host.entities[what].home == origin::user && (has_bases || !s.found())) {
    const scope* names = scope_of_class(r, record);
    // A using-declaration could add overloads.
    if (!facts.entry && has_bases && !s.functions.empty()) require_position(r, what, "the definition of", s.where);
    const run usings = facts.entry ? r.texts.find(topic::member_usings, facts.entry) : run{};
    for (int i = 0; i < usings.count; ++i) {
      const outline_entry& entry = r.texts.entry(r.texts.value(usings, i));
      const bool is_being_read = s.where >= entry.first && s.where <= entry.last;
      if (!is_being_read) search_using(r, s, entry, names);
    }
  }
  const bool is_own = s.found();
  for (int i = 0; has_bases && !is_own && (!s.found() || r.body.unevaluated) && i < facts.parts.count; ++i) {
    const part& base = r.known.parts[facts.parts.first + i];
    if (is_base(r, record, base) && !(skips_dependent_bases && is_dependent_base(r, record, i)))
      search_class(r, s, base.type);
  }
}

constexpr bool encloses(const reader& r, entity_id outer, entity_id inner) {
  while (inner && inner != outer) inner = r.host.entities[inner].parent;
  return inner == outer;
}

constexpr void search_enclosing_function(reader& r, search& s, const scope& function);

constexpr void search_scope(reader& r, search& s, const scope& names, list<entity_id>& directives) {
  switch (names.kind) {
    case scope_kind::directive:
      directives.push(names.entity);
      return gather_directives(r, names.entity, s.where, directives);
    case scope_kind::enumerators: return search_enumeration(r, s, names.type);
    case scope_kind::members: return s.sketch ? search_class(r, s, names.type, true) : void();
    case scope_kind::enclosing_function: return search_enclosing_function(r, s, names);
    case scope_kind::name_space: break;
    default: return;
  }
  gather_directives(r, names.entity, s.where, directives);
  search_members(r, s, names.entity);
  for (const entity_id target : directives)
    if (encloses(r, names.entity, target)) search_members(r, s, target);
}

constexpr meaning meaning_of_local(reader& r, const scope& named, position where);

/// An operator's search skips classes, as the search for a function that is no member does.
constexpr meaning lookup(reader& r, name word, position where, int sketch, bool wants_scope) {
  const scope* names = next_to_search(r.names, word);
  if (names && names->word && names->kind < scope_kind::entity && !(wants_scope && names->kind == scope_kind::value))
    return meaning_of_local(r, *names, where);

  search s{word, sketch, where, false, wants_scope};
  list<entity_id> directives;
  bool searches_arguments = true;
  for (; names; names = next_to_search(names->outer, word)) {
    if (names->word && names->kind == scope_kind::value && wants_scope) continue;
    if (names->word && names->kind != scope_kind::entity) {
      if (s.found()) break;
      return meaning_of_local(r, *names, where);
    }
    if (names->word) {
      add_meaning(r, s, r.known.meanings[names->values.first]);
      // Using-declarations in one block overload each other. `last` is the block's start.
      const scope* other = find_local(names->outer, word);
      if (other && other->kind == scope_kind::entity && other->last == names->last) continue;
      break;
    }
    const bool was_unsure = s.found();
    const int functions_before = s.functions.size();
    search_scope(r, s, *names, directives);
    if (was_unsure && s.functions.size() != functions_before) refuse_unsure(r, where);
    if (!s.found() || s.is_unsure) continue;
    searches_arguments = names->kind != scope_kind::members;
    break;
  }
  meaning result = finish(r, s);
  result.searches_arguments = searches_arguments;
  return result;
}

constexpr meaning lookup_member(reader& r, type_id record, name word, int sketch, position where) {
  search s{word, sketch, where};
  search_class(r, s, record);
  return finish(r, s);
}

}  // namespace sheen::generator
