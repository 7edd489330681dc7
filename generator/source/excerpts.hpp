// The few pieces of the source that a kernel's description holds.
#pragma once

#include <string>

#include <sheen/generator/source/source_index.hpp>

namespace sheen::generator {

/// The text of a predicate. `start` is the parenthesis or colon before it, the string that `assert` made of it, or
/// the word that starts an error path.
constexpr std::string predicate_text(source_index& texts, position start) {
  std::string text;
  if (texts.token_at(start).kind < token_kind::number) return to_string(texts.spell(start));
  if (texts.token_at(start).kind == token_kind::string) {
    const spelling quoted = texts.spell(start);
    for (int i = 1; i < quoted.size - 1; ++i) text += static_cast<char>(quoted.bytes[i += quoted.bytes[i] == '\\']);
    return text;
  }
  if (const run written = texts.find(topic::predicate, start); written.count)
    return to_string(texts.spelling_of(texts.value(written, 0)));
  for (int at = start + 1, depth = 0; depth > 0 || texts.token_at(at).word != ")"_n; ++at) {
    const token& next = texts.token_at(at);
    if (!text.empty() && next.follows_space && !closes_bracket(next.word) &&
        !opens_bracket(texts.token_at(at - 1).word))
      text += ' ';
    text += to_string(texts.spell(at));
    depth += opens_bracket(next.word) - closes_bracket(next.word);
  }
  return text;
}

}  // namespace sheen::generator
