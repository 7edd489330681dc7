// Transposition from the combinators, a square tile for each group.
#pragma once

#include <algorithm>
#include <array>
#include <sheen/compose.hpp>
#include <sheen/sheen.hpp>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

inline constexpr int shared_tile = 32;

/// Reads a tile by rows into shared memory, and writes it out by columns, so that neighbouring threads always reach
/// neighbouring elements of the matrices.
[[ = sheen::kernel, = sheen::no_init ]] inline void transpose_in_shared_memory(sheen::group<8, 32> g,
                                                                               matrix<const int> in, matrix<int> out) {
  using namespace sheen::compose;
  constexpr int side = shared_tile;
  constexpr int pitch = side + 1;  // Against bank conflicts.
  const int top = g.y * side, left = g.x * side;
  const int rows = in.extent(0), columns = in.extent(1);

  const auto by_rows = generate<side * side>(
      [=](int i) { return in[std::min(top + i / side, rows - 1), std::min(left + i % side, columns - 1)]; });
  const auto padded = permute(push(g, by_rows), side * pitch, [](int i) { return i + i / side; });
  const auto tile = force<side * pitch>(g, padded);

  const auto by_columns = generate<side * side>([=](int i) { return tile[i % side * pitch + i / side]; });
  const auto placed = permute(push(g, by_columns), rows * columns, [=](int i) {
    const int y = top + i % side, x = left + i / side;
    return y < rows && x < columns ? x * rows + y : -1;
  });
  force_into(g, placed, out.data_handle());
}

// On a processor, shared memory is just one more copy. There, eight threads turn a square in their registers, and so
// read and write whole cache lines.
inline constexpr int register_square = 16, register_tile = 256;

/// One thread's part of a square: it reads two rows from `[y, x]` on, and writes them as pairs.
inline auto turned_pairs(matrix<const int> in, int y, int x) {
  using namespace sheen::compose;
  using pair = std::array<int, 2>;
  return from_writer<level::thread, pair>(register_square, [=](this_thread, const auto& emit) {
    if (y >= in.extent(0) || x >= in.extent(1)) return;
    const auto upper = load_run<register_square>(&in[y, x]), lower = load_run<register_square>(&in[y + 1, x]);
    for (int j = 0; j < register_square; ++j) emit((x + j) * (in.extent(0) / 2) + y / 2, pair{upper[j], lower[j]});
  });
}

/// For a matrix of whole squares.
[[ = sheen::kernel, = sheen::no_init ]] inline void transpose_in_registers(sheen::group<1, 8> g, matrix<const int> in,
                                                                           matrix<int> out) {
  using namespace sheen::compose;
  constexpr int across = register_tile / register_square;
  const int top = g.y * register_tile, left = g.x * register_tile;
  const auto parts = generate<8 * across * across>([=](int k) {
    const int square = k / 8;
    return turned_pairs(in, top + square / across * register_square + k % 8 * 2,
                        left + square % across * register_square);
  });
  force_into(g, merge<level::group>(in.extent(0) * in.extent(1) / 2, parts), runs_from<2>{out.data_handle()});
}

/// For a GPU, and extents that are multiples of 4. A thread turns two squares of 4 x 4, which it moves as vectors.
[[ = sheen::kernel, = sheen::no_init ]] inline void transpose_in_vectors(sheen::group<16, 8> g, matrix<const int> in,
                                                                         matrix<int> out)
    pre(in.extent(0) % 4 == 0 && in.extent(1) % 4 == 0 && out.extent(0) == in.extent(1) &&
        out.extent(1) == in.extent(0)) {
  using square = std::array<std::array<int, 4>, 4>;
  const int top = g.y * 64, left = g.x * 64;
  for (auto t : g.threads()) {
    const int y = top + t.y * 4, first = left + t.x * 4;
    const auto read = [&](int x) {
      square rows;
      for (int i = 0; i < 4; ++i) rows[i] = sheen::load_aligned<4>(&in[y + i, x]);
      return rows;
    };
    const auto write = [&](int x, const square& rows) {
      for (int j = 0; j < 4; ++j)
        sheen::store_aligned(&out[x + j, y], std::array{rows[0][j], rows[1][j], rows[2][j], rows[3][j]});
    };
    if (top <= in.extent(0) - 64 && left <= in.extent(1) - 64) {
      const square one = read(first), other = read(first + 32);
      write(first, one);
      write(first + 32, other);
    } else if (y <= in.extent(0) - 4) {
      for (const int x : {first, first + 32}) {
        if (x <= in.extent(1) - 4) write(x, read(x));
      }
    }
  }
}

sheen::array<int, 2> transpose(const sheen::array<int, 2>& values, const target& on) {
  const auto [rows, columns] = values.extents();
  const auto launch = [&](auto kernel, int tile) {
    return (values | kernel.over(columns, rows).groups(pieces(rows, tile), pieces(columns, tile))).run(on.device);
  };
  if (rows % 4 != 0 || columns % 4 != 0) return launch(sheen::step<transpose_in_shared_memory>(), shared_tile);
  if (on.gpu_shapes || rows % register_square != 0 || columns % register_square != 0)
    return launch(sheen::step<transpose_in_vectors>(), 64);
  return launch(sheen::step<transpose_in_registers>(), register_tile);
}

std::vector<int> host::transpose(matrix<const int> values) {
  std::vector<int> turned(values.size());
  for (int y = 0; y < values.extent(0); ++y) {
    for (int x = 0; x < values.extent(1); ++x) turned[x * values.extent(0) + y] = values[y, x];
  }
  return turned;
}

}  // namespace examples::kernels
