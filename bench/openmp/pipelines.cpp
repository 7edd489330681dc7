// The `openmp` and `openmp_tuned` baselines of `blur` and `heat`.
#include <omp.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "openmp/aligned.hpp"
#include "workloads/pipeline_workloads.hpp"

namespace bench {
namespace {

float five_taps(float a, float b, float c, float d, float e) { return (a + e + 4 * (b + d) + 6 * c) / 16; }

void blur_across(const float* in, float* out, int rows, int columns) {
#pragma omp parallel for firstprivate(in, out, rows, columns)
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      const auto at = [&](int dx) { return in[y * columns + std::clamp(x + dx, 0, columns - 1)]; };
      out[y * columns + x] = five_taps(at(-2), at(-1), at(0), at(1), at(2));
    }
  }
}

void blur_down(const float* in, float* out, int rows, int columns) {
#pragma omp parallel for firstprivate(in, out, rows, columns)
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      const auto at = [&](int dy) { return in[std::clamp(y + dy, 0, rows - 1) * columns + x]; };
      out[y * columns + x] = five_taps(at(-2), at(-1), at(0), at(1), at(2));
    }
  }
}

void threshold(const float* in, std::uint8_t* out, int count) {
#pragma omp parallel for simd firstprivate(in, out)
  for (int i = 0; i < count; ++i) out[i] = in[i] > blur::level ? 255 : 0;
}

struct openmp_blur {
  const blur& job;
  std::vector<float> across = job.image, down = job.image;
  std::vector<std::uint8_t> mask = std::vector<std::uint8_t>(job.image.size());

  void run() {
    blur_across(job.image.data(), across.data(), job.rows, job.columns);
    blur_down(across.data(), down.data(), job.rows, job.columns);
    threshold(down.data(), mask.data(), job.rows * job.columns);
  }
  [[nodiscard]] const auto& result() const { return mask; }
};

void diffuse(const float* in, float* out, int planes, int size) {
#pragma omp parallel for collapse(2) firstprivate(in, out, planes, size)
  for (int z = 0; z < planes; ++z) {
    for (int y = 0; y < size; ++y) {
      for (int x = 0; x < size; ++x) {
        const auto at = [&](int dz, int dy, int dx) {
          const int row = std::clamp(z + dz, 0, planes - 1) * size + std::clamp(y + dy, 0, size - 1);
          return in[row * size + std::clamp(x + dx, 0, size - 1)];
        };
        const float around = at(-1, 0, 0) + at(1, 0, 0) + at(0, -1, 0) + at(0, 1, 0) + at(0, 0, -1) + at(0, 0, 1);
        out[(z * size + y) * size + x] = at(0, 0, 0) + heat::rate * (around - 6 * at(0, 0, 0));
      }
    }
  }
}

struct openmp_heat {
  const heat& job;
  std::array<std::vector<float>, 2> states{job.start, job.start};

  void run() {
    for (int step = 0; step < heat::steps; ++step)
      diffuse((step == 0 ? job.start : states[step % 2]).data(), states[(step + 1) % 2].data(), job.planes, job.size);
  }
  [[nodiscard]] const auto& result() const { return states[heat::steps % 2]; }
};

/// Sums the columns of four rows at once into lines that stay in the cache, and takes the rest from there.
struct tuned_blur {
  static constexpr int band = 4, margin = 16;
  const blur& job;
  aligned_vector<std::uint8_t> mask = aligned_vector<std::uint8_t>(job.image.size());

  [[nodiscard]] const float* row(int y) const { return &job.image[std::clamp(y, 0, job.rows - 1) * job.columns]; }

  void sum_columns(int top, float* sums, std::ptrdiff_t pitch) const {
    std::array<const float*, band + 4> rows{};
    for (int i = 0; i < band + 4; ++i) rows[i] = row(top + i - 2);
    const int columns = job.columns;
#pragma GCC ivdep
    for (int x = 0; x < columns; ++x) {
      std::array<float, band + 4> in{};
#pragma GCC unroll 8
      for (int i = 0; i < band + 4; ++i) in[i] = rows[i][x];
#pragma GCC unroll 4
      for (int i = 0; i < band; ++i)
        sums[i * pitch + x] = in[i] + in[i + 4] + 4 * (in[i + 1] + in[i + 3]) + 6 * in[i + 2];
    }
  }

  // This reads nothing from memory, so it fetches a row of the next band meanwhile.
  static void mask_row(float* __restrict sums, std::uint8_t* __restrict mask, const float* coming, int columns) {
    sums[-2] = sums[-1] = sums[0];
    sums[columns + 1] = sums[columns] = sums[columns - 1];
    for (int first = 0; first < columns; first += 64, sums += 64, mask += 64) {
      for (int x = 0; x < 64; x += 16) __builtin_prefetch(coming + first + x, 0, 2);
      for (int x = 0; x < 64; ++x) {
        const float sum = sums[x - 2] + sums[x + 2] + 4 * (sums[x - 1] + sums[x + 1]) + 6 * sums[x];
        mask[x] = sum > 256 * blur::level ? 255 : 0;
      }
    }
  }

  void run() {
    const std::ptrdiff_t pitch = job.columns + 5 * margin;
#pragma omp parallel
    {
      aligned_vector<float> sums(band * pitch);
#pragma omp for
      for (int top = 0; top < job.rows; top += band) {
        sum_columns(top, &sums[margin], pitch);
        for (int i = 0; i < band; ++i)
          mask_row(&sums[i * pitch + margin], &mask[(top + i) * job.columns], row(top + band + 2 + i), job.columns);
      }
    }
  }
  [[nodiscard]] const auto& result() const { return mask; }
};

/// Takes a tile through `fused` steps in one walk along its planes. The steps between keep three planes each, which
/// stay in the cache, and compute the ghost cells that the later ones need.
class tuned_heat {
 public:
  explicit tuned_heat(const heat& job) : job_(job) {}

  void run() {
    for (int pass = 0; pass < passes; ++pass) {
      const float* from = pass == 0 ? job_.start.data() : states_[pass % 2].data();
#pragma omp parallel for collapse(2)
      for (int front = 0; front < job_.planes; front += depth_) {
        for (int top = 0; top < job_.size; top += band) advance(from, states_[(pass + 1) % 2].data(), front, top);
      }
    }
  }
  [[nodiscard]] const auto& result() const { return states_[passes % 2]; }

 private:
#ifdef __AVX__
  static constexpr int lanes = 8;
#else
  static constexpr int lanes = 4;
#endif
  static constexpr int fused = 5, passes = heat::steps / fused, band = 64;
  static_assert(heat::steps % fused == 0);
  using run_of [[gnu::vector_size(4 * lanes), gnu::aligned(4)]] = float;
  using each_lane = std::make_integer_sequence<int, lanes>;

  /// At an end of a row, the missing neighbour is the cell itself.
  template <int By, int... Lanes> static run_of shifted(run_of cells, std::integer_sequence<int, Lanes...> /*each*/) {
    return __builtin_shufflevector(cells, cells, (Lanes + By < 0 || Lanes + By == lanes ? Lanes : Lanes + By)...);
  }

  static void diffuse_row(const float* here, std::array<const float*, 4> beside, float* out, int size) {
    const auto at = [](const float* first) { return *reinterpret_cast<const run_of*>(first); };
    const auto put = [&](int x, run_of west, run_of east) {
      const run_of around =
          (west + east) + (at(beside[0] + x) + at(beside[1] + x)) + (at(beside[2] + x) + at(beside[3] + x));
      *reinterpret_cast<run_of*>(out + x) = (1 - 6 * heat::rate) * at(here + x) + heat::rate * around;
    };
    const int last = size - lanes;
    put(0, shifted<-1>(at(here), each_lane()), at(here + 1));
#pragma GCC unroll 2
    for (int x = lanes; x < last; x += lanes) put(x, at(here + x - 1), at(here + x + 1));
    put(last, at(here + last - 1), shifted<1>(at(here + last), each_lane()));
  }

  void advance(const float* from, float* to, int front, int top) const {
    // Planes that are a power of two apart would share their sets of the cache.
    const int size = job_.size, planes = job_.planes, ring_plane = (band + 2 * fused) * size + 272;
    thread_local aligned_vector<float> storage;
    storage.resize(3 * fused * ring_plane);
    float* const rings = storage.data();
    // Each of these points at row `first`.
    const int first = std::max(top - fused, 0);
    const auto kept = [&](int step, int z) { return rings + (3 * step + z % 3) * ring_plane; };
    const auto plane = [&](int step, int z) -> const float* {
      z = std::clamp(z, 0, planes - 1);
      return step == 0 ? from + (z * size + first) * size : kept(step - 1, z);
    };

    for (int lead = front - fused + 1; lead < front + depth_ + fused - 1; ++lead) {
      for (int step = 0; step < fused; ++step) {
        const int z = lead - step, ghosts = fused - 1 - step;
        if (z < std::max(front - ghosts, 0) || z >= std::min(front + depth_ + ghosts, planes)) continue;
        const float *near = plane(step, z - 1), *level = plane(step, z), *far = plane(step, z + 1);
        float* out = ghosts == 0 ? to + (z * size + first) * size : kept(step, z);
        for (int y = std::max(top - ghosts, 0); y < std::min(top + band + ghosts, size); ++y) {
          const int at = (y - first) * size, north = y > 0 ? at - size : at, south = y + 1 < size ? at + size : at;
          diffuse_row(level + at, {near + at, far + at, level + north, level + south}, out + at, size);
        }
      }
    }
  }

  const heat& job_;
  // A tile for each thread, since each one more computes more ghosts.
  int slabs_ = (omp_get_max_threads() * band + job_.size - 1) / job_.size;
  int depth_ = std::max((job_.planes + slabs_ - 1) / slabs_, 4 * fused);
  std::array<aligned_vector<float>, 2> states_{aligned_vector<float>(job_.start.size()),
                                               aligned_vector<float>(job_.start.size())};
};

const entry<blur, openmp_blur> blur_entry("openmp");
const entry<heat, openmp_heat> heat_entry("openmp");
const entry<blur, tuned_blur> tuned_blur_entry("openmp_tuned");
const entry<heat, tuned_heat> tuned_heat_entry("openmp_tuned");

}  // namespace
}  // namespace bench
