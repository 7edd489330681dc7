// The same simulation as plain loops.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "mpm/physics.hpp"

namespace examples::mpm {

inline std::vector<particle> simulate_on_host(std::vector<particle> particles, world in, int steps) {
  const int side = in.cells + 1;
  for (int step = 0; step < steps; ++step) {
    std::vector<node> grid(std::size_t(side) * side);
    for (const particle& p : particles) {
      const stencil near(p.position, in.cells);
      const mat2 gradient = momentum_gradient(p, in);
      for (int k = 0; k < 9; ++k) {
        const float weight = near.up[k / 3] * near.across[k % 3];
        node& sum = grid[((near.row + (k / 3)) * side) + near.column + (k % 3)];
        sum = {sum.momentum + (weight * (p.velocity + (gradient * near.offset(k / 3, k % 3)))), sum.mass + weight};
      }
    }
    for (particle& p : particles) {
      const stencil near(p.position, in.cells);
      vec2 velocity{};
      mat2 spread{};
      for (int k = 0; k < 9; ++k) {
        const int row = near.row + (k / 3), column = near.column + (k % 3);
        const vec2 share =
            (near.up[k / 3] * near.across[k % 3]) * node_velocity(row, column, grid[(row * side) + column], in);
        velocity = velocity + share;
        spread = spread + mat2{near.offset(k / 3, k % 3).x * share, near.offset(k / 3, k % 3).y * share};
      }
      p = advanced(p, velocity, spread, in);
    }
  }
  return particles;
}

/// The largest in a position or a velocity. It is infinite if one is a NaN, or the counts differ.
inline float largest_difference(std::span<const particle> a, std::span<const particle> b) {
  float largest = a.size() == b.size() ? 0 : INFINITY;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    for (const vec2 apart : {a[i].position + (-1 * b[i].position), a[i].velocity + (-1 * b[i].velocity)}) {
      const float distance = std::abs(apart.x) + std::abs(apart.y);
      largest = std::isnan(distance) ? INFINITY : std::max(largest, distance);
    }
  }
  return largest;
}

}  // namespace examples::mpm
