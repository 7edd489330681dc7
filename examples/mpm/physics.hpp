// Water and jelly in the unit square, by the moving least squares material point method of Hu and others (2018).
// Particles carry the material. In each step they spread their momentum over a grid, and take their velocity back from
// it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace examples::mpm {

struct vec2 {
  float x, y;

  friend vec2 operator+(vec2 a, vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend vec2 operator*(float k, vec2 a) { return {k * a.x, k * a.y}; }
};

/// By its columns.
struct mat2 {
  vec2 x, y;

  friend mat2 operator+(mat2 a, mat2 b) { return {a.x + b.x, a.y + b.y}; }
  friend mat2 operator*(float k, mat2 a) { return {k * a.x, k * a.y}; }
  friend vec2 operator*(mat2 a, vec2 v) { return (v.x * a.x) + (v.y * a.y); }
  friend mat2 operator*(mat2 a, mat2 b) { return {a * b.x, a * b.y}; }
};

inline constexpr mat2 identity{{1, 0}, {0, 1}};

inline mat2 transposed(mat2 a) { return {{a.x.x, a.y.x}, {a.x.y, a.y.y}}; }
inline float determinant(mat2 a) { return (a.x.x * a.y.y) - (a.x.y * a.y.x); }

struct particle {
  vec2 position, velocity;
  mat2 flow;  ///< The gradient of the velocity around it.
  mat2 deformation;
  float rigidity;  ///< Zero for water.
};

/// In units of one particle's mass.
struct node {
  vec2 momentum;
  float mass;
};

struct world {
  int cells;  ///< Along each side.
  float time_step;
};

inline constexpr float stiffness = 400, gravity = 9.8F;
inline constexpr int wall = 3;

/// The 3 x 3 nodes around a particle, and its quadratic weights for them.
struct stencil {
  stencil(vec2 position, int cells)
      : column(int((position.x * float(cells)) - 0.5F)),
        row(int((position.y * float(cells)) - 0.5F)),
        corner{float(column) - (position.x * float(cells)), float(row) - (position.y * float(cells))},
        across(weights_at(-corner.x)),
        up(weights_at(-corner.y)) {}

  static std::array<float, 3> weights_at(float x) {
    return {0.5F * (1.5F - x) * (1.5F - x), 0.75F - ((x - 1) * (x - 1)), 0.5F * (x - 0.5F) * (x - 0.5F)};
  }

  /// From the particle to a node, in cells.
  [[nodiscard]] vec2 offset(int j, int i) const { return corner + vec2{float(i), float(j)}; }

  int column, row;
  vec2 corner;
  std::array<float, 3> across, up;
};

/// The momentum that a node gets for each cell of its offset. The material resists any deformation but a rotation.
inline mat2 momentum_gradient(const particle& p, world in) {
  const mat2 f = p.deformation;
  const float volume = determinant(f), cosine = f.x.x + f.y.y, sine = f.x.y - f.y.x;
  const mat2 rotation =
      (1 / std::sqrt((cosine * cosine) + (sine * sine) + 1e-12F)) * mat2{{cosine, sine}, {-sine, cosine}};
  const mat2 stress =
      ((2 * p.rigidity) * ((f + (-1 * rotation)) * transposed(f))) + ((stiffness * volume * (volume - 1)) * identity);
  return ((-4 * in.time_step * float(in.cells)) * stress) + ((1 / float(in.cells)) * p.flow);
}

/// Of a node, after gravity and the walls have acted.
inline vec2 node_velocity(int row, int column, node sum, world in) {
  vec2 v = sum.mass > 0 ? ((1 / sum.mass) * sum.momentum) + vec2{0, -gravity * in.time_step} : vec2{};
  if ((column < wall && v.x < 0) || (column > in.cells - wall && v.x > 0)) v.x = 0;
  if ((row < wall && v.y < 0) || (row > in.cells - wall && v.y > 0)) v.y = 0;
  return v;
}

/// `spread` is the weighted sum of the nodes' velocities times their offsets.
inline particle advanced(const particle& p, vec2 velocity, mat2 spread, world in) {
  const mat2 flow = (4 * float(in.cells)) * spread;
  const mat2 f = (identity + (in.time_step * flow)) * p.deformation;
  // Water remembers only its volume, and does not pull.
  const float side = std::sqrt(std::clamp(determinant(f), 0.25F, 1.0F)), edge = 1 / float(in.cells);
  const vec2 to = p.position + (in.time_step * velocity);
  const bool is_water = p.rigidity == 0;
  return {{std::clamp(to.x, edge, 1 - edge), std::clamp(to.y, edge, 1 - edge)},
          velocity,
          flow,
          {{is_water ? side : f.x.x, is_water ? 0 : f.x.y}, {is_water ? 0 : f.y.x, is_water ? side : f.y.y}},
          p.rigidity};
}

}  // namespace examples::mpm
