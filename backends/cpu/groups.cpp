#include "cpu/groups.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "cpu/kernel_call.hpp"
#include "runtime/memory/rows.hpp"

namespace sheen::detail::cpu {

std::optional<contract_violation> run_groups(const launch& work) {
  const prepared_launch shared(work);
  for (const launch_output& each : work.outputs) {
    if (each.start == output_start::zeros) std::fill_n(each.array->write(), each.size(), std::byte{0});
  }
  const int count = work.groups.z * work.groups.y * work.groups.x;
  std::mutex mutex;
  std::optional<failure> failed;
  std::atomic<int> lowest = count;
  tbb::parallel_for(tbb::blocked_range<int>(0, count), [&](const auto& part) {
    kernel_call kernel(shared);
    for (int number = part.begin(); number < part.end() && number < lowest; ++number) {
      const host_position at = position_of(number, work.groups);
      kernel.move_to(at);
      if (kernel.run()) continue;
      const std::scoped_lock lock(mutex);
      if (number > lowest) return;
      lowest = number;
      failed = kernel.first_failure();
    }
  });
  return shared.finish(failed, lowest);
}

}  // namespace sheen::detail::cpu
