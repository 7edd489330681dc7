// One run of a kernel, as a back end is given it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <sheen/detail/operation.hpp>
#include <sheen/detail/shape.hpp>

namespace sheen::detail {

class buffer;

/// An array, or the bytes of a value.
struct launch_argument {
  reading read = {.kind = read_kind::gather};
  std::shared_ptr<buffer> array;
  shape extents;
  std::size_t element_size = 0;
  std::span<const std::byte> value;
  std::size_t plane_unit = 0;  ///< Of the array as it is. `read` has that of the module.
  bool is_produced = false;    ///< It has no array, but is the output of the launch before.
};

/// A kernel with its arguments, in the order of `kernel_description::parameters`. The output has elements, and
/// overlaps no argument.
struct launch {
  const kernel_entry* kernel = nullptr;
  buffer* output = nullptr;
  shape extents;
  std::span<const launch_argument> arguments;
  bool reads_index = false;
  std::size_t plane_unit = 0;  ///< Of the output.

  // Of a workgroup kernel. There may be no groups.
  host_position groups = {};
  output_start start = output_start::unset;

  // Of stages that run on one tile of a larger array, whose halo is read but not computed.
  std::size_t skipped_before = 0;  ///< Elements of the output; a multiple of `elements_per_invocation`.
  std::size_t skipped_after = 0;
  int origin = 0;  ///< Added to an index along the slowest axis. It is the last word of the block if `reads_index`.
};

}  // namespace sheen::detail
