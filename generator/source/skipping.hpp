// Passes over pieces of C++ by their tokens alone, for the scanner and the front end.
#pragma once

#include <sheen/generator/source/token.hpp>

#include <initializer_list>

namespace sheen::generator {

/// The token after the one at `at`, or after the bracketed group that starts there.
constexpr int after_group(const token* tokens, int at) {
  return (tokens[at].partner > at ? tokens[at].partner : at) + 1;
}

/// Whether the name at `at` is a value parameter of the template header that starts at `open`, as in "<int N, ...".
constexpr bool names_value_parameter(const token* tokens, int open, int at) {
  for (int i = open + 2; i < at && i < open + 64; ++i) {
    const token& type = tokens[i - 1];
    const bool follows_type = (type.kind == token_kind::identifier || type.kind == token_kind::keyword) &&
                              type.word != "class"_n && type.word != "typename"_n;
    if (tokens[i].word == tokens[at].word && follows_type &&
        (tokens[i + 1].word == ","_n || tokens[i + 1].word == "="_n))
      return true;
  }
  return false;
}

constexpr bool may_take_angles(const token& before) {
  return before.kind == token_kind::identifier || before.word == "template"_n || before.word == "static_cast"_n ||
         before.word == "const_cast"_n || before.word == "reinterpret_cast"_n || before.word == "dynamic_cast"_n;
}

/// The token after the ">" that matches the "<" at `at`, or 0. Without types, any name may be a template's.
constexpr int after_angles(const token* tokens, int at) {
  const int open = at;
  const bool is_header = tokens[open - 1].word == "template"_n;
  int depth = 1;
  for (++at; tokens[at].kind != token_kind::end; at = after_group(tokens, at)) {
    const name word = tokens[at].word;
    if (word == ";"_n || closes_bracket(word)) return 0;
    // These braces end a declaration.
    if (word == "{"_n && tokens[tokens[at].partner + 1].kind != token_kind::punctuator) return 0;
    if (word == "<"_n && may_take_angles(tokens[at - 1]))
      depth += !is_header || !names_value_parameter(tokens, open, at - 1);
    depth -= word == ">"_n ? 1 : word == ">>"_n ? 2 : 0;
    if (depth <= 0) return at + 1;
  }
  return 0;
}

/// The name of the operator function whose `operator` keyword is at `at`, and the token after that name.
constexpr name operator_name(const token* tokens, int at, int& next) {
  const token& symbol = tokens[at + 1];
  next = at + 1;
  if (symbol.kind == token_kind::end) return conversion_name;
  if (symbol.word == "("_n || symbol.word == "["_n) {
    next = after_group(tokens, next);
    return symbol.word == "("_n ? "()"_n : "[]"_n;
  }
  if (symbol.kind != token_kind::punctuator || symbol.word == "::"_n) return conversion_name;
  ++next;
  return symbol.word;
}

/// The token after the requires-clause whose keyword is at `at`.
constexpr int after_requires_clause(const token* tokens, int at) {
  do {
    ++at;
    if (tokens[at].word == "requires"_n) at = tokens[at + 1].word == "("_n ? after_group(tokens, at + 1) : at + 1;
    if (opens_bracket(tokens[at].word)) {
      at = after_group(tokens, at);
      continue;
    }
    for (bool more = true; more && tokens[at].kind != token_kind::end; at += more) {
      if (tokens[at].word != "::"_n) ++at;
      if (const int after = tokens[at].word == "<"_n ? after_angles(tokens, at) : 0) at = after;
      more = tokens[at].word == "::"_n;
    }
  } while (tokens[at].word == "&&"_n || tokens[at].word == "||"_n);
  return at;
}

/// Whether `pre` or `post` starts a contract at `at`, which is after a function's parameters.
constexpr bool starts_contract(const token* tokens, int at) {
  if (tokens[at].word != "pre"_n && tokens[at].word != "post"_n) return false;
  const name before = tokens[at - 1].word;
  return before != "->"_n && before != "::"_n && (tokens[at + 1].word == "("_n || tokens[at + 1].word == "["_n);
}

/// The last part of the name that starts at a token, which may be qualified.
constexpr int last_part(const token* tokens, int at) {
  for (at += tokens[at].word == "::"_n; tokens[at].kind == token_kind::identifier;) {
    const int after = tokens[at + 1].word == "<"_n ? after_angles(tokens, at + 1) : at + 1;
    if (!after || tokens[after].word != "::"_n) break;
    at = after + 1;
  }
  return at;
}

constexpr bool is_one_of(name word, std::initializer_list<name> words) {
  for (const name next : words)
    if (next == word) return true;
  return false;
}

constexpr bool mentions(const token* tokens, int first, int end, name word) {
  while (first < end && tokens[first].word != word) ++first;
  return first < end;
}

}  // namespace sheen::generator
