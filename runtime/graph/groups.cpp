#include "runtime/graph/groups.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include <sheen/error.hpp>

namespace sheen::detail {
namespace {

void check_default(const operation& kernel, const shape& groups, const shape& result, std::size_t most_read) {
  using kernel_abi::writers;
  const writers who = kernel.kernel->describe().workgroup.result_writers;
  const std::size_t launched = groups.count() * kernel.group.count();
  if (who == writers::threads || launched >= most_read || result.count() == 0) return;
  if (who == writers::groups && groups.count() >= result.count()) return;
  throw error(std::format(
      "sheen: kernel '{}' {}, so it needs groups(): a thread for each element of its result would be only {} threads "
      "for an input of {} elements",
      kernel.name, who == writers::anyone ? "accumulates or scatters" : "writes its result once for each group",
      launched, most_read));
}

}  // namespace

host_position count_groups(const operation& kernel, const step_state& state, const shape& input,
                           std::span<const pass_result> outputs, std::size_t most_read) {
  shape groups = state.extents_by(kernel.groups, input);
  if (kernel.groups.from == extents_from::input) {
    const auto weight = [&](const pass_result& each) {
      return std::pair(kernel.group.rank == 1 || each.extents.rank == kernel.group.rank, each.extents.count());
    };
    const shape& largest = std::ranges::max_element(outputs, {}, weight)->extents;
    groups = kernel.group.rank == 1 ? shape{.rank = 1, .extents = {static_cast<int>(largest.count())}} : largest;
    for (int axis = 0; axis < groups.rank; ++axis) {
      groups.extents[axis] = (groups.extents[axis] + kernel.group.extents[axis] - 1) / kernel.group.extents[axis];
    }
    check_default(kernel, groups, largest, most_read);
  }
  return three_axes(groups.extents, groups.rank, 1);
}

}  // namespace sheen::detail
