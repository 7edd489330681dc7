#include "workloads/algorithm_workloads.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/random_data.hpp"

namespace bench {

using examples::kernels::random_data;

sequence::sequence(int limit) : count(sized(1 << 24, 1 << 26)), values(random_data().integers(count, 0, limit)) {
  const std::vector<int> signs = random_data(1).integers(count, 0, 1);
  for (int i = 0; i < count; ++i) values[i] = signs[i] == 0 ? values[i] : -values[i];
}

reduce::reduce() : sequence(1000) { expected = {std::accumulate(values.begin(), values.end(), 0)}; }

scan::scan() : sequence(1000) {
  expected.resize(count);
  std::partial_sum(values.begin(), values.end(), expected.begin());
}

filter::filter() : sequence(1000) {
  std::ranges::copy_if(values, std::back_inserter(expected), [](int x) { return x > 0; });
}

sort::sort() : sequence(std::numeric_limits<int>::max() - 1) {
  expected = values;
  std::ranges::sort(expected);
}

power_iteration::power_iteration() : size(sized(1024, 8192)) {
  // The mean makes the first eigenvalue about 1.7 times the next, so that some dozens of iterations are needed.
  const auto mean = static_cast<float>(1 / std::sqrt(size));
  matrix.append_range(random_data().floats(size * size, mean - 1, mean + 1));
  expected.assign(size, 1);
  std::vector<double> image(size);
  for (double change = 1; change >= settled; ++iterations) {
    for (int y = 0; y < size; ++y)
      image[y] = std::inner_product(expected.begin(), expected.end(), &matrix[std::size_t{1} * y * size], 0.0);
    const double length = std::sqrt(std::inner_product(image.begin(), image.end(), image.begin(), 0.0));
    change = 0;
    for (int y = 0; y < size; ++y) {
      change = std::max(change, std::abs((image[y] / length) - expected[y]));
      expected[y] = image[y] / length;
    }
  }
  tolerance = 10 * settled;
}

}  // namespace bench
