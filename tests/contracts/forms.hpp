// The places where a contract can stand, and what its predicate means.
#pragma once

#include <cassert>

#include "violations.hpp"

#define NOT_ELEVEN(value) assert((value) != 11)
#define TWELVE 12

namespace contracts_test {

inline int declared(int first, const int& second) pre(first + second != 2) post(sum : sum != 4);
inline int declared(int a, const int& b) { return a + b; }

template <class Number> Number summed(Number head, Number tail) pre(head + tail != 9);
template <class T> T summed(T first, T rest) { return first + rest; }

struct counter {
  int count;

  explicit counter(int start) pre(start != 4) post(this->count != 5) : count(start) {}
  int peek() { return -1; }
  int peek() const { return count; }
  int& slot() pre(peek() != 6) post(found : &found == &count) { return count; }
  int scaled(int factor) const pre(count + factor != 9);
};

inline int counter::scaled(int by) const { return count * by; }

template <class T> struct box {
  T held;
  T opened(T key) const pre(held + key != 16);
};

template <class U> U box<U>::opened(U other) const { return held + other; }

struct range {
  int low, high;

  friend int shifted(range moved, int by) pre(moved.low + by != 35);
};

inline int shifted(range whole, int distance) { return whole.low + distance; }
inline int shifted(int x, int distance) { return x + distance; }

inline auto widened(const int x) noexcept post(r : r.high - r.low == 2 && x != 9) {
  if (x % 2 == 0) return range{x - 1, x + 1};
  return range{x, x + 2};
}

inline void bump(int& x) post(x != 14) { ++x; }

inline auto trailing(int x) -> int pre(x != 14) pre(x != 15) { return x; }

/// Each number from 1 to 18 breaks one contract.
[[= stage]] inline int every_form(int x) {
  int total = declared(x, x);
  total += summed(x, 2 * x);
  counter made(x);
  ++made.slot();
  total += counter(x).scaled(2) + box<int>{x}.opened(x) + widened(x).low;
  total += [&](int y) pre(y != 10) { return y + total; }(x);
  NOT_ELEVEN(x);
  contract_assert(x != /* no comment */
                  TWELVE);
  total += shifted(range{x, x}, 17) + shifted(x + 1, 17);
  int bumped = x;
  bump(bumped);
  counter plain(100);
  plain.count = x;
  contract_assert(plain.peek() != 16);
  for (int i = 0; i < x; assert(x != 17), ++i) total += i;
  return x > 100 || trailing(x) > 0 ? total + bumped : made.count;
}

TEST_P(stages, check_contracts_in_every_place) {
  const std::string expected[] = {"none",
                                  "first + second != 2",
                                  "sum != 4",
                                  "head + tail != 9",
                                  "start != 4",
                                  "this->count != 5",
                                  "peek() != 6",
                                  "count + factor != 9",
                                  "held + key != 16",
                                  "r.high - r.low == 2 && x != 9",
                                  "y != 10",
                                  "(x) != 11",
                                  "x != TWELVE",
                                  "x != 14",
                                  "x != 14",
                                  "x != 15",
                                  "plain.peek() != 16",
                                  "x != 17",
                                  "moved.low + by != 35"};
  for (int x = 1; x < std::ssize(expected); ++x)
    EXPECT_EQ(failure_of((with(9, 0, {{5, x}}) | step<every_form>()).run(target)), expected[x] + " @ 5");
  const std::vector good = generated(200, [](int i) { return 19 + i; });
  EXPECT_EQ(values_of((array<int>(good) | step<every_form>()).run(target)),
            generated(200, [&](int i) { return every_form(good[i]); }));
}

TEST_P(stages, check_the_contracts_of_a_lambda) {
  const auto halve = step<[][[= stage]](int x) pre(x % 2 == 0) { return x / 2; }>();
  EXPECT_EQ(failure_of((with(50, 2, {{49, 3}}) | halve).run(target)), "x % 2 == 0 @ 49");
}

template <class... Each> int added(int scale, Each... each) pre(scale + (each + ...) != 10);
template <class... All> int added(int factor, All... all) { return factor * (all + ...); }

// Not on the CPU back end: GCC 16.2 reads unset values for a pack in a precondition.
TEST(vulkan_device, expands_a_pack_in_a_contract) {
  const auto add = step<[][[= stage]](int x) { return added(1, x, x, x); }>();
  EXPECT_EQ(failure_of((with(9, 1, {{4, 3}}) | add).run(device::open("vulkan"))), "scale + (each + ...) != 10 @ 4");
}

}  // namespace contracts_test
