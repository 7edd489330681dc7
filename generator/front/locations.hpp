// From an entity to its text.
#pragma once

#include <sheen/generator/front/name_tokens.hpp>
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
           "compile this file by its absolute path, and include <sheen/sheen.hpp> in the file itself; in a unity "
           "build, name it in sheen_device_headers");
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
