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

struct record {
  static constexpr int capacity = 255;

  int count = 0;
  int values[capacity] = {};

  void note(int value) {
    if (count < capacity) values[count] = value;
    ++count;
  }
  void note(unsigned value) { note(int(value)); }
  void note(long value) { note(unsigned(value) ^ unsigned(value >> 32) * 31); }
  void note(unsigned long value) { note(long(value)); }
  void note(float value) { note(value != value ? -1 : std::bit_cast<int>(value)); }
  void note(double value) { note(value != value ? -1L : std::bit_cast<long>(value)); }

  template <class... T> void operator()(T... results) { (note(results), ...); }

  /// Notes a whole range as one number.
  void digest(const int* first, int size) {
    unsigned hash = 1;
    for (int i = 0; i < size; ++i) hash = hash * 0x9E3779B1 + unsigned(first[i]);
    note(hash);
  }
};

}  // namespace library_test
