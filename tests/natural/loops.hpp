// Loops that stop on a condition, know their iteration, and are built by a function.
#pragma once

#include <sheen/sheen.hpp>

#include <tuple>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace looping {

using sheen::array;
using sheen::step;
using std::vector;
using namespace sheen::test;

class loops : public on_every_device {};

/// It would never end, or fail, on a trip that is not to be.
[[= sheen::stage]] int halve(int x) pre(x > 1) {
  int half = 0;
  while (2 * half + 2 != (x & ~1)) ++half;
  return half + 1;
}

TEST_P(loops, stop_before_the_iteration_whose_condition_fails) {
  const auto until_one = [](long long most) {
    return sheen::repeat_while(sheen::min() | sheen::map([](int x) { return x > 1; }), most, step<halve>());
  };
  const array<int> x{64, 200};
  EXPECT_EQ(values_of((x | until_one(1'000'000)).run(target)), (vector{1, 3}));
  EXPECT_EQ(values_of((x | until_one(2)).run(target)), (vector{16, 50}));
  EXPECT_EQ(values_of((x | until_one(0)).run(target)), (vector{64, 200}));
  EXPECT_EQ(values_of((array<int>{1, 5} | until_one(9)).run(target)), (vector{1, 5}));
  EXPECT_TRUE(contains((x | until_one(3)).explain(target), "'repeat_while' is taken to make all its iterations"));
}

TEST_P(loops, carry_several_arrays_through_a_function) {
  const auto fibonacci =
      sheen::repeat_while([](auto, auto, auto goes_on) { return goes_on; }, 100,
                          [](auto a, auto b, auto) { return std::tuple(b, a + b, sheen::iteration() < 19); });
  const auto [a, b, goes_on] =
      (sheen::zip(array<int>{0, 2}, array<int>{1, 1}, array<bool, 0>(true)) | fibonacci).run(target);
  EXPECT_EQ(values_of(a), (vector{6765, 15127}));
  EXPECT_EQ(values_of(b), (vector{10946, 24476}));
  EXPECT_FALSE(goes_on.value());
}

TEST_P(loops, nest) {
  const auto nested = sheen::repeat(3, [](auto outer) {
    return (outer | sheen::repeat(4, [=](auto inner) { return inner + outer + sheen::iteration(); })) +
           sheen::iteration();
  });
  int expected = 1;
  for (int trip = 0; trip < 3; ++trip) expected = (5 * expected) + 6 + trip;
  EXPECT_EQ(values_of((array<int>(2, 1) | nested).run(target)), vector(2, expected));
}

INSTANTIATE_TEST_SUITE_P(devices, loops, every_setup(), setup_name);

}  // namespace looping
