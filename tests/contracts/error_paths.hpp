// Code that throws or ends the program, and recursion that goes too deep.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "violations.hpp"

namespace contracts_test {

inline constexpr unsigned line_of_throw = __LINE__ + 4;
inline int checked_half(int x) {
  if (x < 0) {
    const std::string message = "negative: " + std::to_string(x);
    throw std::domain_error(message);
  }
  return x / 2;
}

[[= stage]] inline int throwing(int x) {
  return checked_half(x) + std::array{1, 2, 3}.at(x / 10) + (x == 7 ? std::optional<int>() : 1).value();
}

[[noreturn]] void give_up(const char* why);

[[= stage]] inline int ending(int x) {
  if (x == 1) std::abort();
  if (x == 2) std::exit(3);
  if (x == 3) std::fprintf(stderr, "%d is odd\n", x);
  if (x == 4) std::cerr << x << " is even\n";
  if (x == 5) give_up("five");
  return x;
}

inline void give_up(const char* why) { throw std::runtime_error(why); }

inline int depth_of(int n) { return n == 1 ? 1 : 1 + depth_of(n - 1); }
[[= stage]] inline int recursing(int x) { return depth_of(x); }

TEST_P(stages, report_a_throw_with_its_line) {
  if (on_host()) GTEST_SKIP() << "the exception reaches the caller";
  const auto run = [&](int x) { return (with(500, 4, {{321, x}, {400, x}}) | step<throwing>()).run(target); };
  EXPECT_EQ(values_of(run(25))[321], throwing(25));
  const auto found = violation_of(run(-1));
  ASSERT_TRUE(found);
  EXPECT_EQ(found->what(), "sheen: error_paths.hpp:" + std::to_string(line_of_throw) +
                               ": 'throw' is reached at element 321 of kernel 'throwing'");
  for (const int x : {7, 30}) {
    const auto in_library = violation_of(run(x));
    ASSERT_TRUE(in_library);
    EXPECT_EQ(in_library->kind(), check_kind::error_path);
    EXPECT_EQ(in_library->file(), "error_paths.hpp");
    EXPECT_EQ(in_library->line(), line_of_throw + 6);
  }
}

TEST_P(stages, report_what_would_end_the_program) {
  if (on_host()) GTEST_SKIP() << "they do end it";
  const auto run = [&](int x) { return failure_of((with(50, 0, {{9, x}}) | step<ending>()).run(target)); };
  EXPECT_EQ(generated(6, run),
            (std::vector<std::string>{"none", "abort @ 9", "exit @ 9", "fprintf @ 9", "cerr @ 9", "give_up @ 9"}));
}

TEST(recursion, is_a_violation_past_its_limit) {
  const auto run = [](int x) { return (with(50, 1, {{9, x}}) | step<recursing>()).run(device::open("vulkan")); };
  EXPECT_EQ(values_of(run(64))[9], 64);
  EXPECT_EQ(failure_of(run(0)), "64 @ 9");
  EXPECT_TRUE(contains(message_of<contract_violation>([&] { return values_of(run(65)); }),
                       "recursion goes more than 64 calls deep at element 9"));
}

}  // namespace contracts_test
