// How a GPU's group goes through its input: a tile at a time, in which neighbouring threads read neighbouring blocks of
// a vector's length. Each block has a slot in shared memory for its total, and the group combines the slots.
#pragma once

#include <limits>
#include <type_traits>

#include <sheen/algorithms/kernels/reductions.hpp>

namespace sheen::algorithm_kernels {

template <class Sum, class Combine> inline constexpr bool is_extreme_of = false;
template <class Sum, class Less, bool IsGreatest> inline constexpr bool is_extreme_of<Sum, choice<Less, IsGreatest>> =
    is_own_order<Less, Sum>;

/// Such an operator takes its operands in any order, and has an identity.
template <class Sum, class Combine> inline constexpr bool commutes =
    std::is_integral_v<Sum> &&
    (std::is_same_v<Combine, std::plus<>> || std::is_same_v<Combine, std::plus<Sum>> || is_extreme_of<Sum, Combine> ||
     (std::is_same_v<Sum, bool> &&
      (std::is_same_v<Combine, std::logical_and<>> || std::is_same_v<Combine, std::logical_or<>>)));

template <class Sum, class Combine> inline constexpr Sum identity_of = std::is_same_v<Combine, std::logical_and<>>;
template <class Sum, class Less, bool IsGreatest> inline constexpr Sum identity_of<Sum, choice<Less, IsGreatest>> =
    IsGreatest == is_ascending<Less, Sum> ? std::numeric_limits<Sum>::lowest() : std::numeric_limits<Sum>::max();

/// Larger elements fill whole vectors one by one, and so lose nothing in runs.
template <class Sum, class Combine, class T> inline constexpr bool has_tiles =
    sizeof(Sum) <= 16 && sizeof(T) <= 16 && !starts_from_first<Combine, Sum>;

/// Each thread has about `Bytes` of elements of `Size`.
template <std::size_t Size, int Bytes> struct tiling {
  static constexpr int block_length = Size <= 8 ? 4 : 1;
  static constexpr int blocks = Bytes / (Size <= 4 ? 16 : 32);  ///< Of each thread.
  static constexpr int slots = blocks * group_size, length = slots * block_length;
};

template <class Sum, class T> using sum_tiling = tiling<(sizeof(Sum) > sizeof(T) ? sizeof(Sum) : sizeof(T)), 128>;

/// Each thread's value becomes the total of those before it. It gets the total of all.
template <class Sum, class Combine>
void scan_threads(const group<group_size>& g, per_thread<Sum>& values, per_thread<Sum>& all, const Combine& combine) {
  constexpr Sum identity = identity_of<Sum, Combine>;
  shared<Sum, group_size> totals;
  for (auto s : g.subgroups()) {
    const per_thread<Sum> before = s.exclusive_scan(values, identity, combine);
    for (auto t : s.threads()) {
      if (t.lane == s.size - 1) totals[s.index] = combine(before[t], values[t]);
      values[t] = before[t];
    }
  }
  for (auto s : g.subgroups()) {
    for (auto t : s.threads()) {
      Sum sum = identity, earlier = identity;
      for (int k = 0; k < s.count; ++k) {
        earlier = k == s.index ? sum : earlier;
        sum = combine(sum, totals[k]);
      }
      values[t] = combine(earlier, values[t]);
      all[t] = sum;
    }
  }
}

/// The slots of an operator that commutes. Those past the input's end must hold the identity.
template <class Sum, class Combine, int Count> class unordered_slots {
 public:
  explicit unordered_slots(const Sum& start) : carry(start) {}

  /// After `scan`, the total before the block.
  Sum& operator[](int slot) const { return slots_[slot]; }

  void scan(const group<group_size>& g, const Combine& combine) {
    constexpr int each = Count / group_size;
    per_thread<block<Sum, each>> own;
    per_thread<Sum> before, all;
    for (auto t : g.threads()) {
      before[t] = identity_of<Sum, Combine>;
      for (int k = 0; k < each; ++k) {
        own[t].at[k] = before[t];
        before[t] = combine(before[t], slots_[(each * t.x) + k]);
      }
    }
    scan_threads(g, before, all, combine);
    for (auto t : g.threads()) {
      const Sum start = combine(carry[t], before[t]);
      for (int k = 0; k < each; ++k) slots_[(each * t.x) + k] = combine(start, own[t].at[k]);
      carry[t] = combine(carry[t], all[t]);
    }
  }

  per_thread<Sum> carry;  ///< The total of all that has been scanned.

 private:
  shared<Sum, Count> slots_;
};

/// The slots of any other operator, which makes the trees of trees.hpp. Slot -1 is for what came before.
template <class Sum, class Combine, int Count> class ordered_slots {
 public:
  Sum& operator[](int slot) const { return ending_at(slot + 1); }

  /// Each of the first `used` becomes the largest tree that ends with it. A thread joins eight in each step.
  void grow_trees(const group<group_size>& g, int used, const Combine& combine) const {
    for (int stride = 1; stride < used; stride *= 8) {
      for (auto t : g.threads()) {
        const int first = 8 * stride * t.x, last = least(first + (8 * stride), used);
        for (int half = stride; half < 8 * stride; half *= 2) {
          for (int end = first + (2 * half); end <= last; end += 2 * half)
            ending_at(end) = combine(ending_at(end - half), ending_at(end));
        }
      }
    }
  }

  /// Of those trees.
  [[nodiscard]] Sum total(int used, const Combine& combine) const {
    Sum sum = ending_at(used);
    for (int rest = used & (used - 1); rest != 0; rest &= rest - 1) sum = combine(ending_at(rest), sum);
    return sum;
  }

  /// Each tree becomes the total up to its end.
  void add_prefixes(const group<group_size>& g, int used, bool has_start, const Combine& combine) const {
    static_assert(Count < 8 * 512);
    for (int stride = 512; stride > 0; stride >>= 3) {
      for (auto t : g.threads()) {
        const int first = 8 * stride * t.x, last = least(first + (7 * stride), used);
        for (int end = first + stride; end <= last; end += stride) {
          const int before = end & (end - 1);
          if (before > 0 || has_start) ending_at(end) = combine(ending_at(before), ending_at(end));
        }
      }
    }
  }

 private:
  [[nodiscard]] Sum& ending_at(int count) const { return slots_[count]; }

  shared<Sum, Count + 1> slots_;
};

/// Of the elements from `first` up to `end`, or as many as a block has, as a tree.
template <int Length, class Sum, class Combine, class Input>
Sum fold_singly(const Input& in, int first, int end, const Combine& combine) {
  static_assert(Length <= 4);
  Sum total = blank<Sum>(), pair = total;
  const int count = least(Length, end - first);
  for (int j = 0; j < count; ++j) {
    const Sum x = static_cast<Sum>(in[first + j]);
    pair = (j & 1) == 0 ? x : static_cast<Sum>(combine(pair, x));
    if ((j & 1) != 0 || j == count - 1) total = j < 2 ? pair : static_cast<Sum>(combine(total, pair));
  }
  return total;
}

/// The same for each block of a tile that the input ends in.
template <class Tile, class Sum, class Combine, class Slots, class Input>
void fold_last_tile(const group<group_size>& g, const Slots& slots, const Input& in, int start, int end,
                    const Combine& combine) {
  for (auto t : g.threads()) {
    for (int slot = t.x; slot < Tile::slots; slot += group_size) {
      const int first = start + (slot * Tile::block_length);
      if (first < end)
        slots[slot] = fold_singly<Tile::block_length, Sum>(in, first, end, combine);
      else if constexpr (commutes<Sum, Combine>)
        slots[slot] = identity_of<Sum, Combine>;
    }
  }
}

/// Block `k` of thread `t`, in the tile from `start` on.
template <class Tile, class Input> auto block_of(const Input& in, int start, int t, int k) {
  return in.template block_at<Tile::block_length>(static_cast<int>(static_cast<unsigned>(start) / Tile::block_length) +
                                                  t + (k * group_size));
}

}  // namespace sheen::algorithm_kernels
