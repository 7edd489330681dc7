// A chain's plan: what the planner works out from the chain's type, and the run time carries out. There is one
// operation for each step, in the order of a stack machine: inputs come before the stage that reads them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sheen/detail/shape.hpp>
#include <sheen/generator/kernel_description.hpp>
#include <sheen/generator/marks.hpp>

namespace sheen::detail {

inline constexpr int max_inputs = 8;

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

enum class field_kind : std::uint8_t { record, array, unsigned_integer, signed_integer, floating };

/// A part of an element. The entries of a record's members, or of an array's first element, follow its own.
struct element_field {
  const char* name = nullptr;
  std::uint64_t first_bit = 0;  ///< Within its record.
  std::uint64_t bits = 0;
  field_kind kind = field_kind::record;
  bool is_complex = false;    ///< A record of a real and an imaginary part.
  std::uint32_t entries = 1;  ///< This one, and those of its parts.
};

/// What comes after a kernel, and keeps it from fusing further.
enum class fusion_end : std::uint8_t {
  unknown,
  result,
  window,
  gather,
  own_extents,
  parts,
  argument,
  repeat,
  workgroup_kernel,
  algorithm,
  host_step,
  shader  ///< It is one, and no kernel of Sheen's.
};

/// The library's own copy of a description, which outlives a plugin that is unloaded. Equal descriptions share one, so
/// its address stands for the kernel's code. `known` remembers it for the next call, from any thread.
const generator::kernel_description& intern(const generator::kernel_description& kernel,
                                            const generator::kernel_description*& known);

struct lane_kernel;
struct recomputation;

/// The forms of some fused stages. All take arguments in the order of `kernel_description::parameters`.
struct kernel_entry {
  const generator::kernel_description& (*describe)();  ///< What it gives lasts as long as the process.
  void (*host_loop)(void* output, const host_argument* arguments, const host_position& first, int count);
  std::size_t element_size;
  const element_field* element;

  /// Of a workgroup kernel, in place of `host_loop`: runs one group. The output is the first argument.
  void (*host_group)(const host_argument* arguments, host_position group, host_position groups) = nullptr;

  std::size_t plane_unit = 0;  ///< The size of its output's scalars, if the module lays them out field by field.

  fusion_end end = fusion_end::unknown;

  // Each may be null, or give null.
  const lane_kernel* (*lanes)() = nullptr;
  const recomputation* (*recomputing)() = nullptr;

  /// Of fused stages: whether they are those of a `recomputation`.
  [[nodiscard]] constexpr bool recomputes() const { return host_loop == nullptr && host_group == nullptr; }
};

/// A kernel that does not read its window's producer from an array, but computes it again for each neighbour.
struct recomputation {
  kernel_entry kernel;                   ///< It has no host loop.
  int added_cost, added_cost_in_strips;  ///< In instructions, for each element.
};

enum class read_kind : std::uint8_t { element, window, gather };

struct reading {
  read_kind kind = read_kind::element;
  generator::window_shape window = {};
  std::size_t plane_unit = 0;  ///< As that of the kernel that writes the array.
};

enum class step_kind : std::uint8_t {
  refused,
  array,
  indices,
  zip,
  stage,
  kernel,
  algorithm,
  repeat,
  source,
  host_stage,
  sink
};

enum class extents_from : std::uint8_t { input, fixed, function };

using resize_call = shape (*)(const void* function, const shape& input);

/// `repeat(n, a | b)` as `a, (b | a) x (n - 1), b`. If `a` is empty, `first` only changes the layout.
struct rotation {
  int length = 0;                       ///< Of `a`, in steps.
  const kernel_entry* first = nullptr;  ///< Null if the body is simply repeated.
  const kernel_entry* middle = nullptr;
  const kernel_entry* last = nullptr;  ///< Null if `b` leaves nothing to compute.
};

/// What a workgroup kernel finds in its output.
enum class output_start : std::uint8_t {
  unset,  ///< The kernel writes all of it.
  zeros,  ///< The back end fills it first.
  kept,   ///< It holds an input, which is updated in place.
};

struct operation;

/// Of a chain that is an argument. A fragment's has one more operation in front, for the step's input.
struct argument_plan {
  const operation* operations;
  int count;
  bool takes_input;
};

class passes;
class untyped_array;
struct pass_input;

using algorithm_call = untyped_array (*)(const void* options, const passes& device, pass_input* inputs);

struct operation {
  step_kind kind = step_kind::refused;
  const char* name = "";
  std::size_t element_size = 0;  ///< Of what it gives.
  int rank = 0;

  // A stage or a workgroup kernel.
  int input_count = 0;
  int leading_input = 0;  ///< The one whose extents the output's follow.
  reading readings[max_inputs] = {};
  bool reads_index = false;
  extents_from extents = extents_from::input;
  resize_call resize = nullptr;
  const kernel_entry* kernel = nullptr;  ///< Ends with this stage. Null if the stage fuses into a later one.

  const argument_plan* argument_plans = nullptr;  ///< One for each argument that is a chain.

  // A stage whose inputs are the parts of one array of tuples.
  bool unpacks = false;
  const kernel_entry* parts[max_inputs] = {};  ///< Null for a part that fuses with the stage.

  // An algorithm, with `input_count` inputs.
  algorithm_call run = nullptr;

  // A workgroup kernel.
  shape group;
  extents_from groups = extents_from::input;
  resize_call count_groups = nullptr;
  bool updates_input = false;  ///< The leading one, in place.
  bool writes_all = false;

  // A repeat, which is followed by its body.
  int body_length = 0;
  rotation rotated;

  // A host stage or a sink.
  int workers = 1;
  bool unordered = false;
};

}  // namespace sheen::detail
