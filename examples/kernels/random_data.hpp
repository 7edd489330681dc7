#pragma once

#include <cstdint>
#include <vector>

namespace examples::kernels {

/// The same numbers in every run.
class random_data {
 public:
  explicit random_data(std::uint64_t seed = 2026) : state_(seed) {}

  /// From `least` to `most`, inclusive.
  std::vector<int> integers(int count, int least, int most) {
    std::vector<int> values(count);
    const std::uint64_t choices = most - least + 1;
    for (int& value : values) value = least + static_cast<int>(next() * choices >> 32);
    return values;
  }

  std::vector<float> floats(int count, float least, float most) {
    std::vector<float> values(count);
    for (float& value : values) value = least + (most - least) * static_cast<float>(next()) * 0x1p-32f;
    return values;
  }

 private:
  // The upper half of Knuth's 64-bit linear congruential generator.
  std::uint32_t next() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return state_ >> 32;
  }

  std::uint64_t state_;
};

}  // namespace examples::kernels
