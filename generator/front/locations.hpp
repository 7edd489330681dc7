// From an entity to its text.
#pragma once

#include <sheen/generator/front/rules.hpp>
#include <sheen/generator/text/path.hpp>

namespace sheen::generator {

constexpr const unit& unit_at(reader& r, position where) { return r.texts.unit_of(root_of(where)); }
constexpr position beside(position where, int token_index) { return position_of(root_of(where), token_index); }

constexpr const outline_entry& entry_at(reader& r, position where) {
  const outline& declarations = unit_at(r, where).declarations;
  return declarations.entries.items[declarations.entry_at(index_of(where))];
}

constexpr std::string entity_text(reader& r, entity_id what) {
  const entity& facts = r.host.entities[what];
  if (facts.word == constructor_name) return "the constructor of " + entity_text(r, facts.parent);
  if (facts.label.empty() && facts.kind != entity_kind::type && !r.host.entities[facts.parent].label.empty() &&
      r.host.entities[facts.parent].kind == entity_kind::type)
    return "this operator of " + entity_text(r, facts.parent);
  if (facts.label.empty()) return facts.kind == entity_kind::type ? "an unnamed class" : "this operator";
  const bool is_standard = facts.parent == standard_namespace || facts.parent == library_namespace;
  return quoted((is_standard ? "std::" : "") + std::string(facts.label));
}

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

/// All the tokens of a macro's expansion have one location, so the name, the scope and the order decide.
constexpr int token_in_expansion(reader& r, const unit& text, int first, entity_id what, name word,
                                 const location& where) {
  const token* tokens = text.stream.tokens.items;
  const outline_entry* entries = text.declarations.entries.items;
  const entity& facts = r.host.entities[what];
  const bool has_own_entry = facts.kind == entity_kind::function || facts.kind == entity_kind::function_template;
  list<int> found;
  for (int i = first;
       tokens[i].word && tokens[i].line == tokens[first].line && tokens[i].column == tokens[first].column; ++i) {
    const outline_entry& entry = entries[text.declarations.entry_at(i)];
    if (!spells(tokens, i, word) || ((has_own_entry || entry.body) && entry.name_token != i)) continue;
    const bool is_qualified = tokens[i - 1].word == "::"_n;
    const bool is_member = entries[entry.parent].kind == outline_kind::class_body;
    const name around = is_qualified ? tokens[i - 2].word : entries[entry.parent].word;
    const name parent = r.host.entities[facts.parent].word;
    if (around != parent && around != ">"_n && (is_member || around || !parent || entry.parent == 0)) continue;
    if (has_own_entry || found.empty() || entry.first > found.back()) found.push(i);
  }
  if (found.size() < 2) return found.empty() ? 0 : found[0];
  const run rank = rank_among_namesakes(r, what, where);
  return rank.count == found.size() ? found[rank.first] : 0;
}

/// The token that a location means, or 0.
constexpr int token_named(reader& r, const unit& text, entity_id what, const location& where) {
  const entity& facts = r.host.entities[what];
  const name word =
      facts.word == constructor_name || facts.word == destructor_name ? r.host.entities[facts.parent].word : facts.word;
  const token* tokens = text.stream.tokens.items;
  int first = text.stream.token_at(where.file, where.line, where.column);
  if (text.stream.renumbered) return 0;
  const auto share_location = [&](int a, int b) {
    return tokens[a].line == tokens[b].line && tokens[a].column == tokens[b].column;
  };
  if (!first || tokens[first].line != where.line || tokens[first].column != where.column) {
    // The location is among the arguments of a macro.
    first = (first ? first : text.stream.tokens.size - 1) - 1;
    if (first < 2 || tokens[first].file != where.file || !share_location(first - 1, first)) return 0;
    while (share_location(first - 1, first)) --first;
  }
  const token& start = tokens[first];
  if (start.spelled_in != start.file || share_location(first, first + 1))
    return token_in_expansion(r, text, first, what, word, where);
  const int last = last_part(tokens, first);
  const bool is_nameless = !word || start.word == "["_n || (start.word == "{"_n && facts.kind == entity_kind::type);
  return is_nameless || spells(tokens, last, word) || tokens[last].word == "~"_n ? last : 0;
}

/// Where an entity's name is, or nowhere if its text is not embedded. A header is read as the main file includes it.
constexpr position position_of_entity(reader& r, entity_id what) {
  position& known = r.known.positions[what];
  if (known) return known < 0 ? position{} : known;
  known = position(-1);
  const location where = r.host.locate(what);
  if (where.file == no_file) return {};
  const entity& facts = r.host.entities[what];
  for (int root = facts.home == origin::user ? main_file : where.file;; root = where.file) {
    const unit& text = r.texts.unit_of(root);
    if (text.too_large)
      refuse(here(r), quoted(file_name_of(where.path)) + " is too large for Sheen to read",
             "a file and its device headers may have " + decimal(token_limit) + " tokens");
    if (const int found = token_named(r, text, what, where)) return known = position_of(root, found);
    if (root == where.file) return {};
  }
}

/// The same, where the text is needed. `need` says what for, as in "the body of".
constexpr position require_position(reader& r, entity_id what, const char* need, position used_at) {
  for (entity_id inner = what; inner; inner = r.host.entities[inner].parent) {
    const entity& facts = r.host.entities[inner];
    if (facts.kind == entity_kind::type && !facts.label.empty() &&
        r.host.entities[facts.parent].kind == entity_kind::function)
      refuse(used_at, "Sheen cannot see into " + entity_text(r, inner) + ", which is declared inside a function",
             "move it to namespace scope");
  }
  if (const position found = position_of_entity(r, what)) return found;
  const location where = r.host.locate(what);
  const std::string subject = std::string(need) + " " + entity_text(r, what);
  const std::string_view file = where.path;
  if (r.host.entities[what].home != origin::user || file.contains("/usr/include/"))
    refuse(used_at, entity_text(r, what) + " has no body that a device can run",
           "use a function that the docs list, or write your own");
  if (where.file != no_file)
    refuse(used_at,
           "Sheen cannot find " + subject + " at " + std::string(file_name_of(file)) + ":" + decimal(where.line),
           "write the declaration out, without a macro or a #line directive");
  if (file.ends_with(".cpp") || file.ends_with(".cc") || file.ends_with(".cxx"))
    refuse(used_at,
           subject + " is in " + quoted(file) + ", but the text that Sheen has is that of " +
               quoted(r.texts.files().items[main_file].path),
           "compile this file on its own, by its absolute path: not in a unity build, and with no precompiled "
           "<sheen/sheen.hpp>");
  refuse(used_at, subject + " is in " + quoted(file_name_of(file)) + ", which is not a device header",
         "add to CMakeLists.txt: sheen_device_headers(YOUR_TARGET \"" + std::string(file) + "\")");
}

/// Whether a header that Sheen cannot read, and that is not the standard library's, is included before or after here.
constexpr bool has_unseen_header(reader& r, position where, bool before) {
  if (before && root_of(where) != main_file) return true;
  const auto& includes = unit_at(r, where).stream.unseen_includes;
  for (int i = 0; i < includes.size; ++i)
    if (!includes.items[i].is_standard && (includes.items[i].before_token <= index_of(where)) == before) return true;
  return false;
}

constexpr bool includes_before(reader& r, position where, name header) {
  const auto& includes = unit_at(r, where).stream.unseen_includes;
  for (int i = 0; i < includes.size; ++i)
    if (includes.items[i].header == header && includes.items[i].before_token <= index_of(where)) return true;
  return false;
}

constexpr bool mentions(const token* tokens, int first, int end, name word) {
  while (first < end && tokens[first].word != word) ++first;
  return first < end;
}

constexpr int sketch_at(reader& r, position where) {
  const spelling text = r.texts.spell(where);
  return sketch_of(text.bytes[0], text.size);
}

}  // namespace sheen::generator
