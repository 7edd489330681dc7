#include "vulkan/timestamps.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace sheen::detail::vulkan {

std::int64_t ticks_between(std::uint64_t from, std::uint64_t to, std::uint32_t valid_bits) {
  const std::uint32_t unused = 64 - valid_bits;
  return static_cast<std::int64_t>((to - from) << unused) >> unused;
}

std::vector<trace::moment> device_clock::on_host(const std::vector<std::uint64_t>& ticks, std::uint32_t valid_bits,
                                                 trace::moment submitted) {
  const std::scoped_lock lock(mutex_);
  const auto from_anchor = [&](std::uint64_t tick) {
    const double span = period_ * static_cast<double>(ticks_between(*anchor_, tick, valid_bits));
    return anchor_moment_ + std::chrono::nanoseconds(std::llround(span));
  };
  anchor_moment_ = anchor_ ? std::max(submitted, from_anchor(ticks.front())) : submitted;
  anchor_ = ticks.front();
  std::vector<trace::moment> moments(ticks.size());
  std::ranges::transform(ticks, moments.begin(), from_anchor);
  return moments;
}

batch_timer::batch_timer(const vk::raii::Device& device, std::uint32_t most_commands)
    : pool_(device, {.queryType = vk::QueryType::eTimestamp, .queryCount = 2 * most_commands}) {}

void batch_timer::start(std::vector<trace::label> labels) {
  labels_ = std::move(labels);
  submitted_ = trace::now();
}

void batch_timer::report(device_clock& clock, std::uint32_t valid_bits, int track) {
  const std::vector<trace::label> labels = std::exchange(labels_, {});
  if (labels.empty()) return;
  const auto count = static_cast<std::uint32_t>(2 * labels.size());
  const auto [outcome, ticks] = pool_.getResults<std::uint64_t>(0, count, count * sizeof(std::uint64_t),
                                                                sizeof(std::uint64_t), vk::QueryResultFlagBits::e64);
  if (outcome != vk::Result::eSuccess) return;
  const std::vector<trace::moment> moments = clock.on_host(ticks, valid_bits, submitted_);
  for (std::size_t at = 0; at < labels.size(); ++at)
    trace::add(track, labels[at], moments[2 * at], moments[(2 * at) + 1]);
}

}  // namespace sheen::detail::vulkan
