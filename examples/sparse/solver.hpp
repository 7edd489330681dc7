#pragma once

#include <sheen/array.hpp>
#include <sheen/device.hpp>

namespace examples::sparse {

/// A square matrix in compressed rows: the entries of row `i` lie from `starts[i]` up to `starts[i + 1]`.
struct matrix {
  sheen::array<int> starts, columns;
  sheen::array<double> values;

  [[nodiscard]] int rows() const { return int(starts.size()) - 1; }

  [[nodiscard]] double row_times(int row, const sheen::array<double>& x) const {
    double total = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k) total += values[k] * x[columns[k]];
    return total;
  }
};

struct solution {
  sheen::array<double> x;
  int iterations;
  bool has_converged;
};

/// Conjugate gradients for `a x = b`, until the residual is `tolerance` times as long as `b`, or for `most` iterations.
/// Throws `std::runtime_error` if `a` turns out not to be positive definite.
solution solve(const matrix& a, const sheen::array<double>& b, double tolerance, int most, const sheen::device& device);

}  // namespace examples::sparse
