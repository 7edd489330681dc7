// Stages that turn a flow into a picture.
#pragma once

#include <algorithm>
#include <cmath>
#include <mdspan>
#include <sheen/sheen.hpp>

#include "common/pixel.hpp"
#include "latbol/lattice.hpp"

namespace examples {

/// From 0 at rest to 1 at `full` speed.
[[= sheen::stage]] inline float speed_level(flow f, float full) { return std::sqrt(f.u * f.u + f.v * f.v) / full; }

/// From 0 for a clockwise spin of `full`, through a half for none, to 1.
[[= sheen::stage]] inline float spin_level(sheen::window<flow, 1> w, float full) {
  float vorticity = (w[0, 1].v - w[0, -1].v - w[1, 0].u + w[-1, 0].u) / 2;
  return 0.5f + 0.5f * vorticity / full;
}

/// Five colours, evenly spaced over the levels from 0 to 1.
struct palette {
  rgb stops[5];
};

inline constexpr palette speed_colours{{{10, 12, 40}, {50, 60, 150}, {30, 160, 160}, {170, 220, 80}, {255, 250, 200}}};
inline constexpr palette spin_colours{{{15, 50, 130}, {90, 160, 220}, {248, 248, 248}, {240, 140, 90}, {150, 15, 35}}};

inline float mix(float from, float to, float share) { return from + (to - from) * share; }

/// Enlarges the levels `zoom` times, turns them so that y points up, and colours them.
[[= sheen::stage]] inline rgb paint(sheen::index<2> at, std::mdspan<const float, std::dims<2, int>> levels, int zoom,
                                    palette colours, disc obstacle) {
  int top = levels.extent(0) - 1, right = levels.extent(1) - 1;
  float x = std::clamp((at.x + 0.5f) / zoom - 0.5f, 0.0f, float(right));
  float y = std::clamp(top - (at.y + 0.5f) / zoom + 0.5f, 0.0f, float(top));
  if (covers(obstacle, x, y)) return {70, 70, 76};

  int column = std::min(int(x), right - 1), row = std::min(int(y), top - 1);
  float level = mix(mix(levels[row, column], levels[row, column + 1], x - column),
                    mix(levels[row + 1, column], levels[row + 1, column + 1], x - column), y - row);

  float place = 4 * std::clamp(level, 0.0f, 1.0f);
  int stop = std::min(int(place), 3);
  // A subscript that varies would take the palette out of a GPU's registers.
  rgb from = colours.stops[0], to = colours.stops[1];
  for (int i = 1; i < 4; ++i) {
    if (i == stop) from = colours.stops[i], to = colours.stops[i + 1];
  }
  float share = place - stop;
  return {std::uint8_t(mix(from.r, to.r, share)), std::uint8_t(mix(from.g, to.g, share)),
          std::uint8_t(mix(from.b, to.b, share))};
}

}  // namespace examples
