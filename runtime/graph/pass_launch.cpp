#include <sheen/detail/runtime/pass_launch.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/cores.hpp"
#include "runtime/graph/launching.hpp"
#include "runtime/memory/shape.hpp"

namespace sheen::detail {

bool passes::is_gpu() const { return device_->is_gpu(); }

bool passes::is_gpu_for(const kernel_entry& kernel) const try {
  if (!is_gpu()) return false;
  device_->check_support(kernel.describe());
  return true;
} catch (const error&) {
  return false;
}

bool passes::is_native() const { return device_->info().id == "cpu" || device_->info().id == "host"; }

bool passes::is_serial(const kernel_entry& kernel) const {
  return is_native() && core_count() == 1 && kernel.vectors().lanes() == 1;
}

int passes::busy_groups() { return 4 * core_count(); }

int passes::run_length(int count) const {
  if (is_gpu()) return 16;
  // An odd multiple of a cache line, so that the lanes of a software driver's vector do not share a set of the cache.
  constexpr int threads_in_group = 128, line = 16, most_lines = 1023;
  return std::clamp((count / (threads_in_group * line * busy_groups())) | 1, 3, most_lines) * line;
}

int passes::chunk_length(int count, int tile, int most) {
  constexpr int enough_groups = 1024;
  return std::clamp(static_cast<int>(std::bit_floor(static_cast<unsigned>(count / enough_groups))), tile, most);
}

int passes::last_count(const untyped_array& counts, int most) const {
  return device_->computes() ? static_cast<const int*>(counts.read())[counts.count() - 1] : most;
}

untyped_array passes::launch(const kernel_entry& kernel, pass_result result, int groups,
                             std::initializer_list<pass_argument> arguments) const {
  std::vector<pending_argument> pending;
  std::array<int, 3> extents{};
  for (const pass_argument& each : arguments) {
    if (each.input == nullptr) {
      pending.push_back({.array = each.array != nullptr ? *each.array : untyped_array(),
                         .value = {static_cast<const std::byte*>(each.value), each.size}});
      continue;
    }
    const host_position axes = three_axes(each.input->extents.extents, each.input->extents.rank, 1);
    extents = {each.input->count(), axes.y, axes.x};
    for (const int& extent : extents) pending.push_back({.value = std::as_bytes(std::span(&extent, 1))});
    if (each.input->stages == nullptr) {
      pending.push_back({.array = each.input->array});
    } else {
      pending.append_range(each.input->stages->list);
    }
  }
  return std::move(launch_groups(*device_, kernel, {&result, 1}, {.z = 1, .y = 1, .x = groups}, pending).front());
}

void throw_mismatch(std::string_view algorithm, std::string_view needs, const shape& first, const shape& second) {
  throw error("sheen: " + std::string(algorithm) + " needs " + std::string(needs) + ", but its inputs have " +
              to_string(first) + " and " + to_string(second));
}

void check_range(std::string_view algorithm, const shape& extents, int axis, long long first, long long last) {
  const std::string start = "sheen: " + std::string(algorithm);
  if (axis < 0 || axis >= extents.rank) {
    throw error(start + " is given axis " + std::to_string(axis) + ", which an array of " + to_string(extents) +
                " lacks");
  }
  if (first < 0 || first > last || last > extents.extents[axis]) {
    throw error(start + " is given [" + std::to_string(first) + ", " + std::to_string(last) +
                "), which is not within axis " + std::to_string(axis) + " of an array of " + to_string(extents));
  }
}

}  // namespace sheen::detail
