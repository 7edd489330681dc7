#pragma once

#include <sheen/generator/support/name.hpp>
#include <sheen/generator/support/position.hpp>

#include <cstdint>

namespace sheen::generator {

enum class token_kind : std::uint8_t {
  end,
  identifier,
  keyword,
  number,
  character,
  string,
  punctuator,
  unreadable,  ///< Embedded data, a bracket without a partner, or a spelling that has another's hash.
};

inline constexpr name unreadable_word = "(unreadable)"_n;

/// A token of the preprocessed translation unit. The index holds these very bytes.
struct token {
  name word;
  int partner;  ///< For a bracket, the index of the matching one.
  int line;     ///< As the compiler counts it: after `#line`, and where the outermost macro is used.
  std::uint16_t file, column;
  token_kind kind;
  unsigned is_as_written : 1;  ///< Its file has this very token at that column, outside any macro.
  unsigned follows_space : 1;
  unsigned spelling : 22;
};

constexpr bool opens_bracket(name word) { return word == "("_n || word == "["_n || word == "{"_n; }
constexpr bool closes_bracket(name word) { return word == ")"_n || word == "]"_n || word == "}"_n; }

}  // namespace sheen::generator
