// The dominant eigenvector of a matrix. Only the size of each step comes back to the host.
#pragma once

#include <cmath>
#include <sheen/sheen.hpp>
#include <stdexcept>
#include <utility>
#include <vector>

namespace examples {

inline double square(double x) { return x * x; }
inline double normalised(double x, double squared_length) { return x / std::sqrt(squared_length); }
inline double distance(double a, double b) { return std::abs(a - b); }

/// Of length 1. The dominant eigenvalue must be positive.
inline sheen::array<double> power_iteration(const sheen::array<double, 2>& matrix, double tolerance,
                                            const sheen::device& device) {
  const auto advance = sheen::matvec(matrix) | sheen::map<normalised>(sheen::map<square>() | sheen::sum());
  sheen::array<double> vector(std::vector(matrix.extent(0), 1.0));
  for (int iteration = 0; iteration < 1000; ++iteration) {
    const sheen::array<double> last = std::exchange(vector, (vector | advance).run(device));
    if ((sheen::zip(vector, last) | sheen::map<distance>() | sheen::max()).run(device).value() < tolerance)
      return vector;
  }
  throw std::runtime_error("the power iteration does not converge");
}

}  // namespace examples
