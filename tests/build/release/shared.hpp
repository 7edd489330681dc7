#pragma once

#include <sheen/sheen.hpp>

[[= sheen::stage]] inline int twice(int x) { return 2 * x; }

template <auto Stage> int result_for(int x, const sheen::device& device) {
  const auto result = (sheen::array<int>(std::array{x}) | sheen::step<Stage>()).run(device);
  return result.host()[0];
}

std::array<int, 2> results_of_second(const sheen::device& device);
