// What a program adds to `std` and to `sheen`. The device library stands in for the standard's names and Sheen's own
// code is read by rules of its own, so neither would see such an addition. One that may matter is refused.
#pragma once

#include <sheen/generator/front/text/locations.hpp>

namespace sheen::generator {

/// For a search of a namespace that is not the user's.
constexpr void check_additions(reader& r, entity_id space, name word, position where) {
  const bool is_standard = space == library_namespace || r.host.entities[space].home == origin::standard;
  if (!where || (!is_standard && !r.texts.field(index_field::adds_to_sheen))) return;
  const run added =
      r.texts.find(topic::additions, space == library_namespace ? "std"_n : r.host.entities[space].word, word);
  for (int i = 0; i < added.count; ++i) {
    const int entry = r.texts.value(added, i);
    if (!is_standard) refuse_addition_to_sheen(position(r.texts.entry(entry).first));
    if (!std::exchange(r.known.is_addition_met[entry], true)) r.known.additions.push({entry, word, where});
  }
}

constexpr bool has_met_type(const reader& r, name word) {
  for (int i = 1; i < r.host.entity_pool.size(); ++i) {
    const entity& facts = r.host.entities[i];
    if (facts.word == word && facts.home == origin::user && facts.kind <= entity_kind::class_template) return true;
  }
  return false;
}

/// An overload or specialisation for classes of the user's cannot apply while no function has met any of them.
constexpr void require_additions_idle(reader& r) {
  for (const addition& added : r.known.additions) {
    const outline_entry& entry = r.texts.open(r.texts.entry(added.entry).first);
    int own_name = entry.name_token ? entry.name_token : entry.first;
    while (own_name < entry.last && !spells(r.tokens, own_name, added.word)) ++own_name;
    int at = own_name + 1;
    if (r.tokens[own_name].word == "operator"_n) operator_name(r.tokens, own_name, at);
    int end = r.tokens[at].word == "<"_n ? after_angles(r.tokens, at) : at;
    if (r.tokens[end].word == "("_n) end = r.tokens[end].partner;
    bool names_types = false;
    bool may_apply = false;
    for (; at < end && !may_apply; ++at) {
      const name word = r.tokens[at].word;
      if (r.tokens[at].kind != token_kind::identifier || last_part(r.tokens, at) != at ||
          !r.texts.find(topic::user_types, 0, word).count)
        continue;
      names_types = true;
      may_apply = has_met_type(r, word);
    }
    if (names_types && !may_apply) continue;
    refuse(added.where,
           "a device does not see what " + line_text(r.texts, position(own_name)) + " adds to the standard library's " +
               text_at(r, position(own_name)),
           "give that version a name in a namespace of your own, and use it here");
  }
}

}  // namespace sheen::generator
