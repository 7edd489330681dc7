#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <sheen/npy.hpp>
#include <stdexcept>
#include <string>

#include "common/files.hpp"
#include "common/options.hpp"
#include "sparse/matrix_market.hpp"

int main(int argc, char** argv) try {
  using namespace examples;
  const auto options = parse_sparse_options(argc, argv);
  const auto device = options.open_device();
  const sparse::matrix a = parse_text(options.matrix, sparse::parse_matrix_market);
  const auto b =
      options.right_side ? sheen::read_npy<double>(*options.right_side) : sheen::array<double>(a.rows(), 1.0);
  if (b.extent(0) != a.rows())
    throw std::runtime_error("the matrix has " + std::to_string(a.rows()) + " rows, but the right side " +
                             std::to_string(b.size()));
  make_folder(options.output_folder);

  const int most = options.most_iterations.value_or(10 * std::min(a.rows(), 100'000'000));
  const sparse::solution found = sparse::solve(a, b, options.tolerance, most, device);
  double wrong = 0, all = 0;
  for (int row = 0; row < a.rows(); ++row) {
    wrong += std::pow(a.row_times(row, found.x) - b[row], 2);
    all += b[row] * b[row];
  }
  std::printf("%d rows, %zu entries: %d iterations, relative residual %.1e, on %s\n", a.rows(), a.values.size(),
              found.iterations, all > 0 ? std::sqrt(wrong / all) : 0, device.name().c_str());
  if (!found.has_converged)
    throw std::runtime_error("it has not converged, so nothing is written; try more --iterations");
  const auto file = options.output_folder / "solution.npy";
  const bool replaces = std::filesystem::exists(file);
  sheen::write_npy(file, found.x);
  std::printf("%s %s\n", replaces ? "replaced" : "wrote", file.c_str());
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "sparse: %s\n", error.what());
  return 1;
}
