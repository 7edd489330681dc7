// The annotations and traits by which the generator recognises what it has to treat specially.
#pragma once

#include <cstdint>

#include <sheen/abi/window_shape.hpp>
#include <sheen/generator/support/operations.hpp>

// As in sheen/annotations.hpp, since this folder may be reached by another path.
#ifdef SHEEN_SCANNING
#pragma sheen folder
#endif

namespace sheen::generator {

using namespace kernel_abi;

/// The type of `sheen::fast_math`.
struct fast_math_mark {};

/// The type of `sheen::checked`.
struct checked_mark {};

/// On a function: whether its subscripts and its divisions of integers are checked, with those of all that it calls.
enum class checking : std::uint8_t {
  inherited,
  on,
  off,
  trusted,  ///< Off in Sheen's own code, and on again in the user's functions and function objects.
};

/// On a stage, a kernel or a function that they call: so many calls of a recursive function can be under way at once.
struct recursion_depth {
  int calls;
};

/// On a function: it is this one, and its body serves the host alone.
struct instruction {
  math_function which;
};

/// On a function: it is this one under `fast_math`, and its body otherwise.
struct fast_instruction {
  math_function which;
};

/// On a function: a back end may put this one in its place, if the device gives the same bits.
struct exact_instruction {
  math_function which;
};

/// On a function: the generator emits it itself.
enum class intrinsic : std::uint8_t {
  none,
  bit_cast,     ///< Between types of one size.
  subscript,    ///< Checks an index against a size, and gives it as an `int`.
  window_read,  ///< A window's subscript: one `int` for each axis, giving `const T&`.
  load_block,   ///< Of 4, 8 or 16 bytes, from a pointer that is aligned to that.
  store_block,
  move_bytes,  ///< As `memmove` and `memset`, on pointers that still have their types.
  fill_bytes,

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
  /// The same, on a place that no other group touches while the CPU back end runs the kernel. Adding zero may give
  /// zero.
  unshared_atomic,
};

/// What a kernel makes of a stage's parameter of this type. `target` is the element type, and `length` the rank.
enum class record_role : std::uint8_t {
  plain,
  index,   ///< Its scalars are the coordinates.
  window,  ///< It has no fields, and is only passed on and read through `intrinsic::window_read`.
  span,    ///< Its scalars are a pointer, then a 32-bit count.
  mdspan,  ///< Its scalars are a pointer, then a 32-bit extent for each axis.
  array,   ///< Likewise, and a count for rank 0. It may also be a member of an argument.

  // On a class: a range-for over it is a statement of the same name, for what its static member `own()` gives.
  group_threads,
  subgroups,
  subgroup_threads,
};

constexpr bool is_view(record_role role) { return role >= record_role::span && role <= record_role::array; }

/// On a class template: its objects are windows. The first template argument is the element type, and the class has
/// a `static constexpr window_shape shape`.
struct window_mark {};

}  // namespace sheen::generator
