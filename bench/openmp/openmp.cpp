// The `openmp` baseline: a plain parallel loop for each stage, over buffers that are allocated once.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "workloads/workloads.hpp"

namespace bench {
namespace {

// Pointers and sizes are passed by value, so that the compiler can see that no store changes them, and vectorises.
template <class In, class Out, class Function>
void each(const std::vector<In>& from, std::vector<Out>& to, Function f) {
  const In* in = from.data();
  Out* out = to.data();
  const int count = static_cast<int>(from.size());
#pragma omp parallel for simd firstprivate(in, out, f)
  for (int i = 0; i < count; ++i) out[i] = f(in[i]);
}

void find_edges(const std::uint8_t* grey, std::uint8_t* edges, int rows, int columns) {
#pragma omp parallel for firstprivate(grey, edges, rows, columns)
  for (int y = 0; y < rows; ++y) {
    const std::uint8_t* above = &grey[std::max(y - 1, 0) * columns];
    const std::uint8_t* level = &grey[y * columns];
    const std::uint8_t* below = &grey[std::min(y + 1, rows - 1) * columns];
    for (int x = 0; x < columns; ++x) {
      const int left = std::max(x - 1, 0);
      const int right = std::min(x + 1, columns - 1);
      const int gx = above[right] + 2 * level[right] + below[right] - above[left] - 2 * level[left] - below[left];
      const int gy = below[left] + 2 * below[x] + below[right] - above[left] - 2 * above[x] - above[right];
      const float length = std::sqrt(static_cast<float>(gx * gx + gy * gy));
      edges[y * columns + x] = static_cast<std::uint8_t>(std::min(255.0f, length + 0.5f));
    }
  }
}

struct sobel_filter {
  int rows, columns;
  std::vector<std::uint8_t> grey = std::vector<std::uint8_t>(static_cast<std::size_t>(rows) * columns);

  void apply(const std::vector<rgb>& image, std::vector<std::uint8_t>& edges) {
    each(image, grey, [](const rgb& p) { return (77 * p.r + 150 * p.g + 29 * p.b + 128) >> 8; });
    find_edges(grey.data(), edges.data(), rows, columns);
  }
};

struct openmp_sobel {
  const sobel& job;
  sobel_filter filter{job.rows, job.columns};
  std::vector<std::uint8_t> edges = std::vector<std::uint8_t>(job.image.size());

  void run() { filter.apply(job.image, edges); }
  [[nodiscard]] const auto& result() const { return edges; }
};

struct openmp_sobel_stream {
  const sobel_stream& job;
  sobel_filter filter{job.rows, job.columns};
  sobel_stream::results edges = job.blank_results();

  void run() {
    for (int i = 0; i < sobel_stream::frame_count; ++i) filter.apply(job.frames[i], edges[i]);
  }
  [[nodiscard]] const auto& result() const { return edges; }
};

void collide(const cell* in, cell* out, int count, float rate) {
  using namespace examples;
#pragma omp parallel for firstprivate(in, out, rate)
  for (int at = 0; at < count; ++at) {
    const cell c = in[at];
    const flow f = flow_of(c);
    for (int i = 0; i < directions; ++i) {
      out[at].population[i] = c.population[i] + rate * (equilibrium(f, i) - c.population[i]);
    }
  }
}

void stream(const cell* in, cell* out, int size, float lid_speed) {
  using namespace examples;
#pragma omp parallel for firstprivate(in, out, size, lid_speed)
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      for (int i = 0; i < directions; ++i) {
        const int from_x = x - step_x[i];
        const int from_y = y - step_y[i];
        const bool inside = from_x >= 0 && from_x < size && from_y >= 0 && from_y < size;
        out[y * size + x].population[i] =
            inside ? in[from_y * size + from_x].population[i]
                   : in[y * size + x].population[opposite[i]] + (from_y == size ? wall_push(lid_speed, i) : 0);
      }
    }
  }
}

struct openmp_latbol {
  const latbol& job;
  std::vector<cell> state = job.start;
  std::vector<cell> collided = job.start;

  void run() {
    for (int step = 0; step < latbol::steps; ++step) {
      collide(step == 0 ? job.start.data() : state.data(), collided.data(), job.size * job.size, latbol::rate);
      stream(collided.data(), state.data(), job.size, latbol::lid_speed);
    }
  }
  [[nodiscard]] const auto& result() const { return state; }
};

struct openmp_chain {
  const chain& job;
  std::vector<float> values = job.values;

  void run() {
    each(job.values, values, [](float x) { return x * chain::gain; });
    each(values, values, [](float x) { return x + chain::offset; });
    each(values, values, [](float x) { return std::abs(x); });
    each(values, values, [](float x) { return x * x; });
    each(values, values, [](float x) { return x < chain::ceiling ? x : chain::ceiling; });
  }
  [[nodiscard]] const auto& result() const { return values; }
};

struct openmp_black_scholes {
  const black_scholes& job;
  std::vector<prices> priced = std::vector<prices>(job.options.size());

  void run() {
    each(job.options, priced, [](option o) { return price(o, black_scholes::conditions); });
  }
  [[nodiscard]] const auto& result() const { return priced; }
};

struct openmp_launch {
  const launch& job;
  std::vector<float> values = job.values;

  void run() {
    each(job.values, values, [](float x) { return x * launch::gain; });
  }
  [[nodiscard]] const auto& result() const { return values; }
};

const entry<sobel, openmp_sobel> sobel_entry("openmp");
const entry<sobel_stream, openmp_sobel_stream> sobel_stream_entry("openmp");
const entry<latbol, openmp_latbol> latbol_entry("openmp");
const entry<chain, openmp_chain> chain_entry("openmp");
const entry<black_scholes, openmp_black_scholes> black_scholes_entry("openmp");
const entry<launch, openmp_launch> launch_entry("openmp");

}  // namespace
}  // namespace bench
