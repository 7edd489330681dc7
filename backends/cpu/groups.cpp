#include "cpu/groups.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <span>
#include <utility>

#include "cpu/kernel_call.hpp"
#include "runtime/memory/rows.hpp"

namespace sheen::detail::cpu {
namespace {

/// Threads split it as they split the groups, so each part tends to stay in the cache of the core that updates it.
void clear(std::span<std::byte> bytes) {
  constexpr std::size_t grain = std::size_t{1} << 17;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, bytes.size(), grain),
                    [&](const auto& part) { std::fill_n(&bytes[part.begin()], part.size(), std::byte{0}); });
}

}  // namespace

std::optional<contract_violation> run_groups(const launch& work) {
  const prepared_launch shared(work);
  for (const launch_output& each : work.outputs) {
    if (each.start == output_start::zeros) clear({each.array->write(), each.size()});
  }
  const int count = work.groups.z * work.groups.y * work.groups.x;
  std::mutex mutex;
  std::optional<failure> failed;
  int failed_group = count;
  std::atomic<int> last = count;
  tbb::parallel_for(tbb::blocked_range<int>(0, count), [&](const auto& part) {
    kernel_call kernel(shared);
    for (int number = part.begin(); number < part.end() && number < last; ++number) {
      const host_position at = position_of(number, work.groups);
      kernel.move_to(at);
      if (kernel.run()) continue;
      const std::scoped_lock lock(mutex);
      const failure found = kernel.first_failure();
      // Only where the kernel names its elements can a later group have an earlier failure.
      const auto rank = [](const failure& it, int group) { return std::pair(it.element, group); };
      if (failed && rank(*failed, failed_group) < rank(found, number)) continue;
      failed = found;
      failed_group = number;
      if (found.element < 0) last = number;
    }
  });
  return shared.finish(failed, failed_group);
}

}  // namespace sheen::detail::cpu
