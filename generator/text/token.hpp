#pragma once

#include <sheen/generator/support/name.hpp>

#include <cstdint>

namespace sheen::generator {

/// An embedded file. A zero byte follows its last one.
struct source_file {
  const char* path = "";
  const unsigned char* bytes = nullptr;
  int size = 0;
};

constexpr int byte_order_mark_length(const source_file& file) {
  return file.size >= 3 && file.bytes[0] == 0xEF && file.bytes[1] == 0xBB && file.bytes[2] == 0xBF ? 3 : 0;
}

enum class token_kind : std::uint8_t {
  end,
  identifier,
  keyword,
  number,
  character,
  string,
  punctuator,
  line_end,   ///< Ends a directive; never leaves the preprocessor.
  macro_end,  ///< Ends an expansion; never leaves the preprocessor.
  undecided,  ///< Stands where the text alone does not say what the host compiler saw. Its word is one of these:
};

inline constexpr name undecided_if = "(if)"_n;
inline constexpr name undecided_else = "(else)"_n;
inline constexpr name undecided_endif = "(endif)"_n;
inline constexpr name undecided_macro = "(macro)"_n;
inline constexpr name undecided_spelling = "(spelling)"_n;

/// The `spelled_in` of a token that `##` made.
inline constexpr int pasted_text = -1;

/// A token from a macro is located where the macro was used, and spelled where it was defined.
struct token {
  name word;
  token_kind kind;
  int file, line, column;
  int spelled_in, offset, length;
  int partner;  ///< For a bracket, the index of the matching one, or 0.
};

constexpr bool opens_bracket(name word) { return word == "("_n || word == "["_n || word == "{"_n; }
constexpr bool closes_bracket(name word) { return word == ")"_n || word == "]"_n || word == "}"_n; }

}  // namespace sheen::generator
