// One run of a kernel, as a back end is given it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <sheen/detail/runtime/kernel_entry.hpp>

namespace sheen::detail {

class buffer;

/// An array, or the bytes of a value.
struct launch_argument {
  reading read = {.kind = read_kind::gather};
  std::shared_ptr<buffer> array = {};
  shape extents = {};
  std::size_t element_size = 0;
  std::span<const std::byte> value = {};
  std::size_t plane_unit = 0;  ///< Of the array as it is. `read` has that of the module.
  bool is_produced = false;    ///< It has no array, but is the output of the launch before.
};

/// It overlaps no argument, and no other output.
struct launch_output {
  std::shared_ptr<buffer> array = {};
  shape extents = {};
  element_type element = {};
  output_start start = output_start::unset;
  std::size_t plane_unit = 0;
  bool is_intermediate = false;  ///< Only kernels are expected to read it.

  [[nodiscard]] std::size_t size() const { return extents.count() * element.size; }
};

/// The two kernels that one which recomputes stands for. The producer's arguments come first, and read further by the
/// window's radius.
struct recomputed_parts {
  const kernel_entry *producer = nullptr, *reader = nullptr;
  std::size_t producer_arguments = 0;
  kernel_abi::window_shape window = {};
};

/// A kernel with its arguments, in the order of `kernel_description::parameters`. Some output has elements.
struct launch {
  const kernel_entry* kernel = nullptr;
  shape extents = {};  ///< Of the first output. Those of stages are all alike.
  std::vector<launch_output> outputs = {};
  std::span<const launch_argument> arguments = {};
  bool reads_index = false;
  recomputed_parts recomputed = {};

  host_position groups = {};  ///< Of a workgroup kernel. There may be none.

  // Of stages that run on one tile of a larger array, whose halo is read but not computed.
  std::size_t skipped_before = 0;  ///< Elements of the output; a multiple of `elements_per_invocation`.
  std::size_t skipped_after = 0;
  int origin = 0;  ///< Added to an index along the slowest axis. It is the last word of the block if `reads_index`.

  /// The bytes that stages write for one position.
  [[nodiscard]] std::size_t element_bytes() const {
    std::size_t all = 0;
    for (const launch_output& each : outputs) all += each.element.size;
    return all;
  }
};

}  // namespace sheen::detail
