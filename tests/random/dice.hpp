#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

#include "scalar.hpp"

namespace random_programs {

/// The standard's distributions differ between libraries, so these use the engine alone.
class dice {
 public:
  explicit dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  int below(std::size_t limit) { return static_cast<int>(engine_() % limit); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool one_in(int times) { return below(times) == 0; }

  template <class T> T pick(std::initializer_list<T> choices) { return choices.begin()[below(choices.size())]; }
  template <class T> T pick(const std::vector<T>& choices) { return choices[below(choices.size())]; }

  scalar pick(std::initializer_list<scalar> choices) { return allowed(pick<scalar>(choices)); }
  [[nodiscard]] scalar allowed(scalar type) const {
    using enum scalar;
    return !is_narrow ? type : type == i64 ? i32 : type == u64 ? u32 : type == f64 ? f32 : type;
  }

  bool is_narrow = false;  ///< No type has 64 bits.

 private:
  std::mt19937_64 engine_;
};

}  // namespace random_programs
