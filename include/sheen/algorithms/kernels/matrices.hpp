// The transpose and the products of matrices.
#pragma once

#include <span>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/group.hpp>

namespace sheen::algorithm_kernels {

/// The side of a square that fits in the least shared memory of any device.
template <class T> inline constexpr int transpose_side = sizeof(T) <= 12 ? 32 : sizeof(T) <= 200 ? 8 : 1;

template <class T, class Input>[[= trusted]] void transpose_tiles(group<group_size> g, std::span<T> out, Input in) {
  constexpr int side = transpose_side<T>;
  shared<T, side, side + 1> tile;  // Padded against bank conflicts.
  const int top = g.x / parts(in.columns, side) * side;
  const int left = g.x % parts(in.columns, side) * side;
  for (auto t : g.threads()) {
    for (int i = t.x; i < side * side; i += group_size) {
      const int y = i / side, x = i % side;
      if (top + y < in.rows && left + x < in.columns) tile[y, x] = in[((top + y) * in.columns) + left + x];
    }
  }
  for (auto t : g.threads()) {
    for (int i = t.x; i < side * side; i += group_size) {
      const int x = i / side, y = i % side;
      if (top + y < in.rows && left + x < in.columns) out[((left + x) * in.rows) + top + y] = tile[y, x];
    }
  }
}

inline constexpr int piece_rows = 64, piece_columns = 256;

/// The same for a processor. It writes as many rows at a time as a set of the cache holds.
template <class T, class Input>[[= trusted]] void transpose_pieces(group<piece_rows> g, std::span<T> out, Input in) {
  const int top = g.x / parts(in.columns, piece_columns) * piece_rows;
  const int left = g.x % parts(in.columns, piece_columns) * piece_columns,
            width = least(piece_columns, in.columns - left);
  for (int first = 0; first < width; first += 8) {
    for (auto t : g.threads()) {
      if (t.x >= in.rows - top) continue;
      for (int x = left + first; x < left + least(first + 8, width); ++x)
        out[(x * in.rows) + top + t.x] = in[((top + t.x) * in.columns) + x];
    }
  }
}

inline constexpr int row_threads = 32;

inline constexpr int long_row = 128;

/// A thread takes one row. It makes the partial sums that the threads of `multiply_long_rows` would, or fewer of a
/// short row.
template <class Sum, class T, class Input>[[= trusted]] void multiply_rows(group<row_threads> g, std::span<Sum> out,
                                                                           std::span<const T> vector, Input matrix) {
  constexpr int length = least(Input::block_length, 8);
  const int columns = matrix.columns, ways = columns < long_row ? 8 : row_threads, used = least(ways, columns);
  const int in_blocks = columns % length == 0 ? used : 0;
  for (auto t : g.threads()) {
    const int row = (g.x * row_threads) + t.x;
    if (row >= matrix.rows) continue;
    Sum total = Sum();
    for (int first = 0; first < in_blocks; first += length) {
      block<Sum, length> sums = block<Sum, length>();
      for (int k = first; k < columns; k += ways) {
        const auto x = matrix.template block_at<length>(static_cast<unsigned>((row * columns) + k) / length);
        for (int j = 0; j < length; ++j) sums.at[j] = sums.at[j] + (x.at[j] * vector[k + j]);
      }
      for (int j = 0; j < length; ++j) total = total + sums.at[j];
    }
    for (int first = in_blocks; first < used; ++first) {
      Sum sum = Sum();
      for (int k = first; k < columns; k += ways) sum = sum + (matrix[(row * columns) + k] * vector[k]);
      total = total + sum;
    }
    out[row] = total;
  }
}

/// A group takes one row, and its threads consecutive elements.
template <class Sum, class T, class Input>[[= trusted]] void multiply_long_rows(group<row_threads> g,
                                                                                std::span<Sum> out,
                                                                                std::span<const T> vector,
                                                                                Input matrix) {
  shared<Sum, row_threads> sums;
  for (auto t : g.threads()) {
    Sum sum = Sum();
    for (int part = 0; part < parts(matrix.columns, row_threads); ++part) {
      const int k = (part * row_threads) + t.x;
      if (k < matrix.columns) sum = sum + (matrix[(g.x * matrix.columns) + k] * vector[k]);
    }
    sums[t.x] = sum;
  }
  Sum total = sums[0];
  for (int k = 1; k < row_threads; ++k) total = total + sums[k];
  out[g.x] = total;
}

/// A group makes a square of this side, and each of its threads 8 x 4 of that.
inline constexpr int product_side = 64;

template <class Sum, class A, class B>[[= trusted]] void multiply_tiles(group<8, 16> g, std::span<Sum> out,
                                                                        std::span<const A> left,
                                                                        std::span<const B> right, int rows, int inner,
                                                                        int columns) {
  constexpr int depth = parts(128, static_cast<int>(sizeof(A) + sizeof(B)));
  const int top = g.x / parts(columns, product_side) * product_side;
  const int start = g.x % parts(columns, product_side) * product_side;
  shared<A, depth, product_side + 1> left_tile;  // Transposed, and padded against bank conflicts.
  shared<B, depth, product_side> right_tile;
  per_thread<block<Sum, 32>> sums;

  for (int front = 0; front < inner; front += depth) {
    const int terms = least(depth, inner - front);
    for (auto t : g.threads()) {
      for (int i = t.index; i < depth * product_side; i += g.size) {
        const int y = least(top + (i / depth), rows - 1), x = least(start + (i % product_side), columns - 1);
        if (i % depth < terms) left_tile[i % depth, i / depth] = left[(y * inner) + front + (i % depth)];
        if (i / product_side < terms)
          right_tile[i / product_side, i % product_side] = right[((front + (i / product_side)) * columns) + x];
      }
    }
    for (auto t : g.threads()) {
      block<Sum, 32> own = sums[t];
      for (int k = 0; k < terms; ++k) {
        const block<B, 4> across{{right_tile[k, 4 * t.x], right_tile[k, (4 * t.x) + 1], right_tile[k, (4 * t.x) + 2],
                                  right_tile[k, (4 * t.x) + 3]}};
        for (int i = 0; i < 8; ++i) {
          const A factor = left_tile[k, (8 * t.y) + i];
          for (int j = 0; j < 4; ++j) own.at[(4 * i) + j] = own.at[(4 * i) + j] + (factor * across.at[j]);
        }
      }
      sums[t] = own;
    }
  }
  for (auto t : g.threads()) {
    for (int i = 0; i < 32; ++i) {
      const int y = top + (8 * t.y) + (i / 4), x = start + (4 * t.x) + (i % 4);
      if (y < rows && x < columns) out[(y * columns) + x] = sums[t].at[i];
    }
  }
}

inline constexpr int strip_width = 32, strip_height = 192;

/// The same sums for a processor. A thread has one column of a strip, and keeps as many rows as fit in the registers.
template <class Sum, class A, class B>[[= trusted]] void multiply_strips(group<strip_width> g, std::span<Sum> out,
                                                                         std::span<const A> left,
                                                                         std::span<const B> right, int rows, int inner,
                                                                         int columns) {
  constexpr int depth = parts(512, static_cast<int>(sizeof(B))), height = 6;
  const int top = g.x / parts(columns, strip_width) * strip_height, bottom = top + least(strip_height, rows - top);
  const int start = g.x % parts(columns, strip_width) * strip_width, width = least(strip_width, columns - start);
  shared<B, depth, strip_width> panel;

  for (int front = 0; front < inner || front == 0; front += depth) {
    const int terms = least(depth, inner - front);
    for (auto t : g.threads()) {
      if (t.x >= width) continue;
      for (int k = 0; k < terms; ++k) panel[k, t.x] = right[((front + k) * columns) + start + t.x];
      for (int y = top; y < bottom; y += height) {
        block<Sum, height> sums = block<Sum, height>();
        block<int, height> row;
        for (int i = 0; i < height; ++i) row.at[i] = least(y + i, bottom - 1);
        if (front > 0) {
          for (int i = 0; i < height; ++i) sums.at[i] = out[(row.at[i] * columns) + start + t.x];
        }
        for (int k = 0; k < terms; ++k) {
          const B factor = panel[k, t.x];
          for (int i = 0; i < height; ++i) sums.at[i] = sums.at[i] + (left[(row.at[i] * inner) + front + k] * factor);
        }
        for (int i = 0; i < height; ++i) out[(row.at[i] * columns) + start + t.x] = sums.at[i];
      }
    }
  }
}

}  // namespace sheen::algorithm_kernels
