// The Sobel filter's two device stages.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <sheen/sheen.hpp>

#include "common/pixel.hpp"

namespace examples {

[[= sheen::stage]] inline std::uint8_t luma(rgb p) { return (77 * p.r + 150 * p.g + 29 * p.b + 128) >> 8; }

[[= sheen::stage]] inline std::uint8_t edges(sheen::window<std::uint8_t, 1> w) {
  int gx = w[-1, 1] + 2 * w[0, 1] + w[1, 1] - w[-1, -1] - 2 * w[0, -1] - w[1, -1];
  int gy = w[1, -1] + 2 * w[1, 0] + w[1, 1] - w[-1, -1] - 2 * w[-1, 0] - w[-1, 1];
  return std::min(255.0f, std::sqrt(float(gx * gx + gy * gy)) + 0.5f);
}

}  // namespace examples
