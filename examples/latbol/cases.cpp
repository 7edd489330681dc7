#include "latbol/cases.hpp"

#include <cmath>
#include <numbers>

namespace examples {
namespace {

double wave_number(int size) { return 2 * std::numbers::pi / size; }

flow_case at_rest(flow_case setup) {
  setup.start.assign(static_cast<std::size_t>(setup.rows) * setup.columns, {1, 0, 0});
  return setup;
}

// Taylor and Green's solution, with the density that balances its pressure.
flow_case vortex(int size) {
  flow_case setup = at_rest({flow_kind::vortex, size, size, 0.02f, 0.05f, 1000 * size / 64});
  const double k = wave_number(size);
  const double speed = setup.speed;
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const double density = 1 - 0.75 * speed * speed * (std::cos(2 * k * x) + std::cos(2 * k * y));
      setup.start[y * size + x] = {static_cast<float>(density),
                                   static_cast<float>(-speed * std::cos(k * x) * std::sin(k * y)),
                                   static_cast<float>(speed * std::sin(k * x) * std::cos(k * y))};
    }
  }
  return setup;
}

flow_case cavity(int size) {
  constexpr float lid_speed = 0.1f;
  constexpr float reynolds = 100;
  const float viscosity = lid_speed * static_cast<float>(size) / reynolds;
  return at_rest({flow_kind::cavity, size, size, lid_speed, viscosity, 12000 * size / 64});
}

flow_case cylinder(int size) {
  constexpr float inflow = 0.1f;
  constexpr float reynolds = 110;
  const auto height = static_cast<float>(size);
  const disc obstacle{.x = 0.8f * height, .y = 0.48f * height - 0.5f, .radius = 0.1f * height};
  const float viscosity = inflow * 2 * obstacle.radius / reynolds;
  flow_case setup = at_rest({flow_kind::cylinder, size, 4 * size, inflow, viscosity, 6000 * size / 64, obstacle});
  for (int y = 0; y < setup.rows; ++y) {
    for (int x = 0; x < setup.columns; ++x) {
      // A sideways puff behind the cylinder starts the shedding, which symmetry would delay for a long time.
      const disc puff{obstacle.x + 3 * obstacle.radius, obstacle.y, obstacle.radius};
      if (!covers(obstacle, x, y))
        setup.start[y * setup.columns + x] = {1, inflow, covers(puff, x, y) ? inflow / 2 : 0};
    }
  }
  return setup;
}

}  // namespace

flow_case make_case(std::string_view name, int size) {
  if (name == "vortex") return vortex(size);
  return name == "cavity" ? cavity(size) : cylinder(size);
}

double analytic_decay(const flow_case& vortex, int steps) {
  const double k = wave_number(vortex.rows);
  return std::exp(-4 * k * k * vortex.viscosity * steps);
}

}  // namespace examples
