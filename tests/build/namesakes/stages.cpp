// Stages whose names do not tell them from those of the other build of this file. Each adds AMOUNT.
#include <sheen/sheen.hpp>

#include <array>
#include <cstdio>
#include <span>

#define PASTE(name, amount) name##_##amount
#define NUMBERED(name, amount) PASTE(name, amount)

namespace effects {
[[= sheen::stage]] inline int add(int x) pre(x < AMOUNT) { return x + AMOUNT; }
}  // namespace effects

[[gnu::noinline]] static float multiply_add(float a, float b) { return (a * a) + b; }

static int first_of(const auto& chain, const sheen::device& target) {
  const auto result = chain.run(target);
  return static_cast<int>(result.host()[0]);
}

static void in_static_function(const sheen::array<int>& one, const sheen::device& target) {
  constexpr auto kernel = [][[= sheen::kernel]](sheen::group<1> g, std::span<int> values) {
    for (auto t : g.threads()) values[t] += AMOUNT;
  };
  std::printf("%d ", first_of(one | sheen::map([](int x) { return x + AMOUNT; }), target));
  std::printf("%d ", first_of(one | sheen::step<kernel>(), target));
}

namespace {
void in_unnamed_namespace(const sheen::array<int>& one, const sheen::device& target) {
  const auto chain = one | sheen::step<[][[= sheen::stage]](int x) { return x + AMOUNT; }>();
  std::printf("%d ", first_of(chain | sheen::sum(), target));
}
}  // namespace

extern "C" void NUMBERED(run_local, AMOUNT)(const sheen::device& target) {
  const sheen::array<int> one(std::array{1});
  in_static_function(one, target);
  in_unnamed_namespace(one, target);

  // The square rounds to the number that is taken from it, unless the two operations are contracted.
  const auto residue = sheen::map([](float a) { return multiply_add(a, -(1 + 0x1p-12F)) != 0; });
  std::printf("%d ", first_of(sheen::array<float>(std::array{1 + 0x1p-13F}) | residue, target));
}

extern "C" void NUMBERED(run_public, AMOUNT)(sheen::array<int>& values, const sheen::device& target) {
  values = (values | sheen::step<effects::add>()).run(target);
}
