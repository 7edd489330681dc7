#include <cstdio>
#include <sheen/sheen.hpp>

#include "shared.hpp"

// The other file has another stage of this name.
[[= sheen::stage]] static int own(int x) { return x + 1; }

int main(int /*argc*/, char** argv) {
  const auto device = sheen::device::open(argv[1]);
  const auto [shared, other] = results_of_second(device);
  std::printf("%d %d %d %d\n", result_for<twice>(5, device), shared, result_for<own>(5, device), other);
}
