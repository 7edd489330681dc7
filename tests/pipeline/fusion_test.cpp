// What fuses, and that it never changes a result. Each chain is compared with its stages run one at a time.
#include <sheen/sheen.hpp>

#include <gtest/gtest.h>

#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace {

using namespace sheen;
using namespace sheen::test;
using sheen::index;  // POSIX has a function of this name.

class fusion : public on_every_device {
 protected:
  /// The elements that a chain gives, if it takes this many kernels.
  auto run_as(int kernels, const auto& work) {
    const int before = driver.dispatches;
    const auto result = work.run(target);
    EXPECT_EQ(driver.dispatches - before, on_cpu() ? 0 : kernels);
    return values_of(result);
  }

  auto one_at_a_time(auto input, const auto& first, const auto&... rest) {
    auto next = (input | first).run(target);
    if constexpr (sizeof...(rest) == 0) {
      return next;
    } else {
      return one_at_a_time(next, rest...);
    }
  }

  const array<int, 2> image{generated(7 * 131, [](int at) { return at * 37 % 251; }), 7, 131};
};

INSTANTIATE_TEST_SUITE_P(, fusion, testing::Values("cpu", "vulkan", "staged"), setup_name);

// chain_test.cpp has a different function of this name and type.
[[= stage]] int change(int x, int amount) { return x ^ amount; }

[[= stage]] float scale(float x, float factor) { return x * factor; }
[[= stage]] float shift(float x, float amount) { return x + amount; }
[[= stage]] std::uint8_t overflow(int x) { return std::uint8_t(x * 3); }
[[= stage]] int stamp(index<2> at, int x) { return x + at.y * 3 - at.x; }
[[= stage]] int blur(window<int, 1, 2, zero> near) { return (near[-1, 0] + near[0, -1] + near[0, 1] + near[1, 1]) / 4; }
[[= stage]] int difference(int left, int right) { return left - right; }

TEST_P(fusion, keeps_the_kernels_of_two_files_apart) {
  EXPECT_EQ(run_as(1, array<int>(std::vector{3}) | step<change>(1)), std::vector{2});
}

TEST_P(fusion, rounds_between_stages) {
  const array<float> input(generated(1001, [](int at) { return 1 + float(at) / 3e6f; }));
  EXPECT_EQ(run_as(1, input | step<scale>(1.0000003f) | step<shift>(-1)),
            values_of(one_at_a_time(input, step<scale>(1.0000003f), step<shift>(-1))));
}

TEST_P(fusion, narrows_between_stages) {
  EXPECT_EQ(run_as(1, image | step<overflow>() | step<stamp>()),
            values_of(one_at_a_time(image, step<overflow>(), step<stamp>())));
}

TEST_P(fusion, stores_what_a_window_reads_and_goes_on_after_it) {
  const auto fragment = step<stamp>() | step<change>(9) | step<blur>() | step<stamp>();
  EXPECT_EQ(run_as(2, image | fragment),
            values_of(one_at_a_time(image, step<stamp>(), step<change>(9), step<blur>(), step<stamp>())));
}

TEST_P(fusion, joins_both_sides_of_a_zip) {
  const auto apart =
      zip(one_at_a_time(image, step<blur>()), one_at_a_time(image, step<change>(5))) | step<difference>();
  EXPECT_EQ(run_as(1, zip(image | step<blur>(), image | step<change>(5)) | step<difference>()), run_as(1, apart));
}

TEST_P(fusion, crosses_the_iterations_of_a_repeat) {
  array<int, 2> expected = image;
  for (int count = 0; count < 5; ++count) {
    EXPECT_EQ(run_as(count == 0 ? 0 : count + 1, image | repeat(count, step<stamp>() | step<blur>())),
              values_of(expected));
    expected = one_at_a_time(expected, step<stamp>(), step<blur>());
  }
}

TEST_P(fusion, repeats_nest_and_stay_on_the_device) {
  const auto inner = repeat(2, step<blur>());
  const auto work = image | step<change>(1) | repeat(3, step<stamp>() | inner) | step<change>(2);
  const auto result = run_as(11, work);
  EXPECT_LE(driver.copies, 2);

  array<int, 2> expected = one_at_a_time(image, step<change>(1));
  for (int pass = 0; pass < 3; ++pass) expected = one_at_a_time(expected, step<stamp>(), step<blur>(), step<blur>());
  EXPECT_EQ(result, values_of(one_at_a_time(expected, step<change>(2))));
}

using duo = std::array<int, 2>;

[[= stage]] duo drift(window<duo, 1> near, long long amount) {
  return {near[0, 1][1] + int(amount >> 32), near[1, 0][0] + int(amount)};
}

TEST_P(fusion, gives_a_stage_over_planes_both_halves_of_an_argument) {
  const array<duo, 2> cells(generated(6 * 19, [](int at) { return duo{at, -at}; }), 6, 19);
  const auto once = step<drift>((5LL << 32) + 7);
  EXPECT_EQ(values_of((cells | repeat(3, once)).run(target)), values_of(one_at_a_time(cells, once, once, once)));
}

TEST(repeat, refuses_a_negative_count) {
  EXPECT_EQ(message_of<error>([] { return repeat(-1, step<blur>()); }),
            "sheen: repeat needs a count of 0 or more, not -1");
}

}  // namespace
