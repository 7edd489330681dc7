// Kernels of every kind, for the inspector to find. Run, it describes those whose signatures it can name.
#include <cstdio>
#include <sheen/sheen.hpp>

struct particle {
  float x, speed;
};

[[= sheen::stage]] float scale(float x, float factor) pre(factor > 0) {
  return x * factor;  // The canary of the samples.
}

[[= sheen::stage]] double größe(float x, std::span<const double> table) { return table[0] * x; }

[[= sheen::stage]] particle push(particle p) { return {p.x + p.speed, p.speed}; }

[[= sheen::stage]] particle follow(sheen::window<particle, 1, 1> w) { return {w[0].x, w[1].speed}; }

[[= sheen::stage]] float climb(sheen::window<float, 1, 2> w) { return w[1, 0] - w[-1, 0]; }

[[= sheen::stage]] int twice(int x) { return 2 * x; }

[[= sheen::stage]] int next(int x, int by) { return x + by; }

template <int Factor>[[= sheen::stage]] int times(int x) { return Factor * x; }

constexpr unsigned sparse[9000] = {1, 2, 3};
[[= sheen::stage]] unsigned look_up(unsigned i) { return sparse[i % 9000]; }

// No device has so much shared memory.
[[= sheen::kernel]] void greedy(sheen::group<64> g, std::span<const int> in, std::span<int> out) {
  sheen::shared<int, 1 << 20> room;
  for (auto t : g.threads()) room[t.x] = in[t.x];
  for (auto t : g.threads()) out[t.x] = room[63 - t.x];
}

template struct sheen::exported<greedy>;
template struct sheen::exported<times<3>>;
template struct sheen::exported<times<5>>;

/// As exported.c does.
void describe(const sheen::kernel_abi::kernel_description& kernel) {
  std::printf("%.*s %u %u %u %u %d %u %zu\n", int(kernel.name.size()), kernel.name.data(), kernel.convention,
              kernel.block_size, kernel.group_size, kernel.elements_per_invocation, kernel.exact_floats,
              kernel.report.offset, kernel.report.size());
  std::printf("shapes %u %d %d\n", kernel.shapes.long_stretch, kernel.shapes.has_strips, kernel.shapes.has_rows);
  for (const auto& each : kernel.parameters) {
    std::printf("'%.*s' %d %u %u %u\n", int(each.name.size()), each.name.data(), int(each.kind), each.offset, each.size,
                each.rank);
  }
  for (const std::uint32_t word : kernel.words) std::printf("%08x\n", word);
  std::printf("tables at %u\n", kernel.tables.offset);
  for (const std::uint32_t word : kernel.tables.words) std::printf("table %u\n", word);
}

int main(int argc, char** /*argv*/) {
  describe(sheen::signature<climb>);
  describe(sheen::signature<look_up>);
  describe(sheen::signature<scale>);
  describe(sheen::signature<größe>);
  if (argc == 1) return 0;
  const auto numbers = (sheen::array<int>(argc) | sheen::step<twice>() | sheen::step<next>(1)).run();
  const auto swarm =
      (sheen::array<particle>(argc) | sheen::repeat(3, sheen::step<push>() | sheen::step<follow>())).run();
  return numbers.host()[0] + int(swarm.host()[0].x);
}
