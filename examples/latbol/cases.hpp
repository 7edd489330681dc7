// The three flows: their grids, fluids and first states, in lattice units.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "latbol/lattice.hpp"

namespace examples {

enum class flow_kind : std::uint8_t { vortex, cavity, cylinder };

struct flow_case {
  flow_kind kind;
  int rows, columns;
  float speed;  ///< Of the vortices, the lid or the inflow.
  float viscosity;
  int usual_steps;
  disc obstacle{};
  std::vector<flow> start{};
};

/// `name` is "vortex", "cavity" or "cylinder".
flow_case make_case(std::string_view name, int size);

/// The share of its energy that the vortex keeps after so many steps, by the Navier-Stokes equations.
double analytic_decay(const flow_case& vortex, int steps);

}  // namespace examples
