#include "runtime/streams/balancer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace sheen::detail {
namespace {

// Below this, an item's time is that of a launch.
constexpr std::size_t least_bytes = 4096;

// A processor that is left out is tried again after so many times what the item is expected to take, which bounds the
// share of the stream's time that trials can waste.
constexpr double trial_interval = 64;

constexpr double weight_of_newest_time = 0.3;

double billed_bytes(std::size_t bytes) { return static_cast<double>(std::max(bytes, least_bytes)); }
std::size_t size_class(std::size_t bytes) { return (std::bit_width(std::max(bytes, least_bytes)) - 1) / 2; }

}  // namespace

double balancer::record::seconds_for(std::size_t bytes) const {
  return sizes[size_class(bytes)].seconds_a_byte * billed_bytes(bytes);
}

bool balancer::record::needs_trial(std::size_t bytes, double now) const {
  const double expected = seconds_for(bytes);
  if (expected == unknown) return under_way.size() < slots;
  return under_way.empty() && now - sizes[size_class(bytes)].last_given > trial_interval * expected;
}

void balancer::record::start(std::size_t bytes, double now) {
  if (under_way.empty()) busy_since = now;
  under_way.push_back(bytes);
  sizes[size_class(bytes)].last_given = now;
}

std::vector<std::optional<std::size_t>> balancer::assign(std::span<const std::size_t> waiting, double now) {
  // The seconds of work before each processor. While that is unknown, it gets no more.
  std::vector<double> backlog;
  for (const record& each : processors_) {
    double& seconds = backlog.emplace_back();
    for (const std::size_t bytes : each.under_way) seconds += each.seconds_for(bytes);
  }

  std::vector<std::optional<std::size_t>> takers;
  for (const std::size_t bytes : waiting) {
    std::optional<std::size_t> best;
    double soonest = unknown;
    for (std::size_t at = 0; at < processors_.size(); ++at) {
      if (backlog[at] == unknown) continue;
      const record& each = processors_[at];
      const double end = each.needs_trial(bytes, now) ? 0 : backlog[at] + each.seconds_for(bytes);
      if (end >= soonest) continue;
      best = at;
      soonest = end;
    }
    if (best) backlog[*best] += processors_[*best].seconds_for(bytes);
    // The rest of the plan is made again when more is known.
    const bool starts = best && processors_[*best].under_way.size() < slots;
    if (starts) processors_[*best].start(bytes, now);
    takers.push_back(starts ? best : std::nullopt);
  }
  return takers;
}

void balancer::finished(std::size_t processor, std::size_t bytes, double now) {
  record& own = processors_[processor];
  own.under_way.erase(std::ranges::find(own.under_way, bytes));
  const double measured = (now - std::exchange(own.busy_since, now)) / billed_bytes(bytes);
  // The first item also pays for compiling the kernels.
  if (!std::exchange(own.is_warm, true)) return;
  double& known = own.sizes[size_class(bytes)].seconds_a_byte;
  known = known == unknown ? measured : known + (weight_of_newest_time * (measured - known));
}

}  // namespace sheen::detail
