#pragma once

#include <sheen/array.hpp>
#include <sheen/device.hpp>
#include <vector>

#include "common/pixel.hpp"
#include "mpm/physics.hpp"

namespace examples::mpm {

/// With the longest step at which it stays stable.
world world_of(int cells);

/// A block of water, and two of jelly that fall into it.
std::vector<particle> first_scene(int cells);

sheen::array<particle> simulate(sheen::array<particle> particles, world in, int steps, const sheen::device& device);

/// A square picture, with the top row first.
sheen::array<rgb, 2> draw(const sheen::array<particle>& particles, int pixels, const sheen::device& device);

}  // namespace examples::mpm
