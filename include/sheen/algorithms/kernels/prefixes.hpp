// The last passes of a scan and of a filter. Each run starts from what a scan of the runs' totals says came before it,
// so no group waits for another.
#pragma once

#include <span>
#include <type_traits>

#include <sheen/algorithms/kernels/reductions.hpp>

namespace sheen::algorithm_kernels {

/// `ends` has the total up to the end of each run, with the initial value. An exclusive scan must have one.
template <bool IsExclusive, class Sum, class Combine, class Input>
void scan_runs(group<group_size> g, std::span<Sum> out, std::span<const Sum> ends, Combine combine,
               initial_value<Sum> initial, int length, Input in) {
  for (auto t : g.threads()) {
    const int number = (g.x * group_size) + t.x;
    if (number >= parts(in.count, length)) continue;
    Sum total = number > 0 ? ends[number - 1] : initial.value;
    in.for_run(number, length, [&](int i, const auto& x) {
      constexpr int count = std::remove_cvref_t<decltype(x)>::count;
      auto sums = blank<block<Sum, count>>();
      for (int j = 0; j < count; ++j) {
        Sum next = static_cast<Sum>(x.at[j]);
        if (j > 0 || i > 0 || initial.is_given) next = combine(total, next);
        sums.at[j] = IsExclusive ? total : next;
        total = next;
      }
      store(&out[i], sums);
    });
  }
}

/// What a filter's predicate says of an element. Their sum is the number that are kept.
template <class T> struct flagged {
  T value;
  bool is_kept;

  explicit operator int() const { return is_kept ? 1 : 0; }
};

template <class T, class Input>
void compact_runs(group<group_size> g, std::span<T> out, std::span<const int> ends, int length, Input in) {
  for (auto t : g.threads()) {
    const int number = (g.x * group_size) + t.x;
    if (number >= static_cast<int>(ends.size())) continue;
    int next = number > 0 ? ends[number - 1] : 0;
    const int end = ends[number];
    in.for_run(number, length, [&](int /*i*/, const auto& x) {
      for (int j = 0; j < x.count; ++j) {
        if (x.at[j].is_kept && next < end) out[next] = x.at[j].value;
        next += static_cast<int>(x.at[j]);
      }
    });
  }
}

}  // namespace sheen::algorithm_kernels
