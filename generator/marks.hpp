// The annotations and traits by which the generator recognises what it has to treat specially.
#pragma once

#include <cstdint>

// As in sheen/annotations.hpp, since this folder may be reached by another path.
#ifdef SHEEN_SCANNING
#pragma sheen folder
#endif

namespace sheen::generator {

/// The type of `sheen::fast_math`.
struct fast_math_mark {};

/// The type of `sheen::checked`.
struct checked_mark {};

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
  load_block,     ///< Of 4, 8 or 16 bytes, from a pointer that is aligned to that.
  store_block,

  // Those that only a workgroup kernel has. They are declared in sheen/detail/primitives.hpp and library/atomic.hpp.
  thread_coordinate,
  thread_index,
  lane_index,
  subgroup_index,
  subgroup_width,
  shared_memory,
  private_memory,
  ballot,
  read_lane,
  refuse_iterator,
  read_fused,  ///< In sheen/algorithms/kernels/fused_input.hpp.
  working_on,
  atomic,
};

/// What a kernel makes of a stage's parameter of this type. `target` is the element type, and `length` the rank.
enum class record_role : std::uint8_t {
  plain,
  index,   ///< Its scalars are the coordinates.
  window,  ///< It has no fields, and is only passed on and read through `intrinsic::window_read`.
  span,    ///< Its scalars are a pointer, then a 32-bit count.
  mdspan,  ///< Its scalars are a pointer, then a 32-bit extent for each axis.

  // On a class: a range-for over it is a statement of the same name, for what its static member `own()` gives.
  group_threads,
  subgroups,
  subgroup_threads,
};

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
  least,
  greatest,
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
