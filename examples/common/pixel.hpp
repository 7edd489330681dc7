#pragma once

#include <cstdint>

namespace examples {

struct rgb {
  std::uint8_t r, g, b;
};

}  // namespace examples
