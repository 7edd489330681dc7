// The checks that only the checked mode has.
#pragma once

#include <climits>

#include "violations.hpp"

namespace contracts_test {

enum class misdeed { span, pointer, local, row, table, array, subspan, window, quotient, remainder, optional };

inline constexpr unsigned line_of_span = __LINE__ + 7;
[[ = stage, = checked ]] inline int misbehave(window<int, 1, 1> w, std::span<const int> values, misdeed which) {
  static constexpr short table[] = {1, 2, 3, 4};
  const int x = w[0];
  int grid[2][4] = {};
  std::array<int, 4> four{};
  switch (which) {
    case misdeed::span: return values.first(4)[x];
    case misdeed::pointer: return *(values.data() + 1 + x);
    case misdeed::local: return *(&grid[1][0] + x) = 1;
    case misdeed::row: return grid[0][x] + int(&grid[0][4] - &grid[0][x]);
    case misdeed::table: return table[x];
    case misdeed::array: return four[x]++;
    case misdeed::subspan: return int(values.subspan(2, x).size());
    case misdeed::window: return w[x - 2];
    case misdeed::quotient: return INT_MIN / (x - 4);
    case misdeed::remainder: return int(7U % unsigned(x - 4));
    default: return *(x < 4 ? std::optional(x) : std::nullopt);
  }
}

[[ = kernel, = checked ]] inline void tiles(group<8> g, std::span<const int> in, std::span<int> out, int column,
                                            int shift) {
  shared<int, 2, 8> tile;
  for (auto t : g.threads()) tile[0, t] = tile[1, t] = in[g.x * 8 + t];
  for (auto t : g.threads()) out[g.x * 8 + t] = tile[0, t + column] + load_aligned<4>(in.data() + shift)[0];
}

[[= kernel]] inline void library_contracts(group<8> g, std::span<const int> in, std::span<int> out, int length) {
  const auto numbers = compose::generate<4>(length, [&](int i) { return in[i]; });
  for (auto t : g.threads()) out[t] = numbers[0] + load_aligned<4>(in.data())[0];
}

TEST_P(stages, check_bounds_and_divisions_in_the_checked_mode) {
  if (on_host()) GTEST_SKIP() << "the host compiler knows no checked mode";
  const array<int> values(std::array{1, 2, 3, 4, 5});
  const auto run = [&](misdeed which, int x) {
    return (with(700, 2, {{600, x}, {650, x}}) | step<misbehave>(values, which)).run(target);
  };
  for (int each = 0; each <= int(misdeed::optional); ++each) {
    const auto which = misdeed(each);
    const std::string text =
        which == misdeed::subspan
            ? "0 <= int(offset) && int(offset) <= count && -1 <= int(size) && int(size) <= count - int(offset)"
        : which == misdeed::optional ? "has_value()"
        : which >= misdeed::quotient ? "division"
                                     : "bounds";
    EXPECT_EQ(failure_of(run(which, 4)), text + " @ 600") << each;
    EXPECT_EQ(failure_of(run(which, 3)), which == misdeed::quotient ? "division @ 600" : "none") << each;
    if (which > misdeed::window) continue;
    for (const int far : {-5, 1 << 30, INT_MIN + 2})
      EXPECT_EQ(failure_of(run(which, far)), text + " @ 600") << each << ' ' << far;
  }
  EXPECT_EQ(violation_of(run(misdeed::span, 4))->what(),
            "sheen: checked_mode.hpp:" + std::to_string(line_of_span) +
                ": an access is out of bounds at element 600 of kernel 'misbehave'");
  EXPECT_EQ(values_of(run(misdeed::table, 3))[600], 4);
}

TEST_P(kernels, check_their_memory_in_the_checked_mode) {
  EXPECT_EQ(failure_of((with(20, 1) | step<tiles>(0, 0)).run(target)), "bounds @ 2.4");
  EXPECT_EQ(failure_of((with(24, 1) | step<tiles>(3, 0)).run(target)), "bounds @ 0.5");
  EXPECT_EQ(failure_of((with(24, 1) | step<tiles>(0, 1)).run(target)), "alignment @ 0.0");
  EXPECT_EQ(failure_of((with(24, 1) | step<tiles>(0, 24)).run(target)), "bounds @ 0.0");
  EXPECT_EQ(values_of((with(24, 1) | step<tiles>(0, 20)).run(target)), std::vector(24, 2));
}

TEST(library_contracts, are_not_in_an_ordinary_module) {
  static_assert(signature<library_contracts>.report.size() == 0 && signature<library_contracts>.report.offset == 0);
}

}  // namespace contracts_test
