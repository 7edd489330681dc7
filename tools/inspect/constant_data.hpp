// Reads the data of an ELF file, without loading or running it.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace sheen::inspect {

/// Calls `visit` with each stretch of data that a program, a library or an object would load. Throws
/// `std::runtime_error`, with the cause alone, if the file is none of these or is not whole.
void visit_constant_data(const std::filesystem::path& file, const std::function<void(std::string_view)>& visit);

}  // namespace sheen::inspect
