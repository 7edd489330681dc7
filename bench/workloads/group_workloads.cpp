#include "workloads/group_workloads.hpp"

#include "harness/compare.hpp"
#include "kernels/random_data.hpp"

namespace bench {
namespace {

namespace host = examples::kernels::host;
using examples::kernels::matrix;
using examples::kernels::random_data;

template <class T> matrix<const T> square(const std::vector<T>& values, int size) {
  return matrix<const T>(values.data(), size, size);
}

}  // namespace

template <class Number> void checked<Number>::check(std::span<const Number> result) const {
  compare<Number>(result, expected, tolerance);
}

template struct checked<int>;
template struct checked<float>;
template struct checked<double>;

reverse::reverse() : count(sized(1 << 24, 1 << 26)), values(random_data().integers(count, -1'000'000, 1'000'000)) {
  expected = host::reverse(values);
}

transpose::transpose() : size(sized(4096, 8192)), values(random_data().integers(size * size, -1'000'000, 1'000'000)) {
  expected = host::transpose(square(values, size));
}

matmul::matmul() : size(sized(1024, 4096)) {
  random_data random;
  left = random.floats(size * size, -1, 1);
  right = random.floats(size * size, -1, 1);
  expected = host::multiply(square(left, size), square(right, size));
  tolerance = 1e-6 * size;
}

hotspot::hotspot() : size(sized(1024, 8192)) {
  random_data random;
  temperature = random.floats(size * size, 40, 90);
  power = random.floats(size * size, 0, 1);
  expected = host::hotspot(square(temperature, size), square(power, size), chip, steps);
  tolerance = 2e-3;
}

pathfinder::pathfinder() : columns(sized(1 << 17, 1 << 19)), wall(random_data().integers(rows * columns, 0, 9)) {
  expected = host::pathfinder(matrix<const int>(wall.data(), rows, columns));
}

nw::nw() : length(sized(4096, 8192)) {
  random_data random;
  down = random.integers(length, 0, letters - 1);
  across = random.integers(length, 0, letters - 1);
  similarity = random.integers(letters * letters, -4, 11);
  expected = host::needleman_wunsch(down, across, square(similarity, letters), gap);
}

}  // namespace bench
