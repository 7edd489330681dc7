// Whole files in and out. Each failure is a std::runtime_error that names the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

namespace examples {

std::vector<std::uint8_t> read_file(const std::filesystem::path& path);

/// The file appears whole or not at all. Returns whether it replaced another.
bool write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);

/// Creates the folder and its parents, unless they exist.
void make_folder(const std::filesystem::path& path);

}  // namespace examples
