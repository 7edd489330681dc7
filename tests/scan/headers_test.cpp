// The scanner on headers that were not written for it. docs/testing.md says how to try others than the standard's.
#include <filesystem>
#include <iostream>
#include <iterator>
#include <set>
#include <sstream>
#include <unordered_set>

#include "preprocess.hpp"
#include "reflected_members.hpp"
#include "soundness.hpp"

namespace sheen::generator::testing {
namespace {

name space_of(source_index& index, const reflected::member& inner) {
  if (inner.space < 0) return 0;
  const reflected::member& space = reflected::members()[inner.space];
  return index.number_of(topic::inner_space, space_of(index, space), *space.word ? name_of(space.word) : 0);
}

// Reflection is the oracle.
TEST(headers, each_member_of_a_namespace_is_listed_there_and_on_its_line) {
  std::istringstream options(SHEEN_SCAN_OPTIONS);
  scan::unit unit =
      scan::scan(preprocessed_file(reflected::source_file(), {std::istream_iterator<std::string>(options), {}}),
                 scan::contents_of);
  const std::unordered_set<std::string> spellings(unit.spellings.begin(), unit.spellings.end());
  std::set<std::pair<name, int>> lines;
  for (const token& each : unit.tokens) lines.emplace(name_of(file_name_of(unit.files[each.file].path)), each.line);
  std::set<name> standard_files;
  for (const auto& each : unit.files) {
    if (each.home == origin::standard) standard_files.insert(name_of(file_name_of(each.path)));
  }
  scanned text(std::move(unit));
  source_index& index = text.index;
  for (const reflected::member& each : reflected::members()) {
    // The compiler declares some names itself, as for deduction guides and type information.
    if (!*each.word || each.line == 0 || !spellings.contains(each.word) ||
        std::string_view(each.word).starts_with("__cxa_"))
      continue;
    const name word = name_of(each.word);
    const name file = name_of(file_name_of(each.path));
    const name line = line_key(index.number_of(topic::file_named, 0, file), each.line);
    const run suppliers = index.find(topic::suppliers, space_of(index, each), word);
    const run tokens = index.find(topic::on_line, line, word);
    // A class that a typedef names is located at its brace, and a typedef can declare a function too.
    bool is_placed = each.is_class && index.find(topic::on_line, line).count > 0;
    // A friend can be located in a class of `std`, whose body is left out.
    is_placed |= !lines.contains({file, each.line}) && standard_files.contains(file);
    for (int i = 0; i < tokens.count; ++i) {
      const int at = index.value(tokens, i);
      is_placed |= !each.is_function || index.open(at).name_token == at || index.token_at(at + 1).word == ";"_n;
    }
    const bool is_listed = suppliers.count > 0 && index.value(suppliers, 0) == 0;
    EXPECT_TRUE(is_listed && is_placed) << each.word << " at " << each.path << ":" << each.line
                                        << (is_listed ? " is not placed" : " is not listed");
  }
  EXPECT_GT(reflected::members().size(), 5000);
  std::cout << reflected::members().size() << " members, " << text.end() << " tokens\n";
  check_tokens(text);
  check_outline(text);
}

// With every branch of every #if, and with its macros unexpanded, a file is far from valid C++.
TEST(headers, each_file_gives_a_sound_index_as_it_stands) {
  namespace fs = std::filesystem;
  const auto standard = std::ranges::find(reflected::members(), std::string_view("meta"), &reflected::member::word);
  const char* given = std::getenv("SHEEN_SCAN_FOLDER");
  int count = 0;
  for (const auto& file : fs::recursive_directory_iterator(given ? given : fs::path(standard->path).parent_path())) {
    if (!file.is_regular_file()) continue;
    SCOPED_TRACE(file.path());
    scanned text(scan::contents_of(file.path()));
    check_tokens(text);
    check_outline(text);
    ++count;
  }
  EXPECT_GT(count, 0);
  std::cout << count << " files\n";
}

}  // namespace
}  // namespace sheen::generator::testing
