// The jobs: their random data, their sizes, and the host's results.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "common/pixel.hpp"
#include "harness/registry.hpp"
#include "latbol/lattice.hpp"
#include "workloads/option_pricing.hpp"

namespace bench {

using examples::cell;
using examples::rgb;

/// RGB to edges, resident on the device.
struct sobel {
  static constexpr std::string_view name = "sobel";
  int rows, columns;
  std::vector<rgb> image;

  sobel();
  void check(std::span<const std::uint8_t> edges) const;
  [[nodiscard]] work_done work() const { return {1e-6 * rows * columns, "pixels"}; }
};

/// The same for frames that start and end in ordinary host memory.
struct sobel_stream {
  static constexpr std::string_view name = "sobel_stream";
  static constexpr int frame_count = 64;
  using results = std::vector<std::vector<std::uint8_t>>;
  int rows, columns;
  std::vector<std::vector<rgb>> frames;

  sobel_stream();
  [[nodiscard]] results blank_results() const;
  void check(const results& edges) const;
  [[nodiscard]] work_done work() const { return {1e-6 * frame_count * rows * columns, "pixels"}; }
};

/// The lid-driven cavity, from a random state.
struct latbol {
  static constexpr std::string_view name = "latbol";
  static constexpr int steps = 100;
  static constexpr float rate = 1.25f;
  static constexpr float lid_speed = 0.1f;
  int size;
  std::vector<cell> start;

  latbol();
  void check(std::span<const cell> end) const;
  [[nodiscard]] work_done work() const { return {1e-6 * steps * size * size, "lattice updates"}; }

 private:
  std::vector<cell> expected_;
};

/// Five cheap stages: times `gain`, plus `offset`, absolute value, square, at most `ceiling`.
struct chain {
  static constexpr std::string_view name = "chain";
  static constexpr float gain = 1.5f;
  static constexpr float offset = -0.25f;
  static constexpr float ceiling = 2.0f;
  std::vector<float> values;

  chain();
  void check(std::span<const float> result) const;
  [[nodiscard]] work_done work() const { return {1e-6 * static_cast<double>(values.size()), "elements"}; }
};

struct black_scholes {
  static constexpr std::string_view name = "black_scholes";
  static constexpr market conditions{.interest = 0.02f, .volatility = 0.3f};
  std::vector<option> options;

  black_scholes();
  void check(std::span<const prices> result) const;
  [[nodiscard]] work_done work() const { return {1e-6 * static_cast<double>(options.size()), "options"}; }
};

/// One element times `gain`: all that is left is the cost of starting a kernel and waiting for it.
struct launch {
  static constexpr std::string_view name = "launch";
  static constexpr float gain = 1.5f;
  std::vector<float> values;

  launch();
  void check(std::span<const float> result) const;
  [[nodiscard]] static work_done work() { return {1e-6, "launches"}; }
};

}  // namespace bench
