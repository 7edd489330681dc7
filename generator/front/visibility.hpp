// Whether a member of a namespace is declared before a use. Reflection lists later members too.
#pragma once

#include <sheen/generator/front/template_headers.hpp>

namespace sheen::generator {

enum class visibility : std::uint8_t { no, unsure, yes };

/// The namespace that an outline entry lies in, or none if that is a class or cannot be found.
constexpr entity_id namespace_of_entry(reader& r, position unit_of, int entry) {
  if (!entry) return global_namespace;
  const outline_entry& text = unit_at(r, unit_of).declarations.entries.items[entry];
  const entity_id outer =
      text.kind == outline_kind::namespace_body ? namespace_of_entry(r, unit_of, text.parent) : entity_id{};
  if (!outer || !text.word) return outer;
  if (outer == global_namespace && text.word == "sheen"_n) return sheen_namespace;
  if (outer == global_namespace && text.word == "std"_n) return standard_namespace;
  list<entity_id> found;
  r.host.find(outer, text.word, sketch_at(r, beside(unit_of, text.name_token)), found);
  return !found.empty() && r.host.entities[found[0]].kind == entity_kind::name_space ? found[0] : entity_id{};
}

/// Unnamed namespaces count as part of the one around them.
constexpr entity_id named_scope(const reader& r, entity_id what) {
  while (what != global_namespace && r.host.entities[what].kind == entity_kind::name_space &&
         !r.host.entities[what].word)
    what = r.host.entities[what].parent;
  return what;
}

constexpr bool have_same_parameters(const reader& r, type_id first, type_id second) {
  const int count = argument_count(r, first);
  if (count != argument_count(r, second)) return false;
  for (int i = 0; i < count; ++i)
    if (argument_at(r, first, i) != argument_at(r, second, i)) return false;
  return true;
}

constexpr void complete_callee(reader& r, callee& function, position used_at);

/// The next declaration without a body of a function, going backwards from `before`.
constexpr callee* earlier_declaration(reader& r, callee& function, position before) {
  const outline& declarations = unit_at(r, before).declarations;
  const entity_id parent = r.host.entities[function.entity].parent;
  const name word = function.word == constructor_name ? r.host.entities[parent].word : function.word;
  const bool is_member = function.owner && !function.is_friend;
  const scope* context = is_member ? scope_of_class(r, function.owner) : nullptr;
  for (int i = declarations.by_name[word % outline::chain_count]; i != 0; i = declarations.entries.items[i].namesake) {
    const outline_entry& entry = declarations.entries.items[i];
    if (entry.word != word || entry.body || entry.is_friend || entry.name_token >= index_of(before)) continue;
    const class_facts* owner = is_member ? &facts_of(r, function.owner) : nullptr;
    if (owner ? entry.parent != owner->entry || root_of(owner->declared_at) != root_of(before)
              : namespace_of_entry(r, before, entry.parent) != named_scope(r, parent))
      continue;
    callee* other =
        callee_in_text(r, beside(before, entry.name_token), is_member ? context : scope_of(r, parent), function.owner);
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
constexpr bool may_be_declared_before(reader& r, entity_id what, position use) {
  const token* tokens = unit_at(r, use).stream.tokens.items;
  const name word = r.host.entities[what].word;
  for (int i = index_of(use) - 1; i > 0; --i) {
    if (tokens[i].word != word) continue;
    const outline_entry& entry = entry_at(r, beside(use, i));
    const bool declares = tokens[i - 1].word == "struct"_n || tokens[i - 1].word == "class"_n ||
                          tokens[entry.first].word == "extern"_n || tokens[entry.first].word == "enum"_n;
    if (declares && namespace_of_entry(r, use, entry.parent) == named_scope(r, r.host.entities[what].parent))
      return true;
  }
  return false;
}

/// Whether a definition and a declaration are written alike but for their parameters. Templates can differ in any part.
constexpr bool are_written_alike(reader& r, position first, position second) {
  const token* tokens = unit_at(r, first).stream.tokens.items;
  const int length = index_of(first) - entry_at(r, first).first;
  if (length != index_of(second) - entry_at(r, second).first) return false;
  const auto differ = [&](int a, int b) {
    const bool is_literal = tokens[a].kind == token_kind::number || tokens[a].kind == token_kind::character;
    return tokens[a].word != tokens[b].word ||
           (is_literal && text_at(r, beside(first, a)) != text_at(r, beside(first, b)));
  };
  for (int i = 1; i <= length; ++i)
    if (differ(index_of(first) - i, index_of(second) - i)) return false;
  int a = after_group(tokens, index_of(first) + 1);
  int b = after_group(tokens, index_of(second) + 1);
  for (; tokens[b].word && tokens[b].word != ";"_n && !starts_contract(tokens, b); ++a, ++b)
    if (differ(a, b)) return false;
  return tokens[a].word == "{"_n || starts_contract(tokens, a);
}

/// Whether a function may have been declared as a friend, by a second declarator or through an alias of its type.
constexpr bool has_odd_declaration(reader& r, name word, position before) {
  const unit& text = unit_at(r, before);
  const token* tokens = text.stream.tokens.items;
  for (int i = 1; i < text.declarations.entries.size && text.declarations.entries.items[i].first < index_of(before);
       ++i) {
    const outline_entry& entry = text.declarations.entries.items[i];
    if (entry.body ||
        (!entry.is_friend && text.declarations.entries.items[entry.parent].kind == outline_kind::class_body))
      continue;
    for (int at = entry.first; at < entry.last && tokens[at].word != "="_n; at = after_group(tokens, at))
      if ((at != entry.name_token || entry.is_friend) && spells(tokens, at, word)) return true;
  }
  return false;
}

constexpr visibility visibility_of(reader& r, entity_id what, position use) {
  const entity& facts = r.host.entities[what];
  if (facts.home != origin::user) return visibility::yes;
  const position declared = position_of_entity(r, what);
  if (declared && root_of(declared) == root_of(use)) {
    if (declared <= use) return visibility::yes;
    // These are located at their first declarations.
    if (facts.kind == entity_kind::enumerator || facts.kind == entity_kind::concept_name ||
        facts.kind == entity_kind::name_space)
      return visibility::no;
    const bool is_function = facts.kind == entity_kind::function || facts.kind == entity_kind::function_template;
    if (const callee* earlier = is_function ? earlier_declaration(r, *callee_of(r, what), use) : nullptr)
      return !earlier->is_template || are_written_alike(r, declared, earlier->head.name_at) ? visibility::yes
                                                                                            : visibility::unsure;
    if (!is_function && may_be_declared_before(r, what, use)) return visibility::yes;
    return has_unseen_header(r, use, true) || (is_function && has_odd_declaration(r, facts.word, use))
               ? visibility::unsure
               : visibility::no;
  }
  const location where = r.host.locate(what);
  if (where.file == no_file || root_of(use) == main_file) {
    const token& at = r.texts.token_at(use);
    if (where.file == at.file) return where.line < at.line ? visibility::yes : visibility::unsure;
    const bool is_system = std::string_view(where.path).contains("/usr/include/");
    return is_system || (root_of(use) == main_file && !has_unseen_header(r, use, false)) ? visibility::yes
                                                                                         : visibility::unsure;
  }
  const int seen = unit_at(r, use).stream.token_at(where.file, where.line, where.column);
  return seen && seen <= index_of(use) ? visibility::yes : visibility::unsure;
}

}  // namespace sheen::generator
