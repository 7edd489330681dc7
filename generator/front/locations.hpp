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

/// The token that a location means. All the tokens of a macro's expansion have one location, so the name decides.
constexpr int token_named(const token_stream& stream, const location& where, name word) {
  const token* tokens = stream.tokens.items;
  const int first = stream.token_at(where.file, where.line, where.column);
  if (!first || stream.renumbered) return 0;
  const token& start = tokens[first];
  if (start.line != where.line || start.column != where.column) return 0;
  if (start.spelled_in == start.file &&
      (tokens[first + 1].column != start.column || tokens[first + 1].line != start.line)) {
    const int last = last_part(tokens, first);
    return !word || spells(tokens, last, word) || start.word == "["_n || tokens[last].word == "~"_n ? last : 0;
  }
  int found = 0;
  for (int i = first;
       tokens[i].kind != token_kind::end && tokens[i].line == start.line && tokens[i].column == start.column;) {
    if (spells(tokens, i, word)) {
      if (found) return 0;
      found = i;
    }
    // What a macro declares is not named in the parameters or the body of another of its declarations.
    i = tokens[i].word == "("_n || found ? after_group(tokens, i) : i + 1;
  }
  return found;
}

/// Where an entity's name is, or nowhere if its text is not embedded. A header is read as the main file includes it.
constexpr position position_of_entity(reader& r, entity_id what) {
  position& known = r.known.positions[what];
  if (known) return known < 0 ? position{} : known;
  known = position(-1);
  const location where = r.host.locate(what);
  if (where.file == no_file) return {};
  const entity& facts = r.host.entities[what];
  const name word =
      facts.word == constructor_name || facts.word == destructor_name ? r.host.entities[facts.parent].word : facts.word;
  for (int root = facts.home == origin::user ? main_file : where.file;; root = where.file) {
    const unit& text = r.texts.unit_of(root);
    if (text.too_large)
      refuse(here(r), quoted(file_name_of(where.path)) + " is too large for Sheen to read",
             "a file and its device headers may have " + decimal(token_limit) + " tokens");
    if (const int found = token_named(text.stream, where, word)) return known = position_of(root, found);
    if (root == where.file) return {};
  }
}

/// The same, where the text is needed. `need` says what for, as in "the body of".
constexpr position require_position(reader& r, entity_id what, const char* need, position used_at) {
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
