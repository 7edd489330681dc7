// Whole files in and out. Each failure is a std::runtime_error that names the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace examples {

std::vector<std::uint8_t> read_file(const std::filesystem::path& path);

/// `parse` of the file's text. Its errors get the file's name.
template <class Parse> auto parse_text(const std::filesystem::path& path, const Parse& parse) {
  try {
    const std::vector<std::uint8_t> bytes = read_file(path);
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
      throw std::runtime_error("it is UTF-16; save it as UTF-8");
    return parse(text);
  } catch (const std::runtime_error& problem) {
    throw std::runtime_error(path.string() + ": " + problem.what());
  }
}

/// The file appears whole or not at all. Returns whether it replaced another.
bool write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);

/// Creates the folder and its parents, unless they exist.
void make_folder(const std::filesystem::path& path);

}  // namespace examples
