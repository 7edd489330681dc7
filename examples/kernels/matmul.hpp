// A tiled matrix product. Each thread sums a block of `rows` x `columns` of the result in registers.
#pragma once

#include <algorithm>
#include <array>
#include <sheen/sheen.hpp>
#include <stdexcept>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

/// A group is `Down` x `Across` threads, and takes `Depth` terms of each sum at a time.
template <int Down, int Across, int Rows, int Columns, int Depth, row_length Known> struct product_tile {
  static constexpr int down = Down, across = Across, rows = Rows, columns = Columns, depth = Depth;
  static constexpr row_length known = Known;
  static constexpr int group_rows = Down * Rows, group_columns = Across * Columns;

  template <class T> using block = std::array<std::array<T, Columns>, Rows>;
};

/// Four elements from `[y, x]` on, with zeros beyond the matrix's edges.
template <row_length Known, class T> std::array<T, 4> read_or_zero(matrix<const T> m, int y, int x) {
  std::array<T, 4> run;
  if constexpr (Known == row_length::whole_runs) {
    // A load under a branch would have to end before the next began.
    const int row = std::max(std::min(y, m.extent(0) - 1), 0), column = std::max(std::min(x, m.extent(1) - 4), 0);
    run = load_run<4>(&m[row, column]);
    for (T& each : run) each = row == y && column == x ? each : T{};
  } else {
    for (int j = 0; j < 4; ++j) run[j] = y < m.extent(0) && x + j < m.extent(1) ? m[y, x + j] : T{};
  }
  return run;
}

/// Both factors pass through shared memory, so that the group reads each element once.
template <class T, class Tile>
void sum_through_shared_memory(sheen::group<Tile::down, Tile::across> g, matrix<const T> left, matrix<const T> right,
                               sheen::per_thread<typename Tile::template block<T>>& sums) {
  sheen::shared<T, Tile::depth, Tile::group_rows + 4> left_tile;  // Transposed, and padded against bank conflicts.
  sheen::shared<T, Tile::depth, Tile::group_columns> right_tile;

  for (int front = 0; front < left.extent(1); front += Tile::depth) {
    for (auto t : g.threads()) {
      for (int first = 0; first < Tile::depth * Tile::group_rows / 4; first += g.size) {
        const int y = (first + t.index) / (Tile::depth / 4), k = (first + t.index) % (Tile::depth / 4) * 4;
        const std::array<T, 4> run = read_or_zero<Tile::known>(left, g.y * Tile::group_rows + y, front + k);
        for (int j = 0; j < 4; ++j) left_tile[k + j, y] = run[j];
      }
      for (int first = 0; first < Tile::depth * Tile::group_columns / 4; first += g.size) {
        const int k = (first + t.index) / (Tile::group_columns / 4),
                  x = (first + t.index) % (Tile::group_columns / 4) * 4;
        const std::array<T, 4> run = read_or_zero<Tile::known>(right, front + k, g.x * Tile::group_columns + x);
        for (int j = 0; j < 4; ++j) right_tile[k, x + j] = run[j];
      }
    }
    for (auto t : g.threads()) {
      for (int k = 0; k < Tile::depth; ++k) {
        for (int i = 0; i < Tile::rows; ++i) {
          for (int j = 0; j < Tile::columns; ++j)
            sums[t][i][j] += left_tile[k, t.y * Tile::rows + i] * right_tile[k, t.x * Tile::columns + j];
        }
      }
    }
  }
}

/// Adds `Depth` terms, from `front` on, to the block at `[y, x]`. The rows of `right` are whole runs.
template <int Depth, class Tile, class T> void add_terms(matrix<const T> left, matrix<const T> right, int y, int x,
                                                         int front, typename Tile::template block<T>& sums) {
  std::array<std::array<T, Tile::columns>, Depth> runs;
  for (int k = 0; k < Depth; ++k) runs[k] = load_run<Tile::columns>(&right[front + k, x]);
  for (int i = 0; i < Tile::rows; ++i) {
    for (int k = 0; k < Depth; ++k) {
      const T factor = left[std::min(y + i, left.extent(0) - 1), front + k];
      for (int j = 0; j < Tile::columns; ++j) sums[i][j] += factor * runs[k][j];
    }
  }
}

template <class T, class Tile, auto Math>[[ = sheen::kernel, = sheen::no_init, = Math ]] void multiply_tiles(
    sheen::group<Tile::down, Tile::across> g, matrix<const T> left, matrix<const T> right, matrix<T> product)
    pre(left.extent(0) > 0 && right.extent(0) > 0 && right.extent(0) == left.extent(1))
        pre(suits<4, Tile::known>(left.extent(1)) && suits<Tile::columns, Tile::known>(right.extent(1)))
            pre(product.extent(1) == right.extent(1)) {
  const int top = g.y * Tile::group_rows;
  const int start = g.x * Tile::group_columns;
  sheen::per_thread<typename Tile::template block<T>> sums;

  if constexpr (Tile::down > 1) {
    sum_through_shared_memory<T, Tile>(g, left, right, sums);
  } else {
    // One row of threads has nothing to share: all read the same of `left`, and each its own of `right`.
    for (auto t : g.threads()) {
      const int x = std::min(start + t.x * Tile::columns, right.extent(1) - Tile::columns);
      static_assert(Tile::known == row_length::whole_runs && 4 % Tile::depth == 0);
      for (int front = 0; front <= left.extent(1) - Tile::depth; front += Tile::depth)
        add_terms<Tile::depth, Tile>(left, right, top, x, front, sums[t]);
    }
  }

  for (auto t : g.threads()) {
    for (int i = 0; i < Tile::rows; ++i) {
      const int y = top + t.y * Tile::rows + i;
      if (y >= 0 && y < product.extent(0)) write_run<Tile::known>(product, y, start + t.x * Tile::columns, sums[t][i]);
    }
  }
}

template <class Tile, auto Math, class T> sheen::array<T, 2> multiply_by(const sheen::array<T, 2>& left,
                                                                         const sheen::array<T, 2>& right,
                                                                         const sheen::device& device) {
  if (left.extent(1) != right.extent(0)) throw std::invalid_argument("the factors' inner extents differ");
  const int rows = left.extent(0);
  const int columns = right.extent(1);
  if (left.extent(1) == 0) return sheen::array<T, 2>(rows, columns);
  const auto tiles = sheen::step<multiply_tiles<T, Tile, Math>>()
                         .over(rows, columns)
                         .groups(pieces(rows, Tile::group_rows), pieces(columns, Tile::group_columns));
  return (sheen::zip(left, right) | tiles).run(device);
}

sheen::array<float, 2> multiply(const sheen::array<float, 2>& left, const sheen::array<float, 2>& right,
                                const target& on) {
  const auto with = [&]<class Tile>(Tile) {
    return on.fast_math ? multiply_by<Tile, sheen::fast_math>(left, right, on.device)
                        : multiply_by<Tile, exact_math>(left, right, on.device);
  };
  if (left.extent(1) % 4 != 0 || right.extent(1) % 4 != 0)
    return with(product_tile<16, 16, 8, 4, 16, row_length::any>());
  if (on.gpu_shapes || right.extent(1) % 8 != 0) return with(product_tile<16, 16, 8, 4, 16, row_length::whole_runs>());
  return with(product_tile<1, 8, 16, 8, 2, row_length::whole_runs>());
}

std::vector<float> host::multiply(matrix<const float> left, matrix<const float> right) {
  const int columns = right.extent(1);
  std::vector<float> product(static_cast<std::size_t>(left.extent(0)) * columns);
  for (int y = 0; y < left.extent(0); ++y) {
    for (int k = 0; k < left.extent(1); ++k) {
      for (int x = 0; x < columns; ++x) product[y * columns + x] += left[y, k] * right[k, x];
    }
  }
  return product;
}

}  // namespace examples::kernels
