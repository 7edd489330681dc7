#include "latbol/results.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <format>
#include <iterator>
#include <stdexcept>
#include <string>

#include "common/files.hpp"

namespace examples {
namespace {

double mass(std::span<const flow> state) {
  return std::ranges::fold_left(state, 0.0, [](double sum, flow f) { return sum + f.density; });
}

double energy(std::span<const flow> state) {
  return std::ranges::fold_left(state, 0.0, [](double sum, flow f) { return sum + f.u * f.u + f.v * f.v; });
}

}  // namespace

void check_stable(const flow_case& setup, std::span<const flow> state, int steps) {
  // Nothing on the lattice moves faster than a cell for each step. A NaN fails these comparisons too.
  if (std::ranges::all_of(state, [](flow f) { return f.density > 0 && std::abs(f.u) < 1 && std::abs(f.v) < 1; }))
    return;
  throw std::runtime_error(
      std::format("the flow became unstable within {} steps: {} cells are too few for this case, "
                  "so give a larger --size",
                  steps, setup.rows));
}

float top_speed(std::span<const flow> state) {
  return std::ranges::fold_left(state, 1e-6f, [](float top, flow f) { return std::max(top, std::hypot(f.u, f.v)); });
}

bool write_velocities(const std::filesystem::path& path, const flow_case& setup, std::span<const flow> state) {
  std::string text = "x,y,u,v\n";
  for (int y = 0; y < setup.rows; ++y) {
    for (int x = 0; x < setup.columns; ++x) {
      const flow f = state[y * setup.columns + x];
      std::format_to(std::back_inserter(text), "{},{},{},{}\n", x, y, f.u, f.v);
    }
  }
  return write_file(path, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

void print_balance(const flow_case& setup, std::span<const flow> state, int steps) {
  if (setup.kind == flow_kind::cylinder) return;  // The channel is open.
  std::printf("mass drift: %.1e\n", std::abs(mass(state) / mass(setup.start) - 1));
  if (setup.kind != flow_kind::vortex) return;
  std::printf("energy left: %.5f (analytic: %.5f)\n", energy(state) / energy(setup.start),
              analytic_decay(setup, steps));
}

}  // namespace examples
