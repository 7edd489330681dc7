// Reflection lists no member of a closure. But GCC calls the one for a capture `x` `__x`, and gives it to whoever
// spells that. So this writes a template for each name that a lambda of the user's may capture.
#include <algorithm>
#include <set>
#include <string>
#include <string_view>

#include "unit.hpp"

namespace sheen::scan {
namespace {

/// Whether two underscores before it could make one of GCC's keywords.
bool is_reserved_for_gcc(std::string_view word) {
  constexpr std::string_view keywords[] = {"GIMPLE", "PHI",     "RTL",    "alignof",   "asm",      "attribute",
                                           "bases",  "complex", "const",  "constinit", "decltype", "direct_bases",
                                           "imag",   "inline",  "int128", "null",      "real",     "restrict",
                                           "signed", "thread",  "typeof", "volatile"};
  return std::ranges::contains(keywords, word) || word.ends_with("__") || word.starts_with("builtin_") ||
         word.starts_with("transaction_");
}

/// The brace of the body if a lambda with captures starts here, and now and then otherwise. Else 0.
int body_of_lambda(const std::vector<token>& tokens, int open) {
  const token& before = tokens[open - 1];
  if (tokens[open].word != "["_n || tokens[open].partner <= open + 1 || tokens[open + 1].word == "["_n ||
      before.kind == token_kind::identifier || before.word == "["_n || before.word == "]"_n)
    return 0;
  int at = tokens[open].partner + 1;
  for (; tokens[at].word != "{"_n; at = (opens_bracket(tokens[at].word) ? tokens[at].partner : at) + 1) {
    if (tokens[at].word == ";"_n || closes_bracket(tokens[at].word) || tokens[at].kind == token_kind::end) return 0;
  }
  return at;
}

}  // namespace

std::string capture_probes(const unit& text) {
  const std::vector<token>& tokens = text.tokens;
  std::set<std::string_view> names{"this"};
  for (int open = 1; open < text.end(); ++open) {
    const int body = text.files[tokens[open].file].home == origin::user ? body_of_lambda(tokens, open) : 0;
    if (body == 0) continue;
    const bool has_default = tokens[open + 1].word == "="_n ||
                             (tokens[open + 1].word == "&"_n && tokens[open + 2].kind == token_kind::punctuator);
    for (int at = open + 1; at < tokens[has_default ? body : open].partner; ++at) {
      const name before = tokens[at - 1].word;
      if (tokens[at].kind == token_kind::identifier && before != "."_n && before != "->"_n && before != "::"_n)
        names.insert(text.spellings[tokens[at].spelling]);
    }
  }
  std::string probes = "#pragma GCC system_header\n";
  for (int number = 0; const std::string_view word : names) {
    if (is_reserved_for_gcc(word)) continue;
    const std::string member = "__" + std::string(word);
    probes.append("#ifndef ").append(member).append("\ntemplate <class __L, auto = (^^__L::").append(member);
    probes.append(")> struct __probe").append(std::to_string(number++)).append(";\n#endif\n");
  }
  return probes;
}

}  // namespace sheen::scan
