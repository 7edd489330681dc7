// The preprocessor's output keeps each token's line, but not its column. So each line is matched against its file:
// tokens that the file has get their columns, and the others get that of the macro which made them.
//
// This decides where a caret points, and which of several declarations on one line is meant. A token that is not
// matched is only less exactly placed, and the front end refuses if that leaves it in doubt.
#include <algorithm>
#include <charconv>
#include <map>
#include <span>
#include <tuple>

#include "lexer.hpp"
#include "unit.hpp"

namespace sheen::scan {
namespace {

/// A file as it is written, less its directives.
struct written_file {
  struct line_directive {
    int next_line;  ///< Counted from the top of the file.
    int number;     ///< That the directive gives it, or -1 if a macro does.
  };

  std::string_view text;
  std::vector<lexeme> lexemes;
  std::vector<line_directive> line_directives;

  explicit written_file(const std::string& contents) : text(contents) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    lexemes.reserve(text.size() / 3);
    lexer reader(contents);
    for (lexeme next = reader.next(); next.kind != token_kind::end;) {
      if (next.word != "#"_n || !next.starts_line) {
        if (next.word != "__extension__"_n) lexemes.push_back(next);
        next = reader.next();
        continue;
      }
      std::vector<lexeme> words;
      for (next = reader.next(); next.kind != token_kind::end && !next.starts_line; next = reader.next())
        words.push_back(next);
      const std::size_t at = !words.empty() && words[0].word == "line"_n;
      if (at >= words.size() || (at == 0 && words[0].kind != token_kind::number)) continue;
      line_directives.push_back({words.back().line + 1, -1});
      std::from_chars(words[at].text.begin(), words[at].text.end(), line_directives.back().number);
    }
  }

  [[nodiscard]] std::string_view line_of(const lexeme& which) const {
    const std::string_view rest = text.substr(which.text.data() - text.data() - (which.column - 1));
    return {rest.begin(), std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; })};
  }
};

/// One reading of a file by the preprocessor.
struct inclusion {
  const written_file* source = nullptr;
  int file = 0, line = 0;  ///< As the compiler counts.
  long long shift = 0;     ///< From there to the line in the file.
  std::size_t next_lexeme = 0, next_directive = 0;
};

class line_matcher {
 public:
  line_matcher(unit& text, inclusion& in, int first, int end)
      : text_(text), in_(in), lexemes_(in.source->lexemes), at_(first), end_(end), work_(64LL * (end - first) + 4096) {}

  /// Gives the line of the file, or nothing if that has no token.
  std::string_view match() {
    const long long line = in_.line + in_.shift;
    std::size_t& i = in_.next_lexeme;
    if (i >= lexemes_.size() || lexemes_[i].line != line)
      i = std::ranges::lower_bound(lexemes_, line, {}, &lexeme::line) - lexemes_.begin();
    if (i >= lexemes_.size() || lexemes_[i].line != line) return {};
    const std::size_t first = i;
    while (at_ < end_ && (i == first || continues_line(i))) {
      if (lexemes_[i].word == text_.tokens[at_].word) {
        take_as_written(i++);
      } else {
        i = take_expansion(i);
      }
    }
    place(end_, lexemes_[i - 1], {});
    return in_.source->line_of(lexemes_[first]);
  }

 private:
  /// After so many equal tokens, the expansion has surely ended.
  static constexpr int convincing_match = 16;

  [[nodiscard]] bool continues_line(std::size_t i) const { return i < lexemes_.size() && !lexemes_[i].starts_line; }

  void take_as_written(std::size_t i) {
    token& made = text_.tokens[at_];
    made.line = static_cast<int>(lexemes_[i].line - in_.shift);
    made.column = std::min(lexemes_[i].column, 0xFFFF);
    made.is_as_written = lexemes_[i].column <= 0xFFFF;
    const name before = text_.tokens[at_ - 1].word;
    if (made.word == "("_n && (before == "pre"_n || before == "post"_n || before == "contract_assert"_n))
      note_predicate(i, before == "post"_n);
    ++at_;
  }

  /// Lexeme `first` is taken for a macro, as are those after it that the output lacks. Gives the lexeme after them.
  std::size_t take_expansion(std::size_t first) {
    std::size_t next = first;
    int stop = 0;
    while (!stop) {
      const bool is_call = lexemes_[next].kind == token_kind::identifier && word_at(next + 1) == "("_n;
      next = is_call ? after_parentheses(next + 1) : next + 1;
      // What follows a call of several lines is on a later line of the output.
      stop = continues_line(next) && lexemes_[next].line == lexemes_[first].line ? find_resumption(next) : end_;
    }
    place(stop, lexemes_[first], lexemes_.subspan(first + 1, next - first - 1));
    return next;
  }

  /// The token from which the output agrees best with the lexemes from `next` on, or 0. Expansions are taken to have
  /// balanced brackets.
  int find_resumption(std::size_t next) {
    int best = 0;
    int best_length = 0;
    for (int start = at_; start < end_ && best_length < convincing_match; ++start) {
      if (--work_ < 0) return end_;
      int length = 0;
      while (length < convincing_match && start + length < end_ && continues_line(next + length) &&
             lexemes_[next + length].word == text_.tokens[start + length].word)
        ++length;
      if (length > 0 && start + length == end_ && !continues_line(next + length)) return start;
      if (length > best_length) std::tie(best, best_length) = std::pair(start, length);
      if (closes_bracket(text_.tokens[start].word)) break;
      start = std::max(start, text_.tokens[start].partner);
    }
    return best;
  }

  /// Puts the tokens up to `stop` at a macro's name. A name from among its arguments is shown there instead.
  void place(int stop, const lexeme& macro, std::span<const lexeme> arguments) {
    arguments = arguments.first(std::min<std::size_t>(arguments.size(), 64));
    for (; at_ < stop; ++at_) {
      token& made = text_.tokens[at_];
      const auto given = made.kind == token_kind::identifier ? std::ranges::find(arguments, made.word, &lexeme::word)
                                                             : arguments.end();
      made.column = std::min((given != arguments.end() && given->line == macro.line ? *given : macro).column, 0xFFFF);
    }
  }

  [[nodiscard]] name word_at(std::size_t i) const { return i < lexemes_.size() ? lexemes_[i].word : 0; }

  [[nodiscard]] std::size_t after_parentheses(std::size_t i) const {
    int depth = 0;
    do {
      depth += (word_at(i) == "("_n) - (word_at(i) == ")"_n);
    } while (++i < lexemes_.size() && depth > 0);
    return i;
  }

  /// A violation quotes the predicate without comments and with its macros unexpanded.
  void note_predicate(std::size_t open, bool may_name_result) {
    const std::size_t close = after_parentheses(open) - 1;
    const bool names_result = may_name_result && word_at(open + 2) == ":"_n;
    std::string predicate;
    for (std::size_t i = open + (names_result ? 3 : 1); i < close; ++i) {
      if (!predicate.empty() && lexemes_[i].follows_space && !opens_bracket(word_at(i - 1)) &&
          !closes_bracket(word_at(i)))
        predicate += ' ';
      predicate += lexemes_[i].text;
    }
    text_.add_answer(topic::predicate, at_ + (names_result ? 2 : 0), 0, text_.add_spelling(std::move(predicate)));
  }

  unit& text_;
  inclusion& in_;
  std::span<const lexeme> lexemes_;
  int at_, end_;
  long long work_;  ///< Keeps a line of very many macros from taking quadratic time.
};

class column_finder {
 public:
  column_finder(unit& text, const file_reader& read_file) : text_(text), read_file_(read_file) {}

  void find() {
    auto marker = text_.markers.begin();
    for (int at = 1, end = 1; at < text_.end(); at = end) {
      for (; marker != text_.markers.end() && marker->before_token <= at; ++marker) obey(*marker);
      const int limit = marker == text_.markers.end() ? text_.end() : marker->before_token;
      const int line = text_.tokens[at].line;
      while (end < limit && text_.tokens[end].line == line) ++end;
      std::string_view written;
      if (!open_.empty() && open_.back().source) {
        open_.back().line = line;
        written = line_matcher(text_, open_.back(), at, end).match();
      }
      if (text_.lines.empty() || !written.empty() || !text_.lines.back().text.empty())
        text_.lines.push_back({at, written});
    }
  }

 private:
  void obey(const line_marker& marker) {
    if (open_.empty() || marker.why == line_marker::reason::enters) {
      open_.push_back({source_of(marker.file)});
    } else if (marker.why == line_marker::reason::leaves) {
      if (open_.size() > 1) open_.pop_back();
    } else if (open_.back().source) {
      follow_line_directive(open_.back(), marker);
    }
    open_.back().file = marker.file;
    open_.back().line = marker.line;
  }

  /// A marker stands for `#line`, or only skips empty lines. Line 0 and the marker after it are the compiler's
  /// preamble.
  static void follow_line_directive(inclusion& in, const line_marker& marker) {
    if (in.line == 0 && (marker.line == 0 || (marker.line == 1 && in.next_directive == 0))) return;
    const auto& directives = in.source->line_directives;
    const auto& lexemes = in.source->lexemes;
    const int next_written = in.next_lexeme < lexemes.size() ? lexemes[in.next_lexeme].line : 0;
    for (std::size_t i = in.next_directive; i < directives.size(); ++i) {
      const bool skips_lines =
          marker.file == in.file && marker.line >= in.line && marker.line + in.shift < directives[i].next_line;
      if (skips_lines && next_written < directives[i].next_line) return;
      if (skips_lines && directives[i].number < 0) return;
      if (directives[i].number != marker.line && directives[i].number >= 0) continue;
      in.shift = 0LL + directives[i].next_line - marker.line;
      in.next_directive = i + 1;
      return;
    }
  }

  /// Errors inside the standard library are shown at the user's call, and none is inside the generator. So their
  /// files are not read again.
  const written_file* source_of(int file) {
    const source_file& facts = text_.files[file];
    if (facts.home == origin::standard || (facts.home == origin::sheen && facts.has_unread_bodies)) return nullptr;
    auto known = files_.find(file);
    if (known == files_.end()) {
      text_.sources.push_back(std::make_unique<std::string>(read_file_(text_.files[file].path)));
      known = files_.try_emplace(file, *text_.sources.back()).first;
    }
    return &known->second;
  }

  unit& text_;
  const file_reader& read_file_;
  std::map<int, written_file> files_;
  std::vector<inclusion> open_;
};

}  // namespace

void find_columns(unit& text, const file_reader& read_file) { column_finder(text, read_file).find(); }

}  // namespace sheen::scan
