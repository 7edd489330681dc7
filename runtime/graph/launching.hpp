// From arrays and bound values to a launch.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <sheen/detail/runtime/pass_launch.hpp>

#include "runtime/backend.hpp"

namespace sheen::detail {

using array_list = std::vector<untyped_array>;

/// An argument of a kernel that is not launched yet. Holding the array keeps its owner from editing it meanwhile.
struct pending_argument {
  reading read = {.kind = read_kind::gather};
  untyped_array array = {};
  std::span<const std::byte> value = {};
  bool is_produced = false;  ///< The array has extents but no elements yet: the call before is to compute them.
};

/// What the stages of one kernel take.
struct fused_arguments {
  std::vector<pending_argument> list;
  bool reads_index = false;
};

struct stage_call {
  const kernel_entry* kernel = nullptr;
  shape extents;
  fused_arguments arguments;
  recomputed_parts recomputed = {};
  bool is_intermediate = false;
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

array_list launch_stages(backend& device, const stage_call& call, const tile_bounds& bounds = {});

/// Of calls for which `backend::can_tile` holds. It gives nothing if they must run one by one after all.
array_list launch_tiled(backend& device, std::span<const stage_call> calls);

/// It takes the contents of the outputs.
array_list launch_groups(backend& device, const kernel_entry& kernel, std::span<pass_result> outputs,
                         host_position groups, std::span<const pending_argument> arguments);

}  // namespace sheen::detail
