#include "command.hpp"

#include <sheen/scanner_digest.hpp>

#include <algorithm>
#include <filesystem>
#include <initializer_list>

namespace sheen::scan {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

bool has_any(const command& given, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(given, [&](const std::string& word) { return is_one_of(word, words); });
}

bool has_prefix(const command& given, std::string_view prefix) {
  return std::ranges::any_of(given, [&](const std::string& word) { return word.starts_with(prefix); });
}

/// Options that name an output in the next word.
bool takes_output(std::string_view word) {
  return is_one_of(word, {"-o", "-MD", "-MMD", "-MF", "-MT", "-MQ", "--output-pch", "-aux-info"});
}

/// The others that would have the preprocessor write more, or other than plain tokens with line markers.
bool shapes_output(std::string_view word) {
  return is_one_of(word, {"-P", "-C", "-CC", "-dD", "-dI", "-dM", "-dN", "-dU", "-fdirectives-only", "-fdebug-cpp",
                          "-fpch-preprocess"}) ||
         starts_with_any(word, {"-M", "-fdeps-", "-fdiagnostics-", "--output-pch="});
}

}  // namespace

bool may_need_index(const command& given) {
  const bool finds_modules = has_any(given, {"-E"}) && has_prefix(given, "-fdeps-file=");
  return !finds_modules && !has_any(given, {"-fpreprocessed", "-M", "-MM"});
}

bool is_switched_off(const command& given, const std::string& feature) {
  bool is_off = false;
  for (const std::string& word : given)
    if (word == "-f" + feature || word == "-fno-" + feature) is_off = word.starts_with("-fno-");
  return is_off;
}

bool reads_standard_input(const command& given) {
  for (std::size_t i = 1; i < given.size(); ++i)
    if (given[i] == "-" && !takes_output(given[i - 1]) && !given[i - 1].starts_with("-dump")) return true;
  return false;
}

std::string dependency_file(const command& given) {
  std::string found;
  for (std::size_t i = 1; i < given.size() && has_any(given, {"-MD", "-MMD"}); ++i) {
    if (is_one_of(given[i - 1], {"-MD", "-MMD", "-MF"})) {
      found = given[i];
    } else if (given[i].starts_with("-MF")) {
      found = given[i].substr(3);
    }
  }
  return found;
}

std::string preprocessed_file(const command& given) {
  if (!has_any(given, {"-E"})) return {};
  const auto option = std::ranges::find(given, std::string("-o"));
  return given.end() - option > 1 ? option[1] : "-";
}

command scanning_command(const command& given) {
  // The clock would differ between the two runs, so device code that reads it finds an unknown name.
  command made{given[0], "-E", "-w", "-DSHEEN_SCANNING", "-D__TIME__=__TIME__", "-D__DATE__=__DATE__"};
  for (std::size_t i = 1; i < given.size(); ++i) {
    if (takes_output(given[i])) {
      ++i;
    } else if (!shapes_output(given[i])) {
      made.push_back(given[i]);
    }
  }
  return made;
}

// A precompiled header holds the index of its own text. One that is forced in can be followed by the unit's index. One
// that the source file includes cannot, so the compiler is made to read that as text if Sheen is in it.
command compiling_command(command given, const channel_paths& paths) {
  const auto forced = std::ranges::find(given, std::string("-include"));
  const bool is_precompiling = has_prefix(given, "--output-pch");
  if (given.end() - forced > 1 && std::filesystem::exists(forced[1] + ".gch") && !is_precompiling) {
    given.insert(forced + 2, {"-include", "sheen/detail/after_precompiled.hpp"});
  } else if (!is_precompiling) {
    given.emplace_back("-DSHEEN_PRECOMPILED_HEADER_NEEDS_DASH_INCLUDE");
  }
  if (!dependency_file(given).empty()) given.append_range(command{"-MF", paths.dependencies});
  if (!preprocessed_file(given).empty()) {
    const auto output = std::ranges::find(given, std::string("-o"));
    if (given.end() - output > 1) given.erase(output, output + 2);
    given.append_range(command{"-o", paths.preprocessed});
  }
  given.push_back("-DSHEEN_INDEX_CAPTURES=\"" + paths.captures + '"');
  given.push_back("-DSHEEN_SCANNED=" + std::to_string(SHEEN_SCANNER_DIGEST));
  given.push_back("-DSHEEN_INDEX_REQUEST=\"" + paths.request + '"');
  given.push_back("-DSHEEN_INDEX_PAGES=\"" + paths.pages + '"');
  given.push_back("-DSHEEN_INDEX_TABLES=\"" + paths.tables + '"');
  return given;
}

std::string without_index(std::string rules, const channel_paths& paths) {
  for (const std::string& path : {paths.request, paths.pages, paths.tables, paths.captures}) {
    // First the empty rule that -MP adds.
    for (const std::string& mention : {"\n" + path + ":", " \\\n " + path, " " + path})
      for (std::size_t at = 0; (at = rules.find(mention, at)) != std::string::npos;) rules.erase(at, mention.size());
  }
  return rules;
}

std::string without_captures_path(std::string text, const channel_paths& paths) {
  const std::string marked = " \"" + paths.captures + '"';
  for (std::size_t at = 0; (at = text.find(marked, at)) != std::string::npos; ++at) {
    if (text[text.rfind('\n', at) + 1] == '#') text.replace(at, marked.size(), " \"<captures>\"");
  }
  return text;
}

command with_colours(command given) {
  std::erase(given, std::string("-fdiagnostics-color=auto"));
  if (!has_prefix(given, "-fdiagnostics-color")) given.emplace_back("-fdiagnostics-color=always");
  return given;
}

std::vector<std::string> program_folders(std::string_view driver_options) {
  command words(1);
  bool is_quoted = false;
  for (std::size_t at = 0; at < driver_options.size(); ++at) {
    const char next = driver_options[at];
    if (next == '\'') {
      is_quoted = !is_quoted;
    } else if (next == ' ' && !is_quoted) {
      words.emplace_back();
    } else {
      words.back() += next == '\\' && !is_quoted && at + 1 < driver_options.size() ? driver_options[++at] : next;
    }
  }
  std::vector<std::string> folders;
  for (std::size_t i = 1; i < words.size(); ++i)
    if (words[i - 1] == "-B") folders.push_back(words[i]);
  return folders;
}

}  // namespace sheen::scan
