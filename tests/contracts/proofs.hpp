// The checks that range analysis removes, and those that a kernel declines.
#pragma once

#include <algorithm>
#include <numeric>

#include "violations.hpp"

namespace contracts_test {

template <auto Function> constexpr std::size_t checks_of = signature<Function>.report.checks.size();

[[= stage]] inline int provable(window<std::uint8_t, 2, 1> w, std::span<const int> all,
                                std::mdspan<const int, std::dims<2, int>> grid, int n) {
  static constexpr int table[256] = {1, 2, 3};
  const int x = w[0];
  int local[8] = {}, sum = table[x] + table[n & 255] + table[unsigned(n) >> 24] + table[std::clamp(n, 0, 255)];
  for (const int each : all) sum += each;
  for (std::size_t i = 0; i < all.size(); ++i) sum += all[i];
  for (int i = int(all.size()) - 1; i > 0; --i) sum += all[i] - all[i - 1];
  for (int d = -2; d <= 2; ++d) local[d + 2] = w[d];
  for (int row = 0; row < grid.extent(0); ++row) {
    for (int column = 0; column < grid.extent(1); ++column) sum += grid[row, column];
  }
  if (n >= 0 && n < int(all.size())) sum += all[n];
  if (n > 0) sum /= n;
  for (int i = 0; i < (n & 7); ++i) sum += i == 6 ? x : local[i + 2];
  return std::accumulate(all.begin(), all.end(), sum) + local[unsigned(n) % 8] + (sum / (x + 1)) + (sum % 7);
}

[[= kernel]] inline void guarded_tiles(group<64> g, std::span<const int> in, std::span<int> out) {
  shared<int, 64> tile, other;
  for (auto t : g.threads()) tile[t] = g.x * 64 + t < int(in.size()) ? in[g.x * 64 + t] : 0;
  for (int half = 32; half > 0; half /= 2) {
    for (auto t : g.threads()) {
      if (t < half) tile[t] += tile[t + half];
    }
  }
  for (int stride = 1; stride < 64; stride *= 2) {
    for (auto t : g.threads()) other[t] = t >= stride ? tile[t - stride] : 0;
    for (auto t : g.threads()) tile[t] += other[t];
  }
  for (auto t : g.threads()) {
    if (g.x * 64 + t < int(out.size())) out[g.x * 64 + t] = tile[63 - t];
  }
}

[[= stage]] inline float with_maths(float x) { return std::sin(x) + std::exp(x) + std::pow(x, x) + std::fmod(x, 3.F); }

[[ = stage, = unchecked ]] inline int trusted_lookup(int x, std::span<const int> all) { return all[x] / x; }

static_assert(checks_of<provable> == 0);
static_assert(checks_of<guarded_tiles> == 0);
static_assert(checks_of<with_maths> == 0);
static_assert(checks_of<trusted_lookup> == 0);

}  // namespace contracts_test
