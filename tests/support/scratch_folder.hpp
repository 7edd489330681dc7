#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>

namespace sheen::test {

/// A new, empty folder, which is removed with this object.
class scratch_folder : public std::filesystem::path {
 public:
  scratch_folder() {
    std::string pattern = std::filesystem::temp_directory_path() / "sheen-test-XXXXXX";
    assign(mkdtemp(pattern.data()));
  }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() { std::filesystem::remove_all(*this); }
};

inline std::string contents_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

inline void put_file(const std::filesystem::path& file, std::string_view contents) {
  std::ofstream(file, std::ios::binary) << contents;
}

}  // namespace sheen::test
