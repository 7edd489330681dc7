// Lists the uses of the user's arrays that lack `const`, so that the front end can see whether any of them writes.
#include <sheen/generator/source/skipping.hpp>

#include <unordered_set>

#include "unit.hpp"

namespace sheen::scan {

void find_table_uses(unit& text) {
  const token* tokens = text.tokens.data();
  const auto is_users = [&](int at) { return text.files[tokens[at].file].home == origin::user; };
  std::unordered_set<name> tables;
  for (const outline_entry& entry : text.entries) {
    const bool is_global = !entry.parent || text.entries[entry.parent].kind == outline_kind::namespace_body;
    if (entry.kind != outline_kind::other || !is_global || !is_users(entry.first)) continue;
    for (int at = entry.first; at < entry.last; at = after_group(tokens, at)) {
      if (tokens[at].word == "const"_n || tokens[at].word == "constexpr"_n || tokens[at].word == "typedef"_n) break;
      if (tokens[at].kind == token_kind::identifier && tokens[at + 1].word == "["_n) tables.insert(tokens[at].word);
    }
  }
  for (int at = 1; at < text.end() && !tables.empty(); ++at)
    if (tokens[at].kind == token_kind::identifier && is_users(at) && tables.contains(tokens[at].word))
      text.add_answer(topic::table_uses, 0, tokens[at].word, at);
}

}  // namespace sheen::scan
