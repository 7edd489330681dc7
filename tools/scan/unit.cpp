#include "unit.hpp"

#include <algorithm>

namespace sheen::scan {
namespace {

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

/// The folder of the standard header that declares `std::meta`, which Sheen always includes.
std::string standard_folder(const unit& text) {
  for (const source_file& file : text.files)
    if (file.has_unread_bodies && file.path.ends_with("/meta")) return folder_of(file.path);
  return {};
}

}  // namespace

// What the standard library includes counts as part of it, since its headers lie in several folders.
void find_origins(unit& text) {
  const std::string standard = standard_folder(text);
  std::vector<std::string> own;
  for (const source_file& file : text.files)
    if (file.marks_sheen_folder) own.push_back(folder_of(file.path));
  for (source_file& file : text.files) {
    const auto holds_file = [&](const std::string& folder) { return !folder.empty() && file.path.starts_with(folder); };
    if (std::ranges::any_of(own, holds_file)) {
      file.home = origin::sheen;
    } else if (holds_file(standard) || text.files[file.includer].home == origin::standard) {
      file.home = origin::standard;
    }
  }
}

unit scan(const std::string& output, const file_reader& read_file) {
  try {
    unit text = read_preprocessed(output);
    find_origins(text);
    find_columns(text, read_file);
    find_declarations(text);
    find_names(text);
    find_error_paths(text);
    find_table_uses(text);
    return text;
  } catch (const too_large&) {
    return empty_unit(scan_result::too_large);
  }
}

unit empty_unit(scan_result why) {
  unit made = scan("", {});
  made.result = why;
  return made;
}

}  // namespace sheen::scan
