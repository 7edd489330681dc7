// The D2Q9 lattice: nine populations in each cell, one at rest and eight heading for the neighbours. y points up.
#pragma once

namespace examples {

inline constexpr int directions = 9;
inline constexpr int step_x[directions] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
inline constexpr int step_y[directions] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
inline constexpr int opposite[directions] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
inline constexpr float weight[directions] = {4.0f / 9,  1.0f / 9,  1.0f / 9,  1.0f / 9, 1.0f / 9,
                                             1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36};

struct cell {
  float population[directions];
};

struct flow {
  float density, u, v;
};

/// An obstacle.
struct disc {
  float x, y, radius;
};

inline bool covers(disc d, float x, float y) {
  return (x - d.x) * (x - d.x) + (y - d.y) * (y - d.y) < d.radius * d.radius;
}

inline flow flow_of(const cell& c) {
  float density = 0, momentum_x = 0, momentum_y = 0;
  for (int i = 0; i < directions; ++i) {
    density += c.population[i];
    momentum_x += step_x[i] * c.population[i];
    momentum_y += step_y[i] * c.population[i];
  }
  return {density, momentum_x / density, momentum_y / density};
}

inline float equilibrium(flow f, int i) {
  float along = step_x[i] * f.u + step_y[i] * f.v;
  return weight[i] * f.density * (1 + 3 * along + 4.5f * along * along - 1.5f * (f.u * f.u + f.v * f.v));
}

/// What a wall that moves along x adds to the population that it sends back in direction `i`.
inline float wall_push(float speed, int i) { return 6 * weight[i] * step_x[i] * speed; }

inline float relaxation_rate(float viscosity) { return 1 / (3 * viscosity + 0.5f); }

}  // namespace examples
