// The few pieces of the source that a kernel's description holds.
#pragma once

#include <string>
#include <string_view>

#include <sheen/generator/text/unit.hpp>

namespace sheen::generator {

/// Sheen's own files have their stems for paths, and no other file includes them.
constexpr bool is_own_text(source_texts& texts, position where) {
  return root_of(where) != main_file && !std::string_view(texts.files().items[root_of(where)].path).contains('/');
}

/// What stands between a token and the next unmatched ")", without comments, and with a space at most between tokens.
/// It is as the file has it, unless those two come from a macro.
constexpr std::string predicate_text(source_texts& texts, position open) {
  const token_stream& stream = texts.unit_of(root_of(open)).stream;
  const token& first = stream.tokens.items[index_of(open)];
  int close = index_of(open) + 1;
  while (stream.tokens.items[close].word != ")"_n) close = after_group(stream.tokens.items, close);
  const token& last = stream.tokens.items[close];
  std::string text;
  token previous{};
  const auto append = [&](const token& next) {
    const bool adjoins = next.spelled_in == previous.spelled_in && next.offset == previous.offset + previous.length;
    if (!text.empty() && !adjoins && !opens_bracket(previous.word) && !closes_bracket(next.word)) text += ' ';
    text += to_string(stream.spell(next, texts.files()));
    previous = next;
  };
  if (first.spelled_in != last.spelled_in || (first.line == last.line && first.column == last.column)) {
    for (int at = index_of(open) + 1; at < close; ++at) append(stream.tokens.items[at]);
    return text;
  }
  const int start = first.offset + first.length;
  const source_file& file = texts.files().items[first.spelled_in];
  lexer written({"", file.bytes + start, file.size - start}, first.spelled_in);
  for (token next = written.next(); next.kind != token_kind::end; next = written.next()) {
    next.offset += start;
    if (next.offset >= last.offset) break;
    append(next);
  }
  return text;
}

}  // namespace sheen::generator
