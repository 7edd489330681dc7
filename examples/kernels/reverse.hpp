// Reversal from the combinators. A pull array says what each element is, `push` shares the elements out among threads,
// and `force_into` stores them. Nothing before that touches memory.
#pragma once

#include <algorithm>
#include <array>
#include <sheen/compose.hpp>
#include <sheen/sheen.hpp>
#include <span>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

template <class Array> auto backwards(const Array& from) {
  return sheen::compose::generate(from.size(), [=](int i) { return from[from.size() - 1 - i]; });
}

[[ = sheen::kernel, = sheen::no_init ]] inline void reverse_elements(sheen::group<256> g, std::span<const int> in,
                                                                     std::span<int> out) {
  using namespace sheen::compose;
  force_into(full_grid(g), push<level::grid>(backwards(view(in))), out);
}

using quartet = std::array<int, 4>;

/// The same in wider loads and stores, for an array of whole quartets. Each group takes a piece of `Piece` of them.
template <int Threads, int Piece>[[ = sheen::kernel, = sheen::no_init ]] void reverse_quartets(sheen::group<Threads> g,
                                                                                               std::span<const int> in,
                                                                                               std::span<int> out) {
  using namespace sheen::compose;
  const auto quartets =
      generate(static_cast<int>(in.size()) / 4, [=](int k) { return sheen::load_aligned<4>(&in[4 * k]); });
  const auto reversed = map(backwards(quartets), [](const quartet& q) { return quartet{q[3], q[2], q[1], q[0]}; });
  const auto by_groups = map(split<Piece>(reversed), [](const auto& piece) { return push<level::group>(piece); });
  force_into(full_grid(g), concat(Piece, by_groups), runs_from<4>{out.data()});
}

/// The same written out for a GPU, where the combinators' test of each quartet would be a large part of the work.
template <int Turns>[[ = sheen::kernel, = sheen::no_init ]] void reverse_pieces(sheen::group<256> g,
                                                                                std::span<const int> in,
                                                                                std::span<int> out) {
  const int quartets = static_cast<int>(std::min(in.size(), out.size()) / 4), first = g.x * (Turns * g.size);
  for (auto t : g.threads()) {
    const auto read = [&](int k) { return sheen::load_aligned<4>(&in[4 * (quartets - 1 - k)]); };
    const auto write = [&](int k, const quartet& q) {
      sheen::store_aligned(&out[4 * k], quartet{q[3], q[2], q[1], q[0]});
    };
    const int own = first + t.x;
    if (first <= quartets - Turns * g.size) {
      std::array<quartet, Turns> held;
      for (int turn = Turns - 1; turn >= 0; --turn) held[turn] = read(own + turn * g.size);
      for (int turn = 0; turn < Turns; ++turn) write(own + turn * g.size, held[turn]);
    } else if (first < quartets) {
      for (int turn = 0; turn < Turns; ++turn) {
        if (const int k = own + turn * g.size; k < quartets) write(k, read(k));
      }
    }
  }
}

sheen::array<int> reverse(const sheen::array<int>& values, const target& on) {
  const int count = values.extent(0);
  const auto launch = [&](auto kernel, int per_group) {
    return (values | kernel.groups(pieces(count, per_group))).run(on.device);
  };
  if (count % 4 != 0) return launch(sheen::step<reverse_elements>(), 256);
  return on.gpu_shapes ? launch(sheen::step<reverse_pieces<8>>(), 8 * 4 * 256)
                       : launch(sheen::step<reverse_quartets<8, 16384>>(), 4 * 16384);
}

std::vector<int> host::reverse(std::span<const int> values) { return {values.rbegin(), values.rend()}; }

}  // namespace examples::kernels
