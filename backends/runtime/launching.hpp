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
};

/// An entry of the evaluator's stack: an array, or the stages so far of the kernel that will compute one.
struct stack_entry {
  shape extents;
  untyped_array array;
  bool pending = false;
  bool reads_index = false;
  std::vector<pending_argument> arguments;
};

untyped_array launch_stages(backend& device, const kernel_entry& kernel, const stack_entry& stages);

untyped_array launch_groups(backend& device, const kernel_entry& kernel, pass_result result, host_position groups,
                            std::span<const pending_argument> arguments);

}  // namespace sheen::detail
