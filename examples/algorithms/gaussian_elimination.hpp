// Solves a linear system by elimination with partial pivoting. Each step clears its column above the pivot too, so no
// back substitution is left. The host waits for nothing until it reads the solution.
#pragma once

#include <cmath>
#include <mdspan>
#include <sheen/sheen.hpp>
#include <utility>

namespace examples {

struct pivot {
  double magnitude;
  int row;
};

inline pivot candidate(sheen::index<1> row, double x, int step) { return {row < step ? -1 : std::abs(x), row}; }
inline bool is_weaker(pivot a, pivot b) { return a.magnitude < b.magnitude; }
inline bool is_finite(double x) { return std::isfinite(x); }

/// A singular matrix fails the precondition.
inline double eliminate(sheen::index<2> at, std::mdspan<const double, std::dims<2, int>> system, int step, pivot chosen)
    pre(chosen.magnitude > 1e-12) {
  const double scaled = system[chosen.row, at.x] / system[chosen.row, step];
  if (at.y == step) return scaled;
  const int row = at.y == chosen.row ? step : at.y;
  return system[row, at.x] - system[row, step] * scaled;
}

/// The last column of `system` is the right-hand side.
inline sheen::array<double> gaussian_elimination(sheen::array<double, 2> system, const sheen::device& device)
    pre(system.extent(1) == system.extent(0) + 1) pre(sheen::all_of<is_finite>(system).run(device).value()) {
  const int size = system.extent(0);
  for (int step = 0; step < size; ++step) {
    const auto strongest = sheen::column(step) | sheen::map<candidate>(step) | sheen::max<is_weaker>();
    system = (std::move(system) | sheen::map<eliminate>(step, strongest)).run(device);
  }
  return sheen::column(system, size).run(device);
}

}  // namespace examples
