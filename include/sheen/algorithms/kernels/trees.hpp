// A sum that rounds is a balanced tree of pairs, of pairs of pairs, and so on from the first element. Runs and groups
// of any power of two make the same tree, so the result depends on no device.
#pragma once

#include <bit>
#include <type_traits>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/algorithms/kernels/orders.hpp>

namespace sheen::algorithm_kernels {

/// Whether every way of grouping the operands gives the same bits.
template <class Sum, class Combine> inline constexpr bool is_exact = std::is_integral_v<Sum> || is_choice<Combine>;

/// Larger sums would take too many registers, and have runs of one length on every device instead.
template <class Sum, class Combine> inline constexpr bool is_by_tree = !is_exact<Sum, Combine> && sizeof(Sum) <= 16;

inline constexpr int tree_levels = 15, longest_tree = 1 << (tree_levels - 1);

template <int Count> inline constexpr int level_of = std::countr_zero(static_cast<unsigned>(Count));

/// Element `j` becomes the largest tree that ends with it.
template <class Sum, class T, int Count, class Combine>
block<Sum, Count> trees_in(const block<T, Count>& x, const Combine& combine) {
  auto trees = blank<block<Sum, Count>>();
  for (int j = 0; j < Count; ++j) trees.at[j] = static_cast<Sum>(x.at[j]);
  if constexpr (Count > 1) {
    auto pairs = blank<block<Sum, Count / 2>>();
    for (int j = 0; j < Count / 2; ++j) pairs.at[j] = combine(trees.at[2 * j], trees.at[(2 * j) + 1]);
    pairs = trees_in<Sum>(pairs, combine);
    for (int j = 0; j < Count / 2; ++j) trees.at[(2 * j) + 1] = pairs.at[j];
  }
  return trees;
}

/// The finished trees of a run: one of each size that is a bit of `count`.
template <class Sum> struct forest {
  block<Sum, tree_levels> trees = blank<block<Sum, tree_levels>>();
  int count = 0;

  /// Joins the next `Count` elements with the trees before them that are as large, and gives the level of the result.
  template <int Count, class Combine> int add(Sum tree, const Combine& combine) {
    int level = level_of<Count>;
    for (; (count >> level & 1) != 0; ++level) tree = combine(trees.at[level], tree);
    trees.at[level] = tree;
    count += Count;
    return level;
  }

  template <class Combine> [[nodiscard]] Sum total(const Combine& combine) const {
    Sum sum = trees.at[std::countr_zero(static_cast<unsigned>(count))];
    for (int rest = count & (count - 1); rest != 0; rest &= rest - 1)
      sum = combine(trees.at[std::countr_zero(static_cast<unsigned>(rest))], sum);
    return sum;
  }
};

}  // namespace sheen::algorithm_kernels
