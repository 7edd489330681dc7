// Writes kernels into a folder. Both functions throw `std::runtime_error`.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "inspect/kernels.hpp"

namespace sheen::inspect {

/// IDENTIFIER.spv for each.
void extract_modules(std::span<const found_kernel> kernels, const std::filesystem::path& folder);

/// NAME.h, NAME.json, and NAME_IDENTIFIER.spv for each. Removes the modules that only the earlier NAME.json lists.
void export_kernels(std::span<const found_kernel> kernels, const std::filesystem::path& folder,
                    const std::string& name);

}  // namespace sheen::inspect
