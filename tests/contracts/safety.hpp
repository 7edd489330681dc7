// The checks that no source asks for: of subscripts, pointers, windows and divisions.
#pragma once

#include <algorithm>
#include <climits>

#include "reports.hpp"

namespace contracts_test {

enum class misdeed { span, pointer, local, row, table, array, window, quotient, remainder };

inline constexpr unsigned line_of_span = __LINE__ + 7;
[[= stage]] inline int misbehave(window<int, 1, 1> w, std::span<const int> values, misdeed which) {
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
    case misdeed::window: return w[x - 2];
    case misdeed::quotient: return INT_MIN / (x - 4);
    default: return int(7U % unsigned(x - 4));
  }
}

[[= kernel]] inline void tiles(group<8> g, std::span<const int> in, std::span<int> out, int column, int shift) {
  shared<int, 2, 8> tile;
  for (auto t : g.threads()) tile[0, t] = tile[1, t] = in[g.x * 8 + t];
  for (auto t : g.threads()) out[g.x * 8 + t] = tile[0, t + column] + load_aligned<4>(in.data() + shift)[0];
}

[[= kernel]] inline void library_contracts(group<8> g, std::span<const int> in, std::span<int> out, int length) {
  const auto numbers = compose::generate<4>(length, [&](int i) { return in[i]; });
  for (auto t : g.threads()) out[t] = numbers[0] + load_aligned<4>(in.data())[0];
}

[[ = stage, = checked ]] inline int misuse_library(int x, std::span<const int> values) {
  return x < 0 ? *(x < -1 ? std::optional(x) : std::nullopt) : int(values.subspan(2, x).size());
}

[[= kernel]] inline void overrun(group<256> g, std::span<const int> /*in*/, std::span<int> out, int stride) {
  for (auto t : g.threads()) out[(g.x * 256 + t) * stride] = -1;
}

[[= kernel]] inline void count_keys(group<32> g, std::span<const int> in, std::span<int> out) {
  for (auto t : g.threads()) std::atomic_ref(out[in[t]]).fetch_add(1, std::memory_order::relaxed);
}

[[= kernel]] inline void fill_shared(group<64> g, std::span<const int> in, std::span<int> out) {
  shared<int, 4096> room;
  for (auto t : g.threads()) room[t] = 0;
  for (auto t : g.threads()) room[t] = in[in[t]];
  for (int round = 0; round < in[0]; ++round) {
    for (auto t : g.threads()) out[t] += room[63 - t];
  }
}

[[= stage]] inline int cell(int x, std::mdspan<const int, std::dims<2, int>> table) { return table[x / 100, x % 100]; }

/// The check of the first loop is made before it, and that of the second on each trip.
[[= stage]] inline int walk(int count, std::span<const int> values, int first, int stride) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += values[first + (i * stride)];
  for (const int* each = values.data(); count < 0 && *each != -count; ++each) ++sum;
  return sum;
}

[[= stage]] inline int clamped(int x, std::span<const int> values, int last) {
  int sum = 0;
  for (int round = 0; round < x; ++round) {
    for (int i = 0; i < 200; ++i) sum += values[std::min((x & 7) + i, last)];
  }
  return sum;
}

[[= stage]] inline int around(int x, std::span<const int> values) {
  int sum = 0;
  for (int d = -1; d <= 2; ++d) sum += values[x + d];
  return sum;
}

[[= stage]] inline int wide_quotient(int x) { return int((1LL << 40) / (std::int64_t{x} << 32)); }
[[= stage]] inline int widest_quotient(int x) { return int((__extension__ __int128(3) << 70) / x); }
[[= stage]] inline int at_shifted(int x, std::span<const int> values) { return values[std::size_t(x) << 30]; }
[[= stage]] inline int at_square(int x, std::span<const int> values) { return values[(std::int64_t{x} * x) + (x % 4)]; }

[[= stage]] inline int sum_of_first(int count, std::span<const int> values) {
  int sum = 0, i = 0;
  do sum += values[i];
  while (++i < count);
  return sum;
}

[[= kernel]] inline void without_threads(group<64> g, std::span<const int> in, std::span<int> out) {
  out[g.x] = in[g.x * 2];
}

[[= kernel]] inline void by_whole_subgroups(group<64> g, std::span<const int> in, std::span<int> out) {
  for (auto s : g.subgroups()) {
    per_thread<int> own;
    for (auto t : s.threads()) own[t] = in[(g.x * 64) + t];
    const int most = s.reduce(own, std::bit_or<>());
    for (auto t : s.threads()) out[(g.x * 64) + t] = most;
  }
}

TEST_P(stages, check_bounds_and_divisions) {
  if (on_host()) GTEST_SKIP() << "the host compiler makes no such checks";
  const array<int> values(std::array{1, 2, 3, 4, 5});
  const auto run = [&](misdeed which, int x) {
    return (with(700, 2, {{600, x}, {650, x}}) | step<misbehave>(values, which)).run(target);
  };
  for (int each = 0; each <= int(misdeed::remainder); ++each) {
    const auto which = misdeed(each);
    const std::string text = which >= misdeed::quotient ? "division" : "bounds";
    EXPECT_EQ(failure_of(run(which, 4)), text + " @ 600") << each;
    EXPECT_EQ(failure_of(run(which, 3)), which == misdeed::quotient ? "division @ 600" : "none") << each;
    if (which > misdeed::window) continue;
    for (const int far : {-5, 1 << 30, INT_MIN + 2})
      EXPECT_EQ(failure_of(run(which, far)), text + " @ 600") << each << ' ' << far;
  }
  EXPECT_EQ(violation_of(run(misdeed::span, 4))->what(),
            "sheen: safety.hpp:" + std::to_string(line_of_span) +
                ": an access is out of bounds at element 600 of kernel 'misbehave'");
  EXPECT_EQ(values_of(run(misdeed::table, 3))[600], 4);
}

TEST_P(stages, check_wide_integers) {
  if (on_host()) GTEST_SKIP() << "the host compiler makes no such checks";
  const array<int> values(std::array{1, 2, 3, 4, 5, 6, 7});
  EXPECT_EQ(values_of((array<int>(std::array{0, -1, 2, -3}) | step<at_square>(values)).run(target)),
            (std::vector{1, 1, 7, 7}));
  EXPECT_EQ(failure_of((with(9, 1, {{7, 65536}, {8, 3}}) | step<at_square>(values)).run(target)), "bounds @ 7");
  EXPECT_EQ(failure_of((with(9, 0, {{7, 4}}) | step<at_shifted>(values)).run(target)), "bounds @ 7");
  EXPECT_EQ(failure_of((with(9, 1, {{7, 0}}) | step<wide_quotient>()).run(target)), "division @ 7");
  EXPECT_EQ(failure_of((with(9, 1, {{7, 0}}) | step<widest_quotient>()).run(target)), "division @ 7");
}

TEST_P(stages, keep_the_sums_of_lanes_that_leave_a_loop_early) {
  const array<int> values(std::array{1, 2, 3, 4});
  EXPECT_EQ(values_of((values | step<sum_of_first>(values)).run(target)), (std::vector{1, 3, 6, 10}));
}

TEST_P(kernels, name_the_group_or_the_element) {
  EXPECT_EQ(failure_of((with(9, 1) | step<without_threads>().groups(9)).run(target)), "bounds @ 5.all");
  std::vector values(100, 1);
  values[37] = 0;
  EXPECT_EQ(failure_of((array<int, 2>(values, 10, 10) | step<positive>() | transpose()).run(target)), "x > 0 @ 37");
}

TEST_P(kernels, need_no_reconvergence_for_their_checks) {
  static_assert(signature<by_whole_subgroups>.features.size() == 1);
  EXPECT_EQ(values_of((with(128, 5) | step<by_whole_subgroups>()).run(target)), std::vector(128, 5));
  EXPECT_EQ(failure_of((with(100, 5) | step<by_whole_subgroups>()).run(target)), "bounds @ 1.36");
}

TEST_P(stages, check_each_axis_of_a_view) {
  if (on_host()) GTEST_SKIP() << "the host compiler makes no such checks";
  const array<int, 2> table(std::vector(12, 5), 3, 4);
  const auto run = [&](int x) { return failure_of((with(9, 203, {{4, x}}) | step<cell>(table)).run(target)); };
  EXPECT_EQ(run(0), "none");
  for (const int outside : {4, 300, -1, -100}) EXPECT_EQ(run(outside), "bounds @ 4") << outside;
  EXPECT_EQ(failure_of((with(9, 0) | step<cell>(array<int, 2>())).run(target)), "bounds @ 0");
}

TEST_P(stages, check_every_trip_of_a_loop) {
  if (on_host()) GTEST_SKIP() << "the host compiler makes no such checks";
  if (driver.options.hides_driver)
    GTEST_SKIP() << "unless its modules are rewritten, lavapipe reads in trips that are not made";
  const array<int> values(std::array{1, 2, 3, 4, 5});
  const auto run = [&](int count, int first, int stride) {
    return (with(70, 0, {{66, count}}) | step<walk>(values, first, stride)).run(target);
  };
  EXPECT_EQ(values_of(run(3, 0, 2))[66], 9);
  EXPECT_EQ(values_of(run(5, 4, -1))[66], 15);
  EXPECT_EQ(values_of(run(0, -7, 1))[66], 0);
  EXPECT_EQ(values_of(run(-5, 0, 0))[66], 4);
  EXPECT_EQ(failure_of(run(4, 0, 2)), "bounds @ 66");
  EXPECT_EQ(failure_of(run(6, 4, -1)), "bounds @ 66");
  EXPECT_EQ(failure_of(run(2, -1, 1)), "bounds @ 66");
  EXPECT_EQ(failure_of(run(5, 0, 1 << 30)), "bounds @ 66") << "the last index wraps around to the first";
  EXPECT_EQ(failure_of(run(-6, 0, 0)), "bounds @ 66");
  const auto nested = [&](int last) { return (with(70, 0, {{66, 2}}) | step<clamped>(values, last)).run(target); };
  EXPECT_EQ(values_of(nested(4))[66], clamped(2, values.host(), 4));
  for (const int outside : {5, -1, 1 << 30}) EXPECT_EQ(failure_of(nested(outside)), "bounds @ 66") << outside;
  const auto unrolled = [&](int x) { return (with(70, 1, {{66, x}}) | step<around>(values)).run(target); };
  EXPECT_EQ(values_of(unrolled(2))[66], 14);
  for (const int outside : {0, 3, -2, INT_MAX - 2}) EXPECT_EQ(failure_of(unrolled(outside)), "bounds @ 66") << outside;
}

TEST_P(stages, check_the_library_where_asked_to) {
  if (on_host()) GTEST_SKIP() << "the host compiler makes no such checks";
  const auto run = [&](int x) {
    return failure_of((with(9, 2, {{6, x}}) | step<misuse_library>(with(5, 0))).run(target));
  };
  EXPECT_EQ(run(3), "none");
  EXPECT_EQ(run(-1), "has_value() @ 6");
  EXPECT_TRUE(contains(run(4), "int(size) <= count - int(offset) @ 6"));
  static_assert(std::ranges::none_of(signature<library_contracts>.report.checks,
                                     [](const auto& each) { return each.kind == check_kind::library; }));
}

TEST_P(kernels, check_their_memory) {
  EXPECT_EQ(failure_of((with(20, 1) | step<tiles>(0, 0)).run(target)), "bounds @ 2.4");
  EXPECT_EQ(failure_of((with(24, 1) | step<tiles>(3, 0)).run(target)), "bounds @ 0.5");
  EXPECT_EQ(failure_of((with(24, 1) | step<tiles>(0, 1)).run(target)), "alignment @ 0.0");
  EXPECT_EQ(failure_of((with(24, 1) | step<tiles>(0, 24)).run(target)), "bounds @ 0.0");
  EXPECT_EQ(values_of((with(24, 1) | step<tiles>(0, 20)).run(target)), std::vector(24, 2));
  EXPECT_EQ(failure_of((with(32, 1, {{9, 32}}) | step<count_keys>()).run(target)), "bounds @ 0.9");
}

TEST_P(kernels, may_fill_their_shared_memory) {
  static_assert(signature<fill_shared>.workgroup.shared_size == 16384);
  EXPECT_EQ(values_of((with(64, 3) | step<fill_shared>()).run(target)), std::vector(64, 9));
  EXPECT_EQ(failure_of((with(64, 3, {{40, 64}}) | step<fill_shared>()).run(target)), "bounds @ 0.40");
}

TEST_P(kernels, leave_other_arrays_alone) {
  std::vector others = generated(24, [&](int) { return (with(10, 8) | step<decrement>()).run(target); });
  target.wait();
  others.erase(others.begin() + 12);
  EXPECT_EQ(failure_of((with(10, 7) | step<overrun>(1)).run(target)), "bounds @ 0.10");
  EXPECT_EQ(failure_of((with(10, 7) | step<overrun>(-1)).run(target)), "bounds @ 0.1");
  for (const array<int>& each : others) EXPECT_EQ(values_of(each), std::vector(10, 7));
}

}  // namespace contracts_test
