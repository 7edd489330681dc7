#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace sheen {

/// The words of a `.spv` file. Throws `error` if it cannot be read, or is not SPIR-V.
[[nodiscard]] std::vector<std::uint32_t> read_spirv(const std::filesystem::path& file);

}  // namespace sheen
