// Transposition from the combinators, a square tile for each group. `force` says where the elements turn the corner: in
// the group's shared memory on a GPU, and in each thread's registers on a processor.
#pragma once

#include <algorithm>
#include <array>
#include <sheen/compose.hpp>
#include <sheen/sheen.hpp>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

/// A push array of the whole result, in which only the tile from `corner` of the input is filled. `element(y, x)` reads
/// within that tile.
template <int Size, class Element>
auto turned_tile(matrix<const int> in, sheen::index<2> corner, const Element& element) {
  using namespace sheen::compose;
  const auto by_columns = generate<Size * Size>([=](int i) { return element(i % Size, i / Size); });
  return permute(push<level::group>(by_columns), in.extent(0) * in.extent(1), [=](int i) {
    const int y = corner.y + i % Size, x = corner.x + i / Size;
    return y < in.extent(0) && x < in.extent(1) ? x * in.extent(0) + y : -1;
  });
}

inline auto tile_at(matrix<const int> in, sheen::index<2> corner) {
  return [=](int y, int x) {
    return in[std::min(corner.y + y, in.extent(0) - 1), std::min(corner.x + x, in.extent(1) - 1)];
  };
}

template <int Size>[[ = sheen::kernel, = sheen::no_init ]] void transpose_in_shared_memory(sheen::group<8, 32> g,
                                                                                           matrix<const int> in,
                                                                                           matrix<int> out) {
  using namespace sheen::compose;
  constexpr int pitch = Size + 1;  // Against bank conflicts.
  const sheen::index<2> corner{g.y * Size, g.x * Size};

  const auto by_rows = generate<Size * Size>([&](int i) { return tile_at(in, corner)(i / Size, i % Size); });
  const auto padded = permute(push<level::group>(by_rows), Size * pitch, [](int i) { return i + i / Size; });
  const auto tile = force<Size * pitch>(g, padded);
  force_into(g, turned_tile<Size>(in, corner, [&](int y, int x) { return tile[y * pitch + x]; }), out.data_handle());
}

/// A destination for `force_into`, whose element `i` is the aligned pair that starts at `i`.
struct pairs_of {
  int* first;

  pairs_of operator[](int i) const { return {first + i}; }
  void operator=(const std::array<int, 2>& pair) const { store_run<2>(first, pair); }
};

/// One thread's push array of pairs, from two rows of `Length`.
template <int Length> auto turned_pairs(matrix<const int> in, int y, int x) {
  using namespace sheen::compose;
  const auto two_rows = generate<2>([=](int i) { return load_run<2, Length>(&in[y + i, x]); });
  const auto held = force(this_thread{}, push<level::thread>(two_rows));
  return from_writer<level::thread, std::array<int, 2>>(Length, [=](this_thread, const auto& emit) {
    const std::array<int, Length> upper = held[0], lower = held[1];
    for (int j = 0; j < Length; ++j) emit((x + j) * in.extent(0) + y, std::array<int, 2>{upper[j], lower[j]});
  });
}

template <int Size>[[ = sheen::kernel, = sheen::no_init ]] void transpose_in_registers(sheen::group<1, 8> g,
                                                                                       matrix<const int> in,
                                                                                       matrix<int> out) {
  using namespace sheen::compose;
  const sheen::index<2> corner{g.y * Size, g.x * Size};
  const bool is_whole = corner.y + Size <= in.extent(0) && corner.x + Size <= in.extent(1);
  if (!is_whole || in.extent(0) % 2 != 0 || in.extent(1) % 2 != 0) {
    force_into(g, turned_tile<Size>(in, corner, tile_at(in, corner)), out.data_handle());
    return;
  }

  // The eight threads together turn a square of 16, and so read and write whole cache lines.
  constexpr int across = Size / 16;
  const auto blocks = generate<8 * across * across>([=](int k) {
    const int square = k >> 3;
    return turned_pairs<16>(in, corner.y + square / across * 16 + 2 * (k & 7), corner.x + square % across * 16);
  });
  force_into(g, merge<level::group>(in.extent(0) * in.extent(1), blocks), pairs_of{out.data_handle()});
}

template <auto Kernel>
sheen::array<int, 2> transpose_by(const sheen::array<int, 2>& values, int size, const sheen::device& device) {
  const auto [rows, columns] = values.extents();
  return (values | sheen::step<Kernel>().over(columns, rows).groups(pieces(rows, size), pieces(columns, size)))
      .run(device);
}

sheen::array<int, 2> transpose(const sheen::array<int, 2>& values, const target& on) {
  return on.gpu_shapes ? transpose_by<transpose_in_shared_memory<32>>(values, 32, on.device)
                       : transpose_by<transpose_in_registers<256>>(values, 256, on.device);
}

std::vector<int> host::transpose(matrix<const int> values) {
  std::vector<int> turned(values.size());
  for (int y = 0; y < values.extent(0); ++y) {
    for (int x = 0; x < values.extent(1); ++x) turned[x * values.extent(0) + y] = values[y, x];
  }
  return turned;
}

}  // namespace examples::kernels
