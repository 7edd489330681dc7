// From an entity to its text.
#pragma once

#include <sheen/generator/front/text/name_tokens.hpp>

namespace sheen::generator {

/// The innermost declaration that holds a token. Its tokens may then be read, but for those of its members.
constexpr const outline_entry& entry_at(reader& r, position where) { return r.texts.open(where); }

/// What the index knows a namespace by.
constexpr name space_key(reader& r, entity_id space) {
  if (space == global_namespace) return 0;
  if (space == unmirrored_namespace) space = standard_namespace;
  name& known = r.known.space_keys[space];
  if (known) return known;
  name parent = space_key(r, r.host.entities[space].parent);
  if (space == library_namespace) parent = r.texts.number_of(topic::inner_space, parent, "generator"_n);
  return known = r.texts.number_of(topic::inner_space, parent, r.host.entities[space].word);
}

constexpr std::string entity_text(reader& r, entity_id what) {
  const entity& facts = r.host.entities[what];
  if (facts.word == constructor_name) return "the constructor of " + entity_text(r, facts.parent);
  if (facts.label.empty() && facts.kind != entity_kind::type && !r.host.entities[facts.parent].label.empty() &&
      r.host.entities[facts.parent].kind == entity_kind::type)
    return "this operator of " + entity_text(r, facts.parent);
  if (facts.word == "()"_n) return "this lambda";
  if (facts.label.empty()) return facts.kind == entity_kind::type ? "an unnamed class" : "this operator";
  const bool is_standard = facts.parent == standard_namespace || facts.parent == library_namespace;
  return quoted((is_standard ? "std::" : "") + std::string(facts.label));
}

[[noreturn]] constexpr void refuse_addition_to_sheen(position where) {
  refuse(where, "this is declared in namespace 'sheen', where device code can only be Sheen's own",
         "move it to a namespace of your own");
}

/// Where an entity's name is. Nowhere for a member of a class that the scanner has left out.
constexpr position position_of_entity(reader& r, entity_id what) {
  position& known = r.known.positions[what];
  if (known) return known < 0 ? position{} : known;
  known = position(-1);
  const origin home = r.host.entities[what].home;
  const position found = token_named(r, what, r.host.locate(what));
  if (!found) return {};
  if (home == origin::sheen && r.texts.field(index_field::adds_to_sheen) && r.texts.origin_at(found) == origin::user) {
    known = {};
    refuse_addition_to_sheen(found);
  }
  return known = found;
}

[[noreturn]] constexpr void refuse_host_function(reader& r, entity_id what, position used_at) {
  refuse(used_at, entity_text(r, what) + " has no body that a device can run",
         "do that on the host, and pass the result as an argument of the step");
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
  if (r.host.entities[what].home != origin::user || where.line == 0) refuse_host_function(r, what, used_at);
  refuse(used_at,
         "Sheen cannot find " + std::string(need) + " " + entity_text(r, what) + " at " +
             std::string(file_name_of(where.path)) + ":" + decimal(where.line),
         r.texts.field(index_field::has_imports)
             ? "if it comes from a module, put it in a header"
             : "others like it have the same location, through a macro, #line or a second #include: give it its own");
}

constexpr int sketch_at(reader& r, position where) {
  const spelling text = r.texts.spell(where);
  return sketch_of(text.bytes[0], text.size);
}

}  // namespace sheen::generator
