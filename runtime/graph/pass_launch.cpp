#include <sheen/detail/runtime/pass_launch.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include <sheen/detail/runtime/value_parts.hpp>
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

// A copy must be cleared and added up, so there are only as many as the elements repay. On a processor, the longer
// the kernel's code, the more numbers an element repays.
accumulation_plan passes::plan_accumulation(const kernel_entry& kernel, int count, std::size_t numbers) const {
  constexpr int threads = 128, least_work = 4096, longest_chunk = 2048, most_copies = 64;
  const std::size_t worth = is_native() ? std::max<std::size_t>(kernel.vectors().code.size() / 8, 8) : 1;
  const auto repaid =
      static_cast<int>(std::min<std::size_t>(worth * count / (std::max<std::size_t>(numbers, least_work)),
                                             kernel_abi::element_count_limit / std::max<std::size_t>(numbers, 1)));
  // A GPU's atomic operations are slow only where many meet.
  const int wanted = is_gpu()      ? static_cast<int>(std::min<std::size_t>((1 << 16) / (numbers + 1), most_copies))
                     : is_native() ? core_count()
                                   : busy_groups();
  const int copies = std::max(std::min(wanted, repaid), 1);
  const int shares = is_native() ? copies : busy_groups();
  const int length =
      is_gpu() ? chunk_length(count, threads, longest_chunk) : ((count / shares / threads) + 1) * threads;
  return {.groups = (count / length) + (count % length != 0 ? 1 : 0), .length = length, .copies = copies};
}

int passes::last_count(const untyped_array& counts, int most) const {
  return device_->computes() ? static_cast<const int*>(counts.read())[counts.count() - 1] : most;
}

untyped_array passes::launch(const kernel_entry& kernel, pass_result result, int groups,
                             std::initializer_list<pass_argument> arguments) const {
  untyped_array made;
  launch(kernel, {&result, 1}, groups, arguments, &made);
  return made;
}

void passes::launch(const kernel_entry& kernel, std::span<pass_result> results, int groups,
                    std::initializer_list<pass_argument> arguments, untyped_array* made) const {
  std::vector<pending_argument> pending;
  std::vector<std::vector<std::byte>> packed;
  std::array<int, 3> extents{};
  for (const pass_argument& each : arguments) {
    if (each.parts != nullptr) {
      for (const held_array& held : each.parts->arrays) pending.push_back({.array = held.in(each.value)});
      if (each.parts->packed_size > 0)
        pending.push_back({.value = packed.emplace_back(each.parts->packed(each.value))});
      continue;
    }
    if (each.value == nullptr && each.array == nullptr && each.input == nullptr) {
      pending.append_range(bound_->list);
      continue;
    }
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
  std::ranges::move(launch_groups(*device_, kernel, results, {.z = 1, .y = 1, .x = groups}, pending), made);
}

shape fitted_shape(std::span<const long long> wanted, const shape& input) {
  std::vector<long long> extents(std::from_range, wanted);
  if (std::ranges::count(extents, -1) == 1) {
    long long& open = *std::ranges::find(extents, -1);
    open = 1;
    open = static_cast<long long>(input.count() / std::max<std::size_t>(checked_shape(extents).count(), 1));
  }
  const shape result = checked_shape(extents);
  if (result.count() == input.count()) return result;
  std::string asked;
  for (const long long each : wanted) asked += (asked.empty() ? "" : " x ") + std::to_string(each);
  throw error("sheen: reshape cannot turn " + std::to_string(input.count()) + " elements into " + asked);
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
