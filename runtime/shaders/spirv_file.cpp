#include <sheen/spirv_file.hpp>

#include <spirv/unified1/spirv.hpp11>

#include <fstream>
#include <string>

#include <sheen/error.hpp>

std::vector<std::uint32_t> sheen::read_spirv(const std::filesystem::path& file) {
  const std::string subject = "sheen: cannot read '" + file.string() + "': ";
  std::error_code problem;
  const std::uintmax_t size = std::filesystem::file_size(file, problem);
  if (problem) throw error(subject + problem.message());
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw error(subject + "it cannot be opened");
  std::vector<std::uint32_t> words(1);
  if (!stream.read(reinterpret_cast<char*>(words.data()), 4) || words[0] != spv::MagicNumber)
    throw error(subject + "it is not SPIR-V");
  words.resize(size / 4);
  if (size % 4 != 0 || !stream.read(reinterpret_cast<char*>(words.data() + 1), static_cast<std::streamsize>(size - 4)))
    throw error(subject + "it is cut short");
  return words;
}
