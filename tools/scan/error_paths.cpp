// Finds the blocks that may end by throwing or by ending the program. The front end need not read what leads up to
// that.
#include <sheen/generator/source/skipping.hpp>

#include <unordered_set>

#include "unit.hpp"

namespace sheen::scan {
namespace {

std::unordered_set<name> note_functions_without_return(unit& text) {
  std::unordered_set<name> words;
  for (int i = 1; i < static_cast<int>(text.entries.size()); ++i) {
    const outline_entry& entry = text.entries[i];
    const int end = entry.body ? entry.body : entry.last;
    if (entry.kind != outline_kind::function || (!mentions(text.tokens.data(), entry.first, end, "noreturn"_n) &&
                                                 !mentions(text.tokens.data(), entry.first, end, "__noreturn__"_n)))
      continue;
    text.add_answer(topic::no_return, 0, entry.word, i);
    words.insert(entry.word);
  }
  return words;
}

/// Its first token, or 0 if it does not end with a semicolon.
int last_statement(const token* tokens, int open) {
  const int semicolon = tokens[open].partner - 1;
  if (tokens[semicolon].word != ";"_n) return 0;
  int start = open + 1;
  for (int at = start; at < semicolon; at = after_group(tokens, at)) {
    // Other braces are those of an initialiser or a lambda.
    const bool ends_block = tokens[at].word == "{"_n && tokens[start].word != "throw"_n &&
                            (tokens[after_group(tokens, at)].kind != token_kind::punctuator ||
                             tokens[after_group(tokens, at)].word == "::"_n);
    if (ends_block || tokens[at].word == ";"_n) start = after_group(tokens, at);
  }
  return start;
}

/// Whether the code at a token may leave its block, be jumped to, or have an effect that outlasts an error.
bool must_be_read(const token* at) {
  const name word = at->word;
  return word == "return"_n || word == "break"_n || word == "continue"_n || word == "goto"_n || word == "case"_n ||
         word == "default"_n || word == "print"_n ||
         (at[1].word == ":"_n && (at[-1].word == ";"_n || at[-1].word == "}"_n || at[-1].word == "{"_n));
}

}  // namespace

void find_error_paths(unit& text) {
  const std::unordered_set<name> no_return = note_functions_without_return(text);
  const token* tokens = text.tokens.data();
  for (int open = 1; open < text.end(); ++open) {
    const int last = tokens[open].word == "{"_n ? last_statement(tokens, open) : 0;
    if (!last || (tokens[last].word != "throw"_n && !no_return.contains(tokens[last_part(tokens, last)].word)))
      continue;
    int way_out = last - 1;
    while (way_out > open && !must_be_read(tokens + way_out)) --way_out;
    text.add_answer(topic::error_path, open, 0, way_out);
    text.add_answer(topic::error_path, open, 0, last);
  }
}

}  // namespace sheen::scan
