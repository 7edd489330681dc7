// What a name means: in a namespace, in a class, or unqualified.
#pragma once

#include <sheen/generator/front/visibility.hpp>

namespace sheen::generator {

/// A search for one name.
struct search {
  name word;
  int sketch;
  position where;
  bool ignores_order = false;
  bool wants_scope = false;  ///< Before "::", only types and namespaces count.
  bool is_qualified = false;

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

constexpr void search_enumeration(reader& r, search& s, type_id enumeration) {
  list<entity_id> found;
  r.host.find(entity_id(r.types[enumeration].entity), s.word, s.sketch, found);
  if (!found.empty()) add_entity(r, s, found[0], false);
}

/// Adds what the using-declaration or `using enum` of an outline entry brings in under this name.
constexpr void search_using(reader& r, search& s, position unit_of, const outline_entry& entry, const scope* context) {
  const token* tokens = unit_at(r, unit_of).stream.tokens.items;
  const excursion trip(r, beside(unit_of, entry.name_token + 1), context);
  if (accept(r, "enum"_n)) return search_enumeration(r, s, read_name(r).type);
  for (int end = r.at; r.at < entry.last; move_to(r, end + 1)) {
    end = end_of_element(r);
    int last = end - 1;
    if (tokens[last].word == "..."_n) --last;
    const bool is_wanted =
        s.sketch ? tokens[last].word == s.word : spells(tokens, last - 1, s.word) || spells(tokens, last - 2, s.word);
    if (!is_wanted) continue;
    if (entry.undecided) refuse_unsure(r, s.where);
    accept(r, "typename"_n);
    read_expanding(r, [&](bool) { add_meaning(r, s, read_name(r)); });
  }
}

constexpr run usings_of_unit(reader& r, position where) {
  run& known = r.known.usings_of_unit[root_of(where)];
  if (known.first) return known;
  const outline& declarations = unit_at(r, where).declarations;
  list<namespace_using> found;
  for (int i = 0; i < declarations.usings.size; ++i) {
    const int entry = declarations.usings.items[i];
    if (const entity_id owner = namespace_of_entry(r, where, declarations.entries.items[entry].parent))
      found.push({owner, entry, {}, false});
  }
  return known = add_all(r.known.usings, found);
}

/// The standard's literals are inline namespaces, which hold nothing that a device can use.
constexpr bool names_standard_literals(reader& r, int first, int last) {
  return mentions(r.tokens, first, last, "std"_n) &&
         to_string(r.texts.spell(position(r.base + last))).ends_with("literals");
}

constexpr entity_id directive_target(reader& r, namespace_using& directive, position unit_of) {
  if (directive.is_resolved) return directive.target;
  directive.is_resolved = true;
  const outline_entry& entry = unit_at(r, unit_of).declarations.entries.items[directive.entry];
  if (entry.kind == outline_kind::namespace_body)
    return directive.target = namespace_of_entry(r, unit_of, directive.entry);
  const excursion trip(r, beside(unit_of, entry.name_token + 2), scope_of(r, directive.owner));
  if (names_standard_literals(r, r.at, entry.last - 1)) return {};
  const meaning target = read_name(r);
  if (target.kind != meaning_kind::name_space)
    refuse(target.where, "Sheen cannot find this namespace", "name its header in sheen_device_headers");
  return directive.target = target.entity;
}

/// A namespace whose members a directive makes visible.
struct nominated {
  entity_id target;
  bool is_unsure;
  constexpr bool operator==(const nominated& other) const { return target == other.target; }
};

/// Adds the namespaces that the directives in `space` nominate, and those that theirs do.
constexpr void gather_directives(reader& r, const search& s, entity_id space, bool inline_only,
                                 list<nominated>& targets) {
  const run usings = s.where ? usings_of_unit(r, s.where) : run{};
  for (int i = 0; i < usings.count; ++i) {
    namespace_using& next = r.known.usings[usings.first + i];
    if (next.owner != space) continue;
    const outline_entry& entry = unit_at(r, s.where).declarations.entries.items[next.entry];
    const bool is_inline = entry.kind == outline_kind::namespace_body;
    if (!is_inline && (inline_only || entry.kind != outline_kind::using_directive || entry.last > index_of(s.where)))
      continue;
    const entity_id target = directive_target(r, next, s.where);
    if (!target || targets.contains({target, false})) continue;
    targets.push({target, entry.undecided});
    gather_directives(r, s, target, inline_only, targets);
  }
}

/// The device library stands in for a standard name, and so knows nothing of what a program has added to it.
constexpr void require_unextended(reader& r, const search& s) {
  position& is_searched = r.known.added_to_standard[0, main_file];
  const unit& text = r.texts.unit_of(main_file);
  const token* tokens = text.stream.tokens.items;
  for (int i = 1; !is_searched && i < text.declarations.entries.size; ++i) {
    const outline_entry& entry = text.declarations.entries.items[i];
    const bool is_qualified = entry.name_token > 2 && tokens[entry.name_token - 2].word == "std"_n && !entry.is_friend;
    if (entry.word && (is_qualified || text.declarations.entries.items[entry.parent].word == "std"_n))
      r.known.added_to_standard[entry.word, main_file] = position_of(main_file, entry.name_token);
  }
  is_searched = s.where;
  if (const position added = r.known.added_to_standard[s.word, main_file])
    refuse(s.where,
           "a device does not see what " + line_text(r.texts, added) + " adds to the standard library's " +
               text_at(r, added),
           "give that version a name in a namespace of your own, and use it here");
}

/// Adds a namespace's own members, and those of its using-declarations.
constexpr void search_members(reader& r, search& s, entity_id space, bool is_unsure = false) {
  list<entity_id> found;
  r.host.find(space, s.word, s.sketch, found);
  // `std` has the C library's names by using-declarations, which reflection does not show.
  if (found.empty() && space == standard_namespace && s.sketch) {
    r.host.find(global_namespace, s.word, s.sketch, found);
    if (!found.empty() && r.host.locate(found[0]).file != no_file) return;
  }
  if (space == standard_namespace && s.where && !found.empty() && r.host.entities[found[0]].parent == library_namespace)
    require_unextended(r, s);
  bool hides_unnamed = false;
  for (const entity_id what : found)
    hides_unnamed |= s.is_qualified && found.size() > 1 && r.host.entities[what].parent == space &&
                     visibility_of(r, what, s.where) == visibility::yes;
  for (const entity_id what : found) {
    if (hides_unnamed && named_scope(r, r.host.entities[what].parent) != r.host.entities[what].parent) continue;
    const visibility seen = s.ignores_order ? visibility::yes : visibility_of(r, what, s.where);
    if (seen != visibility::no) add_entity(r, s, what, is_unsure || seen == visibility::unsure);
  }
  const run usings = s.where ? usings_of_unit(r, s.where) : run{};
  for (int i = 0; i < usings.count; ++i) {
    const namespace_using& next = r.known.usings[usings.first + i];
    if (next.owner != space) continue;
    const outline_entry& entry = unit_at(r, s.where).declarations.entries.items[next.entry];
    const bool is_declaration = entry.kind == outline_kind::using_declaration || entry.kind == outline_kind::using_enum;
    if (is_declaration && entry.last < index_of(s.where)) search_using(r, s, s.where, entry, scope_of(r, space));
  }
}

/// A qualified name. Directives are followed only as far as the first namespaces that have it.
constexpr void search_namespace(reader& r, search& s, entity_id space, list<nominated>& visited,
                                bool is_unsure = false) {
  if (visited.contains({space, false})) return;
  visited.push({space, false});
  search own{s.word, s.sketch, s.where, s.ignores_order, s.wants_scope, true};
  search_members(r, own, space, is_unsure);
  list<nominated> targets;
  gather_directives(r, s, space, true, targets);
  for (const nominated& next : targets) search_members(r, own, next.target, is_unsure);
  for (const overload& next : own.functions) add_function(s, next.function, next.is_unsure);
  if (own.result.kind != meaning_kind::nothing) add_meaning(r, s, own.result);
  const run usings = own.found() ? run{} : usings_of_unit(r, s.where);
  for (int i = 0; i < usings.count; ++i) {
    namespace_using& next = r.known.usings[usings.first + i];
    const outline_entry& entry = unit_at(r, s.where).declarations.entries.items[next.entry];
    const bool applies = (next.owner == space || targets.contains({next.owner, false})) &&
                         entry.kind == outline_kind::using_directive && entry.last < index_of(s.where);
    if (applies && directive_target(r, next, s.where))
      search_namespace(r, s, next.target, visited, is_unsure || entry.undecided);
  }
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
  const int end = unit_at(r, facts.declared_at).declarations.entries.items[facts.entry].body;
  while (r.at < end && r.word != ":"_n) move_to(r, after_nested(r, r.at));
  if (has_ellipsis(r, r.at, end)) return true;
  for (int i = 0; i < index; ++i)
    for (advance(r); r.at < end && r.word != ","_n;) move_to(r, after_nested(r, r.at));
  for (int at = r.at + 1; at < end && r.tokens[at].word != ","_n;) {
    for (const int next = after_nested(r, at); at < next; ++at)
      if (r.tokens[at].kind == token_kind::identifier &&
          (find_local(names, r.tokens[at].word) || is_member_of_template(r, names->outer, position(r.base + at))))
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
    const outline* declarations = facts.entry ? &unit_at(r, facts.declared_at).declarations : nullptr;
    for (int i = 0; declarations && i < declarations->usings.size; ++i) {
      const outline_entry& entry = declarations->entries.items[declarations->usings.items[i]];
      const bool is_being_read = root_of(s.where) == root_of(facts.declared_at) && index_of(s.where) >= entry.first &&
                                 index_of(s.where) <= entry.last;
      if (entry.parent == facts.entry && !is_being_read) search_using(r, s, facts.declared_at, entry, names);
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

constexpr void search_scope(reader& r, search& s, const scope& names, list<nominated>& directives) {
  switch (names.kind) {
    case scope_kind::directive:
      directives.push({names.entity, false});
      return gather_directives(r, s, names.entity, false, directives);
    case scope_kind::enumerators: return search_enumeration(r, s, names.type);
    case scope_kind::members: return s.sketch ? search_class(r, s, names.type, true) : void();
    case scope_kind::enclosing_function: return search_enclosing_function(r, s, names);
    default: break;
  }
  // An unnamed namespace's members are found in the one around it too, along with what they do not hide.
  gather_directives(r, s, named_scope(r, names.entity), false, directives);
  search_members(r, s, names.entity);
  for (const nominated& next : directives)
    if (encloses(r, names.entity, next.target)) search_members(r, s, next.target, next.is_unsure);
}

constexpr meaning meaning_of_local(reader& r, const scope& named, position where);

/// An operator's search skips classes, as the search for a function that is no member does.
constexpr meaning lookup(reader& r, name word, position where, int sketch, bool wants_scope) {
  const scope* names = next_to_search(r.names, word);
  if (names && names->word && names->kind < scope_kind::entity && !(wants_scope && names->kind == scope_kind::value))
    return meaning_of_local(r, *names, where);

  search s{word, sketch, where, false, wants_scope};
  list<nominated> directives;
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
