#include "runtime/groups.hpp"

#include "cpu/neighbourhood.hpp"

namespace sheen::detail {

host_position count_groups(const operation& kernel, const step_state& state, const shape& input, const shape& result) {
  shape groups = state.groups;
  if (kernel.groups == extents_from::function) groups = kernel.count_groups(state.groups_function->get(), input);
  if (kernel.groups == extents_from::input) {
    groups = kernel.group.rank == 1 ? shape{.rank = 1, .extents = {static_cast<int>(result.count())}} : result;
    for (int axis = 0; axis < groups.rank; ++axis) {
      groups.extents[axis] = (groups.extents[axis] + kernel.group.extents[axis] - 1) / kernel.group.extents[axis];
    }
  }
  return cpu::three_axes(groups.extents, groups.rank, 1);
}

}  // namespace sheen::detail
