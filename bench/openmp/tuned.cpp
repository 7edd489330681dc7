// The `openmp_tuned` baseline: stages fused by hand, in loops that the compiler can vectorise, and with AVX2's
// intrinsics where those were measured to be faster. The loops may assume the benchmark's sizes.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "openmp/aligned.hpp"
#include "workloads/workloads.hpp"

namespace bench {
namespace {

/// With a copy of the first and of the last pixel on either side.
void grey_row(const rgb* __restrict pixels, std::int16_t* __restrict grey, int columns) {
#ifdef __AVX2__
  // Green's weight is split in two, since a weight is a signed byte and the sum of a pair must not saturate.
  const __m256i spread = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11));
  const __m256i weights = _mm256_set1_epi32(77 | 51 << 8 | 99 << 16 | 29 << 24);
  const auto pairs = [&](const char* first, char skipped) {
    const __m256i bytes =
        _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(first + 24), reinterpret_cast<const __m128i*>(first));
    return _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, _mm256_add_epi8(spread, _mm256_set1_epi8(skipped))),
                                weights);
  };
  for (int x = 0; x < columns; x += 16) {
    const auto* first = reinterpret_cast<const char*>(pixels + x);
    const __m256i sums = _mm256_hadd_epi16(pairs(first, 0), pairs(first + 8, 4));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(grey + x + 1),
                        _mm256_srli_epi16(_mm256_add_epi16(sums, _mm256_set1_epi16(128)), 8));
  }
#else
  for (int x = 0; x < columns; ++x)
    grey[x + 1] = static_cast<std::int16_t>(
        static_cast<std::uint16_t>(77 * pixels[x].r + 150 * pixels[x].g + 29 * pixels[x].b + 128) >> 8);
#endif
  grey[0] = grey[1];
  grey[columns + 1] = grey[columns];
}

void edge_row(const std::int16_t* above, const std::int16_t* level, const std::int16_t* below,
              std::uint8_t* __restrict edges, int columns) {
#ifdef __AVX2__
  using shorts [[gnu::vector_size(32), gnu::aligned(2)]] = std::int16_t;
  const auto at = [](const std::int16_t* first) { return *reinterpret_cast<const shorts*>(first); };
  const auto lengths = [](__m256i gradients) {
    return _mm256_cvtps_epi32(_mm256_sqrt_ps(_mm256_cvtepi32_ps(_mm256_madd_epi16(gradients, gradients))));
  };
  const auto sixteen = [&](int x) {
    const shorts falling = at(below + x + 2) - at(above + x), rising = at(above + x + 2) - at(below + x);
    const auto gx = reinterpret_cast<__m256i>(falling + rising + 2 * (at(level + x + 2) - at(level + x)));
    const auto gy = reinterpret_cast<__m256i>(falling - rising + 2 * (at(below + x + 1) - at(above + x + 1)));
    return _mm256_packs_epi32(lengths(_mm256_unpacklo_epi16(gx, gy)), lengths(_mm256_unpackhi_epi16(gx, gy)));
  };
  for (int x = 0; x < columns; x += 32) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(edges + x),
                        _mm256_permute4x64_epi64(_mm256_packus_epi16(sixteen(x), sixteen(x + 16)), 0xd8));
  }
#else
  for (int x = 0; x < columns; ++x) {
    const float gx =
        static_cast<std::int16_t>(above[x + 2] + 2 * level[x + 2] + below[x + 2] - above[x] - 2 * level[x] - below[x]);
    const float gy = static_cast<std::int16_t>(below[x] + 2 * below[x + 1] + below[x + 2] - above[x] -
                                               2 * above[x + 1] - above[x + 2]);
    const float length = std::sqrt(gx * gx + gy * gy) + 0.5f;
    edges[x] = static_cast<std::uint8_t>(std::min(255, static_cast<int>(length)));
  }
#endif
}

/// Each band keeps only its last three rows of grey, which stay in the cache.
struct tuned_sobel {
  static constexpr int band = 128;
  const sobel& job;
  aligned_vector<std::uint8_t> edges = aligned_vector<std::uint8_t>(job.image.size());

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
      const float density = ((f[0] + f[1]) + (f[2] + f[3])) + ((f[4] + f[5]) + (f[6] + f[7])) + f[8];
      const float inverse = 1 / density, rising = f[5] - f[7], falling = f[8] - f[6];
      const float across = f[1] - f[3] + (rising + falling), up = f[2] - f[4] + (rising - falling);
      const float base = density - 1.5f * inverse * (across * across + up * up);
      to[x] = (1 - latbol::rate) * f[0] + latbol::rate * weight[0] * base;
      // Opposite directions share the terms that are even in the momentum.
      const auto relax = [&](int i, float momentum) {
        const float share = latbol::rate * weight[i], even = share * (base + 4.5f * inverse * momentum * momentum);
        to[i * plane + x] = (1 - latbol::rate) * f[i] + (even + 3 * share * momentum);
        to[opposite[i] * plane + x] = (1 - latbol::rate) * f[opposite[i]] + (even - 3 * share * momentum);
      };
      relax(1, across);
      relax(2, up);
      relax(5, across + up);
      relax(8, across - up);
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
  std::array<aligned_vector<float>, 2> planes_{aligned_vector<float>(directions * plane_),
                                               aligned_vector<float>(directions * plane_)};
  std::vector<cell> end_;
};

struct tuned_chain {
  const chain& job;
  aligned_vector<float> values = aligned_vector<float>(job.values.size());

  void run() {
    const float* in = job.values.data();
    float* out = values.data();
    const auto count = static_cast<int>(values.size());
#ifdef __AVX2__
    // Stores that bypass the cache save reading the result before it is written.
#pragma omp parallel firstprivate(in, out)
    {
#pragma omp for nowait
      for (int i = 0; i < count; i += 8) {
        const __m256 x = _mm256_loadu_ps(in + i) * chain::gain + chain::offset;
        _mm256_stream_ps(out + i, _mm256_min_ps(x * x, _mm256_set1_ps(chain::ceiling)));
      }
      _mm_sfence();
    }
#else
#pragma omp parallel for simd firstprivate(in, out)
    for (int i = 0; i < count; ++i) {
      const float x = in[i] * chain::gain + chain::offset;
      out[i] = x * x < chain::ceiling ? x * x : chain::ceiling;
    }
#endif
  }
  [[nodiscard]] const auto& result() const { return values; }
};

const entry<sobel, tuned_sobel> sobel_entry("openmp_tuned");
const entry<latbol, tuned_latbol> latbol_entry("openmp_tuned");
const entry<chain, tuned_chain> chain_entry("openmp_tuned");

}  // namespace
}  // namespace bench
