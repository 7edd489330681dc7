// Kernels that count elements by their bins.
#pragma once

#include <atomic>
#include <span>
#include <type_traits>

#include <sheen/algorithms/kernels/orders.hpp>
#include <sheen/algorithms/kernels/placement.hpp>
#include <sheen/detail/runtime/bin_edges.hpp>

namespace sheen::algorithm_kernels {

inline constexpr int shared_bins = 2048;

/// The result starts as zeros. `bin_of` may give any integer.
template <class Input, class BinOf>
void count_into(group<group_size> g, std::span<int> out, int length, const Input& in, const BinOf& bin_of) {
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
        const auto found = bin_of(x.at[j]);
        const int bin = static_cast<int>(found);
        if (is_within(found, own_bins))
          std::atomic_ref(counts[bin]).fetch_add(1, std::memory_order_relaxed);
        else if (is_within(found, bins))
          std::atomic_ref(out[bin]).fetch_add(1, std::memory_order_relaxed);
      }
    });
  }
  for (auto t : g.threads()) {
    for (int bin = t.x; bin < own_bins; bin += group_size) {
      if (counts[bin] != 0) std::atomic_ref(out[bin]).fetch_add(counts[bin], std::memory_order_relaxed);
    }
  }
}

template <class Input>[[= trusted]] void count_bins(group<group_size> g, std::span<int> out, int length, Input in) {
  count_into(g, out, length, in, [](auto x) { return x; });
}

/// The bin of a number, or -1. Arithmetic only guesses it. The edges decide, and as `ordered_bits` they compare
/// exactly, also on a device that flushes subnormals.
template <class Number>
int bin_between(Number x, std::span<const bits_for<Number>> edges, const bin_estimate<Number>& estimate) {
  using real = bin_estimate<Number>::real;
  const bits_for<Number> key = ordered_bits(x);
  if (key < estimate.first || key > estimate.last) return -1;
  real distance{};
  if constexpr (std::is_floating_point_v<Number>)
    distance = x - estimate.origin;
  else
    distance = static_cast<real>(key - estimate.first);
  const real guess = (distance * estimate.scale) + estimate.offset;
  int high = static_cast<int>(edges.size()) - 2;
  int bin = guess < static_cast<real>(high) ? static_cast<int>(guess) : high;
  if (key - edges[bin] < edges[bin + 1] - edges[bin]) return bin;
  for (bin = 0; bin < high;) {
    const int probe = high - ((high - bin) >> 1);
    if (edges[probe] <= key)
      bin = probe;
    else
      high = probe - 1;
  }
  return bin;
}

template <class Number, class Input>[[= trusted]] void count_between(group<group_size> g, std::span<int> out,
                                                                     std::span<const bits_for<Number>> edges,
                                                                     bin_estimate<Number> estimate, int length,
                                                                     Input in) {
  count_into(g, out, length, in, [&](const auto& x) { return bin_between(static_cast<Number>(x), edges, estimate); });
}

}  // namespace sheen::algorithm_kernels
