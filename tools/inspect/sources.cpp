#include "inspect/sources.hpp"

#include <cctype>
#include <format>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "inspect/files.hpp"

namespace sheen::inspect {
namespace {

namespace fs = std::filesystem;

constexpr int entry_limit = 200'000;

std::vector<std::string_view> lines_of(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; (end = text.find_first_of("\r\n")) != text.npos;) {
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
  }
  lines.push_back(text);
  return lines;
}

bool is_in_word(unsigned char byte) { return byte > 127 || byte == '_' || std::isalnum(byte) != 0; }

bool starts_token(std::string_view line, std::size_t at) {
  if (at >= line.size() || line[at] == ' ' || line[at] == '\t') return false;
  return at == 0 || !is_in_word(line[at]) || !is_in_word(line[at - 1]);
}

std::optional<std::map<std::uint32_t, std::string>> lines_at(const fs::path& file,
                                                             std::span<const source_place> places) {
  const std::string text = read_file(file);
  const std::vector<std::string_view> lines = lines_of(text);
  std::map<std::uint32_t, std::string> found;
  for (const auto [number, column] : places) {
    if (number == 0 || number > lines.size()) return std::nullopt;
    const std::string_view line = lines[number - 1];
    if (!starts_token(line, column - 1)) return std::nullopt;
    found[number] = line.substr(line.find_first_not_of(" \t"));
  }
  return found;
}

}  // namespace

source_finder::source_finder(std::span<const fs::path> roots) {
  for (const fs::path& root : roots) {
    if (!exists(root)) throw std::runtime_error(std::format("there is no source file or folder '{}'", root.string()));
    if (is_directory(root)) {
      add_folder(root);
    } else {
      files_.emplace(root.filename().string(), root);
    }
  }
}

void source_finder::add_folder(const fs::path& folder) {
  int entries = 0;
  for (fs::recursive_directory_iterator each(folder, fs::directory_options::skip_permission_denied), end; each != end;
       ++each) {
    if (++entries > entry_limit) {
      gave_up_ = true;
      return;
    }
    const std::string name = each->path().filename().string();
    std::error_code unreadable;
    if (name.starts_with('.')) each.disable_recursion_pending();
    if (each->is_regular_file(unreadable)) files_.emplace(name, each->path());
  }
}

source_lines source_finder::find(const std::string& name, std::span<const source_place> places) const {
  std::map<std::uint32_t, std::string> found;
  std::string chosen;
  std::string misfit;
  // Sheen's own headers go by their stems.
  for (const std::string& spelling : {name, name + ".hpp"}) {
    for (auto [each, end] = files_.equal_range(spelling); each != end; ++each) {
      const auto lines = lines_at(each->second, places);
      if (!lines) {
        misfit = each->second.string();
      } else if (chosen.empty()) {
        chosen = each->second.string();
        found = *lines;
      } else if (*lines != found) {
        return {{}, std::format("{} could be '{}' or '{}'", name, chosen, each->second.string())};
      }
    }
  }
  if (!chosen.empty()) return {found, std::format("{} is '{}'", name, chosen)};
  if (!misfit.empty()) return {{}, std::format("'{}' is not the {} that was compiled", misfit, name)};
  return {{}, std::format("{} was not found{}", name, gave_up_ ? std::format(" among {} files", entry_limit) : "")};
}

}  // namespace sheen::inspect
