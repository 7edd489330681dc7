// The annotations and traits by which the generator recognises what it has to treat specially.
#pragma once

#include <cstdint>

namespace sheen::generator {

/// The type of `sheen::fast_math`.
struct fast_math_mark {};

/// On a function: it is this GLSL.std.450 instruction, and its body serves the host alone.
struct instruction {
  std::uint32_t number;
};

/// On a function: it is this GLSL.std.450 instruction under `fast_math`, and its body otherwise.
struct fast_instruction {
  std::uint32_t number;
};

/// On a function: the generator emits it itself.
enum class intrinsic : std::uint8_t {
  none,
  bit_cast,       ///< Between types of one size.
  bit_count,      ///< Of a 32-bit integer.
  multiply_high,  ///< The upper half of the product of two unsigned 32-bit integers.
  window_read,    ///< A window's subscript: one `int` for each axis, giving `const T&`.
};

enum class border : std::uint8_t {
  clamp,   ///< -1 reads 0.
  wrap,    ///< -1 reads the last element.
  mirror,  ///< -1 reads 1: the edge is not repeated.
  zero,    ///< -1 reads an element whose bytes are all zero.
};

/// On a class template: its objects are windows. The first template argument is the element type, and the class has
/// a `static constexpr window_shape shape`.
struct window_mark {};

struct window_shape {
  int rank;
  int radius[3];  ///< Slowest axis first.
  border edge;
};

}  // namespace sheen::generator
