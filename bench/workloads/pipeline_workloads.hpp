// Two pipelines that Sheen was not tuned on. They show whether its gains carry over to other programs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "harness/registry.hpp"

namespace bench {

/// A Gaussian blur of floats with the taps 1 4 6 4 1 along rows and then along columns, clamped at the border. The
/// result is 255 where that exceeds `level`, and 0 elsewhere.
struct blur {
  static constexpr std::string_view name = "blur";
  static constexpr float level = 0.5f;
  int rows, columns;
  std::vector<float> image;

  blur();
  void check(std::span<const std::uint8_t> mask) const;
  [[nodiscard]] work_done work() const { return {1e-6 * rows * columns, "pixels"}; }

 private:
  std::vector<std::uint8_t> expected_;
};

/// Heat in an insulated block of `planes` x `size` x `size`. In each step, a cell gains `rate` of its difference to
/// each of its six neighbours.
struct heat {
  static constexpr std::string_view name = "heat";
  static constexpr int steps = 20;
  static constexpr float rate = 0.1f;
  int planes, size;
  std::vector<float> start;

  heat();
  void check(std::span<const float> end) const;
  [[nodiscard]] work_done work() const { return {1e-6 * steps * planes * size * size, "cell updates"}; }

 private:
  std::vector<float> expected_;
};

}  // namespace bench
