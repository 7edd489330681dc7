#include "runtime/host/sweep.hpp"

#include <algorithm>
#include <optional>

#include "runtime/memory/rows.hpp"

namespace sheen::detail::host {

host_argument whole_argument(const launch_argument& given) {
  host_argument made{};
  made.data = given.array ? given.array->read() : given.value.data();
  made.count = given.extents.count();
  std::ranges::copy(given.extents.extents, made.extents);
  return made;
}

std::vector<void*> places_of(const launch& work, std::span<std::byte* const> outputs, std::size_t element) {
  std::vector<void*> places(outputs.size());
  for (std::size_t at = 0; at < outputs.size(); ++at)
    places[at] = outputs[at] + (element * work.outputs[at].element.size);
  return places;
}

sweep::sweep(const launch& work) : kernel_(work.kernel) {
  const bool flat = is_flat(work);
  const shape extents = flat ? as_one_row(work.extents) : work.extents;
  extents_ = three_axes(extents.extents, extents.rank, 1);
  origin_ = three_axes(shape{.extents = {work.origin}}.extents, extents.rank, 0);
  arguments_.reserve(work.arguments.size());
  for (launch_argument given : work.arguments) {
    arguments_.push_back(whole_argument(given));
    if (flat) given.extents = extents;
    if (given.read.kind != read_kind::gather)
      inputs_.push_back({.argument = arguments_.size() - 1, .source = neighbourhood(given)});
  }
}

std::optional<kernel_abi::check_site> sweep::compute(std::size_t first, std::size_t last,
                                                     std::vector<void*> destinations, message_route route) const {
  constexpr int longest_run = 4096;  // Of which a padded copy may be made.
  std::vector<host_argument> arguments = arguments_;
  std::vector<std::optional<host_block>> scratch(inputs_.size());
  return watch(route, [&] {
    while (first < last) {
      const host_position at = position_of(first, extents_);
      const int count = std::min({extents_.x - at.x, static_cast<int>(last - first), longest_run});
      for (std::size_t input = 0; input < inputs_.size(); ++input) {
        const located_run found = inputs_[input].source.locate(at, count, 0, scratch[input]);
        host_argument& argument = arguments[inputs_[input].argument];
        argument.data = found.centre.data;
        argument.plane_stride = found.plane_stride;
        argument.row_stride = found.row_stride;
      }
      kernel_->host_loop(destinations.data(), arguments.data(),
                         {.z = at.z + origin_.z, .y = at.y + origin_.y, .x = at.x + origin_.x}, count);
      for (std::size_t output = 0; output < destinations.size(); ++output)
        destinations[output] = static_cast<std::byte*>(destinations[output]) + (count * kernel_->outputs[output].size);
      first += count;
    }
  });
}

}  // namespace sheen::detail::host
