// Solves Poisson's equation on a grid whose border is zero. The step lengths never leave the device.
#pragma once

#include <sheen/sheen.hpp>
#include <stdexcept>
#include <utility>

namespace examples {

using grid = sheen::array<double, 2>;

inline double negative_laplacian(sheen::window<double, 1, 2, sheen::zero> u) {
  return 4 * u[0, 0] - u[-1, 0] - u[1, 0] - u[0, -1] - u[0, 1];
}

/// Ends when the residual's length is below `tolerance`.
inline grid conjugate_gradient(const grid& source, double tolerance, const sheen::device& device) {
  grid solution(source.extent(0), source.extent(1)), residual = source, direction = source;
  auto error = sheen::dot(residual, residual).run(device);
  for (std::size_t iteration = 0; error.value() >= tolerance * tolerance; ++iteration) {
    if (iteration > 2 * source.size()) throw std::runtime_error("the conjugate gradient does not converge");
    const grid image = sheen::map<negative_laplacian>(direction).run(device);
    const auto length = (error / sheen::dot(direction, image)).run(device);
    solution = (solution + length * direction).run(device);
    residual = (residual - length * image).run(device);
    const auto last_error = std::exchange(error, sheen::dot(residual, residual).run(device));
    direction = (residual + error / last_error * direction).run(device);
  }
  return solution;
}

}  // namespace examples
