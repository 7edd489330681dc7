#include <cstdio>
#include <sheen/sheen.hpp>

[[= sheen::stage]] int square(int x) { return x * x; }
[[= sheen::stage]] int next(int x) { return x + 1; }

int main(int /*argc*/, char** argv) {
  const auto chain = sheen::array<int>(std::array{1, 2, 3}) | sheen::step<square>() | sheen::step<next>();
  const auto result = chain.run(sheen::device::open(argv[1]));
  std::printf("%d %d %d\n", result.host()[0], result.host()[1], result.host()[2]);
}
