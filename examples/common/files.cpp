#include "common/files.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <string>
#include <system_error>

namespace examples {

namespace fs = std::filesystem;

std::vector<std::uint8_t> read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot be opened");
  std::vector<std::uint8_t> bytes(fs::file_size(path));
  if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw std::system_error(errno, std::generic_category(), "cannot be read");
  }
  return bytes;
}

bool write_file(const fs::path& path, std::span<const std::uint8_t> bytes) {
  // Not derived from the file's own name, which may already be as long as a name can be.
  const fs::path partial = path.parent_path() / (".partial-" + std::to_string(std::random_device{}()));
  std::ofstream file(partial, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  file.close();

  std::error_code error(file ? 0 : errno, std::generic_category());
  std::error_code ignored;
  const bool existed = fs::exists(path, ignored);
  if (file) fs::rename(partial, path, error);
  if (!file || error) {
    fs::remove(partial, ignored);
    throw std::system_error(error, "cannot write " + path.string());
  }
  return existed;
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw std::system_error(error, "cannot make the folder '" + path.string() + "'");
}

}  // namespace examples
