#include "runtime/host/workgroups.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <ranges>
#include <vector>

#include "runtime/diagnostics/report.hpp"
#include "runtime/interpreter/interpreter.hpp"
#include "runtime/memory/host_memory.hpp"

namespace sheen::detail::host {
namespace {

host_argument whole_array(const void* data, const shape& extents) {
  host_argument argument{};
  argument.data = data;
  argument.count = extents.count();
  std::ranges::copy(extents.extents, argument.extents);
  return argument;
}

// The host's loops do not say which thread or element they had come to, so the module runs those groups again.
contract_violation locate(const launch& work, const std::map<int, kernel_abi::check_site>& failed) {
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  try {
    const auto groups = std::views::keys(failed) | std::ranges::to<std::vector>();
    if (auto found = kernel.report.checks.empty() ? std::nullopt : interpreter::find_violation(work, groups))
      return *found;
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): the host's own account will do.
  }
  const auto& [group, site] = *failed.begin();
  return violation_at(kernel, work.extents, as_described(site, kernel), {.element = {}, .group = group, .thread = {}});
}

}  // namespace

std::optional<contract_violation> run_groups(const launch& work, message_buffer* messages) {
  launch again = work;
  std::vector<host_argument> arguments;
  for (launch_output& each : again.outputs) {
    std::byte* const output = each.array->write();
    arguments.push_back(whole_array(output, each.extents));
    if (each.start == output_start::zeros) std::fill_n(output, each.size(), std::byte{0});
    if (each.start != output_start::kept || work.kernel->describe().report.checks.empty()) continue;
    each.array = make_host_buffer(each.size());
    std::copy_n(output, each.size(), each.array->write());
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
  return locate(again, failed);
}

}  // namespace sheen::detail::host
