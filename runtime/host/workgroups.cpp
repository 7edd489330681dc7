#include "runtime/host/workgroups.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/diagnostics/report.hpp"

namespace sheen::detail::host {
namespace {

host_argument whole_array(const void* data, const shape& extents) {
  host_argument argument{};
  argument.data = data;
  argument.count = extents.count();
  std::ranges::copy(extents.extents, argument.extents);
  return argument;
}

}  // namespace

std::optional<contract_violation> run_groups(const launch& work, message_buffer* messages) {
  std::vector<host_argument> arguments;
  for (const launch_output& each : work.outputs) {
    std::byte* const output = each.array->write();
    arguments.push_back(whole_array(output, each.extents));
    if (each.start == output_start::zeros) std::fill_n(output, each.size(), std::byte{0});
  }
  for (const launch_argument& given : work.arguments) {
    arguments.push_back(whole_array(given.array ? given.array->read() : given.value.data(), given.extents));
  }
  const host_position groups = work.groups;
  std::mutex mutex;
  std::map<int, kernel_abi::check_site> failed;
  tbb::parallel_for(tbb::blocked_range<int>(0, groups.z * groups.y * groups.x), [&](const auto& part) {
    // One watch serves as many groups as hold, which for small ones is much the cheaper.
    for (int number = part.begin(); number != part.end(); ++number) {
      const auto site = watch({.buffer = messages, .order = static_cast<std::size_t>(number)}, [&] {
        for (; number != part.end(); ++number) {
          const int row = number / groups.x;
          work.kernel->host_group(arguments.data(), {.z = row / groups.y, .y = row % groups.y, .x = number % groups.x},
                                  groups);
        }
      });
      if (!site) break;
      const std::scoped_lock lock(mutex);
      failed.emplace(number, *site);
    }
  });
  if (failed.empty()) return std::nullopt;
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  const auto& [group, site] = *failed.begin();
  return violation_at(kernel, work.extents, as_described(site, kernel), {.element = {}, .group = group, .thread = {}});
}

}  // namespace sheen::detail::host
