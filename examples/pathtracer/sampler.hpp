// Random numbers and directions, from O'Neill's PCG generator with 32 bits of state.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

#include "vec3.hpp"

class sampler {
 public:
  /// Each list of keys gives its own sequence.
  template <typename... Keys> explicit sampler(Keys... keys) {
    ((state_ = next() + static_cast<std::uint32_t>(keys)), ...);
  }

  float uniform(float low = 0, float high = 1) { return low + (high - low) * (next() >> 8) * 0x1p-24f; }

  std::pair<float, float> on_circle(float radius) {
    const float angle = uniform(0, two_pi);
    return {radius * std::cos(angle), radius * std::sin(angle)};
  }

  auto in_disk(float radius) { return on_circle(radius * std::sqrt(uniform())); }

  vec3 on_sphere() {
    const float z = uniform(-1, 1);
    auto [x, y] = on_circle(std::sqrt(1 - z * z));
    return vec3(x, y, z);
  }

 private:
  static constexpr float two_pi = 2 * std::numbers::pi_v<float>;

  std::uint32_t next() {
    state_ = state_ * 747796405u + 2891336453u;
    std::uint32_t word = ((state_ >> ((state_ >> 28u) + 4u)) ^ state_) * 277803737u;
    return (word >> 22u) ^ word;
  }

  std::uint32_t state_ = 0;
};
