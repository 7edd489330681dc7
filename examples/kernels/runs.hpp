// A run is a few neighbouring elements of a row, which a thread holds in registers. Where it is aligned, it moves
// `Width` elements at a time.
#pragma once

#include <algorithm>
#include <array>
#include <sheen/sheen.hpp>
#include <span>

#include "kernels.hpp"

namespace examples::kernels {

/// An annotation that means nothing, for a template that may take `sheen::fast_math` instead.
inline constexpr int exact_math = 0;

/// How many pieces cover `count`.
constexpr int pieces(int count, int piece) { return (count + piece - 1) / piece; }

/// Positions -2 and -1 give 1 and 0. Those beyond the first mirror image give some position inside.
constexpr int mirrored(int position, int count) {
  const int ahead = position < 0 ? -1 - position : position;
  return ahead < count ? ahead : std::max(2 * count - 1 - ahead, 0);
}

template <class T> matrix<T> as_row(std::span<T> values) {
  return matrix<T>(values.data(), 1, static_cast<int>(values.size()));
}

/// `first` is aligned to `Width` elements.
template <int Width, int Length, class T> std::array<T, Length> load_run(const T* first) {
  std::array<T, Length> run;
  for (int j = 0; j < Length; j += Width) {
    const std::array<T, Width> part = sheen::load_aligned<Width>(first + j);
    for (int k = 0; k < Width; ++k) run[j + k] = part[k];
  }
  return run;
}

template <int Width, class T, std::size_t Length> void store_run(T* first, const std::array<T, Length>& run) {
  for (int j = 0; j < int{Length}; j += Width) {
    std::array<T, Width> part;
    for (int k = 0; k < Width; ++k) part[k] = run[j + k];
    sheen::store_aligned(first + j, part);
  }
}

/// A destination for `force_into`, whose elements are consecutive runs.
template <int Width, int Length> struct runs_from {
  int* first;

  runs_from operator[](int k) const { return {first + k * Length}; }
  void operator=(const std::array<int, Length>& run) const { store_run<Width>(first, run); }
};

template <int Width, int Length, class T> bool moves_whole(matrix<T> rows, int y, int x) {
  return x >= 0 && x + Length <= rows.extent(1) && ((y * rows.extent(1) + x) & (Width - 1)) == 0;
}

/// Beyond its ends, the row is mirrored.
template <int Width, int Length, class T> std::array<T, Length> read_run(matrix<const T> rows, int y, int x) {
  std::array<T, Length> run;
  if (moves_whole<Width, Length>(rows, y, x)) {
    run = load_run<Width, Length>(&rows[y, x]);
  } else {
    for (int j = 0; j < Length; ++j) run[j] = rows[y, mirrored(x + j, rows.extent(1))];
  }
  return run;
}

/// Leaves out what lies beyond the end of the row.
template <int Width, class T, std::size_t Size>
void write_run(matrix<T> rows, int y, int x, const std::array<T, Size>& run) {
  constexpr int length = Size;
  if (moves_whole<Width, length>(rows, y, x)) {
    store_run<Width>(&rows[y, x], run);
  } else {
    for (int j = 0; j < length; ++j) {
      if (x + j < rows.extent(1)) rows[y, x + j] = run[j];
    }
  }
}

}  // namespace examples::kernels
