// Runs each algorithm on random data, and compares its result with the host's.
#pragma once

#include <array>
#include <string_view>

#include "kernels.hpp"

namespace examples::kernels {

/// An algorithm on a sequence takes `rows * columns` elements.
struct problem_size {
  int rows, columns;
  int depth;  ///< The terms of each sum in a matrix product, and the time steps of `hotspot`.
};

struct trial {
  std::string_view name;

  /// Throws `std::runtime_error` at the first value that is not the host's.
  void (*run)(problem_size size, const target& on);
};

extern const std::array<trial, 9> trials;

}  // namespace examples::kernels
