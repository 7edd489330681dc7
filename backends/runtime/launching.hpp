// From arrays and bound values to a launch.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <sheen/detail/pass_launch.hpp>

#include "runtime/backend.hpp"

namespace sheen::detail {

/// An argument of a kernel that is not launched yet. Holding the array keeps its owner from editing it meanwhile.
struct pending_argument {
  reading read = {.kind = read_kind::gather};
  untyped_array array = {};
  std::span<const std::byte> value = {};
  bool is_produced = false;  ///< The array has extents but no elements yet: the call before is to compute them.
};

/// Fused stages with their arguments.
struct stage_call {
  const kernel_entry* kernel = nullptr;
  shape extents;
  bool reads_index = false;
  std::vector<pending_argument> arguments;
};

/// An entry of the evaluator's stack: an array, or the stages so far of the kernel that will compute one.
struct stack_entry {
  shape extents;
  untyped_array array;
  bool pending = false;
  bool reads_index = false;
  std::vector<pending_argument> arguments;

  /// Each reads the one before through a window. The last gives the array, or what the pending stages read.
  std::vector<stage_call> held_back = {};
};

/// Launches that lack their buffers.
class launch_list {
 public:
  void add(const stage_call& call);
  void add(std::span<const stage_call> calls);

  /// Gives them the buffers that they read, and tells how many bytes those have.
  std::size_t resolve(backend& device, std::span<const stage_call> calls);

  std::vector<launch> launches;

 private:
  std::vector<std::vector<launch_argument>> arguments_;
};

/// The part of a call's output that is computed, and where that lies in the whole. See `launch`.
struct tile_bounds {
  std::size_t skipped_before = 0, skipped_after = 0;
  int origin = 0;
};

untyped_array launch_stages(backend& device, const stage_call& call, const tile_bounds& bounds = {});

/// Of calls for which `backend::can_tile` holds. It has no elements if they must run one by one after all.
untyped_array launch_tiled(backend& device, std::span<const stage_call> calls);

untyped_array launch_groups(backend& device, const kernel_entry& kernel, pass_result result, host_position groups,
                            std::span<const pending_argument> arguments);

}  // namespace sheen::detail
