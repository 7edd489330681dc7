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
  const int ahead = std::max(position, -1 - position);
  return std::max(std::min(std::min(ahead, 2 * count - 1 - ahead), count - 1), 0);
}

template <class A, class B> bool have_same_extents(matrix<A> a, matrix<B> b) {
  return a.extent(0) == b.extent(0) && a.extent(1) == b.extent(1);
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

/// What a kernel knows of the length of its rows. Whole runs are moved without a branch.
enum class row_length : bool { any, whole_runs };

/// For a kernel's precondition, from which Sheen then proves that the accesses here are aligned and within their rows.
template <int Length, row_length Known> constexpr bool suits(int columns) {
  return Known == row_length::any ? columns > 0 : columns >= Length && columns % Length == 0;
}

template <int Length, class T> bool moves_whole(matrix<T> rows, int y, int x) {
  return x >= 0 && x <= rows.extent(1) - Length && ((y * rows.extent(1) + x) & 3) == 0;
}

/// Where a thread reads its run in each row. Beyond its ends, a row is mirrored.
template <int Length, row_length Known> struct run_place {
  int x = 0, from = 0;

  run_place() = default;
  /// Of the run that has this number.
  run_place(int number, int columns) : x(number * Length), from(mirrored(number, columns / Length) * Length) {}

  /// A caller that uses no whole run beyond the ends need not have those turned round.
  template <bool Turns = true, class T> std::array<T, Length> read(matrix<const T> rows, int y) const {
    std::array<T, Length> run;
    if constexpr (Known == row_length::whole_runs) {
      const std::array<T, Length> whole = load_run<Length>(&rows[y, from]);
      for (int j = 0; j < Length; ++j) {
        const T ahead = whole[j], mirror_image = whole[Length - 1 - j];
        run[j] = !Turns || from == x ? ahead : mirror_image;
      }
    } else if (moves_whole<Length>(rows, y, x)) {
      run = load_run<Length>(&rows[y, x]);
    } else {
      for (int j = 0; j < Length; ++j) run[j] = rows[y, mirrored(x + j, rows.extent(1))];
    }
    return run;
  }
};

/// Whether a run from column `x` on has an element in the rows.
template <int Length, row_length Known, class T> bool reaches(matrix<T> rows, int x) {
  if constexpr (Known == row_length::whole_runs) return unsigned(x) <= unsigned(rows.extent(1) - Length);
  return x > -Length && x < rows.extent(1);
}

/// Leaves out what lies beyond the ends of the row.
template <row_length Known, class T, std::size_t Size>
void write_run(matrix<T> rows, int y, int x, const std::array<T, Size>& run) {
  constexpr int length = Size;
  if (Known == row_length::whole_runs ? reaches<length, Known>(rows, x) : moves_whole<length>(rows, y, x)) {
    store_run(&rows[y, x], run);
  } else if constexpr (Known == row_length::any) {
    for (int j = 0; j < length; ++j) {
      if (x + j >= 0 && x + j < rows.extent(1)) rows[y, x + j] = run[j];
    }
  }
}

}  // namespace examples::kernels
