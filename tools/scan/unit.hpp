// A translation unit on its way from the preprocessor's output to an index. Each function at the end is one phase.
#pragma once

#include <sheen/generator/source/index_format.hpp>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sheen::scan {

using namespace generator;

/// The unit is beyond what the index can describe.
struct too_large : std::length_error {
  using length_error::length_error;
};

struct source_file {
  std::string path;
  int includer = 0;  ///< The file that first included it.
  bool marks_sheen_folder = false;
  bool has_unread_bodies = false;
  origin home = origin::user;
};

/// Where the preprocessor said which file and line follow.
struct line_marker {
  enum class reason : std::uint8_t { renumbers, enters, leaves };

  reason why;
  int before_token, file, line;
};

struct source_line {
  int first_token;
  std::string_view text;
};

struct answer {
  name word, scope;
  topic about;
  int value;

  auto operator<=>(const answer&) const = default;
};

struct unit {
  scan_result result = scan_result::complete;
  bool elides_copies = true;
  bool has_imports = false;
  bool adds_to_sheen = false;

  /// Token 0 is unused, and the last few are ends, so that looking ahead needs no check. Each bracket has a partner.
  std::vector<token> tokens;
  std::vector<std::string> spellings;
  std::vector<source_file> files;
  std::vector<line_marker> markers;

  std::vector<std::unique_ptr<const std::string>> sources;  ///< What `lines` point into.
  std::vector<source_line> lines;
  std::vector<outline_entry> entries;
  std::vector<answer> answers;

  static constexpr int end_count = 8;
  [[nodiscard]] int end() const { return static_cast<int>(tokens.size()) - end_count; }

  int add_spelling(std::string text) {
    spellings.push_back(std::move(text));
    return static_cast<int>(spellings.size()) - 1;
  }
  void add_answer(topic about, name scope, name word, int value) { answers.push_back({word, scope, about, value}); }
};

/// Gives a file's contents, or nothing if it cannot be read again.
using file_reader = std::function<std::string(const std::string& path)>;

struct written_index {
  std::vector<token> pages;
  std::string tables;
};

unit read_preprocessed(const std::string& output);
void find_origins(unit& text);
void find_columns(unit& text, const file_reader& read_file);
void find_declarations(unit& text);
void find_names(unit& text);
void find_error_paths(unit& text);
void find_table_uses(unit& text);
written_index write_index(unit text);

/// The text through which reflection finds what a lambda captures.
std::string capture_probes(const unit& text);

/// For each entry that declares a function of the user's, the entry that defines it with the same head, or 0.
std::vector<int> definitions_by_tokens(const unit& text);

/// All the phases but the last.
unit scan(const std::string& output, const file_reader& read_file);

unit empty_unit(scan_result why);

}  // namespace sheen::scan
