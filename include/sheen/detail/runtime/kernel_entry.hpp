// A kernel as the run time gets it: its module, its vector program, and the host compiler's build of the same
// functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <sheen/abi/graph.hpp>
#include <sheen/abi/kernel_description.hpp>
#include <sheen/abi/vector_program.hpp>
#include <sheen/detail/runtime/element_type.hpp>
#include <sheen/detail/runtime/shape.hpp>

namespace sheen::kernel_abi {
struct record_header;
}

namespace sheen::detail {

using kernel_abi::extents_from;
using kernel_abi::node_kind;
using kernel_abi::read_kind;
using kernel_abi::reading;
using kernel_abi::stored_for;

/// One parameter of a kernel as its host loop sees it, for a run of elements along the fastest axis.
struct host_argument {
  const void* data;  ///< For elements and windows, the one at the start of the run.
  std::ptrdiff_t plane_stride;
  std::ptrdiff_t row_stride;
  std::size_t count;
  int extents[max_rank];
};

struct host_position {
  int z, y, x;
};

/// Three lengths, as for an array of rank 3. Lower ranks lack the slower axes, which have the length `missing`.
host_position three_axes(const int* lengths, int rank, int missing);

/// The library's own copy of a description, which outlives a plugin that is unloaded. Equal descriptions share one, so
/// its address stands for the kernel's code. `known` remembers it for the next call, from any thread.
const kernel_abi::kernel_description& intern(const kernel_abi::record_header& record,
                                             const kernel_abi::kernel_description*& known);

/// Of this processor: 512, 256 for AVX2, or else 128. `SHEEN_VECTOR_BITS` can lower it.
int vector_bits();

/// Its functions take arguments in the order of `kernel_description::parameters`.
struct kernel_entry {
  const kernel_abi::kernel_description& (*describe)() = nullptr;  ///< What it gives lasts as long as the process.
  std::span<const element_type> outputs = {};

  /// Of stages, unless they recompute a producer. The arguments start after the outputs.
  void (*host_loop)(void* const* outputs, const host_argument* arguments, const host_position& first,
                    int count) = nullptr;

  /// Of a workgroup kernel: runs one group.
  void (*host_group)(const host_argument* arguments, host_position group, host_position groups) = nullptr;

  std::size_t plane_unit = 0;  ///< The size of its output's scalars, if the module lays them out field by field.
  stored_for stored = stored_for::nothing;

  vector_abi::program (*vectors)() = nullptr;  ///< Unless it recomputes a producer.

  /// The kernel that also computes what the window reads. This may be null, or give null.
  const kernel_entry* (*with_producer)() = nullptr;
};

/// What a workgroup kernel finds in an output.
enum class output_start : std::uint8_t {
  unset,  ///< The kernel writes all of it.
  zeros,  ///< The back end fills it first.
  kept,   ///< It holds an input, which is updated in place.
};

}  // namespace sheen::detail
