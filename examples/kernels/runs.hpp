// A run is a few neighbouring elements of a row, which a thread holds in registers. Where it is aligned, it moves
// four elements at a time.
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

/// `first` is aligned to four elements, or to a shorter run's length.
template <int Length, class T> std::array<T, Length> load_run(const T* first) {
  constexpr int width = std::min(Length, 4);
  std::array<T, Length> run;
  for (int j = 0; j < Length; j += width) {
    const std::array<T, width> part = sheen::load_aligned<width>(first + j);
    for (int k = 0; k < width; ++k) run[j + k] = part[k];
  }
  return run;
}

template <class T, std::size_t Length> void store_run(T* first, const std::array<T, Length>& run) {
  constexpr int width = std::min(int{Length}, 4);
  for (int j = 0; j < int{Length}; j += width) {
    std::array<T, width> part;
    for (int k = 0; k < width; ++k) part[k] = run[j + k];
    sheen::store_aligned(first + j, part);
  }
}

/// A destination for `force_into`, whose elements are consecutive runs.
template <int Length> struct runs_from {
  int* first;

  runs_from operator[](int k) const { return {first + k * Length}; }
  void operator=(const std::array<int, Length>& run) const { store_run(first, run); }
};

template <int Length, class T> bool moves_whole(matrix<T> rows, int y, int x) {
  return x >= 0 && x + Length <= rows.extent(1) && ((y * rows.extent(1) + x) & 3) == 0;
}

/// What a kernel knows of the length of its rows. Whole runs are read without a branch, which a processor pays for.
enum class row_length : bool { any, whole_runs };

/// Beyond its ends, the row is mirrored.
template <int Length, row_length Known = row_length::any, class T>
std::array<T, Length> read_run(matrix<const T> rows, int y, int x) {
  const int columns = rows.extent(1);
  std::array<T, Length> run;
  if constexpr (Known == row_length::whole_runs) {
    const int from = std::min(mirrored(x, columns), mirrored(x + Length - 1, columns));
    const std::array<T, Length> whole = load_run<Length>(&rows[y, from]);
    for (int j = 0; j < Length; ++j) {
      const T ahead = whole[j], mirror_image = whole[Length - 1 - j];
      run[j] = from == x ? ahead : mirror_image;
    }
  } else if (moves_whole<Length>(rows, y, x)) {
    run = load_run<Length>(&rows[y, x]);
  } else {
    for (int j = 0; j < Length; ++j) run[j] = rows[y, mirrored(x + j, columns)];
  }
  return run;
}

/// Leaves out what lies beyond the end of the row.
template <class T, std::size_t Size> void write_run(matrix<T> rows, int y, int x, const std::array<T, Size>& run) {
  constexpr int length = Size;
  if (moves_whole<length>(rows, y, x)) {
    store_run(&rows[y, x], run);
  } else {
    for (int j = 0; j < length; ++j) {
      if (x + j < rows.extent(1)) rows[y, x + j] = run[j];
    }
  }
}

}  // namespace examples::kernels
