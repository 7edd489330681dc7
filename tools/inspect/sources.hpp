// Finds the C++ lines that a module refers to. It has only their numbers, and the names of files without folders.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace sheen::inspect {

/// Where a token starts. Both count from 1, and columns count bytes.
struct source_place {
  std::uint32_t line, column;
};

struct source_lines {
  std::map<std::uint32_t, std::string> by_number;
  std::string origin;  ///< Which file they are from, or why there are none.
};

class source_finder {
 public:
  /// Each is a file, or a folder to search. Throws `std::runtime_error` if one is missing.
  explicit source_finder(std::span<const std::filesystem::path> roots);

  /// The lines of the one file of this name that has a token at each of the places.
  [[nodiscard]] source_lines find(const std::string& name, std::span<const source_place> places) const;

 private:
  void add_folder(const std::filesystem::path& folder);

  std::multimap<std::string, std::filesystem::path> files_;
  bool gave_up_ = false;
};

}  // namespace sheen::inspect
