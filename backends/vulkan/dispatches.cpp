#include "vulkan/dispatches.hpp"

#include <algorithm>

namespace sheen::detail::vulkan {

std::vector<dispatch_part> split_launch(const kernel_abi::kernel_description& kernel, const launch& work,
                                        std::uint32_t group_size, invocation_shape shape, double instructions,
                                        const adapter& device) {
  // So many run at once, and fewer would end no sooner.
  constexpr double fewest_groups = 32;
  const std::uint64_t each = std::uint64_t{group_size} * shape.elements();
  const group_triple all =
      kernel.workgroup.is_workgroup_kernel
          ? group_triple{static_cast<std::uint32_t>(work.groups.x), static_cast<std::uint32_t>(work.groups.y),
                         static_cast<std::uint32_t>(work.groups.z)}
          : group_triple{static_cast<std::uint32_t>((invocation_count(work, shape) + group_size - 1) / group_size), 1,
                         1};
  group_triple most{};
  const double load = static_cast<double>(each) *
                      std::max(1.0 / elements_in_a_batch, instructions / instructions_in_a_batch(device.info.kind));
  auto room = static_cast<std::uint64_t>(std::max(1 / load, fewest_groups));
  for (std::size_t axis = 0; axis < most.size(); ++axis) {
    most[axis] = static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(std::min<std::uint64_t>(room, all[axis]), 1, device.max_group_count[axis]));
    room /= most[axis];
  }
  std::vector<dispatch_part> parts;
  for (std::uint32_t z = 0; z < all[2]; z += most[2]) {
    for (std::uint32_t y = 0; y < all[1]; y += most[1]) {
      for (std::uint32_t x = 0; x < all[0]; x += most[0]) {
        const group_triple count{std::min(most[0], all[0] - x), std::min(most[1], all[1] - y),
                                 std::min(most[2], all[2] - z)};
        const std::uint64_t groups = std::uint64_t{count[0]} * count[1] * count[2];
        // A part that leaves no room for another group ends its batch.
        parts.push_back({.first = {x, y, z},
                         .count = count,
                         .elements = each * groups,
                         .load = load * (static_cast<double>(groups) + 0.999)});
      }
    }
  }
  return parts;
}

}  // namespace sheen::detail::vulkan
