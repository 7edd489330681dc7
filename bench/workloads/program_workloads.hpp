// The jobs of three examples, and Fourier transforms.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "groupby/totals.hpp"
#include "harness/registry.hpp"
#include "mpm/physics.hpp"
#include "sparse/solver.hpp"

namespace bench {

struct material_points {
  static constexpr std::string_view name = "mpm";
  int steps = 20;
  examples::mpm::world world;
  std::vector<examples::mpm::particle> particles, expected;

  material_points();
  void check(std::span<const examples::mpm::particle> result) const;
  [[nodiscard]] work_done work() const { return {1e-6 * double(particles.size()) * steps, "particle steps"}; }
};

/// A fixed number of iterations, on a cube whose points each have their 26 neighbours.
struct sparse_system {
  static constexpr std::string_view name = "sparse";
  int iterations = 20;
  examples::sparse::matrix matrix;
  std::vector<double> right_side, expected;

  sparse_system();
  void check(std::span<const double> result) const;
  [[nodiscard]] work_done work() const { return {1e-6 * double(matrix.values.size()) * iterations, "entries"}; }
};

struct grouped_rows {
  static constexpr std::string_view name = "groupby";
  static constexpr int key_count = 1 << 16, count = 10;
  std::vector<int> keys;
  std::vector<std::int64_t> amounts;
  std::vector<examples::groupby::group> expected;

  grouped_rows();
  void check(std::span<const examples::groupby::group> result) const;
  [[nodiscard]] work_done work() const { return {1e-6 * double(keys.size()), "rows"}; }
};

/// Along both axes, in single precision and out of place.
struct fourier_job {
  int rows, columns;
  bool is_real;
  std::vector<float> numbers;  ///< Two for each point, unless it is real.

  fourier_job(int row_count, int column_count, bool of_reals);
  [[nodiscard]] int frequencies() const { return is_real ? (columns / 2) + 1 : columns; }

  /// Some frequencies, against their definition.
  void check(std::span<const std::complex<float>> result) const;
  [[nodiscard]] work_done work() const { return {1e-6 * rows * columns, "points"}; }
};

struct fft_line : fourier_job {
  static constexpr std::string_view name = "fft_line";
  fft_line() : fourier_job(1, 1 << 20, false) {}
};

struct fft_square : fourier_job {
  static constexpr std::string_view name = "fft_square";
  fft_square() : fourier_job(1024, 1024, false) {}
};

struct fft_mixed : fourier_job {
  static constexpr std::string_view name = "fft_mixed";
  fft_mixed() : fourier_job(1080, 1920, false) {}
};

struct fft_prime : fourier_job {
  static constexpr std::string_view name = "fft_prime";
  fft_prime() : fourier_job(1, 100'003, false) {}
};

struct fft_real : fourier_job {
  static constexpr std::string_view name = "fft_real";
  fft_real() : fourier_job(1024, 1024, true) {}
};

}  // namespace bench
