#include "trials.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

#include "random_data.hpp"

namespace examples::kernels {
namespace {

using sheen::array;

/// Other numbers for each trial, so that a result that an earlier one left in a reused buffer cannot pass.
random_data fresh_data() {
  static std::uint64_t trials_so_far = 0;
  return random_data(++trials_so_far);
}

template <class Number>
void compare(std::span<const Number> result, std::span<const Number> expected, double tolerance) {
  if (result.size() != expected.size())
    throw std::runtime_error(std::to_string(result.size()) + " values for the host's " +
                             std::to_string(expected.size()));
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (std::abs(static_cast<double>(result[i]) - expected[i]) <= tolerance) continue;
    throw std::runtime_error("value " + std::to_string(i) + " is " + std::to_string(result[i]) + ", and the host has " +
                             std::to_string(expected[i]));
  }
}

template <class Number, int Rank>
void compare(const array<Number, Rank>& result, const std::vector<Number>& expected, double tolerance = 0) {
  compare<Number>(result.host(), expected, tolerance);
}

template <class T> matrix<const T> view(const array<T, 2>& values) {
  return matrix<const T>(values.host().data(), values.extents());
}

array<int, 2> integers(random_data& random, int rows, int columns, int least, int most) {
  return {random.integers(rows * columns, least, most), rows, columns};
}

array<float, 2> floats(random_data& random, int rows, int columns, float least, float most) {
  return {random.floats(rows * columns, least, most), rows, columns};
}

void try_reverse(problem_size size, const target& on) {
  const array<int> values(fresh_data().integers(size.rows * size.columns, -1'000'000, 1'000'000));
  compare(reverse(values, on), host::reverse(values.host()));
}

void try_transpose(problem_size size, const target& on) {
  random_data random = fresh_data();
  const auto values = integers(random, size.rows, size.columns, -1'000'000, 1'000'000);
  compare(transpose(values, on), host::transpose(view(values)));
}

void try_reduce(problem_size size, const target& on) {
  const array<int> values(fresh_data().integers(size.rows * size.columns, 1, 25));
  compare(reduce(values, on), {host::reduce(values.host())});
}

void try_matmul(problem_size size, const target& on) {
  random_data random = fresh_data();
  const auto left = floats(random, size.rows, size.depth, -1, 1);
  const auto right = floats(random, size.depth, size.columns, -1, 1);
  compare(multiply(left, right, on), host::multiply(view(left), view(right)), 1e-6 * size.depth);
}

// Only `columns` bodies, since the work is their square.
void try_n_body(problem_size size, const target& on) {
  random_data random = fresh_data();
  array<body> bodies(size.columns);
  for (body& each : bodies.edit()) {
    const std::vector<float> numbers = random.floats(4, 0, 1);
    each = {numbers[0], numbers[1], numbers[2], numbers[3] / static_cast<float>(size.columns)};
  }
  const auto components = [](std::span<const acceleration> all) {
    std::vector<float> numbers;
    for (const auto& [x, y, z] : all) numbers.insert(numbers.end(), {x, y, z});
    return numbers;
  };
  const array<acceleration> result = n_body(bodies, 0.1f, on);
  compare<float>(components(result.host()), components(host::n_body(bodies.host(), 0.1f)), 1e-5);
}

void try_histogram(problem_size size, const target& on) {
  const array<std::uint8_t> values(fresh_data().integers(size.rows * size.columns, 0, 255));
  compare(histogram(values, on), host::histogram(values.host()));
}

void try_hotspot(problem_size size, const target& on) {
  random_data random = fresh_data();
  const auto temperature = floats(random, size.rows, size.columns, 40, 90);
  const auto power = floats(random, size.rows, size.columns, 0, 1);
  compare(hotspot(temperature, power, {}, size.depth, on),
          host::hotspot(view(temperature), view(power), {}, size.depth), 2e-5 * (size.depth + 1));
}

void try_pathfinder(problem_size size, const target& on) {
  random_data random = fresh_data();
  const auto wall = integers(random, size.rows, size.columns, 0, 9);
  compare(pathfinder(wall, on), host::pathfinder(view(wall)));
}

void try_nw(problem_size size, const target& on) {
  random_data random = fresh_data();
  const array<int> down(random.integers(size.rows, 0, 19));
  const array<int> across(random.integers(size.columns, 0, 23));
  const auto similarity = integers(random, 20, 24, -4, 11);
  compare(needleman_wunsch(down, across, similarity, 3, array<int, 2>(size.rows, size.columns), on),
          host::needleman_wunsch(down.host(), across.host(), view(similarity), 3));
}

}  // namespace

const std::array<trial, 9> trials{{{"reverse", try_reverse},
                                   {"transpose", try_transpose},
                                   {"reduce", try_reduce},
                                   {"matmul", try_matmul},
                                   {"n_body", try_n_body},
                                   {"histogram", try_histogram},
                                   {"hotspot", try_hotspot},
                                   {"pathfinder", try_pathfinder},
                                   {"nw", try_nw}}};

}  // namespace examples::kernels
