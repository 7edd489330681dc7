#include "workloads/pipeline_workloads.hpp"

#include <algorithm>
#include <cmath>

#include "harness/compare.hpp"
#include "kernels/random_data.hpp"

namespace bench {

blur::blur()
    : rows(scaled(2048, 8192)),
      columns(sized(2048, 8192)),
      image(examples::kernels::random_data().floats(rows * columns, 0, 256)),
      expected_(image.size()) {
  // With eight bits in a pixel every sum is exact, so that no order of additions moves one across the threshold.
  for (float& pixel : image) pixel = std::floor(pixel) / 256;

  constexpr float taps[] = {1, 4, 6, 4, 1};
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      float sum = 0;
      for (int i = 0; i < 5; ++i) {
        const float* row = &image[std::clamp(y + i - 2, 0, rows - 1) * columns];
        for (int j = 0; j < 5; ++j) sum += taps[i] * taps[j] * row[std::clamp(x + j - 2, 0, columns - 1)];
      }
      expected_[y * columns + x] = sum / 256 > level ? 255 : 0;
    }
  }
}

void blur::check(std::span<const std::uint8_t> mask) const { compare<std::uint8_t>(mask, expected_, 0); }

heat::heat()
    : planes(scaled(128, 256)),
      size(sized(128, 512)),
      start(examples::kernels::random_data().floats(planes * size * size, 0, 1)),
      expected_(start) {
  // Moves heat across each inner face, where the implementations gather it, so that the two share no border logic.
  const int count = planes * size * size;
  for (int step = 0; step < steps; ++step) {
    const std::vector<float> before = expected_;
    for (const auto& [stride, extent] : {std::pair(1, size), std::pair(size, size), std::pair(size * size, planes)}) {
      for (int first = 0; first < count; first += stride * extent) {
        for (int at = first; at < first + stride * (extent - 1); ++at) {
          const float flow = rate * (before[at + stride] - before[at]);
          expected_[at] += flow;
          expected_[at + stride] -= flow;
        }
      }
    }
  }
}

void heat::check(std::span<const float> end) const { compare<float>(end, expected_, 1e-5); }

}  // namespace bench
