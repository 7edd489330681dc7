// The chain of scopes. Its first links are searched in turn, and those of a long function through an index.
#pragma once

#include <sheen/generator/front/reader.hpp>

namespace sheen::generator {

inline constexpr int unindexed_depth = 40;

constexpr void index_scope(reader& r, scope& made) {
  const scope& outer = *made.outer;
  scope_index& index = r.known.scope_indices[r.known.scope_indices.add({})];
  made.index = &index;
  index.latest = &r.known.latest_scopes;
  index.namesake = std::exchange(r.known.latest_scopes[made.word], &made);
  index.unindexed = outer.index ? outer.index->unindexed : &outer;
  index.wordless = !made.word ? &made : outer.index ? outer.index->wordless : nullptr;
  // Jumps of lengths 1, 1, 3, 1, 1, 3, 7 and so on reach any outer scope in a logarithmic number of steps.
  const scope* far = outer.index ? outer.index->jump : nullptr;
  const bool doubles = far && far->index && outer.depth - far->depth == far->depth - far->index->jump->depth;
  index.jump = doubles ? far->index->jump : &outer;
}

constexpr scope& push_scope(reader& r, name word, scope_kind kind) {
  const scope* outer = r.names;
  scope& made = r.known.scopes[r.known.scopes.add(
      outer ? scope{word, kind, outer->has_packs, outer->in_template, outer, outer->depth + 1} : scope{word, kind})];
  if (made.depth > unindexed_depth) index_scope(r, made);
  r.names = &made;
  return made;
}

constexpr void bind_value(reader& r, name word, expression_id value, type_id declared) {
  scope& made = push_scope(r, word, scope_kind::value);
  made.value = value;
  made.type = declared;
}

constexpr void bind_value_pack(reader& r, name word, const list<expression_id>& places, type_id declared) {
  scope& made = push_scope(r, word, scope_kind::value_pack);
  made.values = add_all(r.tree.arguments, places);
  made.type = declared;
  made.has_packs = true;
}

constexpr void bind_meaning(reader& r, name word, const meaning& named, position block) {
  scope& made = push_scope(r, word, scope_kind::entity);
  made.values.first = r.known.meanings.add(named);
  made.last = block;
}

constexpr void bind_template_argument(reader& r, name word, type_id argument) {
  scope& made = push_scope(r, word, scope_kind::argument);
  made.type = argument;
  made.in_template = true;
  made.has_packs |= r.types[argument].kind == type_kind::pack;
}

/// The innermost indexed scope that has a word.
constexpr const scope* find_indexed(const scope* names, name word) {
  for (const scope* named = (*names->index->latest)[word]; named; named = named->index->namesake) {
    const scope* at = names;
    while (at->depth > named->depth) at = at->index->jump->depth >= named->depth ? at->index->jump : at->outer;
    if (at == named) return named;
  }
  return nullptr;
}

/// The innermost local name or template parameter that has this word.
constexpr const scope* find_local(const scope* names, name word) {
  if (names && names->index) {
    if (const scope* found = find_indexed(names, word)) return found;
    names = names->index->unindexed;
  }
  while (names && names->word != word) names = names->outer;
  return names;
}

/// The innermost scope that has this word, or that supplies many names.
constexpr const scope* next_to_search(const scope* names, name word) {
  if (names && names->index) {
    const scope* named = find_indexed(names, word);
    const scope* wordless = names->index->wordless;
    if (named || wordless) return named && (!wordless || named->depth > wordless->depth) ? named : wordless;
    names = names->index->unindexed;
  }
  while (names && names->word && names->word != word) names = names->outer;
  return names;
}

}  // namespace sheen::generator
