// The cheapest ways down a wall, by dynamic programming: a cell costs its own value, plus the least of the three above
// it.
//
// A group takes several rows in one launch. Each row spoils one more column at the group's edges, so groups overlap by
// a ghost zone as wide as the number of rows. Beyond the wall lies its mirror image, which offers no cheaper way.
#pragma once

#include <algorithm>
#include <array>
#include <sheen/sheen.hpp>
#include <span>
#include <utility>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

/// `Columns` are a thread's, and `Rows` a launch's.
template <int Threads, int Columns, int Rows, row_length Known> struct wall_tile {
  static_assert(Rows % Columns == 0, "a thread is a ghost as a whole, or not at all");
  static constexpr int threads = Threads, columns = Columns, rows = Rows;
  static constexpr row_length known = Known;
  static constexpr int useful_columns = Threads * Columns - 2 * Rows;
};

template <class Tile>[[ = sheen::kernel, = sheen::no_init ]] void descend(sheen::group<Tile::threads> g,
                                                                          std::span<const int> before,
                                                                          matrix<const int> wall, std::span<int> after,
                                                                          int top)
    pre(top >= 0 && int(before.size()) == wall.extent(1) && int(after.size()) == wall.extent(1) &&
        suits<Tile::columns, Tile::known>(wall.extent(1))) {
  constexpr int ghosts = Tile::rows / Tile::columns;
  const int bottom = std::min(top + Tile::rows, wall.extent(0));
  sheen::per_thread<run_place<Tile::columns, Tile::known>> place;
  sheen::per_thread<std::array<int, Tile::columns>> costs;

  // The two ends of each thread's costs. Odd and even rows take turns, so that a row needs only one barrier.
  sheen::shared<int, 2, 2 * Tile::threads> ends;
  sheen::per_thread<int> west_end, east_end;
  const auto share_ends = [&](const sheen::thread<1>& t, int y) {
    ends[y & 1, t.x] = costs[t].front();
    ends[y & 1, g.size + t.x] = costs[t].back();
  };

  for (auto t : g.threads()) {
    place[t] = {g.x * (g.size - 2 * ghosts) - ghosts + t.x, wall.extent(1)};
    costs[t] = place[t].template read<false>(as_row(before), 0);
    share_ends(t, top);
    // At the wall's edges, a thread takes its own ends.
    west_end[t] = place[t].x == 0 ? t.x : g.size + std::max(t.x - 1, 0);
    east_end[t] = place[t].x == wall.extent(1) - Tile::columns ? g.size + t.x : std::min(t.x + 1, g.size - 1);
  }
  for (int y = top; y < bottom; ++y) {
    for (auto t : g.threads()) {
      const auto cells = place[t].template read<false>(wall, y);
      const int east = ends[y & 1, east_end[t]];
      int west = ends[y & 1, west_end[t]];
      for (int j = 0; j < Tile::columns; ++j) {
        const int right = j == Tile::columns - 1 ? east : costs[t][j + 1], own = costs[t][j];
        const int least = std::min(std::min(west, own), right);
        west = std::exchange(costs[t][j], cells[j] + least);
      }
      share_ends(t, y + 1);
    }
  }
  for (auto t : g.threads()) {
    if (t.x >= ghosts && t.x < g.size - ghosts) write_run<Tile::known>(as_row(after), 0, place[t].x, costs[t]);
  }
}

template <class Tile> sheen::array<int> pathfinder_by(const sheen::array<int, 2>& wall, const sheen::device& device) {
  const auto [rows, columns] = wall.extents();
  sheen::array<int> costs(columns);
  for (int top = 0; top < rows; top += Tile::rows) {
    const auto next_rows = sheen::step<descend<Tile>>(top).groups(pieces(columns, Tile::useful_columns));
    costs = (sheen::zip(std::move(costs), wall) | next_rows).run(device);
  }
  return costs;
}

sheen::array<int> pathfinder(const sheen::array<int, 2>& wall, const target& on) {
  if (wall.extent(1) % 4 != 0) return pathfinder_by<wall_tile<256, 4, 32, row_length::any>>(wall, on.device);
  if (on.gpu_shapes || wall.extent(1) % 32 != 0)
    return pathfinder_by<wall_tile<256, 4, 32, row_length::whole_runs>>(wall, on.device);
  return pathfinder_by<wall_tile<256, 32, 128, row_length::whole_runs>>(wall, on.device);
}

std::vector<int> host::pathfinder(matrix<const int> wall) {
  const int columns = wall.extent(1);
  std::vector<int> costs(columns);
  std::vector<int> next(columns);
  for (int y = 0; y < wall.extent(0); ++y) {
    for (int x = 0; x < columns; ++x)
      next[x] = wall[y, x] + std::min({costs[std::max(x - 1, 0)], costs[x], costs[std::min(x + 1, columns - 1)]});
    costs.swap(next);
  }
  return costs;
}

}  // namespace examples::kernels
