// The numbers that a simulation ends with.
#pragma once

#include <filesystem>
#include <span>

#include "latbol/cases.hpp"

namespace examples {

/// Throws if the method has gone unstable, which it does on a grid that is too coarse for the flow.
void check_stable(const flow_case& setup, std::span<const flow> state, int steps);

/// Never zero, so that it can serve as a scale.
float top_speed(std::span<const flow> state);

/// The header `x,y,u,v`, then a line for each cell. Returns whether it replaced a file.
bool write_velocities(const std::filesystem::path& path, const flow_case& setup, std::span<const flow> state);

/// The change of mass, and for the vortex also that of energy.
void print_balance(const flow_case& setup, std::span<const flow> state, int steps);

}  // namespace examples
