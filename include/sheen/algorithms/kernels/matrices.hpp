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

/// Of a long row that is a multiple of `row_threads`, which it reads only once.
template <class Sum, class T, class Input>
Sum multiply_whole_row(std::span<const T> vector, const Input& matrix, int row) {
  constexpr int length = least(Input::block_length, 8);
  auto sums = block<Sum, row_threads>();
  for (int k = 0; k < matrix.columns; k += row_threads) {
    const auto number = static_cast<int>(static_cast<unsigned>((row * matrix.columns) + k) / length);
    for (int first = 0; first < row_threads; first += length) {
      const auto x = matrix.template block_at<length>(number + (first / length));
      for (int j = 0; j < length; ++j) sums.at[first + j] = sums.at[first + j] + (x.at[j] * vector[k + first + j]);
    }
  }
  Sum total = Sum();
  for (int j = 0; j < row_threads; ++j) total = total + sums.at[j];
  return total;
}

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
    if (sizeof(Sum) <= 8 && columns >= long_row && columns % row_threads == 0) {
      out[row] = multiply_whole_row<Sum>(vector, matrix, row);
      continue;
    }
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
    const auto add = [&](int k) { sum = sum + (matrix[(g.x * matrix.columns) + k] * vector[k]); };
    // All threads make the same trips, so that a processor needs no masks.
    const int whole = matrix.columns / row_threads;
    for (int part = 0; part < whole; ++part) add((part * row_threads) + t.x);
    if (t.x < matrix.columns % row_threads) add((whole * row_threads) + t.x);
    sums[t.x] = sum;
  }
  Sum total = sums[0];
  for (int k = 1; k < row_threads; ++k) total = total + sums[k];
  out[g.x] = total;
}

/// So many consecutive elements of a row fill a vector.
template <class T> inline constexpr int wide_length = sizeof(T) <= 4 ? 4 : sizeof(T) <= 8 ? 2 : 1;

template <class T> inline constexpr int wide_rows = 64 * wide_length<T> / row_threads;

/// The same for a GPU, and rows of whole vectors. A thread makes the partial sums of a vector's elements.
template <class Sum, class T, class Input>[[= trusted]] void multiply_wide_rows(
    group<wide_rows<T>, row_threads / wide_length<T>> g, std::span<Sum> out, std::span<const T> vector, Input matrix) {
  constexpr int length = wide_length<T>, unrolled = 8;
  shared<Sum, wide_rows<T>, row_threads + length> sums;  // Padded against bank conflicts.
  for (auto t : g.threads()) {
    const int row = least((g.index * wide_rows<T>)+t.y, matrix.rows - 1);
    const int first = static_cast<int>(static_cast<unsigned>(row * matrix.columns) / length);
    block<Sum, length> own = block<Sum, length>();
    const auto products_at = [&](int number) {
      const auto x = matrix.template block_at<length>(first + number);
      const block<T, length> y = load<length>(&vector[number * length]);
      block<Sum, length> products = own;
      for (int j = 0; j < length; ++j) products.at[j] = x.at[j] * y.at[j];
      return products;
    };
    const auto add = [&](const block<Sum, length>& products) {
      for (int j = 0; j < length; ++j) own.at[j] = own.at[j] + products.at[j];
    };
    constexpr int step = row_threads / length;
    const int blocks = static_cast<int>(static_cast<unsigned>(matrix.columns) / length);
    int done = 0;
    for (; blocks - done >= unrolled * step; done += unrolled * step) {
      block<block<Sum, length>, unrolled> products;
      for (int k = 0; k < unrolled; ++k) products.at[k] = products_at(done + t.x + (k * step));
      for (int k = 0; k < unrolled; ++k) add(products.at[k]);
    }
    for (int number = done + t.x; number < blocks; number += step) add(products_at(number));
    for (int j = 0; j < length; ++j) sums[t.y, (t.x * length) + j] = own.at[j];
  }
  for (auto t : g.threads()) {
    const int row = (g.index * wide_rows<T>)+t.index;
    if (t.index >= wide_rows<T> || row >= matrix.rows) continue;
    Sum total = sums[t.index, 0];
    for (int k = 1; k < row_threads; ++k) total = total + sums[t.index, k];
    out[row] = total;
  }
}

/// A group makes a square of this side, and each of its threads 8 x 4 of that.
inline constexpr int product_side = 64;

/// Elements from `[y, x]` on. Past the matrix's edges, they are others of it.
template <int Length, class T>
block<T, Length> load_clamped(std::span<const T> matrix, int rows, int columns, int y, int x) {
  const T* row = &matrix[least(y, rows - 1) * columns];
  if ((columns & (Length - 1)) == 0) return load<Length>(row + least(x, columns - Length));
  auto values = blank<block<T, Length>>();
  for (int j = 0; j < Length; ++j) values.at[j] = row[least(x + j, columns - 1)];
  return values;
}

template <class Sum, class A, class B>[[= trusted]] void multiply_tiles(group<8, 16> g, std::span<Sum> out,
                                                                        std::span<const A> left,
                                                                        std::span<const B> right, int rows, int inner,
                                                                        int columns) {
  constexpr int sizes = sizeof(A) + sizeof(B), length = sizes <= 16 ? 4 : 1,
                depth = sizes <= 8    ? 16
                        : sizes <= 16 ? 8
                                      : 2;
  constexpr int loads = depth * product_side / length / g.size;
  const int top = g.x / parts(columns, product_side) * product_side;
  const int start = g.x % parts(columns, product_side) * product_side;
  shared<A, depth, product_side + length> left_tile;  // Transposed, and padded against bank conflicts.
  shared<B, depth, product_side> right_tile;
  per_thread<block<Sum, 32>> sums;

  for (int front = 0; front < inner; front += depth) {
    for (auto t : g.threads()) {
      for (int k = 0; k < loads; ++k) {
        const int first = ((k * g.size) + t.index) * length;
        const auto a = load_clamped<length>(left, rows, inner, top + (first / depth), front + (first % depth));
        const auto b =
            load_clamped<length>(right, inner, columns, front + (first / product_side), start + (first % product_side));
        for (int j = 0; j < length; ++j) left_tile[(first % depth) + j, first / depth] = a.at[j];
        for (int j = 0; j < length; ++j) right_tile.data()[first + j] = b.at[j];
      }
    }
    for (auto t : g.threads()) {
      block<Sum, 32> own = sums[t];
      for (int k = 0; k < least(depth, inner - front); ++k) {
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
    for (int i = 0; i < 8; ++i) {
      const int y = top + (8 * t.y) + i, x = start + (4 * t.x);
      if (y >= rows || x >= columns) continue;
      const block<Sum, 4> run{
          {sums[t].at[4 * i], sums[t].at[(4 * i) + 1], sums[t].at[(4 * i) + 2], sums[t].at[(4 * i) + 3]}};
      if ((columns & 3) == 0) {
        store(&out[(y * columns) + x], run);
      } else {
        for (int j = 0; j < 4; ++j) {
          if (x + j < columns) out[(y * columns) + x + j] = run.at[j];
        }
      }
    }
  }
}

/// The same for a product that would fill little of a square. A thread makes one element.
template <class Sum, class A, class B>[[= trusted]] void multiply_elements(group<group_size> g, std::span<Sum> out,
                                                                           std::span<const A> left,
                                                                           std::span<const B> right, int inner,
                                                                           int columns) {
  constexpr int length = 4;
  for (auto t : g.threads()) {
    const unsigned number = (g.x * group_size) + t.x;
    if (number >= out.size()) continue;
    const int row = static_cast<int>(number / columns) * inner, x = static_cast<int>(number % columns);
    Sum sum = Sum();
    int k = 0;
    for (; (inner & (length - 1)) == 0 && k < inner; k += length) {
      const block<A, length> factors = load<length>(&left[row + k]);
      for (int j = 0; j < length; ++j) sum = sum + (factors.at[j] * right[((k + j) * columns) + x]);
    }
    for (; k < inner; ++k) sum = sum + (left[row + k] * right[(k * columns) + x]);
    out[number] = sum;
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
