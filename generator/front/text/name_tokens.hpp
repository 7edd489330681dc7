// Finds the token that a reflected location means. A line can have several of one name, and all the tokens of a macro's
// expansion share a column, as do those of a file that is included twice. Then kind, scope, signature and order decide.
#pragma once

#include <sheen/generator/front/rules.hpp>

namespace sheen::generator {

constexpr bool spells(const token* tokens, int at, name word) {
  if (tokens[at].word != "operator"_n) return tokens[at].word == word;
  return operator_name(tokens, at, at) == word;
}

/// Keeps the tokens that pass a test, unless none does. Gives whether any did.
template <class Test> constexpr bool prefer(list<int>& found, Test test) {
  int kept = 0;
  for (int i = 0; i < found.size(); ++i)
    if (test(found[i])) std::swap(found[kept++], found[i]);
  if (kept) found.truncate(kept);
  return kept;
}

constexpr bool has_path(reader& r, int at, const char* path) {
  const spelling own = r.texts.path_of(r.texts.token_at(at).file);
  int same = 0;
  while (same < own.size && own.bytes[same] == static_cast<unsigned char>(path[same])) ++same;
  return same == own.size && !path[same];
}

/// Whether the name that ends at a token, and may be qualified, is written at this place.
constexpr bool starts_at(reader& r, int last, const location& where) {
  for (int at = last; at > 0; --at) {
    const token& next = r.texts.token_at(at);
    if (next.is_as_written && next.line == where.line && next.column == where.column)
      return at == last || (r.texts.open(last).first <= at && last_part(r.tokens, at) == last);
    if (next.line < where.line || (next.line == where.line && next.column < where.column) || last - at > 64) break;
  }
  return false;
}

/// Among the entities of one scope that have this one's name and line, or column too: how many come before it, and in
/// all.
constexpr run rank_among_namesakes(reader& r, entity_id what, const location& where, bool shares_column) {
  if (r.host.entities[what].pattern) what = r.host.entities[what].pattern;
  const entity& facts = r.host.entities[what];
  list<entity_id> found;
  r.host.find(facts.parent, facts.word, facts.label.empty() ? 0 : sketch_of(facts.label[0], facts.label.size()), found);
  run rank;
  bool is_passed = false;
  for (const entity_id other : found) {
    const location there = r.host.locate(other);
    is_passed |= other == what;
    if (there.file_name != where.file_name || there.line != where.line || r.host.entities[other].kind != facts.kind ||
        (shares_column && there.column != where.column))
      continue;
    rank.first += there.column < where.column || (there.column == where.column && !is_passed);
    ++rank.count;
  }
  return rank;
}

constexpr bool is_explicit_specialization(reader& r, position name_at) {
  const token* start = r.tokens + r.texts.open(name_at).first;
  while (start[0].word == "template"_n && start[2].word == ">"_n && start[3].word == "template"_n) start += 3;
  return start[0].word == "template"_n && start[2].word == ">"_n;
}

/// 0 if it is unsure which of several tokens is an entity's name.
constexpr int choose_token(reader& r, entity_id what, const location& where, list<int>& found) {
  const entity& facts = r.host.entities[what];
  prefer(found, [&](int at) { return has_path(r, at, where.path); });
  const bool is_function = facts.kind == entity_kind::function || facts.kind == entity_kind::function_template;
  // Where some columns are not exact, the signature is the better witness.
  bool has_inexact = false;
  for (const int at : found) has_inexact |= !r.texts.token_at(at).is_as_written;
  if (is_function && has_inexact && !facts.pattern)
    prefer(found, [&](int at) { return may_declare(r, position(at), what); });
  const bool is_as_written = prefer(found, [&](int at) { return starts_at(r, at, where); });
  if (!is_as_written && where.column) prefer(found, [&](int at) { return !r.texts.token_at(at).is_as_written; });
  if (found.size() == 1) return found[0];
  if (r.texts.token_at(found[0]).word != "["_n) {
    prefer(found, [&](int at) {
      const outline_entry& entry = r.texts.open(at);
      const bool is_own_name = entry.name_token == at;
      return entry.kind == outline_kind::function ? is_own_name && is_function
                                                  : !is_function && (is_own_name || !entry.body);
    });
  }
  if (r.host.entities[facts.parent].kind == entity_kind::type)
    prefer(found, [&](int at) { return !r.texts.open(at).is_friend; });
  if (facts.kind == entity_kind::class_template ||
      (facts.kind == entity_kind::type && r.host.entities[facts.pattern].kind == entity_kind::class_template))
    prefer(found, [&](int at) {
      return r.texts.open(at).kind == outline_kind::class_body && r.texts.open(at).name_token == at;
    });
  if (found.size() > 1) prefer(found, [&](int at) { return shares_scope(r, position(at), what); });
  if (found.size() == 1) return found[0];
  prefer(found, [&](int at) { return may_declare(r, position(at), what); });
  // A specialisation that fits hides its template.
  if (facts.pattern && r.texts.token_at(found[0]).word != "["_n)
    prefer(found, [&](int at) { return is_explicit_specialization(r, position(at)); });
  if (found.size() == 1) return found[0];
  // Reflection lists no lambdas or specialisations, and so gives no order for them.
  for (const int at : found)
    if (r.texts.token_at(at).word == "["_n || is_explicit_specialization(r, position(at)) ||
        r.tokens[at + 1].word == "<"_n)
      return 0;
  const run rank = rank_among_namesakes(r, what, where, is_as_written);
  if (rank.count != found.size()) prefer(found, [&](int at) { return r.texts.open(at).body != 0; });
  if (found.size() == 1) return found[0];
  return rank.count == found.size() ? found[rank.first] : 0;
}

constexpr position token_named(reader& r, entity_id what, const location& where) {
  const entity& facts = r.host.entities[what];
  const name parent = r.host.entities[facts.parent].word;
  const name line = line_key(r.texts.number_of(topic::file_named, 0, where.file_name), where.line);
  const run named = r.texts.find(topic::on_line, line, facts.word == constructor_name ? parent : facts.word);
  // A lambda's call operator has no name in the text, and nor has a class that a typedef names.
  const bool may_be_nameless =
      facts.word == "()"_n ? !parent : facts.word && facts.kind == entity_kind::type && named.count == 0;
  list<int> found;
  for (const run each : {named, may_be_nameless ? r.texts.find(topic::on_line, line) : run{}})
    for (int i = 0; i < each.count; ++i) found.push(r.texts.value(each, i));
  return position(found.empty() ? 0 : found.size() == 1 ? found[0] : choose_token(r, what, where, found));
}

}  // namespace sheen::generator
