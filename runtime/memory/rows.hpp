// A stage's elements as rows, which is how a processor goes through them.
#pragma once

#include <algorithm>
#include <cstddef>

#include "runtime/launch.hpp"

namespace sheen::detail {

/// Whether positions do not matter, so that all of the output can be one long row.
inline bool is_flat(const launch& work) {
  return !work.reads_index && std::ranges::all_of(work.arguments, [&](const launch_argument& argument) {
    return argument.read.kind == read_kind::gather ||
           (argument.read.kind == read_kind::element && argument.extents == work.extents);
  });
}

inline shape as_one_row(const shape& extents) { return {.rank = 1, .extents = {static_cast<int>(extents.count())}}; }

inline host_position position_of(std::size_t element, const host_position& extents) {
  const auto number = static_cast<int>(element);
  return {.z = number / extents.x / extents.y, .y = number / extents.x % extents.y, .x = number % extents.x};
}

/// A stage's cost is unknown, so even a small array is shared out; but a task need never be smaller than some size.
inline std::size_t grain_for(std::size_t count, std::size_t threads, std::size_t smallest) {
  constexpr std::size_t largest = 16384, tasks_for_each_thread = 4;
  return std::clamp(count / (tasks_for_each_thread * threads), smallest, largest);
}

}  // namespace sheen::detail
