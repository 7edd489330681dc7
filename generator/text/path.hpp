// Compares the paths that the compiler reports with those of the embedded files, without a file system.
#pragma once

#include <sheen/generator/text/token_stream.hpp>

#include <string>
#include <string_view>

namespace sheen::generator {

/// A path as the names of its parts, with "." and ".." resolved.
class path {
 public:
  constexpr explicit path(const char* text) : absolute_(text[0] == '/') { append(text); }

  constexpr void append(const char* text) {
    name part = name_seed;
    for (int i = 0;; ++i) {
      const unsigned c = static_cast<unsigned char>(text[i]);
      if (c != '/' && c != 0) {
        part = (part ^ c) * name_factor;
        continue;
      }
      if (part == ".."_n && !parts_.empty()) parts_.pop();
      if (part != ".."_n && part != "."_n && part != ""_n) parts_.push(part);
      if (c == 0) return;
      part = name_seed;
    }
  }

  constexpr void remove_file_name() {
    if (!parts_.empty()) parts_.pop();
  }

  /// A relative path names any file whose path ends with it.
  [[nodiscard]] constexpr bool may_be(const path& other) const {
    const int extra = parts_.size() - other.parts_.size();
    if ((extra > 0 && other.absolute_) || (extra < 0 && absolute_)) return false;
    for (int i = extra > 0 ? extra : 0; i < parts_.size(); ++i)
      if (parts_[i] != other.parts_[i - extra]) return false;
    return !parts_.empty() && !other.parts_.empty();
  }

 private:
  list<name> parts_;
  bool absolute_;
};

constexpr std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

inline constexpr int no_file = -1;

/// The one embedded file that has this path.
constexpr int find_file(source_files files, const path& wanted, std::string_view file_name) {
  int found = no_file;
  for (int i = 0; i < files.count; ++i) {
    if (!std::string_view(files.items[i].path).ends_with(file_name) || !wanted.may_be(path(files.items[i].path)))
      continue;
    if (found != no_file && std::string_view(files.items[i].path) != files.items[found].path) return no_file;
    if (found == no_file) found = i;
  }
  return found;
}

}  // namespace sheen::generator
