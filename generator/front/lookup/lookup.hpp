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
  bool skips_mirrors = false;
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

/// As `add_function` for each, in linear time.
constexpr void add_functions(reader& r, search& s, const overload* added, int count) {
  if (count == 0) return;
  const int merge = ++r.known.merges;
  for (int i = 0, known = s.functions.size(); i < known; ++i) {
    callee& function = *s.functions[i].function;
    function.merge = merge;
    function.merged_at = i;
  }
  bool is_unsure = s.is_unsure || !s.found();
  for (const overload* next = added; next != added + count; ++next) {
    if (next->function->merge == merge) {
      if (!next->is_unsure) s.functions[next->function->merged_at].is_unsure = false;
      continue;
    }
    s.is_unsure = is_unsure = is_unsure && next->is_unsure;
    s.functions.push(*next);
  }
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
  add_functions(r, s, &r.known.overloads[named.overloads.first], named.overloads.count);
  if (named.kind == meaning_kind::functions) return;
  named.entity ? add_entity(r, s, named.entity, false) : void(s.result = named);
}

constexpr void add_found(reader& r, search& s, const search& other) {
  add_functions(r, s, other.functions.begin(), other.functions.size());
  if (other.result.kind != meaning_kind::nothing) add_meaning(r, s, other.result);
}

constexpr void search_enumeration(reader& r, search& s, type_id enumeration) {
  if (const expression_id local = r.known.local_enumerators[s.word, plain(enumeration)]) {
    s.result = {meaning_kind::value, plain(enumeration), local, {}, {}, {}, s.word, s.where, false};
    return;
  }
  list<entity_id> found;
  r.host.find(entity_id(r.types[enumeration].entity), s.word, s.sketch, found);
  if (!found.empty()) add_entity(r, s, found[0], false);
}

/// Adds what the using-declaration or `using enum` of an outline entry brings in under this name.
constexpr void search_using(reader& r, search& s, const outline_entry& entry, const scope* context) {
  name& only = r.known.used_words[entry.first];
  if (only && only != s.word) return;
  const token_array& tokens = r.tokens;
  const scoped_value open(r.known.open_usings, r.known.open_usings + 1);
  const excursion trip(r, position(entry.name_token + 1), context);
  if (accept(r, "enum"_n)) return search_enumeration(r, s, read_name(r).type);
  for (int end = r.at; r.at < entry.last; move_to(r, end + 1)) {
    end = end_of_element(r);
    int last = end - 1;
    if (tokens[last].word == "..."_n) --last;
    if (r.at == entry.name_token + 1 && end == entry.last && tokens[last].kind == token_kind::identifier &&
        !mentions(tokens, r.at, end, "operator"_n))
      only = tokens[last].word;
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
  r.host.find(s.skips_mirrors && space == standard_namespace ? unmirrored_namespace : space, s.word, s.sketch, found);
  if (found.empty()) return false;
  const bool is_mirrored = r.host.entities[found[0]].home == origin::sheen;
  if (is_mirrored) check_additions(r, space, s.word, s.where);
  const bool sees_all = s.ignores_order || is_declared_in_full(r, space, s.word, s.where);
  if (found.size() == 1) {
    const visibility seen = sees_all ? visibility::yes : visibility_of(r, found[0], space, s.where);
    if (seen != visibility::no) add_entity(r, s, found[0], seen == visibility::unsure);
    return is_mirrored;
  }
  const std::uint64_t question = r.known.questions(found[0], sees_all ? 0 : declaration_around(r, s.where));
  run& functions = r.known.visible[question, (2 * space) + s.skips_mirrors];
  list<overload> seen_functions;
  for (const entity_id what : found) {
    const entity_kind kind = r.host.entities[what].kind;
    const bool is_function = kind == entity_kind::function || kind == entity_kind::function_template;
    if (is_function && (functions.first || s.wants_scope)) continue;
    const visibility seen = sees_all ? visibility::yes : visibility_of(r, what, space, s.where);
    if (seen == visibility::no) continue;
    is_function ? seen_functions.push({callee_of(r, what), seen == visibility::unsure})
                : add_entity(r, s, what, seen == visibility::unsure);
  }
  if (s.wants_scope) return is_mirrored;
  if (!functions.first) functions = add_all(r.known.overloads, seen_functions);
  add_functions(r, s, &r.known.overloads[functions.first], functions.count);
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
    own.skips_mirrors = s.skips_mirrors;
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

constexpr meaning meaning_of_local(reader& r, const scope& named, position where);

/// The functions of a class that is declared in device code.
constexpr void find_local_functions(reader& r, type_id record, name word, list<overload>& functions) {
  const class_facts& facts = facts_of(r, record);
  const outline_entry& whole = r.texts.entry(facts.entry);
  for (int i = facts.entry + 1; i < r.texts.field(index_field::entry_count) && r.texts.entry(i).first < whole.last;
       ++i) {
    const outline_entry& entry = r.texts.entry(i);
    if (entry.parent == facts.entry && entry.kind == outline_kind::function &&
        (entry.word == whole.word ? constructor_name : entry.word) == word)
      functions.push({callee_in_text(r, position(entry.name_token), facts.names, plain(record)), false});
  }
}

constexpr void own_functions(reader& r, type_id record, name word, list<overload>& functions);

constexpr void search_local_class(reader& r, search& s, type_id record) {
  const class_facts& facts = facts_of(r, record);
  for (int i = 0; i < facts.parts.count && s.sketch; ++i) {
    const part& next = r.known.parts[facts.parts.first + i];
    if (r.host.entities[next.member].word == s.word) add_entity(r, s, next.member, false);
    if (is_anonymous(r, next)) search_local_class(r, s, next.type);
  }
  list<overload> functions;
  own_functions(r, record, s.word, functions);
  for (const overload& next : functions) add_function(s, next.function, false);
  for (const scope* names = facts.names; names != facts.names_around && !s.found(); names = names->outer)
    if (names->word == s.word) s.result = meaning_of_local(r, *names, s.where);
}

constexpr void search_class(reader& r, search& s, type_id record, bool skips_dependent_bases = false);

constexpr void search_class_anew(reader& r, search& s, type_id record, bool skips_dependent_bases) {
  class_facts& facts = facts_of(r, record);
  const entity_id what{r.types[record].entity};
  if (!what) {
    if (s.word == "()"_n) add_function(s, facts.call_operator, false);
    return;
  }
  if (s.word == r.host.entities[what].word) return add_entity(r, s, what, false);
  if (facts.is_local) return search_local_class(r, s, record);
  list<entity_id> found;
  r.host.find(what, s.word, s.sketch, found);
  for (const entity_id member : found) add_entity(r, s, member, false);
  const bool has_bases = facts.parts.count > 0 && is_base(r, record, r.known.parts[facts.parts.first]);
  if (has_bases ? is_read_in_full(r, record) : !s.found() && r.host.entities[what].home == origin::user) {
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

/// What a class has under the name of a search.
constexpr const meaning& member_named(reader& r, const search& s, type_id record, bool skips_dependent_bases) {
  const int how = (4 * r.body.unevaluated) + (2 * s.wants_scope) + skips_dependent_bases;
  int& known = r.known.found_members[s.word, (8 * plain(record)) + how];
  if (known) return r.known.meanings[known];
  search own{s.word, s.sketch, s.where, false, s.wants_scope};
  search_class_anew(r, own, record, skips_dependent_bases);
  const int made = r.known.meanings.add(finish(r, own));
  if (!r.known.open_usings) known = made;
  return r.known.meanings[made];
}

constexpr void search_class(reader& r, search& s, type_id record, bool skips_dependent_bases) {
  if (const meaning& found = member_named(r, s, record, skips_dependent_bases); found.kind != meaning_kind::nothing)
    add_meaning(r, s, found);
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

/// Equal for two searches from which the same declarations are in view.
constexpr std::uint64_t context_of(reader& r, const scope* names, position where) {
  const std::uint64_t link = names ? names - &r.known.scopes[0] : 0;
  return (((link << 32) | declaration_around(r, where)) << 1) | r.body.unevaluated;
}

constexpr meaning located(meaning named, position where) {
  named.where = where;
  return named;
}

/// An operator's search skips classes, as the search for a function that is no member does.
constexpr meaning lookup(reader& r, name word, position where, int sketch, bool wants_scope) {
  const scope* names = next_to_search(r.names, word);
  if (names && names->word && names->kind < scope_kind::entity && !(wants_scope && names->kind == scope_kind::value))
    return meaning_of_local(r, *names, where);

  int& known = r.known.found_names[word, (2 * context_of(r, names, where)) + wants_scope];
  if (known) return located(r.known.meanings[known], where);

  search s{word, sketch, where, false, wants_scope};
  list<entity_id> directives;
  bool is_lasting = !r.known.open_usings;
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
    is_lasting = is_lasting && names->kind != scope_kind::enclosing_function;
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
  if (is_lasting) known = r.known.meanings.add(result);
  return result;
}

constexpr meaning lookup_member(reader& r, type_id record, name word, int sketch, position where) {
  return located(member_named(r, {word, sketch, where}, record, false), where);
}

}  // namespace sheen::generator
