#include "workloads/everyday_workloads.hpp"

#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "kernels/random_data.hpp"

namespace bench {

template <class Element> void mostly_checked<Element>::check(std::span<const Element> result) const {
  if (result.size() != expected.size()) throw std::runtime_error("wrong result: it has another size than the host's");
  using number = std::conditional_t<std::is_class_v<Element>, float, Element>;
  const auto *own = reinterpret_cast<const number*>(result.data()),
             *host = reinterpret_cast<const number*>(expected.data());
  const std::size_t count = result.size_bytes() / sizeof(number);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < count; ++i) wrong += std::abs(static_cast<double>(own[i]) - host[i]) <= tolerance ? 0 : 1;
  if (static_cast<double>(wrong) > outliers * static_cast<double>(count))
    throw std::runtime_error("wrong result: " + std::to_string(wrong) + " of " + std::to_string(count) +
                             " values differ from the host's");
}

template struct mostly_checked<int>;
template struct mostly_checked<std::uint32_t>;
template struct mostly_checked<float>;
template struct mostly_checked<force>;

mandelbrot::mandelbrot() {
  outliers = 0.005;
  for (int i = 0; i < size * size; ++i) expected.push_back(escape_time(i / size, i % size, size, limit));
}

haversine::haversine() {
  tolerance = 1e-3;
  outliers = 1e-5;
  const std::vector<float> angles = examples::kernels::random_data().floats(2 << 20, -1.5f, 1.5f);
  for (std::size_t i = 0; i < angles.size(); i += 2) {
    places.push_back({angles[i], 2 * angles[i + 1]});
    expected.push_back(great_circle(places.back(), home));
  }
}

n_body::n_body() {
  tolerance = 0.05;
  const std::vector<float> numbers = examples::kernels::random_data().floats(4 * 4096, 0, 1);
  for (std::size_t i = 0; i < numbers.size(); i += 4)
    particles.push_back({numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
  for (const particle& each : particles) expected.push_back(pull_on(each, particles));
}

bilinear::bilinear() : image(examples::kernels::random_data().floats(size * size, 0, 1)) {
  tolerance = 1e-3;
  for (int i = 0; i < size * size; ++i) expected.push_back(turned(i / size, i % size, image, size, cosine, sine));
}

ray_march::ray_march() {
  tolerance = 0.01;
  outliers = 0.001;
  for (int i = 0; i < size * size; ++i) expected.push_back(shade(i / size, i % size, size));
}

hashing::hashing() {
  for (const int each : examples::kernels::random_data().integers(1 << 21, 0, 1 << 30)) {
    keys.push_back(each);
    expected.push_back(scrambled(each, rounds));
  }
}

product::product(int m, int k, int n)
    : rows(m),
      inner(k),
      columns(n),
      left(examples::kernels::random_data(1).floats(m * k, -1, 1)),
      right(examples::kernels::random_data(2).floats(k * n, -1, 1)) {
  terms = k;
  tolerance = 1e-6 * (inner + 10);
  expected.resize(std::size_t{1} * rows * columns);
  for (int y = 0; y < rows; ++y) {
    for (int i = 0; i < inner; ++i) {
      for (int x = 0; x < columns; ++x) expected[y * columns + x] += left[y * inner + i] * right[i * columns + x];
    }
  }
}

}  // namespace bench
