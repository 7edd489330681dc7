#include "runtime/host/stages.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "runtime/cores.hpp"
#include "runtime/diagnostics/report.hpp"
#include "runtime/host/sweep.hpp"
#include "runtime/memory/rows.hpp"

namespace sheen::detail::host {
namespace {

/// Elements of which the first to fail does so at this check.
struct failed_range {
  std::size_t first = 0, last = 0;
  kernel_abi::check_site site = {};
};

// The loop does not say how far it came, since counting would slow it. Stages have no effects, so they can run again.
std::size_t first_to_fail(const launch& work, const sweep& elements, failed_range range,
                          std::span<std::byte* const> outputs) {
  while (range.last - range.first > 1) {
    const std::size_t middle = range.first + ((range.last - range.first) / 2);
    (elements.compute(range.first, middle, places_of(work, outputs, range.first)) ? range.last : range.first) = middle;
  }
  return range.first;
}

}  // namespace

std::optional<contract_violation> run_stages(const launch& work, message_buffer* messages) {
  const sweep elements(work);
  const std::size_t count = work.extents.count();
  std::vector<std::byte*> outputs;
  outputs.reserve(work.outputs.size());
  for (const launch_output& each : work.outputs) outputs.push_back(each.array->write());
  std::mutex mutex;
  failed_range lowest;
  std::atomic<std::size_t> lowest_start = count;
  const auto compute = [&](std::size_t first, std::size_t last) {
    if (first > lowest_start) return;
    const auto failed =
        elements.compute(first, last, places_of(work, outputs, first), {.buffer = messages, .order = first});
    if (!failed) return;
    const std::scoped_lock lock(mutex);
    if (first > lowest_start) return;
    lowest = {.first = first, .last = last, .site = *failed};
    lowest_start = first;
  };
  if (count == 1) {
    compute(0, 1);
  } else {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain_for(count, core_count(), 1)),
                      [&](const auto& part) { compute(part.begin(), part.end()); });
  }
  if (lowest_start == count) return std::nullopt;
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  return violation_at(kernel, work.extents, as_described(lowest.site, kernel),
                      {.element = first_to_fail(work, elements, lowest, outputs), .group = {}, .thread = {}});
}

}  // namespace sheen::detail::host
