#include <sheen/sheen.hpp>

#include "shared.hpp"

[[= sheen::stage]] static int own(int x) { return -x; }

std::array<int, 2> results_of_second(const sheen::device& device) {
  return {result_for<twice>(5, device), result_for<own>(5, device)};
}
