// Kernels that put elements where the data says.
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

/// The host checks again, because GCC 16.2 drops the `pre` of a template that comes from a precompiled header.
template <class Position> int checked_position(Position position, [[maybe_unused]] int count)
    pre(is_within(position, count)) {
  if constexpr (!primitives::on_device) contract_assert(is_within(position, count));
  return static_cast<int>(position);
}

/// For each position, one more than the index of the last element that names it. The result starts as zeros.
template <class Input>[[= trusted]] void claim_for_scatter(group<group_size> g, std::span<int> out, int count,
                                                           Input positions) {
  for (auto t : g.threads()) {
    const int i = (g.x * group_size) + t.x;
    if (i >= positions.count) continue;
    const auto position = positions[i];
    primitives::working_on(i);
    const int place = checked_position(position, count);
    if (is_within(position, count)) std::atomic_ref(out[place]).fetch_max(i + 1, std::memory_order_relaxed);
  }
}

template <class T, class Input>[[= trusted]] void take_claims(group<group_size> g, std::span<T> out,
                                                              std::span<const int> claims, Input values) {
  for (auto t : g.threads()) {
    const int i = (g.x * group_size) + t.x;
    if (i < static_cast<int>(out.size()) && claims[i] > 0) out[i] = values[claims[i] - 1];
  }
}

/// The lengths of a result's axes, and how far the source moves along each. The last axis is within an element.
struct stretching {
  static constexpr int axes = 5;
  int lengths[axes], strides[axes];
};

template <class Unit>[[= trusted]] void stretch_axes(group<group_size> g, std::span<Unit> out, std::span<const Unit> in,
                                                     stretching how) {
  for (auto t : g.threads()) {
    const int i = (g.x * group_size) + t.x;
    if (i >= static_cast<int>(out.size())) continue;
    int rest = i, place = 0;
    for (int axis = stretching::axes - 1; axis >= 0; --axis) {
      place += rest % how.lengths[axis] * how.strides[axis];
      rest /= how.lengths[axis];
    }
    out[i] = in[place];
  }
}

template <class T, class Input>[[= trusted]] void copy_runs(group<group_size> g, std::span<T> out, int offset,
                                                            int length, Input in) {
  for (auto t : g.threads()) {
    const int number = (g.x * group_size) + t.x;
    if (number >= parts(in.count, length)) continue;
    in.for_run(number, length, [&](int i, const auto& x) {
      for (int j = 0; j < x.count; ++j) out[offset + i + j] = x.at[j];
    });
  }
}

}  // namespace sheen::algorithm_kernels
