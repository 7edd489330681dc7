// The `openmp_tuned` baseline: stages fused by hand, in loops that the compiler can vectorise.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "workloads/workloads.hpp"

namespace bench {
namespace {

/// With a copy of the first and of the last pixel on either side.
void grey_row(const rgb* __restrict pixels, std::int16_t* __restrict grey, int columns) {
  for (int x = 0; x < columns; ++x)
    grey[x + 1] = static_cast<std::int16_t>(
        static_cast<std::uint16_t>(77 * pixels[x].r + 150 * pixels[x].g + 29 * pixels[x].b + 128) >> 8);
  grey[0] = grey[1];
  grey[columns + 1] = grey[columns];
}

void edge_row(const std::int16_t* above, const std::int16_t* level, const std::int16_t* below,
              std::uint8_t* __restrict edges, int columns) {
  for (int x = 0; x < columns; ++x) {
    const float gx =
        static_cast<std::int16_t>(above[x + 2] + 2 * level[x + 2] + below[x + 2] - above[x] - 2 * level[x] - below[x]);
    const float gy = static_cast<std::int16_t>(below[x] + 2 * below[x + 1] + below[x + 2] - above[x] -
                                               2 * above[x + 1] - above[x + 2]);
    const float length = std::sqrt(gx * gx + gy * gy) + 0.5f;
    edges[x] = static_cast<std::uint8_t>(std::min(255, static_cast<int>(length)));
  }
}

/// Each band keeps only its last three rows of grey, which stay in the cache.
struct tuned_sobel {
  static constexpr int band = 128;
  const sobel& job;
  std::vector<std::uint8_t> edges = std::vector<std::uint8_t>(job.image.size());

  void run() {
    const std::ptrdiff_t columns = job.columns;
#pragma omp parallel for
    for (int top = 0; top < job.rows; top += band) {
      std::vector<std::int16_t> ring(3 * (columns + 2));
      const auto row = [&](int y) { return &ring[(y + 3) % 3 * (columns + 2)]; };
      for (int y = top - 1; y <= std::min(top + band, job.rows); ++y) {
        grey_row(&job.image[std::clamp(y, 0, job.rows - 1) * columns], row(y), job.columns);
        if (y > top) edge_row(row(y - 2), row(y - 1), row(y), &edges[(y - 1) * columns], job.columns);
      }
    }
  }
  [[nodiscard]] const auto& result() const { return edges; }
};

/// A plane for each direction, with a border into which the walls put what they bounce back.
class tuned_latbol {
 public:
  explicit tuned_latbol(const latbol& job) : job_(job), end_(job.start) {}

  void run() {
    using namespace examples;
    // The first state is stored where streaming fetches it from.
    each_population(
        [&](int y, int x, int i) { planes_[0][source_of(y, x, i)] = job_.start[y * size_ + x].population[i]; });
    for (int step = 0; step < latbol::steps; ++step) {
      float* next = planes_[(step + 1) % 2].data();
#pragma omp parallel for
      for (int y = 0; y < size_; ++y) advance_row(planes_[step % 2].data(), next, y);
      bounce(next);
    }
    each_population([&](int y, int x, int i) {
      end_[y * size_ + x].population[i] = planes_[latbol::steps % 2][source_of(y, x, i)];
    });
  }

  [[nodiscard]] const auto& result() const { return end_; }

 private:
  static constexpr int directions = examples::directions, margin = 16;

  [[nodiscard]] std::ptrdiff_t place(int y, int x, int i) const { return i * plane_ + (y + 1) * pitch_ + x + margin; }
  [[nodiscard]] std::ptrdiff_t source_of(int y, int x, int i) const {
    return place(y - examples::step_y[i], x - examples::step_x[i], i);
  }

  template <class Body> void each_population(Body body) const {
#pragma omp parallel for
    for (int y = 0; y < size_; ++y) {
      for (int i = 0; i < directions; ++i) {
        for (int x = 0; x < size_; ++x) body(y, x, i);
      }
    }
  }

  void advance_row(const float* from, float* to, int y) const {
    using namespace examples;
    const std::ptrdiff_t plane = plane_, pitch = pitch_;
    from += place(y, 0, 0);
    to += place(y, 0, 0);
    const int size = size_;
#pragma GCC ivdep
    for (int x = 0; x < size; ++x) {
      std::array<float, directions> f{};
#pragma GCC unroll 9
      for (int i = 0; i < directions; ++i) f[i] = from[i * plane - step_y[i] * pitch + x - step_x[i]];
      const float density = f[0] + f[1] + f[2] + f[3] + f[4] + f[5] + f[6] + f[7] + f[8];
      const float inverse = 1 / density;
      const flow here{density, (f[1] - f[3] + f[5] - f[6] - f[7] + f[8]) * inverse,
                      (f[2] - f[4] + f[5] + f[6] - f[7] - f[8]) * inverse};
#pragma GCC unroll 9
      for (int i = 0; i < directions; ++i) to[i * plane + x] = f[i] + latbol::rate * (equilibrium(here, i) - f[i]);
    }
  }

  void bounce(float* state) const {
    using namespace examples;
    for (int i = 1; i < directions; ++i) {
      const auto send_back = [&](int y, int x) {
        state[source_of(y, x, i)] =
            state[place(y, x, opposite[i])] + (y - step_y[i] == size_ ? wall_push(latbol::lid_speed, i) : 0);
      };
      for (int along = 0; along < size_; ++along) {
        if (step_y[i] != 0) send_back(step_y[i] > 0 ? 0 : size_ - 1, along);
        if (step_x[i] != 0) send_back(along, step_x[i] > 0 ? 0 : size_ - 1);
      }
    }
  }

  const latbol& job_;
  int size_ = job_.size;
  std::ptrdiff_t pitch_ = size_ + margin, plane_ = (size_ + 3) * pitch_;
  std::array<std::vector<float>, 2> planes_{std::vector<float>(directions * plane_),
                                            std::vector<float>(directions * plane_)};
  std::vector<cell> end_;
};

struct tuned_chain {
  const chain& job;
  std::vector<float> values = job.values;

  void run() {
    const float* in = job.values.data();
    float* out = values.data();
    const auto count = static_cast<int>(values.size());
#pragma omp parallel for simd firstprivate(in, out)
    for (int i = 0; i < count; ++i) {
      const float x = in[i] * chain::gain + chain::offset;
      out[i] = x * x < chain::ceiling ? x * x : chain::ceiling;
    }
  }
  [[nodiscard]] const auto& result() const { return values; }
};

const entry<sobel, tuned_sobel> sobel_entry("openmp_tuned");
const entry<latbol, tuned_latbol> latbol_entry("openmp_tuned");
const entry<chain, tuned_chain> chain_entry("openmp_tuned");

}  // namespace
}  // namespace bench
