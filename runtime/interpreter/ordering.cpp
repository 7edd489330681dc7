#include "runtime/interpreter/ordering.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include <sheen/error.hpp>

namespace sheen::detail::interpreter {

ordering::ordering(int invocations, int subgroup_size)
    : subgroup_shift_(std::countr_zero(static_cast<unsigned>(subgroup_size))),
      subgroup_barriers_(subgroup_of(invocations - 1) + 1),
      events_(1),
      known_(invocations) {}

void ordering::begin_group() {
  group_start_ = group_barrier_ = tick();
  group_starts_.push_back(group_start_);
  std::ranges::fill(known_, 0);
}

void ordering::group_barrier() {
  group_barrier_ = tick();
  share_knowledge(0, known_.size());
}

void ordering::subgroup_barrier(int subgroup) {
  subgroup_barriers_[subgroup] = tick();
  share_knowledge(subgroup << subgroup_shift_, 1 << subgroup_shift_);
}

void ordering::acquire(int thread, address place, bool is_shared) {
  known_[thread] = united(known_[thread], latest_release(place, is_shared));
}

void ordering::release(int thread, address place, bool is_shared) {
  const std::uint32_t made = add_event(horizon_of(thread), known_[thread], latest_release(place, is_shared));
  releases_[place] = made;
  tick();
}

std::size_t ordering::group_of(access made) const {
  return std::ranges::upper_bound(group_starts_, made.time) - group_starts_.begin() - 1;
}

std::uint32_t ordering::tick() {
  if (++now_ == 0) throw error("sheen: the checked device cannot follow 2^32 barriers and releases in one launch");
  return now_;
}

std::uint32_t ordering::add_event(horizon released, std::uint32_t first, std::uint32_t second) {
  events_.push_back({.time = now_, .released = released, .parents = {first, second}});
  return events_.size() - 1;
}

std::uint32_t ordering::united(std::uint32_t first, std::uint32_t second) {
  const auto [older, newer] = std::minmax(first, second);
  if (older == 0 || older == newer || std::ranges::contains(events_[newer].parents, older)) return newer;
  return add_event({.group_start = group_start_}, older, newer);
}

// The same address in shared memory is another object in each group.
std::uint32_t ordering::latest_release(address place, bool is_shared) const {
  const auto found = releases_.find(place);
  return found == releases_.end() || (is_shared && events_[found->second].time < group_start_) ? 0 : found->second;
}

void ordering::share_knowledge(std::size_t first_thread, std::size_t count) {
  if (events_.size() == 1) return;
  const std::span threads = std::span(known_).subspan(first_thread, count);
  std::uint32_t all = 0;
  for (const std::uint32_t each : threads) all = united(all, each);
  std::ranges::fill(threads, all);
}

// Only a release that the same group made afterwards can have published an access.
bool ordering::has_learnt(std::uint32_t known, access earlier) {
  if (known != searched_) {
    events_[known].ancestor_of = searched_ = known;
    search_position_ = known + 1;
  }
  const std::size_t first = std::ranges::lower_bound(events_, earlier.time, {}, &event::time) - events_.begin();
  while (search_position_ > first) {
    const event& reached = events_[--search_position_];
    if (reached.ancestor_of != known) continue;
    for (const std::uint32_t parent : reached.parents) events_[parent].ancestor_of = known;
  }
  for (std::size_t at = first; at <= known && events_[at].released.group_start <= earlier.time; ++at) {
    if (events_[at].ancestor_of == known && sees(events_[at].released, earlier)) return true;
  }
  return false;
}

}  // namespace sheen::detail::interpreter
