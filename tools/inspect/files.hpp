// Whole files in and out.
#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace sheen::inspect {

/// Empty if it cannot be read.
inline std::string read_file(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

/// Makes the folder if need be. A failure leaves an earlier file as it was.
inline void write_file(const std::filesystem::path& file, std::string_view bytes) {
  const std::filesystem::path draft = file.string() + ".part";
  std::error_code problem;
  create_directories(file.parent_path(), problem);
  if (!problem) {
    std::ofstream out(draft, std::ios::binary);
    out << bytes;
    out.close();
    if (!out) problem.assign(errno, std::generic_category());
  }
  if (!problem) rename(draft, file, problem);
  if (!problem) return;
  const std::string cause = problem.message();
  remove(draft, problem);
  throw std::runtime_error("cannot write '" + file.string() + "': " + cause);
}

}  // namespace sheen::inspect
