#include "runtime/graph/trips_ahead.hpp"

#include <algorithm>
#include <utility>

namespace sheen::detail {

// Each keeps its state. One that has much of it takes long enough to hide the host's turn.
trips_ahead::trips_ahead(backend& device, bool may_run_ahead, const array_list& state) : device_(&device) {
  constexpr std::size_t most_trips = 8, room = std::size_t{1} << 27;
  std::size_t bytes = 1;
  for (const untyped_array& each : state) bytes += each.count() * each.element_size();
  if (may_run_ahead && device.info().kind != device_kind::cpu && bytes < device.memory_budget() / 8)
    most_ = std::clamp<std::size_t>(std::min<std::uint64_t>(room, device.memory_budget() / 8) / bytes, 1, most_trips);
}

std::optional<array_list> trips_ahead::add(array_list state, const untyped_array& test) {
  if (!device_->computes()) return std::nullopt;
  waiting_.push_back({.state = std::move(state), .test = test.downloaded()});
  if (++added_ % ((most_ / 2) + 1) == 0) device_->submit();
  return look_back(most_);
}

std::optional<array_list> trips_ahead::look_back(std::size_t left) {
  while (waiting_.size() > left) {
    trip oldest = std::move(waiting_.front());
    waiting_.pop_front();
    // Were this to throw, the later trips would say nothing.
    std::deque<trip> later = std::exchange(waiting_, {});
    if (!*static_cast<const bool*>(oldest.test.read())) return std::move(oldest.state);
    waiting_ = std::move(later);
  }
  return std::nullopt;
}

}  // namespace sheen::detail
