// A GPU's pass of a radix sort, with a digit of eight bits. A group sorts each tile by that digit in shared memory, and
// so writes runs of neighbouring elements. Subgroups find the ranks by ballots, as in Onesweep (Adinets and Merrill,
// 2022). But each group has its places from a table, since a look-back would need groups to wait for each other.
#pragma once

#include <atomic>
#include <span>
#include <type_traits>
#include <utility>

#include <sheen/algorithms/kernels/tiles.hpp>

namespace sheen::algorithm_kernels {

inline constexpr int digit_bits = 8, digit_count = 1 << digit_bits;

struct digit_pass {
  int shift;
  int flipped;  ///< All ones for a descending order, or else zero.
  int length;   ///< The elements of each group, which are whole tiles.

  template <class Key> [[nodiscard]] unsigned digit_of(Key key) const {
    using bits = bits_for<Key>;
    // An integer's sign can be flipped in the same instruction.
    const bits zero = std::is_integral_v<Key> ? ordered_bits(Key{}) : 0;
    return static_cast<unsigned>(((ordered_bits(key) ^ zero) ^ (static_cast<bits>(flipped) ^ zero)) >> shift) %
           digit_count;
  }
};

/// The elements of each thread in a tile.
template <class T> inline constexpr int sorted_items = sizeof(T) <= 4 ? 16 : sizeof(T) <= 8 ? 8 : 4;

/// Gives `[digit, group]`.
template <class KeyOf, class Input>[[= trusted]] void count_tiles(group<group_size> g, std::span<int> out, KeyOf key_of,
                                                                  digit_pass pass, Input in) {
  using tile = tiling<sizeof(typename Input::value_type), 64>;
  // Keys often share a digit, and so threads would wait for one counter.
  constexpr int copies = 4;
  shared<int, digit_count, copies> counts;
  for (auto t : g.threads()) {
    for (int k = 0; k < digit_count * copies / group_size; ++k) counts.data()[(k * group_size) + t.x] = 0;
  }
  for (auto t : g.threads()) {
    const auto count = [&](const auto& x) {
      std::atomic_ref(counts[pass.digit_of(key_of(x)), t.x & (copies - 1)]).fetch_add(1, std::memory_order_relaxed);
    };
    int start = g.x * pass.length;
    const int end = start + least(pass.length, in.count - start);
    for (; end - start >= tile::length; start += tile::length) {
      for (int k = 0; k < tile::blocks; ++k) {
        const auto x = block_of<tile>(in, start, t.x, k);
        for (int j = 0; j < tile::block_length; ++j) count(x.at[j]);
      }
    }
    for (int i = start + t.x; i < end; i += group_size) count(in[i]);
  }
  for (auto t : g.threads()) {
    for (int digit = t.x; digit < digit_count; digit += group_size)
      out[(digit * g.total) + g.x] = counts[digit, 0] + counts[digit, 1] + counts[digit, 2] + counts[digit, 3];
  }
}

/// What a thread knows of one of its elements, in one register.
struct ranked_digit {
  unsigned bits;

  [[nodiscard]] unsigned digit() const { return bits % digit_count; }
  [[nodiscard]] unsigned equals() const { return (bits >> 8) % 256; }  ///< The lanes that have this digit.
  [[nodiscard]] int rank() const { return static_cast<int>(bits >> 16); }
};

/// Gives each lane's digit its rank among the lanes that have it, and their number.
inline void match_digits(const subgroup& s, per_thread<ranked_digit>& digits) {
  per_thread<lane_mask> peers(s.ballot(per_thread<bool>(true)));
  for (int bit = 0; bit < digit_bits; ++bit) {
    per_thread<unsigned> ones;
    for (auto t : s.threads()) ones[t] = static_cast<int>(digits[t].bits << (31 - bit)) >> 31;
    const lane_mask set = s.ballot(ones);
    for (auto t : s.threads()) {
      for (int word = 0; word < 4; ++word) peers[t].words[word] &= ~(set.words[word] ^ ones[t]);
    }
  }
  for (auto t : s.threads()) digits[t].bits += (peers[t].count() << 8) + (peers[t].count_before(t.lane) << 16);
}

/// How often each digit occurs in each of a tile's rows, two counts to a word. A row is the part of one subgroup, or of
/// several that take turns.
class digit_counters {
 public:
  static constexpr int most_rows = 8, words = digit_count / 2;
  static_assert(words == group_size);

  [[nodiscard]] static int turns() { return parts(subgroups(), most_rows); }
  [[nodiscard]] static int rows() { return least(subgroups(), most_rows); }

  [[nodiscard]] unsigned& word(int row, int number) const { return counts_[row, number]; }
  [[nodiscard]] int at(int row, unsigned digit) const {
    return static_cast<int>(word(row, digit / 2) >> shift_of(digit) & 0xFFFF);
  }

  void add(int row, unsigned digit, unsigned count) const {
    std::atomic_ref(word(row, digit / 2)).fetch_add(count << shift_of(digit), std::memory_order_relaxed);
  }

 private:
  static int subgroups() { return group_size / primitives::subgroup_size(); }
  static unsigned shift_of(unsigned digit) { return digit % 2 * 16; }

  shared<unsigned, most_rows, words> counts_;
};

/// Gives each element its rank among those of its row that have its digit.
template <int Items> void rank_digits(const group<group_size>& g, const digit_counters& counters,
                                      per_thread<block<ranked_digit, Items>>& digits) {
  for (auto s : g.subgroups()) {
    for (auto t : s.threads()) {
      for (int row = 0; row < counters.rows(); ++row) counters.word(row, t.x) = 0;
    }
    for (int k = 0; k < Items; ++k) {
      per_thread<ranked_digit> one;
      for (auto t : s.threads()) one[t] = digits[t].at[k];
      match_digits(s, one);
      for (auto t : s.threads()) digits[t].at[k] = one[t];
    }
  }
  for (int turn = 0; turn < counters.turns(); ++turn) {
    for (auto s : g.subgroups()) {
      const int row = s.index / counters.turns();
      const bool is_turn = s.index % counters.turns() == turn;
      for (int k = 0; k < Items; ++k) {
        per_thread<ranked_digit> one;
        for (auto t : s.threads()) {
          one[t] = digits[t].at[k];
          if (is_turn) digits[t].at[k].bits += counters.at(row, one[t].digit()) << 16;
        }
        for (auto t : s.threads()) {
          if (is_turn && one[t].rank() == 0) counters.add(row, one[t].digit(), one[t].equals());
        }
      }
    }
  }
}

/// `ends` is the inclusive scan of each row of what `count_tiles` gives. A thread looks after two digits.
template <class T, class KeyOf, class Input>[[= trusted]] void place_tiles(group<group_size> g, std::span<T> out,
                                                                           std::span<const int> ends, KeyOf key_of,
                                                                           digit_pass pass, Input in) {
  constexpr int items = sorted_items<T>, tile = items * group_size;
  const int columns = static_cast<int>(ends.size()) / digit_count;
  const int end = (g.x * pass.length) + least(pass.length, in.count - (g.x * pass.length));
  const digit_counters counters;
  shared<T, tile> sorted;
  shared<int, digit_count> moves;  // From a place in the tile to one in the result.
  per_thread<block<int, 2>> next;
  per_thread<int> before, unused;

  for (auto t : g.threads()) {
    const int* even = &ends[2 * t.x * columns];
    next[t] = {{g.x > 0 ? even[g.x - 1] : 0, even[columns - 1] + (g.x > 0 ? even[columns + g.x - 1] : 0)}};
    before[t] = even[columns - 1] + even[(2 * columns) - 1];
  }
  scan_threads(g, before, unused, std::plus<>());
  for (auto t : g.threads()) next[t] = {{next[t].at[0] + before[t], next[t].at[1] + before[t]}};

  for (int start = g.x * pass.length; start < end; start += tile) {
    const bool is_whole = end - start >= tile;
    per_thread<block<T, items>> own(blank<block<T, items>>());
    per_thread<block<ranked_digit, items>> digits;
    for (auto s : g.subgroups()) {
      for (auto t : s.threads()) {
        const int first = start + (s.index * s.size * items) + t.lane;
        if (is_whole) {
          for (int k = 0; k < items; ++k)
            digits[t].at[k].bits = pass.digit_of(key_of(own[t].at[k] = in[first + (k * s.size)]));
        } else {
          // What lies past the end comes last.
          for (int k = 0; k < items; ++k) {
            const int i = first + (k * s.size);
            const unsigned digit = pass.digit_of(key_of(own[t].at[k] = in[least(i, end - 1)]));
            digits[t].at[k].bits = i < end ? digit : digit_count - 1;
          }
        }
      }
    }
    rank_digits(g, counters, digits);

    per_thread<unsigned> counts;
    for (auto t : g.threads()) {
      for (int row = 0; row < counters.rows(); ++row) counts[t] += counters.word(row, t.x);
      before[t] = static_cast<int>((counts[t] & 0xFFFF) + (counts[t] >> 16));
    }
    scan_threads(g, before, unused, std::plus<>());
    for (auto t : g.threads()) {
      const int even = static_cast<int>(counts[t] & 0xFFFF), odd = static_cast<int>(counts[t] >> 16);
      unsigned places = before[t] | (before[t] + even) << 16;
      for (int row = 0; row < counters.rows(); ++row) places += std::exchange(counters.word(row, t.x), places);
      moves[2 * t.x] = next[t].at[0] - before[t];
      moves[(2 * t.x) + 1] = next[t].at[1] - before[t] - even;
      next[t] = {{next[t].at[0] + even, next[t].at[1] + odd}};
    }
    for (auto s : g.subgroups()) {
      for (auto t : s.threads()) {
        for (int k = 0; k < items; ++k)
          sorted[counters.at(s.index / counters.turns(), digits[t].at[k].digit()) + digits[t].at[k].rank()] =
              own[t].at[k];
      }
    }
    for (auto t : g.threads()) {
      const auto write = [&](int i) {
        const T x = sorted[i];
        out[moves[pass.digit_of(key_of(x))] + i] = x;
      };
      if (is_whole) {
        for (int k = 0; k < items; ++k) write((k * group_size) + t.x);
      } else {
        for (int i = t.x; i < end - start; i += group_size) write(i);
      }
    }
  }
}

}  // namespace sheen::algorithm_kernels
