#include "lexer.hpp"

#include <cstring>

namespace sheen::scan {
namespace {

constexpr bool is_digit(unsigned char c) { return c - unsigned{'0'} < 10; }
constexpr bool is_word_byte(unsigned char c) {
  return (c | 32U) - 'a' < 26 || c == '_' || is_digit(c) || c == '$' || c > 127;
}

/// What an alternative spelling stands for, the word itself for another keyword, and 0 for an identifier.
constexpr name keyword_meaning(name word) {
  switch (word) {
      // clang-format off
    case "int"_n: case "float"_n: case "return"_n: case "const"_n: case "if"_n: case "for"_n: case "auto"_n:
    case "double"_n: case "unsigned"_n: case "else"_n: case "constexpr"_n: case "void"_n: case "bool"_n:
    case "struct"_n: case "class"_n: case "template"_n: case "typename"_n: case "operator"_n: case "static"_n:
    case "inline"_n: case "using"_n: case "namespace"_n: case "while"_n: case "do"_n: case "break"_n:
    case "continue"_n: case "switch"_n: case "case"_n: case "default"_n: case "true"_n: case "false"_n: case "this"_n:
    case "char"_n: case "short"_n: case "long"_n: case "signed"_n: case "sizeof"_n: case "static_cast"_n:
    case "alignas"_n: case "alignof"_n: case "asm"_n: case "catch"_n: case "char8_t"_n: case "char16_t"_n:
    case "char32_t"_n: case "concept"_n: case "consteval"_n: case "constinit"_n: case "const_cast"_n:
    case "contract_assert"_n: case "co_await"_n: case "co_return"_n: case "co_yield"_n: case "decltype"_n:
    case "delete"_n: case "dynamic_cast"_n: case "enum"_n: case "explicit"_n: case "export"_n: case "extern"_n:
    case "friend"_n: case "goto"_n: case "mutable"_n: case "new"_n: case "noexcept"_n: case "nullptr"_n:
    case "private"_n: case "protected"_n: case "public"_n: case "register"_n: case "reinterpret_cast"_n:
    case "requires"_n: case "static_assert"_n: case "thread_local"_n: case "throw"_n: case "try"_n: case "typedef"_n:
    case "typeid"_n: case "union"_n: case "virtual"_n: case "volatile"_n: case "wchar_t"_n: case "__attribute__"_n:
    case "__restrict"_n: case "__restrict__"_n: case "__extension__"_n: case "__typeof__"_n: case "__int128"_n:
    case "__int128_t"_n: case "__uint128_t"_n: return word;
      // clang-format on
    case "and"_n: return "&&"_n;
    case "or"_n: return "||"_n;
    case "not"_n: return "!"_n;
    case "xor"_n: return "^"_n;
    case "bitand"_n: return "&"_n;
    case "bitor"_n: return "|"_n;
    case "compl"_n: return "~"_n;
    case "and_eq"_n: return "&="_n;
    case "or_eq"_n: return "|="_n;
    case "xor_eq"_n: return "^="_n;
    case "not_eq"_n: return "!="_n;
    case "__alignof"_n:
    case "__alignof__"_n: return "alignof"_n;
    case "__asm"_n:
    case "__asm__"_n: return "asm"_n;
    case "__attribute"_n: return "__attribute__"_n;
    case "__const"_n:
    case "__const__"_n: return "const"_n;
    case "__decltype"_n: return "decltype"_n;
    case "__inline"_n:
    case "__inline__"_n: return "inline"_n;
    case "__signed"_n:
    case "__signed__"_n: return "signed"_n;
    case "__thread"_n: return "thread_local"_n;
    case "__typeof"_n: return "__typeof__"_n;
    case "__volatile"_n:
    case "__volatile__"_n: return "volatile"_n;
    default: return 0;
  }
}

/// How many more bytes a punctuator has.
constexpr int extra_length(unsigned first, unsigned second, unsigned third) {
  switch (first) {
    case '<': return second == '<' ? 1 + (third == '=') : second == '=' ? 1 + (third == '>') : 0;
    case '>': return second == '>' ? 1 + (third == '=') : second == '=';
    case '-': return second == '>' ? 1 + (third == '*') : second == '-' || second == '=';
    case '.': return second == '*' ? 1 : 2 * (second == '.' && third == '.');
    case '+':
    case '&':
    case '|':
    case '^': return second == first || second == '=';
    case ':':
    case '#': return second == first;
    case '=':
    case '!':
    case '*':
    case '/':
    case '%': return second == '=';
    default: return 0;
  }
}

/// The symbol that a digraph stands for, or 0.
name digraph_at(const char* text) {
  switch (text[0] << 8 | text[1]) {
    case '<' << 8 | '%': return "{"_n;
    case '%' << 8 | '>': return "}"_n;
    case ':' << 8 | '>': return "]"_n;
    case '%' << 8 | ':': return text[2] == '%' && text[3] == ':' ? "##"_n : "#"_n;
    // In "list<::item>", "<" stands alone.
    case '<' << 8 | ':': return text[2] != ':' || text[3] == ':' || text[3] == '>' ? "["_n : 0;
    default: return 0;
  }
}

}  // namespace

lexer::lexer(const std::string& text)
    : at_(text.data() + (text.starts_with("\xEF\xBB\xBF") ? 3 : 0)),
      end_(text.data() + text.size()),
      line_start_(at_) {}

lexeme lexer::next() {
  const char* const before = at_;
  skip_blanks();
  const char* const start = at_;
  lexeme made{{}, 0, token_kind::end, starts_line_, start != before, line_, static_cast<int>(start - line_start_) + 1};
  if (start == end_) return made;
  starts_line_ = false;
  if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
    made.kind = token_kind::number;
    read_number();
  } else if (is_word_byte(*start) || (*start == '\\' && (start[1] | 32) == 'u')) {
    read_word(made);
  } else if (*start == '"' || *start == '\'') {
    read_quoted(made);
  } else {
    read_punctuator(made);
  }
  made.text = {start, at_};
  if (!made.word) made.word = name_of(made.text);
  return made;
}

std::string_view lexer::take_line() {
  const char* const start = at_;
  while (at_ != end_ && *at_ != '\n') ++at_;
  return {start, at_};
}

bool lexer::pass_newline() {
  if (*at_ != '\n' && *at_ != '\r') return false;
  line_start_ = at_ += *at_ == '\r' && at_[1] == '\n' ? 2 : 1;
  line_ = static_cast<int>(line_ + 1U);
  return true;
}

bool lexer::pass_splice() {
  if (*at_ != '\\') return false;
  const char* const after = at_ + 1 + std::strspn(at_ + 1, " \t");
  if (*after != '\n' && *after != '\r') return false;
  at_ = after;
  return pass_newline();
}

void lexer::skip_blanks() {
  for (;;) {
    while (*at_ == ' ') ++at_;
    const unsigned char c = *at_;
    if (c > ' ' && c != '/' && c != '\\') return;
    if (pass_newline()) {
      starts_line_ = true;
    } else if (c == '/' && (at_[1] == '/' || at_[1] == '*')) {
      skip_comment();
    } else if (c < ' ' && at_ != end_) {
      ++at_;
    } else if (!pass_splice()) {
      return;
    }
  }
}

void lexer::skip_comment() {
  const bool is_block = at_[1] == '*';
  for (at_ += 2; at_ != end_;) {
    if (is_block && *at_ == '*' && at_[1] == '/') return void(at_ += 2);
    if (!is_block && (*at_ == '\n' || *at_ == '\r')) return;
    if (!pass_newline() && !pass_splice()) ++at_;
  }
}

void lexer::read_word(lexeme& made) {
  name word = name_seed;
  for (; is_word_byte(*at_) || (*at_ == '\\' && (at_[1] | 32) == 'u'); ++at_)
    word = (word ^ static_cast<unsigned char>(*at_)) * name_factor;
  if (*at_ == '"' || *at_ == '\'') {
    if (word == "u8"_n || word == "u"_n || word == "U"_n || word == "L"_n) return read_quoted(made);
    if (*at_ == '"' && (word == "R"_n || word == "u8R"_n || word == "uR"_n || word == "UR"_n || word == "LR"_n)) {
      made.kind = token_kind::string;
      return read_raw_string();
    }
  }
  const name meaning = keyword_meaning(word);
  made.word = meaning ? meaning : word;
  made.kind = !meaning                   ? token_kind::identifier
              : keyword_meaning(meaning) ? token_kind::keyword
                                         : token_kind::punctuator;
}

void lexer::read_number() {
  for (;;) {
    const char c = *++at_;
    if (is_word_byte(c) || c == '.' || (c == '\'' && is_word_byte(at_[1]))) continue;
    if ((c != '+' && c != '-') || ((at_[-1] | 32) != 'e' && (at_[-1] | 32) != 'p')) return;
  }
}

// A stray quote, as in a branch that is not compiled, ends with its line.
void lexer::read_quoted(lexeme& made) {
  const char quote = *at_++;
  made.kind = quote == '"' ? token_kind::string : token_kind::character;
  for (bool is_escaped = false; at_ != end_ && *at_ != '\n' && *at_ != '\r';) {
    if (pass_splice()) continue;
    const char c = *at_++;
    if (c == quote && !is_escaped) break;
    is_escaped = c == '\\' && !is_escaped;
  }
  while (is_word_byte(*at_)) ++at_;
}

void lexer::read_raw_string() {
  const std::size_t length = std::strcspn(++at_, "( \n");
  if (length > 16 || at_[length] != '(') return;
  const std::string closer = ")" + std::string(at_, length) + '"';
  while (at_ != end_ && !std::string_view(at_, end_).starts_with(closer))
    if (!pass_newline()) ++at_;
  if (at_ != end_) at_ += closer.size();
  while (is_word_byte(*at_)) ++at_;
}

void lexer::read_punctuator(lexeme& made) {
  made.kind = token_kind::punctuator;
  made.word = digraph_at(at_);
  if (made.word) return void(at_ += made.word == "##"_n ? 4 : 2);
  at_ += 1 + (at_[1] ? extra_length(at_[0], at_[1], at_[2]) : 0);
}

}  // namespace sheen::scan
