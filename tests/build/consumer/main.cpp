#include <array>
#include <cstdio>
#include <sheen/sheen.hpp>

#include "device code/nested/offset.h"
#include "scale.hpp"

[[= sheen::stage]] int both(int x) {
  // The canary of the source file.
  return offset(scale(x));
}

int main(int argc, char** argv) {
  if (argc != 2) return std::puts("a string that the program keeps");
  const auto result = (sheen::array<int>(std::array{1, 2, 3}) | sheen::step<both>()).run(sheen::device::open(argv[1]));
  std::printf("%d %d %d\n", result.host()[0], result.host()[1], result.host()[2]);
}
