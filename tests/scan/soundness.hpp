// What the front end relies on in an index, without checking it again.
#pragma once

#include <sheen/generator/source/diagnostics.hpp>
#include <sheen/generator/source/excerpts.hpp>

#include <gtest/gtest.h>

#include "scanned.hpp"

namespace sheen::generator::testing {

inline void check_tokens(scanned& text) {
  source_index& index = text.index;
  ASSERT_EQ(index.token_at(text.end()).kind, token_kind::end);
  for (int i = 1; i < text.end(); ++i) {
    const token& each = index.token_at(i);
    const bool is_paired = each.partner > 0 && each.partner < text.end() && index.token_at(each.partner).partner == i;
    if (each.kind == token_kind::end || is_paired != (opens_bracket(each.word) || closes_bracket(each.word)))
      FAIL() << "token " << i;
    if (each.kind == token_kind::number) read_number(index.spell(i));
    if (each.kind == token_kind::character) read_character(index.spell(i));
  }
  for (const int i : {1, text.end() / 2, text.end()}) describe(index, {position(i), "cause", "way out"}, "", "");
}

inline void check_outline(scanned& text) {
  source_index& index = text.index;
  for (int i = 1; i < index.field(index_field::entry_count); ++i) {
    const outline_entry& each = index.entry(i);
    const bool is_ordered = each.parent < i && index.entry(i - 1).first <= each.first && each.first <= each.last;
    const bool has_sound_body = each.body == 0 || index.token_at(each.body).word == "{"_n;
    if (!is_ordered || !has_sound_body || each.last >= text.end() || each.name_token > each.last ||
        index.entry_number_at(each.first) < i)
      FAIL() << "entry " << i << " at " << line_text(index, position(each.first));
  }
}

}  // namespace sheen::generator::testing
