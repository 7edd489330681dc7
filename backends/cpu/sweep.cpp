#include "cpu/sweep.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "cpu/cache_hints.hpp"
#include "runtime/cores.hpp"
#include "runtime/memory/rows.hpp"

namespace sheen::detail::cpu {
namespace {

// Keeps a padded copy small enough to stay in the cache.
constexpr int longest_run = 4096;

// In bytes read and written. The cores that share a cache commonly have 32 MiB, so little of a larger output would
// still be there for its reader. The C library's figure is of no use, since it may be the sum of a dozen such caches.
constexpr std::size_t most_cached_traffic = std::size_t{24} << 20;

// In bytes: the output that is computed between two copies past the cache, and how far ahead an input is asked for.
constexpr std::size_t usual_piece_size = 1024, largest_piece_size = 4096, prefetch_distance = 8192;

bool writes_past_cache(const launch& work) {
  std::size_t traffic = work.element_bytes();
  for (const launch_argument& each : work.arguments)
    traffic += each.read.kind == read_kind::gather ? 0 : each.element_size;
  return traffic * work.extents.count() > most_cached_traffic && is_flat(work) && work.outputs.size() == 1 &&
         work.outputs.front().plane_unit == 0 && cache_line * work.element_bytes() <= largest_piece_size;
}

}  // namespace

sweep::sweep(const prepared_launch& shared) : kernel(shared), spares_(shared.work->outputs.size()) {
  const launch& work = *shared.work;
  const bool flat = is_flat(work);
  const shape extents = flat ? as_one_row(work.extents) : work.extents;
  extents_ = three_axes(extents.extents, extents.rank, 1);
  kernel.work.row_length = interior_last_ = extents_.x;
  for (std::size_t at = 0; at < work.arguments.size(); ++at) {
    if (work.arguments[at].read.kind == read_kind::gather) continue;
    launch_argument given = work.arguments[at];
    if (flat) given.extents = extents;
    const neighbourhood& source = inputs_
                                      .emplace_back(at, extents.rank, neighbourhood(given),
                                                    std::vector<int>((2 * given.read.window.radius[0]) + 1))
                                      .source;
    interior_first_ = std::max(interior_first_, source.radius().x);
    interior_last_ = std::min(interior_last_, source.extents().x - source.radius().x);
  }
  if (interior_first_ == 0) return;
  interior_first_ = (interior_first_ + kernel.lanes - 1) / kernel.lanes * kernel.lanes;
  interior_last_ = interior_last_ / kernel.lanes * kernel.lanes;
  // A short row costs less than its three parts.
  if (interior_last_ - interior_first_ < 8 * kernel.lanes) interior_last_ = interior_first_;
}

int sweep::run_length(int x) const {
  if (x >= interior_last_ || interior_first_ >= interior_last_) return std::min(extents_.x - x, longest_run);
  return std::min((x < interior_first_ ? interior_first_ : interior_last_) - x, longest_run);
}

void sweep::locate(input& it, host_position at, int rows, int count, int overrun) {
  const auto [centre, plane_stride, row_stride] = it.source.locate(at, count, overrun, it.scratch, rows);
  const host_position radius = it.source.radius();
  for (int slab = 0; slab < std::ssize(it.slabs) && it.rank > 1; ++slab)
    it.slabs[slab] = static_cast<int>(slab * (it.rank > 2 ? plane_stride : row_stride));
  kernel.set_input(it.argument, centre + -((radius.z * plane_stride) + (radius.y * row_stride) + radius.x), row_stride,
                   it.slabs.data());
}

target_run sweep::spare_for(std::size_t output, const target_run& like) {
  if (!spares_[output]) spares_[output].emplace(kernel.lanes * like.element_size);
  return {spares_[output]->data(), like.element_size, like.unit, static_cast<std::size_t>(kernel.lanes)};
}

// The last vector of a run goes past its end. That is harmless where the next run overwrites it.
bool sweep::compute(std::size_t first, std::size_t last, std::span<const target_run> to, std::size_t room) {
  const int lanes = kernel.lanes;
  for (std::size_t next = first; next < last;) {
    const host_position at = position_of(next, extents_);
    const auto left = static_cast<int>(last - next);
    int count = std::min(run_length(at.x), left), rows = 1;
    int overrun = -count & (lanes - 1);
    bool is_spared = std::size_t{0} + count + overrun > left + room;
    if (count > lanes && (is_spared || (overrun > 0 && next + count + overrun >
                                                           std::size_t{1} * extents_.z * extents_.y * extents_.x))) {
      count -= lanes - overrun;
      overrun = 0;
      is_spared = false;
    }
    if (count == extents_.x) rows = std::clamp(std::min(left - overrun, longest_run) / count, 1, extents_.y - at.y);

    for (input& each : inputs_) locate(each, at, rows, count, overrun);
    const auto done = static_cast<std::ptrdiff_t>(next - first);
    for (std::size_t output = 0; output < to.size(); ++output)
      kernel.set_output(output, is_spared ? spare_for(output, to[output]) : to[output] + done, extents_.x);
    kernel.move_to(at);
    kernel.work.rows = rows;
    kernel.work.columns = count;
    kernel.work.first_element = static_cast<int>(next);
    if (!kernel.run()) return false;
    for (std::size_t output = 0; is_spared && output < to.size(); ++output)
      copy_elements(to[output] + done, spare_for(output, to[output]).readable(), count);
    next += std::size_t{1} * rows * count;
  }
  return true;
}

// A load that spans two recent stores would wait for every copy under way, so this loop builds no structs.
bool sweep::stream(std::size_t first, std::size_t last, const target_run& to) {
  // So many elements fill whole lines, whatever their size.
  const std::size_t length = cache_line * std::max<std::size_t>(usual_piece_size / (cache_line * to.element_size), 1);
  const std::size_t start = std::min((first + cache_line - 1) / cache_line * cache_line, last);
  const std::size_t end = last - ((last - start) % length);
  if (!compute(first, start, {&to, 1})) return false;

  alignas(cache_line) std::array<std::byte, largest_piece_size> piece;
  kernel.set_output(0, {piece.data(), to.element_size, to.unit, 0}, 0);
  kernel.work.columns = static_cast<int>(length);
  bool holds = true;
  for (std::size_t next = start; holds && next < end; next += length) {
    for (input& each : inputs_) {
      const source_run elements = each.source.elements() + static_cast<std::ptrdiff_t>(next);
      prefetch(elements.data, prefetch_distance, length * elements.unit);
      kernel.set_input(each.argument, elements, 0);
    }
    kernel.work.first_element = static_cast<int>(next);
    holds = kernel.run();
    copy_past_cache(to.data + ((next - first) * to.unit), piece.data(), length * to.unit);
  }
  finish_copies_past_cache();
  const target_run rest = to + static_cast<std::ptrdiff_t>(end - first);
  if (!holds) kernel.set_output(0, to, 0);  // To find the failure, it runs again when the piece is gone.
  return holds && compute(end, last, {&rest, 1});
}

std::optional<contract_violation> run_sweeps(const launch& work) {
  const prepared_launch shared(work);
  const std::size_t count = work.extents.count(), lanes = shared.program.lanes();
  const bool streams = writes_past_cache(work);
  std::vector<target_run> outputs;
  outputs.reserve(work.outputs.size());
  for (std::size_t at = 0; at < work.outputs.size(); ++at) outputs.push_back(shared.elements_of(at));
  std::mutex mutex;
  std::optional<failure> failed;
  std::atomic<std::size_t> lowest = count;
  const auto compute = [&](std::size_t first, std::size_t last) {
    if (first > lowest) return;
    sweep part(shared);
    std::vector<target_run> to = outputs;
    for (target_run& each : to) each = each + static_cast<std::ptrdiff_t>(first);
    if (streams ? part.stream(first, last, to.front()) : part.compute(first, last, to)) return;
    const std::scoped_lock lock(mutex);
    if (first > lowest) return;
    lowest = first;
    failed = part.kernel.first_failure();
  };
  if (count <= lanes) {
    compute(0, count);
  } else {
    const std::size_t vectors = (count + lanes - 1) / lanes;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, vectors, grain_for(count, core_count(), lanes) / lanes),
                      [&](const auto& part) { compute(part.begin() * lanes, std::min(part.end() * lanes, count)); });
  }
  return shared.finish(failed);
}

}  // namespace sheen::detail::cpu
