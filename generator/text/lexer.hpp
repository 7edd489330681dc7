// Splits one file into preprocessing tokens. It accepts any bytes: most of a file is host code that is never read.
#pragma once

#include <sheen/generator/text/token.hpp>

namespace sheen::generator {

constexpr bool is_digit(unsigned c) { return c - '0' < 10; }
constexpr bool is_word_byte(unsigned c) {
  return (c | 32) - 'a' < 26 || c - '0' < 10 || c == '_' || c == '$' || c > 127;
}

/// The symbol that an alternative token stands for, the word itself for another keyword, and 0 for an identifier.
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
    case "__restrict"_n: case "__restrict__"_n: return word;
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
    default: return 0;
  }
}

class lexer {
 public:
  constexpr lexer(const source_file& source, int file) : bytes_(source.bytes), size_(source.size), file_(file) {
    at_ = line_start_ = byte_order_mark_length(source);
  }

  /// While set, the end of the line is a token.
  bool in_directive = false;

  /// Whether the last token was the first of its line.
  [[nodiscard]] constexpr bool began_line() const { return tokens_on_line_ == 1; }
  [[nodiscard]] constexpr unsigned next_byte() const { return bytes_[after_splices(at_)]; }

  constexpr token next() {
    unsigned c = bytes_[at_];
    while (c == ' ') c = bytes_[++at_];
    if (c < ' ' || c == '/' || c == '\\') c = skip_blanks();
    const int start = at_;
    token result{name_seed, token_kind::punctuator, file_, line_, start - line_start_ + 1, file_, start, 0, 0};
    if (c < ' ' && (start >= size_ || c == '\n' || c == '\r')) {
      result.kind = in_directive ? token_kind::line_end : token_kind::end;
      return result;
    }
    if ((c | 32) - 'a' < 26 || c == '_' || c == '$' || c > 127) {
      read_word(result, c);
    } else if (c - '0' < 10 || (c == '.' && is_digit(bytes_[start + 1]))) {
      read_number(result);
    } else if (c == '"' || c == '\'') {
      read_quoted(result);
    } else {
      read_punctuator(result, c);
    }
    result.length = at_ - start;
    ++tokens_on_line_;
    if (bytes_[at_] == '\\' && splice_length(at_)) read_across_splices(result);
    return result;
  }

  /// Passes over the rest of a directive, and gives the offset of its end.
  constexpr int skip_line() {
    token last = next();
    while (last.kind != token_kind::line_end) last = next();
    return last.offset;
  }

 private:
  static constexpr int longest_delimiter = 16;

  [[nodiscard]] constexpr int newline_length(int at) const {
    return bytes_[at] == '\r' ? 1 + (bytes_[at + 1] == '\n') : bytes_[at] == '\n';
  }

  /// The length of a backslash, blanks and a newline, or 0.
  [[nodiscard]] constexpr int splice_length(int at) const {
    if (bytes_[at] != '\\') return 0;
    int end = at + 1;
    while (bytes_[end] == ' ' || bytes_[end] == '\t') ++end;
    const int newline = newline_length(end);
    return newline ? end + newline - at : 0;
  }

  [[nodiscard]] constexpr int after_splices(int at) const {
    while (bytes_[at] == '\\' && splice_length(at)) at += splice_length(at);
    return at;
  }

  constexpr void pass_splices() {
    while (bytes_[at_] == '\\' && splice_length(at_)) start_line(splice_length(at_));
  }

  constexpr void start_line(int skipped) {
    line_start_ = at_ += skipped;
    ++line_;
  }

  constexpr void pass_byte() {
    if (const int newline = newline_length(at_)) return start_line(newline);
    ++at_;
  }

  constexpr unsigned skip_blanks() {
    for (;;) {
      unsigned c = bytes_[at_];
      while (c == ' ' || c == '\t') c = bytes_[++at_];
      if (c == '\n' || c == '\r') {
        if (in_directive) return c;
        start_line(c == '\n' ? 1 : newline_length(at_));
        tokens_on_line_ = 0;
      } else if (c == '/') {
        const unsigned second = bytes_[after_splices(at_ + 1)];
        if (second != '/' && second != '*') return c;
        ++at_;
        pass_splices();
        second == '/' ? skip_line_comment() : skip_block_comment();
      } else if (c == '\\' && splice_length(at_)) {
        start_line(splice_length(at_));
      } else if (c < ' ' && at_ < size_) {
        ++at_;
      } else {
        return c;
      }
    }
  }

  constexpr void skip_line_comment() {
    for (;; ++at_) {
      int end = at_;
      while (bytes_[end] > '\r') ++end;
      at_ = end;
      if (at_ >= size_) return;
      if (!newline_length(at_)) continue;
      while (bytes_[end - 1] == ' ' || bytes_[end - 1] == '\t') --end;
      if (bytes_[end - 1] != '\\') return;
      start_line(newline_length(at_));
      --at_;
    }
  }

  constexpr void skip_block_comment() {
    ++at_;
    while (at_ < size_) {
      const unsigned c = bytes_[at_];
      if (c != '*') {
        c > '\r' ? void(++at_) : pass_byte();
        continue;
      }
      ++at_;
      pass_splices();
      if (bytes_[at_] == '/') return void(++at_);
    }
  }

  constexpr void read_word(token& result, unsigned c) {
    name word = name_seed;
    int at = at_;
    do {
      word = (word ^ c) * name_factor;
      c = bytes_[++at];
    } while ((c | 32) - 'a' < 26 || c == '_' || c - '0' < 10 || c == '$' || c > 127);
    const bool is_short = at - at_ < 2;
    at_ = at;
    if (c == '"' || c == '\'') {
      if (word == "u8"_n || word == "u"_n || word == "U"_n || word == "L"_n) return read_quoted(result);
      if (c == '"' && (word == "R"_n || word == "u8R"_n || word == "uR"_n || word == "UR"_n || word == "LR"_n))
        return read_raw_string(result);
    }
    const name meaning = is_short ? 0 : keyword_meaning(word);
    result.word = meaning ? meaning : word;
    if (!meaning || meaning == word) result.kind = meaning ? token_kind::keyword : token_kind::identifier;
  }

  constexpr void read_number(token& result) {
    result.kind = token_kind::number;
    for (;;) {
      const unsigned c = bytes_[++at_];
      if (c - '0' < 10 || c == '.' || (c | 32) - 'a' < 26 || c == '_') continue;
      if (c == '\'' && is_word_byte(bytes_[at_ + 1])) continue;
      if ((c != '+' && c != '-') || ((bytes_[at_ - 1] | 32) != 'e' && (bytes_[at_ - 1] | 32) != 'p')) return;
    }
  }

  constexpr void read_quoted(token& result) {
    const unsigned quote = bytes_[at_++];
    result.kind = quote == '"' ? token_kind::string : token_kind::character;
    bool escaped = false;
    for (unsigned c = bytes_[at_]; at_ < size_ && c != '\n' && c != '\r'; c = bytes_[at_]) {
      if (c == '\\' && splice_length(at_)) {
        start_line(splice_length(at_));
        mark_undecided(result);
        continue;
      }
      ++at_;
      if (c == quote && !escaped) break;
      escaped = c == '\\' && !escaped;
    }
    while (is_word_byte(bytes_[at_])) ++at_;
  }

  constexpr void read_raw_string(token& result) {
    result.kind = token_kind::string;
    const int delimiter = ++at_;
    while (bytes_[at_] > ' ' && bytes_[at_] != '(' && at_ - delimiter < longest_delimiter) ++at_;
    if (bytes_[at_] != '(') return mark_undecided(result);
    const int length = at_ - delimiter;
    for (; at_ < size_; pass_byte()) {
      if (bytes_[at_] != ')' || at_ + length + 1 >= size_) continue;
      int same = 0;
      while (same < length && bytes_[at_ + 1 + same] == bytes_[delimiter + same]) ++same;
      if (same == length && bytes_[at_ + 1 + length] == '"') return void(at_ += length + 2);
    }
  }

  constexpr void read_punctuator(token& result, unsigned c) {
    const unsigned second = bytes_[++at_];
    result.word = (name_seed ^ c) * name_factor;
    if (second != c && second != '=' && second != '>' && second != '*' && second != ':' && second != '%') return;
    if (c == '.' && second == '.' && bytes_[at_ + 1] == '\\') {
      result.length = 1;
      return read_across_splices(result);
    }
    if ((c == '<' || c == '%' || c == ':') && read_digraph(result, c, second)) return;
    for (int extra = extra_length(c, second, bytes_[at_ + 1]); extra > 0; --extra)
      result.word = (result.word ^ bytes_[at_++]) * name_factor;
  }

  constexpr bool read_digraph(token& result, unsigned first, unsigned second) {
    const unsigned third = bytes_[at_ + 1];
    name meaning = 0;
    switch (first << 8 | second) {
      case '<' << 8 | '%': meaning = "{"_n; break;
      case '%' << 8 | '>': meaning = "}"_n; break;
      case ':' << 8 | '>': meaning = "]"_n; break;
      case '%' << 8 | ':': meaning = third == '%' && bytes_[at_ + 2] == ':' ? "##"_n : "#"_n; break;
      // In "list<::item>", "<" stands alone.
      case '<' << 8 | ':':
        meaning = third != ':' || bytes_[at_ + 2] == ':' || bytes_[at_ + 2] == '>' ? "["_n : 0;
        break;
      default: break;
    }
    if (!meaning) return false;
    result.word = meaning;
    at_ += meaning == "##"_n ? 3 : 1;
    return true;
  }

  static constexpr int extra_length(unsigned first, unsigned second, unsigned third) {
    switch (first) {
      case '<': return second == '<' ? 1 + (third == '=') : second == '=' ? 1 + (third == '>') : 0;
      case '>': return second == '>' ? 1 + (third == '=') : second == '=';
      case '-': return second == '>' ? 1 + (third == '*') : second != '*';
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

  /// A backslash and newline may join two halves of a token, so it is read again from a copy without them.
  constexpr void read_across_splices(token& result) {
    if (bytes_[after_splices(at_)] <= ' ' || result.kind == token_kind::undecided) return;
    constexpr int capacity = 128;
    unsigned char joined[capacity + 1]{};
    int size = 0;
    if (result.length >= capacity) return mark_undecided(result);
    for (int at = result.offset; size < capacity && bytes_[at] >= ' '; at = after_splices(at + 1))
      joined[size++] = bytes_[at];
    const token whole = lexer({"", joined, size}, file_).next();
    if (whole.length <= result.length) return;
    for (int extra = whole.length - result.length; extra > 0; --extra, ++at_) pass_splices();
    result.word = whole.word;
    result.kind = whole.kind;
    result.length = at_ - result.offset;
    // The value of a literal is read from its spelling, which holds the backslash.
    if (whole.word == name_seed || whole.length == capacity) mark_undecided(result);
  }

  static constexpr void mark_undecided(token& result) {
    result.kind = token_kind::undecided;
    result.word = undecided_spelling;
  }

  const unsigned char* bytes_;
  int size_;
  int file_;
  int at_ = 0;
  int line_ = 1;
  int line_start_ = 0;
  int tokens_on_line_ = 0;
};

}  // namespace sheen::generator
