// One pass of a radix sort from the lowest digit up, and one of a merge sort. Both are stable.
#pragma once

#include <span>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/algorithms/kernels/orders.hpp>
#include <sheen/group.hpp>

namespace sheen::algorithm_kernels {

/// Each run has a counter for each digit, in shared memory. So a group has few runs, or a digit few bits.
inline constexpr int radix_counters = 2048;

struct radix_pass {
  int shift;
  int mask;     ///< Of a digit.
  int flipped;  ///< The mask again for a descending order, or else zero.
  int length, runs, runs_in_group;

  template <class Key> [[nodiscard]] int digit_of(Key key) const {
    return (static_cast<int>(ordered_bits(key) >> shift) & mask) ^ flipped;
  }
};

/// Gives `[digit, run]`, whose exclusive scan says where each run's elements of each digit go.
template <class KeyOf, class Input>[[= trusted]] void count_digits(group<group_size> g, std::span<int> out,
                                                                   KeyOf key_of, radix_pass pass, Input in) {
  shared<int, radix_counters> counts;
  for (auto t : g.threads()) {
    const int number = (g.x * pass.runs_in_group) + t.x;
    if (t.x >= pass.runs_in_group || number >= pass.runs) continue;
    for (int digit = 0; digit <= pass.mask; ++digit) counts[(digit * pass.runs_in_group) + t.x] = 0;
    in.for_run(number, pass.length, [&](int /*i*/, const auto& x) {
      for (int j = 0; j < x.count; ++j) ++counts[(pass.digit_of(key_of(x.at[j])) * pass.runs_in_group) + t.x];
    });
    for (int digit = 0; digit <= pass.mask; ++digit)
      out[(digit * pass.runs) + number] = counts[(digit * pass.runs_in_group) + t.x];
  }
}

template <class T, class KeyOf, class Input>[[= trusted]] void place_digits(group<group_size> g, std::span<T> out,
                                                                            std::span<const int> starts, KeyOf key_of,
                                                                            radix_pass pass, Input in) {
  shared<int, radix_counters> next;
  for (auto t : g.threads()) {
    const int number = (g.x * pass.runs_in_group) + t.x;
    if (t.x >= pass.runs_in_group || number >= pass.runs) continue;
    for (int digit = 0; digit <= pass.mask; ++digit)
      next[(digit * pass.runs_in_group) + t.x] = starts[(digit * pass.runs) + number];
    in.for_run(number, pass.length, [&](int /*i*/, const auto& x) {
      for (int j = 0; j < x.count; ++j)
        out[next[(pass.digit_of(key_of(x.at[j])) * pass.runs_in_group) + t.x]++] = x.at[j];
    });
  }
}

/// A point in a merge: the result before `at` takes the elements before `a` of one piece, and before `b` of the other.
struct merge_point {
  int at, a, b;
};

/// Finds the point at `at` by bisection. Whatever `less` says, it lies between the two others in both pieces.
template <class T, class Less>
merge_point point_between(merge_point from, merge_point to, int at, std::span<const T> in, const Less& less) {
  const int taken = at - from.at;
  int a = from.a + taken - least(taken, to.b - from.b);
  for (int high = from.a + least(taken, to.a - from.a); a < high;) {
    const int probe = a + ((high - a) >> 1);
    if (less(in[from.b + (taken - (probe - from.a)) - 1], in[probe]))
      high = probe;
    else
      a = probe + 1;
  }
  return {at, a, from.b + (taken - (a - from.a))};
}

/// Merges sorted pieces of `width` elements in pairs, where `width` is a power of two. Each thread writes a run.
///
/// Points that were found each by itself could cross if `less` is no strict weak order, and elements would be lost and
/// repeated. So all threads halve a pair's runs in the same way, and each follows the halves down to its own.
template <class T, class Less>[[= trusted]] void merge_pairs(group<group_size> g, std::span<T> out,
                                                             std::span<const T> in, Less less, int width, int length) {
  const int count = static_cast<int>(in.size());
  for (auto t : g.threads()) {
    const int number = (g.x * group_size) + t.x;
    if (number >= parts(count, length)) continue;
    int next = number * length;
    const int end = next + least(length, count - next);
    while (next < end) {
      const int left = next & -width & ~width;
      const int middle = left + least(width, count - left);
      const int right = middle + least(width, count - middle);
      merge_point from{left, left, middle}, to{right, middle, right};
      while (from.at < next || to.at > end) {
        const int half = ((from.at / length) + 1 + ((to.at - 1) / length)) >> 1;
        const merge_point found = point_between(from, to, half * length, in, less);
        if (found.at <= next)
          from = found;
        else
          to = found;
      }
      for (int a = from.a, b = from.b; next < to.at; ++next) {
        const bool takes_b = a == to.a || (b < to.b && less(in[b], in[a]));
        out[next] = in[takes_b ? b : a];
        a += takes_b ? 0 : 1;
        b += takes_b ? 1 : 0;
      }
    }
  }
}

}  // namespace sheen::algorithm_kernels
