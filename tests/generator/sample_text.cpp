#include "sample_text.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "scan/process.hpp"

namespace sheen::generator::testing {
namespace {

/// The translation unit of samples.cpp, cut down so that it can be scanned again for each change: that file, after the
/// declarations of the headers whose names the oracle was asked about.
class sample_unit {
 public:
  sample_unit() : whole_(scan::scan(scan::contents_of(SHEEN_PREPROCESSED_SAMPLES), scan::contents_of)) {
    for (const sample& each : samples())
      for (int i = 0; i < each.notes.entities.size; ++i) words_.insert(each.notes.entities.items[i].word);
    std::vector<bool> is_kept(whole_.tokens.size());
    for (const outline_entry& entry : whole_.entries) mark(entry, is_kept);
    for (int at = 1; at < whole_.end(); ++at) {
      if (path_at(at).ends_with("/samples.cpp")) {
        add_in_place(at);
      } else if (is_kept[at]) {
        add_to_headers(at);
      }
    }
  }

  [[nodiscard]] scanned with_text(std::string_view changed) const {
    scan::unit made = scan::read_preprocessed(headers_ + "\n# 1 \"samples.cpp\" 1\n" + std::string(changed));
    for (scan::source_file& file : made.files)
      if (const auto old = std::ranges::find(whole_.files, file.path, &scan::source_file::path);
          old != whole_.files.end())
        file.home = old->home;
    scan::find_columns(made,
                       [&](const std::string& path) { return std::string(path == "samples.cpp" ? changed : ""); });
    scan::find_declarations(made);
    scan::find_names(made);
    return scanned(std::move(made));
  }

  std::string text;

 private:
  [[nodiscard]] const std::string& path_at(int at) const { return whole_.files[whole_.tokens[at].file].path; }

  /// The word among those that the oracle knows which an entry declares, or 0.
  [[nodiscard]] name wanted_word(const outline_entry& entry) const {
    if (entry.word) return words_.contains(entry.word) ? entry.word : 0;
    for (int at = entry.first; at < entry.last; ++at) {
      const name next = whole_.tokens[at + 1].word;
      if (words_.contains(whole_.tokens[at].word) && (next == ";"_n || next == "="_n || next == "["_n || next == "{"_n))
        return whole_.tokens[at].word;
    }
    return 0;
  }

  /// The generator's own code is never read. Nor is the standard library's, where one declaration of a name will do.
  void mark(const outline_entry& entry, std::vector<bool>& is_kept) {
    const outline_entry& parent = whole_.entries[entry.parent];
    if (entry.kind == outline_kind::namespace_body || parent.kind == outline_kind::class_body) return;
    const std::string& path = path_at(entry.first);
    const name word = wanted_word(entry);
    if (!word || (path.contains("/generator/") && !path.contains("/library/"))) return;
    const bool is_standard = entry.parent && whole_.files[whole_.tokens[entry.first].file].home == origin::standard;
    if (is_standard && !standard_names_.emplace(parent.word, word, entry.kind).second) return;
    keep(entry, is_standard, is_kept);
    for (int outer = entry.parent; outer; outer = whole_.entries[outer].parent)
      keep(whole_.entries[outer], true, is_kept);
  }

  void keep(const outline_entry& entry, bool without_body, std::vector<bool>& is_kept) const {
    for (int at = entry.first; at <= entry.last;
         at = without_body && at == entry.body ? whole_.tokens[at].partner : at + 1)
      is_kept[at] = true;
  }

  void add_to_headers(int at) {
    const token& next = whole_.tokens[at];
    if (next.file != last_.file || next.line != last_.line)
      headers_ += "\n# " + decimal(next.line) + " \"" + path_at(at) + "\"\n";
    headers_ += whole_.spellings[next.spelling] + ' ';
    last_ = next;
  }

  void add_in_place(int at) {
    const token& next = whole_.tokens[at];
    for (; line_ < next.line; ++line_) line_start_ = (text += '\n').size();
    const std::size_t start = line_start_ + next.column - 1;
    if (text.size() < start) text.resize(start, ' ');
    if (text.size() > start) text += ' ';
    text += whole_.spellings[next.spelling];
  }

  scan::unit whole_;
  std::set<name> words_;
  std::set<std::tuple<name, name, outline_kind>> standard_names_;
  std::string headers_;
  token last_{};
  int line_ = 1;
  std::size_t line_start_ = 0;
};

const sample_unit& unit_of_samples() {
  static const sample_unit only;
  return only;
}

/// The offset of a token in the text of the samples.
std::size_t offset_of(const token& which) {
  std::size_t offset = 0;
  for (int line = 1; line < which.line; ++line) offset = sample_text().find('\n', offset) + 1;
  return offset + which.column - 1;
}

}  // namespace

std::string_view sample_text() { return unit_of_samples().text; }

std::vector<body_text> bodies_of(const sample& which) {
  scanned text = unit_of_samples().with_text(sample_text());
  source_index& index = text.index;
  std::vector<body_text> bodies;
  for (int i = 1; i < index.field(index_field::entry_count); ++i) {
    const outline_entry& entry = index.entry(i);
    int outermost = i;
    while (index.entry(outermost).parent) outermost = index.entry(outermost).parent;
    if (entry.kind != outline_kind::function || !entry.body || index.entry(outermost).word != name_of(which.space))
      continue;
    const token& open = index.token_at(entry.body);
    const std::size_t offset = offset_of(open) + 1;
    bodies.push_back({offset, offset_of(index.token_at(open.partner)) - offset});
  }
  return bodies;
}

std::string with_body(body_text old, std::string body) {
  std::string text(sample_text());
  std::ranges::replace_if(body, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  body.append(std::ranges::count(text.substr(old.offset, old.length), '\n'), '\n');
  return text.replace(old.offset, old.length, body);
}

scanned scanned_samples(std::string_view text) { return unit_of_samples().with_text(text); }

}  // namespace sheen::generator::testing
