#include "workloads/program_workloads.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>

#include "harness/compare.hpp"
#include "mpm/reference.hpp"
#include "mpm/simulation.hpp"
#include "sparse/matrix_market.hpp"

namespace bench {

material_points::material_points()
    : world(examples::mpm::world_of(sized(256, 1024))),
      particles(examples::mpm::first_scene(world.cells)),
      expected(examples::mpm::simulate_on_host(particles, world, steps)) {}

void material_points::check(std::span<const examples::mpm::particle> result) const {
  if (examples::mpm::largest_difference(result, expected) > 1e-3F)
    throw std::runtime_error("wrong result: a particle differs from the host's");
}

sparse_system::sparse_system() {
  const int side = sized(64, 128), rows = side * side * side;
  std::vector<examples::sparse::entry> entries;
  for (int row = 0; row < rows; ++row) {
    for (int k = 0; k < 27; ++k) {
      const int z = (row / side / side) + (k / 9) - 1, y = (row / side % side) + (k / 3 % 3) - 1,
                x = (row % side) + (k % 3) - 1;
      if (std::min({z, y, x}) >= 0 && std::max({z, y, x}) < side)
        entries.push_back({row, (((z * side) + y) * side) + x, k == 13 ? 26.0 : -1.0});
    }
    right_side.push_back(1 + (row % 7));
  }
  matrix = examples::sparse::compressed(rows, std::move(entries));

  expected.resize(rows);
  std::vector<double> r = right_side, p = r, image(rows);
  const auto dot = [](const auto& a, const auto& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); };
  for (int done = 0; done < iterations; ++done) {
    const sheen::array<double> direction(p);
    for (int row = 0; row < rows; ++row) image[row] = matrix.row_times(row, direction);
    const double error = dot(r, r), alpha = error / dot(p, image);
    for (int row = 0; row < rows; ++row) {
      expected[row] += alpha * p[row];
      r[row] -= alpha * image[row];
    }
    const double beta = dot(r, r) / error;
    for (int row = 0; row < rows; ++row) p[row] = r[row] + (beta * p[row]);
  }
}

void sparse_system::check(std::span<const double> result) const { compare<double>(result, expected, 1e-6); }

grouped_rows::grouped_rows() : keys(sized(1 << 24, 1 << 26)), amounts(keys.size()), expected(key_count) {
  std::mt19937 random(
      7);  // NOLINT(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): every run has the same data.
  for (std::size_t row = 0; row < keys.size(); ++row) {
    keys[row] = int(random() % key_count);
    amounts[row] = std::int64_t(random() % 100'000);
    examples::groupby::group& own = expected[keys[row]];
    own = {own.total + amounts[row], own.rows + 1, keys[row]};
  }
  std::ranges::stable_sort(expected, std::greater(), &examples::groupby::group::total);
  expected.resize(count);
}

void grouped_rows::check(std::span<const examples::groupby::group> result) const {
  if (!std::ranges::equal(result, expected))
    throw std::runtime_error("wrong result: the top groups differ from the host's");
}

fourier_job::fourier_job(int row_count, int column_count, bool of_reals)
    : rows(row_count),
      columns(column_count),
      is_real(of_reals),
      numbers(std::size_t(rows) * columns * (is_real ? 1 : 2)) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp)
  for (float& each : numbers) each = std::uniform_real_distribution<float>(-1, 1)(random);
}

void fourier_job::check(std::span<const std::complex<float>> result) const {
  if (std::ssize(result) != 1LL * rows * frequencies())
    throw std::runtime_error("wrong result: the count of frequencies");
  for (long long at = 1; at < std::ssize(result); at += (std::ssize(result) / 5) + 37) {
    const long long down = at / frequencies(), across = at % frequencies();
    std::complex<double> total;
    for (long long i = 0; i < 1LL * rows * columns; ++i) {
      const double turns =
          (double(i / columns * down % rows) / rows) + (double(i % columns * across % columns) / columns);
      total +=
          std::polar(1.0, -2 * std::numbers::pi * turns) *
          (is_real ? std::complex<double>(numbers[i]) : std::complex<double>(numbers[2 * i], numbers[(2 * i) + 1]));
    }
    if (!(std::abs(total - std::complex<double>(result[at])) < 3e-3))
      throw std::runtime_error("wrong result: frequency " + std::to_string(at));
  }
}

}  // namespace bench
