#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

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

 private:
  std::mt19937_64 engine_;
};

}  // namespace random_programs
