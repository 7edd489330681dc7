// Finds the token that a reflected location means. One location can have several: all the tokens of a macro's
// expansion share one, and so do those of a file that is included twice. Then name, scope and order decide.
#pragma once

#include <sheen/generator/front/rules.hpp>

namespace sheen::generator {

constexpr bool spells(const token* tokens, int at, name word) {
  if (tokens[at].word != "operator"_n) return tokens[at].word == word;
  return operator_name(tokens, at, at) == word;
}

/// The last part of the name that starts at a token, which may be qualified.
constexpr int last_part(const token* tokens, int at) {
  for (at += tokens[at].word == "::"_n; tokens[at].kind == token_kind::identifier;) {
    const int after = tokens[at + 1].word == "<"_n ? after_angles(tokens, at + 1) : at + 1;
    if (tokens[after].word != "::"_n) break;
    at = after + 1;
  }
  return at;
}

/// Among the entities of one scope that have this one's name and location: how many come before it, and in all.
constexpr run rank_among_namesakes(reader& r, entity_id what, const location& where) {
  if (r.host.entities[what].pattern) what = r.host.entities[what].pattern;
  const entity& facts = r.host.entities[what];
  list<entity_id> found;
  r.host.find(facts.parent, facts.word, facts.label.empty() ? 0 : sketch_of(facts.label[0], facts.label.size()), found);
  run rank;
  for (const entity_id other : found) {
    const location there = r.host.locate(other);
    if (other == what) rank.first = rank.count;
    rank.count += there.file == where.file && there.line == where.line && there.column == where.column;
  }
  return rank;
}

constexpr bool share_location(const token& a, const token& b) {
  return a.line == b.line && a.column == b.column && a.file == b.file;
}

/// The first token at a location, or that of the macro among whose arguments it is, from `first` up to `end`. Or 0.
constexpr int first_token_at(const token* tokens, int first, int end, const location& where) {
  int low = first;
  for (int high = end; low < high;) {
    const int middle = (low + high) / 2;
    const token& probe = tokens[middle];
    probe.line < where.line || (probe.line == where.line && probe.column < where.column) ? low = middle + 1
                                                                                         : high = middle;
  }
  if (low < end && tokens[low].line == where.line && tokens[low].column == where.column) return low;
  --low;
  if (low <= first || !share_location(tokens[low - 1], tokens[low])) return 0;
  while (share_location(tokens[low - 1], tokens[low])) --low;
  return low;
}

/// Adds the tokens that could be an entity's name, among those that share the location of token `first`.
constexpr void add_candidate_tokens(const unit& text, int first, entity_kind kind, name word, list<int>& found) {
  const token* tokens = text.stream.tokens.items;
  const token& start = tokens[first];
  if (start.spelled_in == start.file && !share_location(start, tokens[first + 1])) {
    const int last = last_part(tokens, first);
    const bool is_nameless = !word || start.word == "["_n || (start.word == "{"_n && kind == entity_kind::type);
    if (is_nameless || spells(tokens, last, word) || tokens[last].word == "~"_n) found.push(last);
    return;
  }
  const bool is_function = kind == entity_kind::function || kind == entity_kind::function_template;
  for (int i = first; tokens[i].word && share_location(start, tokens[i]); ++i) {
    if (!spells(tokens, i, word)) continue;
    const outline_entry& entry = text.declarations.entries.items[text.declarations.entry_at(i)];
    const bool is_declared =
        is_function || entry.body ? entry.name_token == i : found.empty() || entry.first > found.back();
    if (is_declared) found.push(i);
  }
}

/// Whether the name at a token can be declared in a class or namespace that has this word.
constexpr bool may_belong_to(const unit& text, int at, name parent) {
  const token* tokens = text.stream.tokens.items;
  const outline_entry* entries = text.declarations.entries.items;
  if (tokens[at - 1].word == "::"_n) return tokens[at - 2].word == parent || tokens[at - 2].word == ">"_n;
  return entries[entries[text.declarations.entry_at(at)].parent].word == parent;
}

/// 0 if there is none, or if it is unsure which.
constexpr int token_named(reader& r, const unit& text, entity_id what, const location& where) {
  const entity& facts = r.host.entities[what];
  const name parent = r.host.entities[facts.parent].word;
  const name word = facts.word == constructor_name || facts.word == destructor_name ? parent : facts.word;
  const auto& stretches = text.stream.stretches;
  list<int> candidates;
  for (int i = 0; i < stretches.size && !text.stream.renumbered; ++i) {
    if (stretches.items[i].file != where.file) continue;
    const int end = i + 1 < stretches.size ? stretches.items[i + 1].first : text.stream.tokens.size - 1;
    const int first = first_token_at(text.stream.tokens.items, stretches.items[i].first, end, where);
    if (first) add_candidate_tokens(text, first, facts.kind, word, candidates);
  }
  list<int> found;
  for (const int at : candidates)
    if (candidates.size() == 1 || may_belong_to(text, at, parent)) found.push(at);
  if (found.size() < 2) return found.empty() ? 0 : found[0];
  const run rank = rank_among_namesakes(r, what, where);
  return rank.count == found.size() ? found[rank.first] : 0;
}

}  // namespace sheen::generator
