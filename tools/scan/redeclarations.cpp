// Pairs a function's definition with the declarations that have the very same tokens. A library may declare a hundred
// overloads first and define them later, and the front end would have to read them all to pair one.
#include <sheen/generator/source/skipping.hpp>

#include <map>

#include "unit.hpp"

namespace sheen::scan {
namespace {

/// The words of the namespaces around a function and those of its head, less what its declarations need not share.
std::vector<name> head_of(const unit& text, const outline_entry& function) {
  std::vector<name> words;
  for (int outer = function.parent; outer; outer = text.entries[outer].parent)
    words.push_back(text.entries[outer].word);
  const token* tokens = text.tokens.data();
  for (int at = function.first, end = function.body ? function.body : function.last; at < end; ++at) {
    const name word = tokens[at].word;
    if (word == "__attribute__"_n || (word == "["_n && tokens[at + 1].word == "["_n)) {
      at = after_group(tokens, at + (word != "["_n)) - 1;
    } else if (word != "inline"_n && word != "static"_n && word != "extern"_n) {
      words.push_back(word);
    }
  }
  return words;
}

}  // namespace

std::vector<int> definitions_by_tokens(const unit& text) {
  std::vector<int> definitions(text.entries.size());
  std::map<std::vector<name>, int> later;
  for (int i = static_cast<int>(text.entries.size()) - 1; i > 0; --i) {
    const outline_entry& entry = text.entries[i];
    if (entry.kind != outline_kind::function || text.entries[entry.parent].kind == outline_kind::class_body ||
        text.files[text.tokens[entry.first].file].home != origin::user)
      continue;
    if (entry.body) {
      later[head_of(text, entry)] = i;
    } else if (const auto found = later.find(head_of(text, entry)); found != later.end()) {
      definitions[i] = found->second;
    }
  }
  return definitions;
}

}  // namespace sheen::scan
