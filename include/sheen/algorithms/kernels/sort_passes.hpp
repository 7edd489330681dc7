// One pass of a radix sort from the lowest digit up, and one of a merge sort. Both are stable.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/group.hpp>

namespace sheen::algorithm_kernels {

/// An unsigned number in the order of the key. The two zeros are equal, and a NaN is greater than all else.
template <class Key> auto ordered_bits(Key key) {
  using bits = std::conditional_t<sizeof(Key) == 8, std::uint64_t, std::uint32_t>;
  constexpr bits sign = bits{1} << ((8 * sizeof(Key)) - 1);
  if constexpr (std::is_floating_point_v<Key>) {
    constexpr auto infinity = static_cast<bits>(sizeof(Key) == 8 ? 0x7FF0000000000000 : 0x7F800000);
    const bits own = std::bit_cast<bits>(key);
    const bits magnitude = own & ~sign;
    return magnitude > infinity ? ~bits{0} : own == magnitude ? sign + magnitude : sign - magnitude;
  } else {
    return static_cast<bits>(key) + (std::is_signed_v<Key> ? sign : bits{0});
  }
}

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
template <class KeyOf, class Input>
void count_digits(group<group_size> g, std::span<int> out, KeyOf key_of, radix_pass pass, Input in) {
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

template <class T, class KeyOf, class Input> void place_digits(group<group_size> g, std::span<T> out,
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

/// Merges sorted pieces of `width` elements in pairs. Each thread writes a run, and finds where its elements start by
/// bisection. `width` is a power of two.
template <class T, class Less>
void merge_pairs(group<group_size> g, std::span<T> out, std::span<const T> in, Less less, int width, int length) {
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
      const int taken = next - left;
      int a = left + taken - least(taken, right - middle);
      for (int high = least(next, middle); a < high;) {
        const int probe = a + ((high - a) >> 1);
        if (less(in[middle + (next - probe) - 1], in[probe]))
          high = probe;
        else
          a = probe + 1;
      }
      int b = middle + (next - a);
      for (const int stop = least(end, right); next < stop; ++next) {
        const bool takes_b = a == middle || (b < right && less(in[b], in[a]));
        out[next] = in[takes_b ? b : a];
        a += takes_b ? 0 : 1;
        b += takes_b ? 1 : 0;
      }
    }
  }
}

}  // namespace sheen::algorithm_kernels
