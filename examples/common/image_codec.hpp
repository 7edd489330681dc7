// PNG and JPEG, in memory.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/pixel.hpp"

namespace examples {

struct image {
  int rows = 0;
  int columns = 0;
  std::vector<rgb> pixels;
};

/// The stored samples as 8-bit RGB, without alpha, gamma or colour profile, and turned upright as a JPEG's Exif data
/// says. The bytes decide the format. Throws std::runtime_error for a damaged or unsupported file.
image decode_image(std::span<const std::uint8_t> file);

std::vector<std::uint8_t> encode_png(std::span<const std::uint8_t> grey, int rows, int columns);
std::vector<std::uint8_t> encode_png(std::span<const rgb> colour, int rows, int columns);

}  // namespace examples
