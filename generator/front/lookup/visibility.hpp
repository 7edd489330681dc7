// Whether a member of a namespace is declared before a use. Reflection lists later members too.
#pragma once

#include <sheen/generator/front/templates/template_headers.hpp>

namespace sheen::generator {

enum class visibility : std::uint8_t { no, unsure, yes };

/// The namespace of an outline entry. None if that is a class or cannot be found.
constexpr entity_id namespace_of_entry(reader& r, int entry) {
  if (!entry) return global_namespace;
  const outline_entry& text = r.texts.entry(entry);
  const entity_id outer = text.kind == outline_kind::namespace_body ? namespace_of_entry(r, text.parent) : entity_id{};
  if (!outer) return outer;
  if (outer == global_namespace && text.word == "sheen"_n) return sheen_namespace;
  if (outer == global_namespace && text.word == "std"_n) return standard_namespace;
  list<entity_id> found;
  r.host.find(outer, text.word, text.word ? sketch_at(r, position(text.name_token)) : 0, found);
  for (const entity_id each : found)
    if (r.host.entities[each].kind == entity_kind::name_space) return each;
  return {};
}

constexpr bool have_same_parameters(const reader& r, type_id first, type_id second) {
  const int count = argument_count(r, first);
  if (count != argument_count(r, second)) return false;
  for (int i = 0; i < count; ++i)
    if (argument_at(r, first, i) != argument_at(r, second, i)) return false;
  return true;
}

/// The next declaration without a body of a function, going backwards from `before`, among those of a topic.
constexpr callee* earlier_declaration(reader& r, callee& function, position before, topic among) {
  const entity_id parent = r.host.entities[function.entity].parent;
  const name word = function.word == constructor_name ? r.host.entities[parent].word : function.word;
  const bool is_member = function.owner && !function.is_friend;
  const scope* context = is_member ? scope_of_class(r, function.owner) : scope_of(r, parent);
  const run found = r.texts.find(among, is_member ? facts_of(r, function.owner).entry : space_key(r, parent), word);
  for (int i = found.count - 1; i >= 0; --i) {
    const outline_entry& entry = r.texts.entry(r.texts.value(found, i));
    if (entry.name_token >= before) continue;
    callee* other = callee_in_text(r, position(entry.name_token), context, function.owner);
    if (other->is_template != function.is_template) continue;
    complete_callee(r, function, before);
    complete_callee(r, *other, before);
    if (other->traits.is_const == function.traits.is_const &&
        have_same_parameters(r, other->traits.signature, function.traits.signature))
      return other;
  }
  return nullptr;
}

/// A class or a variable that is defined later may be declared earlier, as in "struct node;".
constexpr visibility earlier_mention(reader& r, run names, position use) {
  visibility seen = visibility::no;
  for (int i = 0; i < names.count && r.texts.value(names, i) < use; ++i) {
    const int at = r.texts.value(names, i);
    const outline_entry& entry = entry_at(r, position(at));
    const name before = r.tokens[at - 1].word;
    const name after = r.tokens[at + 1].word;
    const bool has_key = before == "struct"_n || before == "class"_n || before == "union"_n || before == "enum"_n;
    const bool is_declarator = entry.kind == outline_kind::other && !mentions(r.tokens, entry.first, at, "="_n) &&
                               (after == ";"_n || after == ","_n || after == "["_n || after == "__attribute__"_n);
    if (entry.is_friend) continue;
    if (is_declarator || (has_key && (after == ";"_n || after == ":"_n))) return visibility::yes;
    if (has_key || after == ")"_n || after == ";"_n) seen = visibility::unsure;
  }
  return seen;
}

/// Whether a definition and a declaration are written alike but for their parameters. Templates can differ in any part.
constexpr bool are_written_alike(reader& r, position first, position second) {
  const token_array& tokens = r.tokens;
  // These may stand on one of them alone.
  const auto next = [&](int at) {
    while (is_one_of(tokens[at].word, {"inline"_n, "static"_n, "extern"_n, "constexpr"_n, "__attribute__"_n}) ||
           (tokens[at].word == "["_n && tokens[at + 1].word == "["_n))
      at = after_group(tokens, at + (tokens[at].word == "__attribute__"_n));
    return at;
  };
  for (int i = next(entry_at(r, first).first), k = next(entry_at(r, second).first); i < first || k < second;
       i = next(i + 1), k = next(k + 1))
    if (i >= first || k >= second || tokens[i].word != tokens[k].word) return false;
  int a = after_group(tokens, first + 1);
  int b = after_group(tokens, second + 1);
  for (; tokens[b].word && tokens[b].word != ";"_n && !starts_contract(tokens, b); ++a, ++b)
    if (tokens[a].word != tokens[b].word) return false;
  return tokens[a].word == "{"_n || starts_contract(tokens, a);
}

/// Whether a function may have been declared as a friend, by a second declarator or through an alias of its type.
constexpr bool has_odd_declaration(reader& r, entity_id space, name word, position before) {
  const run odd = r.texts.find(topic::odd_names, space_key(r, space), word);
  return odd.count && r.texts.value(odd, 0) < before;
}

/// The same token for all of a function's definition, within which nothing is added to a namespace.
constexpr position declaration_around(reader& r, position use) {
  if (use > r.body.start && r.body.start && use < r.tokens[r.body.start].partner) return r.body.start;
  return use;
}

/// Whether no declaration of a name in a namespace comes after a use.
constexpr bool is_declared_in_full(reader& r, entity_id space, name word, position use) {
  if (r.host.entities[space].home != origin::user) return true;
  const run names = r.texts.find(topic::names, space_key(r, space), word);
  return names.count == 0 || r.texts.value(names, names.count - 1) <= use;
}

/// `what` has been found in `space`.
constexpr visibility visibility_of(reader& r, entity_id what, entity_id space, position use) {
  const entity& facts = r.host.entities[what];
  if (facts.home != origin::user) return visibility::yes;
  const run names = r.texts.find(topic::names, space_key(r, space), facts.word);
  if (r.texts.value(names, 0) > use && !r.texts.field(index_field::has_imports)) return visibility::no;
  const position declared = position_of_entity(r, what);
  if (!declared) return visibility::unsure;
  if (declared <= use) return visibility::yes;
  // These are located at their first declarations.
  if (facts.kind == entity_kind::enumerator || facts.kind == entity_kind::concept_name ||
      facts.kind == entity_kind::name_space)
    return visibility::no;
  if (facts.kind != entity_kind::function && facts.kind != entity_kind::function_template)
    return earlier_mention(r, names, use);
  const run same = r.texts.find(topic::same_head, declared);
  if (same.count && r.texts.value(same, 0) < use) return visibility::yes;
  if (const callee* earlier = earlier_declaration(r, *callee_of(r, what), use, topic::unpaired))
    return !earlier->is_template || are_written_alike(r, declared, earlier->head.name_at) ? visibility::yes
                                                                                          : visibility::unsure;
  const bool is_elsewhere = facts.parent != space;
  return is_elsewhere || has_odd_declaration(r, space, facts.word, use) ? visibility::unsure : visibility::no;
}

}  // namespace sheen::generator
