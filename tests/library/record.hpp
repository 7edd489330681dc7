// What a case takes and gives. A case is a stage that uses the standard library and notes each result.
#pragma once

#include <sheen/annotations.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <compare>
#include <complex>
#include <cstdint>
#include <functional>
#include <limits>
#include <mdspan>
#include <numeric>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

namespace library_test {

inline constexpr int sample_size = 48;

struct sample {
  int n;                 ///< From 0 to `sample_size`.
  int k;                 ///< From 0 to n.
  int few[sample_size];  ///< From 0 to at most 40, so with many repeats.
  float reals[8];        ///< Moderate, with a NaN now and then.
  std::uint32_t words[4];
};

inline int word_of(int value) { return value; }
inline int word_of(unsigned value) { return int(value); }
inline int word_of(long value) { return int(unsigned(value) ^ unsigned(value >> 32) * 31); }
inline int word_of(unsigned long value) { return word_of(long(value)); }
inline int word_of(float value) { return value != value ? -1 : std::bit_cast<int>(value); }
inline int word_of(double value) { return word_of(value != value ? -1L : std::bit_cast<long>(value)); }

/// The generator copies its members into each of their many callers, so they do as little as they can.
struct record {
  static constexpr int capacity = 256;

  int count = 0;  ///< A case that passes the capacity fails.
  int values[capacity] = {};

  template <class... T> void operator()(T... results) { ((values[count++ & (capacity - 1)] = word_of(results)), ...); }

  /// Notes a whole range as one number.
  void digest(const int* first, int size) {
    unsigned hash = 1;
    for (int i = 0; i < size; ++i) hash = hash * 0x9E3779B1 + unsigned(first[i]);
    (*this)(hash);
  }
};

}  // namespace library_test
