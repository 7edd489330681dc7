// One time step is `collide`, then one of the stream stages. Walls lie half-way between cells, and bounce populations
// back.
#pragma once

#include <sheen/sheen.hpp>

#include "latbol/lattice.hpp"

namespace examples {

[[= sheen::stage]] inline cell settle(flow f) {
  cell c{};
  for (int i = 0; i < directions; ++i) c.population[i] = equilibrium(f, i);
  return c;
}

[[= sheen::stage]] inline flow measure(cell c) { return flow_of(c); }

[[= sheen::stage]] inline cell collide(cell c, float rate) {
  flow f = flow_of(c);
  for (int i = 0; i < directions; ++i) c.population[i] += rate * (equilibrium(f, i) - c.population[i]);
  return c;
}

[[= sheen::stage]] inline cell stream_periodic(sheen::window<cell, 1, 2, sheen::border::wrap> w) {
  cell c{};
  for (int i = 0; i < directions; ++i) c.population[i] = w[-step_y[i], -step_x[i]].population[i];
  return c;
}

/// A closed square box, whose top slides to the right.
[[= sheen::stage]] inline cell stream_cavity(sheen::index<2> at, sheen::window<cell, 1> w, int size, float lid_speed) {
  cell c{};
  for (int i = 0; i < directions; ++i) {
    int x = at.x - step_x[i], y = at.y - step_y[i];
    if (x >= 0 && x < size && y >= 0 && y < size) {
      c.population[i] = w[-step_y[i], -step_x[i]].population[i];
    } else {
      c.population[i] = w[0, 0].population[opposite[i]] + (y == size ? wall_push(lid_speed, i) : 0.0f);
    }
  }
  return c;
}

/// Fluid enters on the left, passes a cylinder between two walls, and leaves on the right at unit density.
[[= sheen::stage]] inline cell stream_channel(sheen::index<2> at, sheen::window<cell, 1> w, int rows, int columns,
                                              float inflow, disc cylinder) {
  if (covers(cylinder, at.x, at.y)) return settle({1, 0, 0});
  cell c{};
  for (int i = 0; i < directions; ++i) {
    int x = at.x - step_x[i], y = at.y - step_y[i];
    if (y < 0 || y == rows || covers(cylinder, x, y)) {
      c.population[i] = w[0, 0].population[opposite[i]];
    } else if (x < 0) {
      c.population[i] = equilibrium({1, inflow, 0}, i);
    } else if (x == columns) {
      flow inside = flow_of(w[0, 0]);
      c.population[i] = equilibrium({1, inside.u, inside.v}, i);
    } else {
      c.population[i] = w[-step_y[i], -step_x[i]].population[i];
    }
  }
  return c;
}

}  // namespace examples
