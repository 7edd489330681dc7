#include "workloads/workloads.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "harness/compare.hpp"

namespace bench {
namespace {

// Seeded alike in every run, and apart for each workload, so that a filter does not change the data.
class random_source {
 public:
  float between(float low, float high) { return std::uniform_real_distribution(low, high)(engine_); }

  std::vector<float> floats(int count) {
    std::vector<float> values(count);
    for (float& value : values) value = between(-1, 1);
    return values;
  }

  // Faint noise: over the full range, most edges would saturate at 255 and hide a wrong sum.
  std::vector<rgb> image(int pixel_count) {
    const auto sample = [this] { return static_cast<std::uint8_t>(80 + engine_() % 96); };
    std::vector<rgb> pixels(pixel_count);
    for (rgb& pixel : pixels) pixel = {sample(), sample(), sample()};
    return pixels;
  }

 private:
  std::mt19937 engine_{2026};
};

std::vector<std::uint8_t> host_edges(std::span<const rgb> image, int rows, int columns) {
  std::vector<std::uint8_t> edges(image.size());
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      int gx = 0;
      int gy = 0;
      for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
          const rgb p = image[std::clamp(y + dy, 0, rows - 1) * columns + std::clamp(x + dx, 0, columns - 1)];
          const int grey = (77 * p.r + 150 * p.g + 29 * p.b + 128) / 256;
          gx += dx * (2 - dy * dy) * grey;
          gy += dy * (2 - dx * dx) * grey;
        }
      }
      edges[y * columns + x] = static_cast<std::uint8_t>(std::min(255.0, std::round(std::sqrt(gx * gx + gy * gy))));
    }
  }
  return edges;
}

// Pushes populations outwards, where the implementations pull them in, so that the two share no index arithmetic.
void host_step(const std::vector<cell>& from, std::vector<cell>& to, int size) {
  using namespace examples;
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const cell& here = from[y * size + x];
      const flow f = flow_of(here);
      for (int i = 0; i < directions; ++i) {
        const float leaving = std::lerp(here.population[i], equilibrium(f, i), latbol::rate);
        const int next_x = x + step_x[i];
        const int next_y = y + step_y[i];
        if (std::min(next_x, next_y) >= 0 && std::max(next_x, next_y) < size) {
          to[next_y * size + next_x].population[i] = leaving;
        } else {
          to[y * size + x].population[opposite[i]] = leaving - wall_push(next_y == size ? latbol::lid_speed : 0, i);
        }
      }
    }
  }
}

// The tuned shaders take a side to be a multiple of 32.
int scaled_side(int small, int large) {
  return 32 * static_cast<int>(std::lround(sized(small, large) * std::sqrt(current_settings().scale) / 32));
}

}  // namespace

sobel::sobel() : rows(scaled(2048, 8192)), columns(sized(2048, 8192)), image(random_source().image(rows * columns)) {}

void sobel::check(std::span<const std::uint8_t> edges) const {
  compare<std::uint8_t>(edges, host_edges(image, rows, columns), 0);
}

sobel_stream::sobel_stream() : rows(scaled(480, 2160)), columns(sized(640, 3840)), frames(frame_count) {
  random_source random;
  for (auto& frame : frames) frame = random.image(rows * columns);
}

sobel_stream::results sobel_stream::blank_results() const {
  results blank(frame_count, std::vector<std::uint8_t>(frames.front().size()));
  return blank;
}

void sobel_stream::check(const results& edges) const {
  for (int i = 0; i < frame_count; ++i) compare<std::uint8_t>(edges.at(i), host_edges(frames[i], rows, columns), 0);
}

latbol::latbol() : size(scaled_side(256, 2048)), start(static_cast<std::size_t>(size) * size) {
  random_source random;
  for (cell& c : start) {
    const examples::flow f{random.between(0.98f, 1.02f), random.between(-0.03f, 0.03f), random.between(-0.03f, 0.03f)};
    for (int i = 0; i < examples::directions; ++i) c.population[i] = equilibrium(f, i);
  }
  expected_ = start;
  std::vector<cell> next(start.size());
  for (int step = 0; step < steps; ++step) {
    host_step(expected_, next, size);
    expected_.swap(next);
  }
}

void latbol::check(std::span<const cell> end) const { compare(as_floats(end), as_floats<cell>(expected_), 1e-5); }

chain::chain() : values(random_source().floats(scaled(1 << 22, 1 << 26))) {}

void chain::check(std::span<const float> result) const {
  std::vector<float> host = values;
  for (float& x : host) x = std::min((x * gain + offset) * (x * gain + offset), ceiling);
  compare<float>(result, host, 1e-5);
}

black_scholes::black_scholes() : options(scaled(1 << 21, 1 << 24)) {
  random_source random;
  for (option& o : options) o = {random.between(5, 30), random.between(1, 100), random.between(0.25f, 10)};
}

void black_scholes::check(std::span<const prices> result) const {
  std::vector<prices> host(options.size());
  std::ranges::transform(options, host.begin(), [](option o) { return price(o, conditions); });
  compare(as_floats(result), as_floats<prices>(host), 1e-3);
}

launch::launch() : values(random_source().floats(1)) {}

void launch::check(std::span<const float> result) const { compare<float>(result, std::vector{values[0] * gain}, 0); }

}  // namespace bench
