// Splits text into preprocessing tokens. It accepts any bytes.
#pragma once

#include <sheen/generator/source/token.hpp>

#include <string>
#include <string_view>

namespace sheen::scan {

using namespace generator;

struct lexeme {
  std::string_view text;
  name word;  ///< Of the text, or of what an alternative spelling stands for.
  token_kind kind;
  bool starts_line;  ///< A backslash before the newline makes one line of two.
  bool follows_space;
  int line, column;
};

/// A backslash and newline count as a space: the preprocessor's output has none inside a token, and a source file is
/// only lexed to find columns.
class lexer {
 public:
  /// The text must outlive the lexemes.
  explicit lexer(const std::string& text);

  lexeme next();

  /// Passes the rest of the line, as it is, and gives the next one this number.
  std::string_view take_line();
  void number_next_line(int line) { line_ = line - 1; }

 private:
  bool pass_newline();
  bool pass_splice();
  void skip_blanks();
  void skip_comment();
  void read_word(lexeme& made);
  void read_number();
  void read_quoted(lexeme& made);
  void read_raw_string();
  void read_punctuator(lexeme& made);

  const char* at_;
  const char* end_;
  const char* line_start_;
  int line_ = 1;
  bool starts_line_ = true;
};

}  // namespace sheen::scan
