// The operations that the typed tree, the IR and the device library all name.
#pragma once

#include <cstdint>

namespace sheen::generator {

/// The tree's `op` and the IR's `opcode` have these too, with the same numbers.
enum class operation : std::uint8_t {
  negate = 32,
  complement,
  logical_not,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
};

// clang-format off
/// A function that devices have an instruction for. Those of floats are named as in <cmath>, but for `divide`.
enum class math_function : std::uint8_t {
  none,
  acos, acosh, asin, asinh, atan, atan2, atanh, ceil, cos, cosh, divide, exp, exp2, fabs, floor, fma, fmax, fmin, ldexp, lerp,
  log, log2, pow, rint, sin, sinh, sqrt, tan, tanh, trunc,
  // Of 32-bit integers.
  highest_bit, lowest_bit, bit_count, multiply_high, bit_field, abs, signed_min, signed_max, unsigned_min,
};
// clang-format on

enum class atomic_operation : std::uint8_t {
  load,
  store,
  exchange,
  compare_exchange,
  add,
  subtract,
  bit_and,
  bit_or,
  bit_xor,
  min,
  max,
};

}  // namespace sheen::generator
