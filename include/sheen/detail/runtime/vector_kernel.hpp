// The form of a kernel that lets a processor run structs as vectors: a loop with no branches, over arrays that are laid
// out field by field.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <sheen/detail/runtime/kernel_entry.hpp>

namespace sheen::detail {

/// A loop computes a multiple of this many elements.
inline constexpr int lane_count = 16;

/// A scalar of a neighbour.
struct vector_input {
  int argument = -1;  ///< Negative if the loop reads no array here.
  int offset = 0, size = 0;
  host_position distance = {};
};

struct vector_row {
  const std::byte* const* inputs;  ///< For each `vector_input`, that of the row's first element.
  std::byte* output;
  std::ptrdiff_t plane_length;  ///< Of the output.
  const std::uint32_t* block;   ///< As many words as push constants can have.
  host_position first;
  int count;
};

struct vector_kernel {
  void (*loop)(const vector_row& row);
  std::span<const vector_input> inputs;
  std::size_t plane_unit;  ///< Of the output.
};

}  // namespace sheen::detail
