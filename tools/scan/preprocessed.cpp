// Reads the output of the compiler's preprocessor into tokens, with their files and lines.
#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <utility>

#include "lexer.hpp"
#include "unit.hpp"
#include "unread_bodies.hpp"

namespace sheen::scan {
namespace {

/// The preprocessor writes a name's letters outside ASCII as "\U000000e9", and reflection gives them in UTF-8.
std::string with_utf8(std::string_view word) {
  std::string result;
  for (std::size_t at = 0; at < word.size();) {
    if (word[at] != '\\') {
      result += word[at++];
      continue;
    }
    const std::string_view digits = word.substr(at + 2, word[at + 1] == 'U' ? 8 : 4);
    unsigned code = 0;
    std::from_chars(digits.begin(), digits.end(), code, 16);
    const int more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    result += static_cast<char>((0xFF80 >> more) | (code >> (6 * more)));
    for (int i = more - 1; i >= 0; --i) result += static_cast<char>(0x80 | (code >> (6 * i) & 63));
    at += 2 + digits.size();
  }
  return result;
}

class output_reader {
 public:
  explicit output_reader(const std::string& output) : lexer_(output) {
    made_.tokens.reserve(output.size() / 3);
    made_.tokens.emplace_back();
    made_.add_spelling("");
    made_.files.emplace_back();
  }

  unit read() && {
    for (lexeme next = lexer_.next(); next.kind != token_kind::end; next = lexer_.next()) {
      if (next.word == "#"_n && next.column == 1) {
        read_directive(next);
      } else if (unread_.holds(next)) {
        made_.files[file_].has_unread_bodies = true;
        // Or it would pass for an empty body.
        if (made_.tokens.back().word == "{"_n)
          add({"...", unreadable_word, token_kind::unreadable, false, false, next.line, 0});
      } else if (next.kind == token_kind::identifier && next.text.contains('\\')) {
        const std::string text = with_utf8(next.text);
        add({text, name_of(text), next.kind, false, next.follows_space, next.line, next.column});
      } else if (next.word != "__extension__"_n) {
        add(next);
      }
    }
    for (const int open : open_brackets_) make_unreadable(made_.tokens[open]);
    const token last = made_.tokens.back();
    made_.tokens.insert(made_.tokens.end(), unit::end_count, {0, 0, last.line, last.file, last.column, {}, 0, 0, 0});
    return std::move(made_);
  }

 private:
  static constexpr int spelling_limit = 1 << 22;

  /// A slot of the hash table of spellings.
  struct known_word {
    name word;
    int spelling;
  };

  static void make_unreadable(token& which) {
    which.kind = token_kind::unreadable;
    which.word = unreadable_word;
  }

  void add(const lexeme& next) {
    const int index = static_cast<int>(made_.tokens.size());
    if (index >= token_limit - page_length) throw too_large("tokens");
    token made{next.word, 0, next.line,          file_, static_cast<std::uint16_t>(std::min(next.column, 0xFFFF)),
               next.kind, 0, next.follows_space, 0};
    // An alternative spelling has the word of what it stands for. Any other word must have one spelling.
    const bool may_differ = next.kind == token_kind::keyword || next.kind == token_kind::punctuator;
    int spelling = intern(next.word, next.text);
    if (made_.spellings[spelling] != next.text) {
      spelling = intern(~name_of(next.text), next.text);
      if (!may_differ) make_unreadable(made);
    }
    made.spelling = spelling;
    made_.tokens.push_back(made);
    if (next.kind != token_kind::punctuator) return;
    if (next.word == "{"_n && is_packing_) made_.add_answer(topic::packed, index, 0, index);
    if (opens_bracket(next.word)) open_brackets_.push_back(index);
    if (closes_bracket(next.word)) close_bracket(index);
  }

  int intern(name word, std::string_view text) {
    known_word* slot = slot_of(word);
    if (slot->spelling) return slot->spelling;
    if (made_.spellings.size() >= spelling_limit) throw too_large("spellings");
    const int added = made_.add_spelling(std::string(text));
    *slot = {word, added};
    if (2 * made_.spellings.size() > words_.size())
      for (const known_word& each : std::exchange(words_, std::vector<known_word>(4 * words_.size())))
        if (each.spelling) *slot_of(each.word) = each;
    return added;
  }

  // Looked up for every token, where std::unordered_map would double the time of this phase.
  known_word* slot_of(name word) {
    for (name probe = word ^ (word >> 32);; ++probe) {
      known_word& slot = words_[probe & (words_.size() - 1)];
      if (!slot.spelling || slot.word == word) return &slot;
    }
  }

  /// In invalid text, braces win, so that the harm stays inside one body.
  void close_bracket(int index) {
    token& closer = made_.tokens[index];
    const name wanted = closer.word == ")"_n ? "("_n : closer.word == "]"_n ? "["_n : "{"_n;
    const auto fits = [&] { return made_.tokens[open_brackets_.back()].word == wanted; };
    for (; wanted == "{"_n && !open_brackets_.empty() && !fits(); open_brackets_.pop_back())
      make_unreadable(made_.tokens[open_brackets_.back()]);
    if (open_brackets_.empty() || !fits()) return make_unreadable(closer);
    closer.partner = open_brackets_.back();
    made_.tokens[closer.partner].partner = index;
    open_brackets_.pop_back();
  }

  void follow_packing(std::string_view pragma) {
    const bool pops = pragma.contains("pop");
    // A pop to a name may undo any number of pushes.
    if (pops && (pragma.contains(',') || outer_packings_.empty())) {
      outer_packings_.clear();
      is_packing_ = true;
    } else if (pops) {
      is_packing_ = outer_packings_.back();
      outer_packings_.pop_back();
    } else {
      if (pragma.contains("push")) outer_packings_.push_back(is_packing_);
      is_packing_ = !pragma.ends_with("()");
    }
  }

  void read_directive(lexeme hash) {
    const std::string_view text = lexer_.take_line();
    if (text == "pragma sheen folder") made_.files[file_].marks_sheen_folder = true;
    if (text.starts_with("pragma pack")) follow_packing(text);
    if (text.starts_with("embed")) {
      hash.text = "#embed";
      hash.word = unreadable_word;
      hash.kind = token_kind::unreadable;
      add(hash);
    }
    if (text.starts_with(' ')) read_marker(text.substr(1));
  }

  // marker: line '"' path '"' [" 1" | " 2"] {flag}
  void read_marker(std::string_view text) {
    int line = 0;
    std::size_t at = std::from_chars(text.begin(), text.end(), line).ptr - text.begin();
    if (at == 0 || !text.substr(at).starts_with(" \"")) return;
    std::string path;
    for (at += 2; at < text.size() && text[at] != '"'; ++at) {
      const bool is_escape = text[at] == '\\' && at + 1 < text.size();
      at += is_escape;
      path += is_escape && text[at] == 'n' ? '\n' : text[at];
    }
    lexer_.number_next_line(line);
    using enum line_marker::reason;
    const std::string_view flags = text.substr(at);
    const auto why = flags.starts_with("\" 1") ? enters : flags.starts_with("\" 2") ? leaves : renumbers;
    if (path != made_.files[file_].path) unread_.in_host_header = is_for_the_host(path);
    file_ = number_of(path);
    // Each system macro's expansion is set off by markers that only repeat the line.
    const bool is_system = flags.contains('3');
    const bool may_be_macro = std::exchange(is_system_, is_system) != is_system;
    const token& last = made_.tokens.back();
    const int index = static_cast<int>(made_.tokens.size());
    const bool follows_marker = !made_.markers.empty() && made_.markers.back().before_token == index;
    if (why != renumbers || !may_be_macro || follows_marker || last.file != file_ || last.line != line)
      made_.markers.push_back({why, index, file_, line});
  }

  std::uint16_t number_of(const std::string& path) {
    if (path == made_.files[file_].path) return file_;
    const auto [known, is_new] = file_numbers_.try_emplace(path, made_.files.size());
    if (is_new && made_.files.size() > 0xFFFF) throw too_large("files");
    if (is_new) made_.files.push_back({path, file_});
    return known->second;
  }

  lexer lexer_;
  unread_bodies unread_;
  unit made_;
  std::uint16_t file_ = 0;
  bool is_system_ = false, is_packing_ = false;
  std::vector<bool> outer_packings_;
  std::unordered_map<std::string, std::uint16_t> file_numbers_;
  std::vector<known_word> words_ = std::vector<known_word>(1 << 10);
  std::vector<int> open_brackets_;
};

}  // namespace

unit read_preprocessed(const std::string& output) { return output_reader(output).read(); }

}  // namespace sheen::scan
