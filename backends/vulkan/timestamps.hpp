// A device's timestamps, as spans of the trace.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/diagnostics/trace.hpp"
#include "vulkan/api.hpp"

namespace sheen::detail::vulkan {

/// From one timestamp to another, either of which may have wrapped around.
std::int64_t ticks_between(std::uint64_t from, std::uint64_t to, std::uint32_t valid_bits);

/// Puts timestamps on the host's clock. No batch starts before it is submitted, so each gives a bound on how far the
/// clocks are apart. The tightest so far is off by the least time that a batch has taken to start.
class device_clock {
 public:
  explicit device_clock(float nanoseconds_in_a_tick) : period_(nanoseconds_in_a_tick) {}

  /// `ticks` are those of one batch, in order.
  std::vector<trace::moment> on_host(const std::vector<std::uint64_t>& ticks, std::uint32_t valid_bits,
                                     trace::moment submitted);

 private:
  double period_;
  std::mutex mutex_;
  std::optional<std::uint64_t> anchor_;  // A timestamp, and the earliest that it can have been taken.
  trace::moment anchor_moment_;
};

/// The timestamps of the batch that one command buffer holds.
class batch_timer {
 public:
  batch_timer(const vk::raii::Device& device, std::uint32_t most_commands);

  [[nodiscard]] const vk::raii::QueryPool& pool() const { return pool_; }

  /// Just before the batch is submitted.
  void start(std::vector<trace::label> labels);

  /// Once it has finished. Does nothing a second time.
  void report(device_clock& clock, std::uint32_t valid_bits, int track);

 private:
  vk::raii::QueryPool pool_;
  std::vector<trace::label> labels_;
  trace::moment submitted_;
};

}  // namespace sheen::detail::vulkan
