// sheen::print, against std::format.
#pragma once

#include <format>

#include "reports.hpp"

namespace contracts_test {

#define EVERY_FIELD(x)                                                                                           \
  "{} {:#06x} {:+.2f} {:>{}.{}e} {{{}}} {:d} {:*^5} {} {} {:<4}|\n", -(x), unsigned(x), float(x) / 4, x * 0.125, \
      (x) % 14, 1, (x) % 2 == 0, std::uint8_t(x), char('a' + (x) % 26), -(1LL << 40) * (x), std::int8_t(-(x)), "ab"

inline int remark(int x) {
  print("{1}-{0}-{1};", x, "is");
  return x;
}

[[= stage]] inline int chatter(int x) {
  if (x % 100 == 0) sheen::print(EVERY_FIELD(x));
  for (int i = 0; x == 7 && i < remark(2); ++i) print("again\n");
  if (x == 9) remark(x);
  return x;
}

[[= stage]] inline int babble(int x) {
  print("{}\n", x);
  return x;
}

[[= kernel]] inline void announce(group<3> g, std::span<const int> in, std::span<int> out) {
  print("[{}", g.x);
  for (int round = 0; round < 2; ++round) {
    for (auto t : g.threads()) out[g.x * 3 + t] = babble(positive(in[g.x * 3 + t]) + round);
  }
  remark(-1);
}

template <class Action> std::string output_of(Action action) {
  testing::internal::CaptureStdout();
  try {
    action();
  } catch (...) {
    testing::internal::GetCapturedStdout();
    throw;
  }
  return testing::internal::GetCapturedStdout();
}

TEST_P(stages, print_as_std_format_does_in_the_order_of_elements) {
  const std::vector values = generated(40'000, [](int i) { return i; });
  std::string expected;
  for (const int x : values) {
    if (x % 100 == 0) expected += std::format(EVERY_FIELD(x));
    if (x == 7) expected += "is-2-is;again\nis-2-is;again\nis-2-is;";
    if (x == 9) expected += "is-9-is;";
  }
  EXPECT_EQ(output_of([&] { EXPECT_EQ(values_of((array<int>(values) | step<chatter>()).run(target)), values); }),
            expected);
  EXPECT_EQ(output_of([] { chatter(9); }), "is-9-is;");
}

TEST_P(stages, print_without_being_read) {
  EXPECT_EQ(output_of([&] {
              for (const int x : {1, 2}) static_cast<void>((with(2, x) | step<babble>()).run(target));
              target.wait();
            }),
            "1\n1\n2\n2\n");
}

TEST_P(stages, print_no_more_than_their_buffer_holds) {
  testing::internal::CaptureStderr();
  const std::string printed =
      output_of([&] { EXPECT_EQ(values_of((with(50'000, 7) | step<babble>()).run(target)), std::vector(50'000, 7)); });
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "sheen: kernel 'babble' printed 50000 messages, of which its buffer had room for 13107\n");
  EXPECT_EQ(printed.size(), 2U * 13107);
  EXPECT_EQ(printed.find_first_not_of("7\n"), std::string::npos);
}

TEST_P(kernels, print_once_for_a_group_and_up_to_a_failure) {
  const auto run = [&](const array<int>& input) {
    return output_of([&] { failure_of((input | step<announce>()).run(target)); });
  };
  EXPECT_EQ(run(array<int>(std::array{10, 20, 30, 40, 50, 60})),
            "[010\n20\n30\n11\n21\n31\nis--1-is;[140\n50\n60\n41\n51\n61\nis--1-is;");
  EXPECT_EQ(run(array<int>(std::array{10, 20, 0})), "[010\n20\n");
}

}  // namespace contracts_test
