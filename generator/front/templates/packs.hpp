// Pack expansions. A pattern is read once for each element, with the element's number in the cursor.
#pragma once

#include <sheen/generator/front/rules.hpp>

namespace sheen::generator {

/// The token after the template arguments or the bracketed group that start at `at`, or else the next one.
constexpr int after_nested(const reader& r, int at) {
  if (r.tokens[at].word != "<"_n) return after_group(r.tokens, at);
  const token& before = r.tokens[at - 1];
  if (before.kind != token_kind::identifier && before.word != "static_cast"_n) return at + 1;
  const name prefix = r.tokens[at - 2].word;
  const bool is_member = prefix == "::"_n || prefix == "."_n || prefix == "->"_n || prefix == "template"_n;
  const scope* local = is_member ? nullptr : find_local(r.names, before.word);
  if (local && local->kind != scope_kind::entity && r.types[local->type].kind != type_kind::template_name)
    return at + 1;
  const int after = after_angles(r.tokens, at);
  return after ? after : at + 1;
}

/// The comma or closer that ends the list element at the cursor. If half of a ">>" is the element's, it is the token
/// after that, and `shares_closer` is set.
constexpr int end_of_element(const reader& r, bool* shares_closer = nullptr) {
  int open_angles = 0;
  for (int at = r.at;;) {
    const name word = r.tokens[at].word;
    if (!word || word == ";"_n || closes_bracket(word) ||
        (word == "{"_n && at > r.at && r.tokens[at - 1].word == "..."_n))
      return at;
    if (word == ","_n && open_angles == 0) return at;
    if (word == ">"_n || word == ">>"_n) {
      const int closed = word == ">"_n ? 1 : 2;
      if (shares_closer) *shares_closer = closed > open_angles && open_angles > 0;
      if (closed > open_angles && r.in_angles) return open_angles ? at + 1 : at;
      open_angles = closed > open_angles ? 0 : open_angles - closed;
    }
    if (word == "<"_n) open_angles += after_nested(r, at) > at + 1;
    at = after_group(r.tokens, at);
  }
}

/// Moves to the end of the list element at the cursor, or to its "...".
constexpr void skip_element(reader& r) {
  bool shares_closer = false;
  const int end = end_of_element(r, &shares_closer);
  move_to(r, shares_closer || r.tokens[end - 1].word == "..."_n ? end - 1 : end);
  if (shares_closer) r.word = ">"_n;
}

constexpr int pack_length(const reader& r, const scope& named) {
  return named.kind != scope_kind::value && r.types[named.type].kind == type_kind::pack ? argument_count(r, named.type)
                                                                                        : -1;
}

constexpr bool has_ellipsis(const reader& r, int first, int end) {
  for (; first < end; first = after_group(r.tokens, first))
    if (r.tokens[first].word == "..."_n && r.tokens[first - 1].word != "sizeof"_n && r.tokens[first + 1].word != "["_n)
      return true;
  return false;
}

/// The length of the packs that these tokens name and do not expand themselves, or -1.
constexpr int expansion_length(reader& r, int first, int end) {
  for (int at = first; at < end; ++at) {
    const token& next = r.tokens[at];
    if (next.word == "sizeof"_n && r.tokens[at + 1].word == "..."_n) at = after_group(r.tokens, at + 2) - 1;
    if (opens_bracket(next.word) && has_ellipsis(r, at + 1, next.partner)) {
      // A pack beside the inner expansion still belongs to this one.
      for (int start = at + 1, i = start; i <= next.partner; i = after_nested(r, i)) {
        if (i < next.partner && r.tokens[i].word != ","_n) continue;
        const bool is_fold = r.tokens[i + 1].word == "..."_n || r.tokens[start - 2].word == "..."_n;
        if (const int length = is_fold || has_ellipsis(r, start, i) ? -1 : expansion_length(r, start, i); length >= 0)
          return length;
        start = i + 1;
      }
      at = next.partner;
    }
    const name before = r.tokens[at - 1].word;
    if (next.kind != token_kind::identifier || before == "."_n || before == "::"_n || before == "->"_n) continue;
    if (at + 1 < end && r.tokens[at + 1].word == "..."_n) continue;
    const scope* named = find_local(r.names, next.word);
    if (named && pack_length(r, *named) >= 0) return pack_length(r, *named);
  }
  return -1;
}

/// Calls `read` for the list element at the cursor: once, or for each element if it ends in "...". Its argument says
/// which.
template <class Read> constexpr void read_expanding(reader& r, Read read) {
  const int end = r.names && r.names->has_packs ? end_of_element(r) : r.at;
  if (end == r.at || r.tokens[end - 1].word != "..."_n) return read(false);
  const int first = r.at;
  const int length = expansion_length(r, first, end - 1);
  if (length < 0)
    refuse(position(end - 1), "Sheen cannot find the pack that this expands", "name the pack more directly");
  const scoped_value outer(r.pack_index);
  for (r.pack_index = 0; r.pack_index < length; ++r.pack_index) {
    move_to(r, first);
    read(true);
    if (r.at != end - 1) refuse_token(r);
  }
  move_to(r, end);
}

}  // namespace sheen::generator
