// The checks that range analysis removes, also by a kernel's preconditions, and those that a kernel declines.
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

inline int last_run(int x, int columns) { return std::max(std::min(x, columns / 4 - 1), 0) * 4; }

/// Only its precondition is left to check.
[[= kernel]] inline void runs_of_rows(group<8> g, std::mdspan<const int, std::dims<2, int>> in,
                                      std::mdspan<int, std::dims<2, int>> out, int top)
    pre(top >= 0 && out.extent(0) == in.extent(0) && out.extent(1) == in.extent(1) && in.extent(1) >= 4 &&
        in.extent(1) % 4 == 0) {
  const int height = std::min(16, in.extent(0) - top);
  for (auto t : g.threads()) {
    const int x = last_run(g.x * 8 + t, in.extent(1));
    for (int y = 0; y < height; ++y) {
      if (x == 4 * (g.x * 8 + t)) store_aligned(&out[top + y, x], load_aligned<4>(&in[top + y, x]));
    }
  }
}

/// Equal sizes prove nothing about an element that is past both.
[[= kernel]] inline void one_further(group<8> g, std::span<const int> in, std::span<int> out, int count)
    pre(int(in.size()) == count) pre(in.size() == out.size()) {
  for (auto t : g.threads()) {
    if (t < count) out[t] = in[t + 1];
  }
}

[[= stage]] inline int quotients(int x) { return (x & 1023) / 4 + x / 8 + (x >= 0 ? x % 16 : x % 32); }

TEST_P(kernels, take_their_preconditions_for_facts) {
  const array<int, 2> rows(generated(3 * 12, [](int i) { return i; }), 3, 12);
  EXPECT_EQ(values_of((rows | step<runs_of_rows>(0).groups(1)).run(target)), values_of(rows));
  EXPECT_TRUE(contains(failure_of((rows | step<runs_of_rows>(0).over(3, 16).groups(1)).run(target)), "top >= 0 &&"));
  EXPECT_TRUE(
      contains(failure_of((array<int, 2>(3, 10) | step<runs_of_rows>(0).groups(1)).run(target)), "top >= 0 &&"));
  EXPECT_EQ(failure_of((with(5, 1) | step<one_further>(5)).run(target)), "bounds @ 0.4");
  EXPECT_EQ(failure_of((with(5, 1) | step<one_further>(4)).run(target)), "int(in.size()) == count @ 0.all");
  EXPECT_EQ(failure_of((with(5, 1) | step<one_further>(5).over(9).groups(1)).run(target)),
            "in.size() == out.size() @ 0.all");
}

TEST_P(stages, divide_with_a_sign_unless_they_know_it) {
  const std::vector values = generated(101, [](int i) { return (i - 50) * 37; });
  EXPECT_EQ(values_of((array<int>(values) | step<quotients>()).run(target)),
            generated(101, [&](int i) { return quotients(values[i]); }));
}

[[= stage]] inline float with_maths(float x) { return std::sin(x) + std::exp(x) + std::pow(x, x) + std::fmod(x, 3.F); }

[[ = stage, = unchecked ]] inline int trusted_lookup(int x, std::span<const int> all) { return all[x] / x; }

static_assert(checks_of<provable> == 0);
static_assert(checks_of<guarded_tiles> == 0);
static_assert(checks_of<runs_of_rows> == 1);
static_assert(checks_of<with_maths> == 0);
static_assert(checks_of<trusted_lookup> == 0);

}  // namespace contracts_test
