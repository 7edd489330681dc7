// A GPU's reductions, scans and filter. A group takes `length` elements, which are whole tiles unless the input ends in
// them, and one tile unless the operator commutes. No group waits for another.
#pragma once

#include <span>

#include <sheen/algorithms/kernels/prefixes.hpp>
#include <sheen/algorithms/kernels/tiles.hpp>

namespace sheen::algorithm_kernels {

template <class Tile, class Sum, class Combine, class Input>
void fold_in_any_order(const group<group_size>& g, Sum& out, const Combine& combine, Sum initial, int first, int end,
                       const Input& in) {
  shared<Sum, group_size> totals;
  for (auto s : g.subgroups()) {
    per_thread<Sum> own(identity_of<Sum, Combine>);
    for (auto t : s.threads()) {
      int start = first;
      for (; end - start >= Tile::length; start += Tile::length) {
        for (int k = 0; k < Tile::blocks; ++k)
          own[t] = combine(own[t], fold_block<Sum>(block_of<Tile>(in, start, t.x, k), combine));
      }
      for (int i = start + t.x; i < end; i += group_size) own[t] = combine(own[t], static_cast<Sum>(in[i]));
    }
    for (int distance = 1; distance < s.size; distance *= 2) {
      const per_thread<Sum> other = s.shuffle_xor(own, distance);
      for (auto t : s.threads()) own[t] = combine(own[t], other[t]);
    }
    for (auto t : s.threads()) {
      if (t.lane == 0) totals[s.index] = own[t];
    }
  }
  for (auto s : g.subgroups()) {
    for (auto t : s.threads()) {
      if (t.x > 0) continue;
      Sum total = initial;
      for (int k = 0; k < s.count; ++k) total = combine(total, totals[k]);
      out = total;
    }
  }
}

/// The total of each group's elements.
template <class Sum, class Combine, class Input>[[= trusted]] void fold_tiles(group<group_size> g, std::span<Sum> out,
                                                                              Combine combine,
                                                                              initial_value<Sum> initial, int length,
                                                                              Input in) {
  using tile = sum_tiling<Sum, typename Input::value_type>;
  const int first = g.x * length, end = first + least(length, in.count - first);
  if constexpr (commutes<Sum, Combine>) {
    fold_in_any_order<tile>(g, out[g.x], combine, initial.is_given ? initial.value : identity_of<Sum, Combine>, first,
                            end, in);
  } else {
    const ordered_slots<Sum, Combine, tile::slots> slots;
    if (end - first == tile::length) {
      for (auto t : g.threads()) {
        for (int k = 0; k < tile::blocks; ++k)
          slots[(k * group_size) + t.x] =
              trees_in<Sum>(block_of<tile>(in, first, t.x, k), combine).at[tile::block_length - 1];
      }
    } else {
      fold_last_tile<tile, Sum>(g, slots, in, first, end, combine);
    }
    const int used = parts(end - first, tile::block_length);
    slots.grow_trees(g, used, combine);
    for (auto t : g.threads()) {
      if (t.x > 0) continue;
      const Sum total = slots.total(used, combine);
      out[g.x] = initial.is_given ? static_cast<Sum>(combine(initial.value, total)) : total;
    }
  }
}

/// What a block of a scan starts from, and the total up to its end if the slots know that.
template <class Sum> struct block_ends {
  Sum before, last;
  bool has_before;
};

/// From the trees that end with each element to its results.
template <bool IsExclusive, bool KnowsLast, class Sum, int Count, class Combine>
block<Sum, Count> prefixes_of(block<Sum, Count> sums, const block_ends<Sum>& ends, const Combine& combine) {
  for (int j = 0; j < Count - (IsExclusive || KnowsLast ? 1 : 0); ++j) {
    if ((j & (j + 1)) != 0)
      sums.at[j] = combine(sums.at[(j & (j + 1)) - 1], sums.at[j]);
    else if (ends.has_before)
      sums.at[j] = combine(ends.before, sums.at[j]);
  }
  if constexpr (IsExclusive) {
    for (int j = Count - 1; j > 0; --j) sums.at[j] = sums.at[j - 1];
    sums.at[0] = ends.before;
  } else if constexpr (KnowsLast) {
    sums.at[Count - 1] = ends.last;
  }
  return sums;
}

/// `scan_slots(used)` comes between reading and writing, and `ends_of(slot)` gives its results.
template <bool IsExclusive, class Tile, class Sum, class Slots, class Combine, class Input, class Scan, class Ends>
void scan_whole_tile(const group<group_size>& g, std::span<Sum> out, const Slots& slots, const Combine& combine,
                     int start, const Input& in, const Scan& scan_slots, const Ends& ends_of) {
  using trees = block<block<Sum, Tile::block_length>, Tile::blocks>;
  per_thread<trees> own(blank<trees>());
  for (auto t : g.threads()) {
    for (int k = 0; k < Tile::blocks; ++k) {
      own[t].at[k] = trees_in<Sum>(block_of<Tile>(in, start, t.x, k), combine);
      slots[(k * group_size) + t.x] = own[t].at[k].at[Tile::block_length - 1];
    }
  }
  scan_slots(Tile::slots);
  for (auto t : g.threads()) {
    for (int k = 0; k < Tile::blocks; ++k) {
      const int slot = (k * group_size) + t.x;
      store(&out[start + (slot * Tile::block_length)],
            prefixes_of<IsExclusive, !commutes<Sum, Combine>>(own[t].at[k], ends_of(slot), combine));
    }
  }
}

/// The same for a tile that the input ends in, whose elements are read twice and one by one.
template <bool IsExclusive, class Tile, class Sum, class Slots, class Combine, class Input, class Scan, class Ends>
void scan_last_tile(const group<group_size>& g, std::span<Sum> out, const Slots& slots, const Combine& combine,
                    int start, int end, const Input& in, const Scan& scan_slots, const Ends& ends_of) {
  constexpr int length = Tile::block_length;
  fold_last_tile<Tile, Sum>(g, slots, in, start, end, combine);
  scan_slots(parts(end - start, length));
  for (auto t : g.threads()) {
    for (int slot = t.x; start + (slot * length) < end; slot += group_size) {
      const int first = start + (slot * length);
      const block_ends<Sum> ends = ends_of(slot);
      Sum total = ends.before, previous = total;
      for (int j = 0; j < least(length, end - first); ++j) {
        const Sum x = static_cast<Sum>(in[first + j]);
        if constexpr (IsExclusive) out[first + j] = total;
        if (j == length - 1 && !commutes<Sum, Combine>) {
          total = ends.last;
        } else if (j < 2) {
          previous = j == 0 ? x : static_cast<Sum>(combine(previous, x));
          total = ends.has_before ? static_cast<Sum>(combine(ends.before, previous)) : previous;
        } else {
          total = combine(total, x);
        }
        if constexpr (!IsExclusive) out[first + j] = total;
      }
    }
  }
}

/// `ends` has the total up to the end of each group's elements, with the initial value. If it is empty, each group
/// scans by itself. An exclusive scan must have an initial value.
template <bool IsExclusive, class Sum, class Combine, class Input>[[= trusted]] void scan_tiles(
    group<group_size> g, std::span<Sum> out, std::span<const Sum> ends, Combine combine, initial_value<Sum> initial,
    int length, Input in) {
  using tile = sum_tiling<Sum, typename Input::value_type>;
  const int end = (g.x * length) + least(length, in.count - (g.x * length));
  int start = g.x * length;
  const bool follows = g.x > 0 && !ends.empty();
  if (follows) initial = {ends[g.x - 1], true};
  if constexpr (commutes<Sum, Combine>) {
    unordered_slots<Sum, Combine, tile::slots> slots(initial.is_given ? initial.value : identity_of<Sum, Combine>);
    const auto scan_slots = [&](int /*used*/) { slots.scan(g, combine); };
    const auto ends_of = [&](int slot) { return block_ends<Sum>{slots[slot], Sum(), true}; };
    for (; end - start >= tile::length; start += tile::length)
      scan_whole_tile<IsExclusive, tile>(g, out, slots, combine, start, in, scan_slots, ends_of);
    if (start < end) scan_last_tile<IsExclusive, tile>(g, out, slots, combine, start, end, in, scan_slots, ends_of);
  } else {
    const ordered_slots<Sum, Combine, tile::slots> slots;
    const auto scan_slots = [&](int used) {
      slots[-1] = initial.value;
      // The tree that ends with a whole tile may start in an earlier one.
      const bool is_given = follows && used == tile::slots && end - start == tile::length;
      slots.grow_trees(g, is_given ? used - 1 : used, combine);
      slots.add_prefixes(g, is_given ? used - 1 : used, initial.is_given, combine);
      if (is_given) slots[used - 1] = ends[g.x];
    };
    const auto ends_of = [&](int slot) {
      return block_ends<Sum>{slots[slot - 1], slots[slot], slot > 0 || initial.is_given};
    };
    if (end - start == tile::length)
      scan_whole_tile<IsExclusive, tile>(g, out, slots, combine, start, in, scan_slots, ends_of);
    else
      scan_last_tile<IsExclusive, tile>(g, out, slots, combine, start, end, in, scan_slots, ends_of);
  }
}

/// The kept elements of a tile close up in shared memory, so that neighbouring threads write neighbouring ones.
template <class T, class Input>[[= trusted]] void compact_tiles(group<group_size> g, std::span<T> out,
                                                                std::span<const int> ends, int length, Input in) {
  using tile = tiling<sizeof(T), 64>;
  using blocks = block<block<flagged<T>, tile::block_length>, tile::blocks>;
  const int end = (g.x * length) + least(length, in.count - (g.x * length)), limit = ends[g.x];
  unordered_slots<int, std::plus<>, tile::slots> slots(0);
  shared<T, tile::length> kept;
  per_thread<int> next(g.x > 0 ? ends[g.x - 1] : 0);
  const auto write_kept = [&] {
    for (auto t : g.threads()) {
      const int count = least(slots.carry[t], limit - next[t]);
      for (int i = t.x; i < count; i += group_size) out[next[t] + i] = kept[i];
      next[t] += count;
      slots.carry[t] = 0;
    }
  };

  int start = g.x * length;
  for (; end - start >= tile::length; start += tile::length) {
    per_thread<blocks> own(blank<blocks>());
    for (auto t : g.threads()) {
      for (int k = 0; k < tile::blocks; ++k) {
        own[t].at[k] = block_of<tile>(in, start, t.x, k);
        slots[(k * group_size) + t.x] = fold_block<int>(own[t].at[k], std::plus<>());
      }
    }
    slots.scan(g, std::plus<>());
    for (auto t : g.threads()) {
      for (int k = 0; k < tile::blocks; ++k) {
        int place = slots[(k * group_size) + t.x];
        for (int j = 0; j < tile::block_length; ++j) {
          if (own[t].at[k].at[j].is_kept) kept[place] = own[t].at[k].at[j].value;
          place += static_cast<int>(own[t].at[k].at[j]);
        }
      }
    }
    write_kept();
  }
  if (start == end) return;
  fold_last_tile<tile, int>(g, slots, in, start, end, std::plus<>());
  slots.scan(g, std::plus<>());
  for (auto t : g.threads()) {
    for (int first = start + (t.x * tile::block_length), slot = t.x; first < end;
         first += group_size * tile::block_length, slot += group_size) {
      for (int i = first, place = slots[slot]; i < least(first + tile::block_length, end); ++i) {
        if (const flagged<T> x = in[i]; x.is_kept) kept[place++] = x.value;
      }
    }
  }
  write_kept();
}

}  // namespace sheen::algorithm_kernels
