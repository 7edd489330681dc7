// A histogram of bytes. Each group counts in shared memory, where atomics are cheap, and adds its counts to the result.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <sheen/sheen.hpp>
#include <span>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

inline constexpr int bin_count = 256;
inline constexpr int bytes_per_group = 1 << 14;

// The result starts as zeros, and shared memory does not.
[[= sheen::kernel]] inline void count_bytes(sheen::group<bin_count> g, std::span<const std::uint8_t> values,
                                            std::span<int> totals) {
  const int first = g.x * bytes_per_group;
  const int end = std::min(first + bytes_per_group, static_cast<int>(values.size()));
  sheen::shared<int, bin_count> bins;

  for (auto t : g.threads()) bins[t] = 0;
  for (auto t : g.threads()) {
    for (int i = first + t.x; i < end; i += g.size)
      std::atomic_ref(bins[values[i]]).fetch_add(1, std::memory_order_relaxed);
  }
  for (auto t : g.threads()) std::atomic_ref(totals[t.x]).fetch_add(bins[t], std::memory_order_relaxed);
}

sheen::array<int> histogram(const sheen::array<std::uint8_t>& values, const target& on) {
  const int groups = pieces(values.extent(0), bytes_per_group);
  return (values | sheen::step<count_bytes>().over(bin_count).groups(groups)).run(on.device);
}

std::vector<int> host::histogram(std::span<const std::uint8_t> values) {
  std::vector<int> totals(bin_count);
  for (const std::uint8_t value : values) ++totals[value];
  return totals;
}

}  // namespace examples::kernels
