// The last passes of a scan and of a filter. Each run starts from what a scan of the runs' totals says came before it,
// so no group waits for another.
#pragma once

#include <span>
#include <type_traits>

#include <sheen/algorithms/kernels/reductions.hpp>

namespace sheen::algorithm_kernels {

/// A prefix adds up the largest trees that fit in it, from the first on. `total` is that before the run.
template <bool IsExclusive, class Sum, class Combine, class Input>
void scan_by_trees(std::span<Sum> out, std::span<const Sum> ends, const Combine& combine, Sum total, bool has_total,
                   int number, int length, const Input& in) {
  forest<Sum> done;
  auto starts = blank<block<Sum, tree_levels>>();  // The prefix before each tree.
  in.for_run(number, length, [&](int i, const auto& x) {
    constexpr int count = std::remove_cvref_t<decltype(x)>::count;
    auto sums = trees_in<Sum>(x, combine);
    const int level = done.template add<count>(sums.at[count - 1], combine);
    const Sum start = starts.at[level] = level > level_of<count> ? starts.at[level - 1] : total;
    for (int j = 0; j < count - 1; ++j) {
      if ((j & (j + 1)) != 0)
        sums.at[j] = combine(sums.at[(j & (j + 1)) - 1], sums.at[j]);
      else if (has_total || i > 0)
        sums.at[j] = combine(total, sums.at[j]);
    }
    Sum last = done.trees.at[level];
    if (done.count == length && number > 0)
      last = ends[number];
    else if (has_total || done.count != 1 << level)
      last = combine(start, last);
    sums.at[count - 1] = last;
    if constexpr (IsExclusive) {
      for (int j = count - 1; j > 0; --j) sums.at[j] = sums.at[j - 1];
      sums.at[0] = total;
    }
    total = last;
    store(&out[i], sums);
  });
}

/// `ends` has the total up to the end of each run, with the initial value. An exclusive scan must have one.
template <bool IsExclusive, class Sum, class Combine, class Input>[[= trusted]] void scan_runs(
    group<group_size> g, std::span<Sum> out, std::span<const Sum> ends, Combine combine, initial_value<Sum> initial,
    int length, Input in) {
  for (auto t : g.threads()) {
    const int number = (g.x * group_size) + t.x;
    if (number >= parts(in.count, length)) continue;
    Sum total = number > 0 ? ends[number - 1] : initial.value;
    if constexpr (is_by_tree<Sum, Combine>) {
      scan_by_trees<IsExclusive>(out, ends, combine, total, number > 0 || initial.is_given, number, length, in);
    } else {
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
}

/// What a filter's predicate says of an element. Their sum is the number that are kept.
template <class T> struct flagged {
  T value;
  bool is_kept;

  explicit operator int() const { return is_kept ? 1 : 0; }
};

template <class T, class Input>[[= trusted]] void compact_runs(group<group_size> g, std::span<T> out,
                                                               std::span<const int> ends, int length, Input in) {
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
