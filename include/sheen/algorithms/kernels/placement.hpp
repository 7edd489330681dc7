// Kernels that put elements, or count them, where the data says.
#pragma once

#include <atomic>
#include <span>
#include <type_traits>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/group.hpp>

namespace sheen::algorithm_kernels {

/// A negative position converts to one that is too large.
template <class Position> bool is_within(Position position, int count) {
  return static_cast<std::make_unsigned_t<decltype(position + 0)>>(position) < static_cast<unsigned>(count);
}

inline constexpr int shared_bins = 2048;

/// The result starts as zeros.
template <class Input> void count_bins(group<group_size> g, std::span<int> out, int length, Input in) {
  const int bins = static_cast<int>(out.size());
  const int own_bins = least(bins, shared_bins);
  shared<int, shared_bins> counts;
  for (auto t : g.threads()) {
    for (int bin = t.x; bin < own_bins; bin += group_size) counts[bin] = 0;
  }
  for (auto t : g.threads()) {
    const int number = (g.x * group_size) + t.x;
    if (number >= parts(in.count, length)) continue;
    in.for_run(number, length, [&](int /*i*/, const auto& x) {
      for (int j = 0; j < x.count; ++j) {
        const int bin = static_cast<int>(x.at[j]);
        if (is_within(x.at[j], own_bins)) {
          // The host runs a group's threads in turn.
          if constexpr (primitives::on_device)
            std::atomic_ref(counts[bin]).fetch_add(1, std::memory_order_relaxed);
          else
            ++counts[bin];
        } else if (is_within(x.at[j], bins)) {
          std::atomic_ref(out[bin]).fetch_add(1, std::memory_order_relaxed);
        }
      }
    });
  }
  for (auto t : g.threads()) {
    for (int bin = t.x; bin < own_bins; bin += group_size) {
      if (counts[bin] != 0) std::atomic_ref(out[bin]).fetch_add(counts[bin], std::memory_order_relaxed);
    }
  }
}

/// For each position, one more than the index of the last element that names it. The result starts as zeros.
template <class Input> void claim_positions(group<group_size> g, std::span<int> out, Input positions) {
  for (auto t : g.threads()) {
    const int i = (g.x * group_size) + t.x;
    if (i >= positions.count) continue;
    const auto position = positions[i];
    if (is_within(position, static_cast<int>(out.size())))
      std::atomic_ref(out[static_cast<int>(position)]).fetch_max(i + 1, std::memory_order_relaxed);
  }
}

template <class T, class Input>
void take_claims(group<group_size> g, std::span<T> out, std::span<const int> claims, Input values) {
  for (auto t : g.threads()) {
    const int i = (g.x * group_size) + t.x;
    if (i < static_cast<int>(out.size()) && claims[i] > 0) out[i] = values[claims[i] - 1];
  }
}

template <class T, class Input>
void copy_runs(group<group_size> g, std::span<T> out, int offset, int length, Input in) {
  for (auto t : g.threads()) {
    const int number = (g.x * group_size) + t.x;
    if (number >= parts(in.count, length)) continue;
    in.for_run(number, length, [&](int i, const auto& x) {
      for (int j = 0; j < x.count; ++j) out[offset + i + j] = x.at[j];
    });
  }
}

}  // namespace sheen::algorithm_kernels
