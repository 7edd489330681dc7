#include "cpu/tiling.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <deque>
#include <utility>

#include "cpu/band.hpp"
#include "runtime/backend.hpp"
#include "runtime/cores.hpp"

namespace sheen::detail::cpu {
namespace {

constexpr std::size_t longest_chain = 8;

// What a core's own cache holds with room to spare. A smaller array stays there anyway.
constexpr std::size_t cache_size = std::size_t{384} << 10;

// The bands on either side compute the slabs within reach too, so a band is this many times as thick.
constexpr int thickness_for_each_of_reach = 16;

constexpr int most_bands_for_each_thread = 4;

// In elements. A band calls its kernels for each slab.
constexpr int least_slab = 32;

// In bytes. A sweep would pad a copy of much of such a row for each row that reads it.
constexpr std::size_t short_row_size = 1024;

/// How many slabs of the first launch's output, on one side, a slab of the last one's depends on.
int reach_of(std::span<const launch> chain) {
  int reach = 0;
  for (const launch& work : chain) {
    for (const launch_argument& each : work.arguments) reach += each.is_produced ? each.read.window.radius[0] : 0;
  }
  return reach;
}

std::size_t kept_size(std::span<const launch> chain) {
  std::size_t size = 0;
  for (const launch& work : chain) {
    if (reads_in_place(work)) continue;
    for (const launch_argument& each : work.arguments)
      size += each.read.kind == read_kind::gather ? 0 : slab_layout(each).size();
  }
  return size;
}

// Rows at the edge of a band are computed twice, and would print twice.
bool can_share_bands(const launch& work) {
  return is_in_step(work) &&
         std::cmp_greater_equal(work.extents.count() / std::max(work.extents.extents[0], 1), least_slab) &&
         work.kernel->describe().report.prints.empty();
}

}  // namespace

bool gains_by_bands(std::span<const launch> chain) {
  if (chain.size() > longest_chain || !std::ranges::all_of(chain, can_share_bands)) return false;
  const shape& extents = chain[0].extents;
  const std::size_t saved = extents.count() * chain[chain.size() - 2].element_bytes();
  if (saved < cache_size && !gains_by_a_band(chain.back())) return false;
  const int thickness = extents.extents[0] / core_count();
  return thickness / thickness_for_each_of_reach >= std::max(reach_of(chain), 1) &&
         kept_size(chain) <= std::clamp(saved / 8 / core_count(), cache_size, 8 * cache_size);
}

bool gains_by_a_band(const launch& work) {
  const bool has_tall_window = std::ranges::any_of(work.arguments, [&](const launch_argument& each) {
    const int* radius = each.read.window.radius;
    return each.read.kind == read_kind::window && work.extents.rank > 1 && radius[0] > 0 &&
           radius[work.extents.rank - 1] > 0 && 2 * radius[0] * core_count() < work.extents.extents[0] / 4 &&
           work.extents.extents[work.extents.rank - 1] *
                   (each.read.plane_unit != 0 ? each.read.plane_unit : each.element_size) <=
               short_row_size;
  });
  return has_tall_window && can_share_bands(work) && kept_size({&work, 1}) <= 8 * cache_size;
}

bool run_in_bands(std::span<const launch> chain) {
  const launch& last = chain.back();
  const std::deque<prepared_launch> prepared(chain.begin(), chain.end());
  const target_run output = prepared.back().elements_of(0);
  const std::ptrdiff_t all = last.extents.extents[0];
  const std::ptrdiff_t threads = core_count();
  const std::ptrdiff_t each = all / threads / (4 * thickness_for_each_of_reach * std::max(reach_of(chain), 1));
  const std::ptrdiff_t bands = std::min(all, threads * std::clamp<std::ptrdiff_t>(each, 1, most_bands_for_each_thread));
  std::atomic<bool> holds = true;
  tbb::parallel_for(std::ptrdiff_t{0}, bands, [&](std::ptrdiff_t number) {
    band part(prepared);
    const auto first = static_cast<int>(all * number / bands);
    const auto end = static_cast<int>(all * (number + 1) / bands);
    if (!part.compute(first, end, output)) holds = false;
  });
  return holds;
}

}  // namespace sheen::detail::cpu
