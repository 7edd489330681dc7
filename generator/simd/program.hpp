// An element function with no branches, loops or addresses, which a processor can therefore run on a vector of elements
// at once. Values are bits. A condition is a word of zeros or of ones.
#pragma once

#include <cstdint>

#include <sheen/generator/support/list.hpp>

namespace sheen::generator::simd {

enum class code : std::uint8_t {
  unknown,   ///< What cannot be put in this form.
  constant,  ///< `bits`.
  argument,  ///< Word `bits` of the argument block.
  input,     ///< Number `bits`.
  select,
  join,  ///< A low and a high word.
  // Of integers.
  add,
  subtract,
  multiply,
  unsigned_divide,
  signed_divide,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  unsigned_shift_right,
  signed_shift_right,
  equal,
  unsigned_less,
  signed_less,
  unsigned_resize,
  signed_resize,
  unsigned_to_float,
  signed_to_float,
  // Of floats.
  float_add,
  float_subtract,
  float_multiply,
  float_divide,
  float_negate,
  float_absolute,
  float_root,
  float_floor,
  float_ceiling,
  float_truncate,
  float_equal,
  float_less,
  float_less_equal,
  float_resize,
  float_to_unsigned,
  float_to_signed,
};

/// Its operands are earlier steps.
struct step {
  code what = code::unknown;
  std::uint8_t size = 4;          ///< Of its result, in bytes.
  std::uint8_t operand_size = 4;  ///< Of `a`.
  int a = 0, b = 0, c = 0;
  std::uint64_t bits = 0;
};

/// A scalar of a neighbour in one of the kernel's arrays, or else the element's coordinate along axis `offset`.
struct input {
  int parameter = 0;  ///< Zero for a coordinate.
  int offset = 0, size = 4;
  int distance[3]{};  ///< Along z, y and x.
};

/// A scalar of the result.
struct output {
  int step = 0;
  int offset = 0, size = 4;
};

inline constexpr int step_limit = 4096, input_limit = 256, output_limit = 64;

struct program {
  bounded_list<step, step_limit> steps;
  bounded_list<input, input_limit> inputs;
  bounded_list<output, output_limit> outputs;
};

}  // namespace sheen::generator::simd
