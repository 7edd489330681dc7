// Gravity between all pairs of bodies. A thread has one body, and its group passes the others through shared memory.
#pragma once

#include <algorithm>
#include <cmath>
#include <sheen/sheen.hpp>
#include <span>
#include <vector>

#include "kernels.hpp"

namespace examples::kernels {

inline void add_pull(acceleration& sum, const body& on, const body& by, float softening) {
  const float x = by.x - on.x, y = by.y - on.y, z = by.z - on.z;
  const float squared = x * x + y * y + z * z + softening * softening;
  const float strength = by.mass / (squared * std::sqrt(squared));
  sum = {sum.x + strength * x, sum.y + strength * y, sum.z + strength * z};
}

[[ = sheen::kernel, = sheen::no_init ]] inline void attract(sheen::group<128> g, std::span<const body> bodies,
                                                            std::span<acceleration> result, float softening) {
  const int count = static_cast<int>(bodies.size());
  sheen::shared<body, 128> tile;
  sheen::per_thread<body> own;
  sheen::per_thread<acceleration> sum;

  for (auto t : g.threads()) own[t] = bodies[std::min(g.x * g.size + t.x, count - 1)];
  for (int first = 0; first < count; first += g.size) {
    const int present = std::min(count - first, tile.size());
    for (auto t : g.threads()) {
      if (t.x < present) tile[t] = bodies[first + t.x];
    }
    for (auto t : g.threads()) {
      for (int i = 0; i < present; ++i) add_pull(sum[t], own[t], tile[i], softening);
    }
  }
  for (auto t : g.threads()) {
    if (const int i = g.x * g.size + t.x; i < count) result[i] = sum[t];
  }
}

sheen::array<acceleration> n_body(const sheen::array<body>& bodies, float softening, const target& on) {
  return (bodies | sheen::step<attract>(softening)).run(on.device);
}

std::vector<acceleration> host::n_body(std::span<const body> bodies, float softening) {
  std::vector<acceleration> result(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    for (const body& other : bodies) add_pull(result[i], bodies[i], other, softening);
  }
  return result;
}

}  // namespace examples::kernels
