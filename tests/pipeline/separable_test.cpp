// A window on a window, against the two stages run apart. Vulkan makes one kernel of them if they share no axis.
#include <sheen/sheen.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cstdint>

#include "support/checks.hpp"
#include "support/every_device.hpp"
#include "support/scoped_variable.hpp"

namespace {

using namespace sheen;
using namespace sheen::test;

using pixel = std::array<std::uint8_t, 3>;

// The weights differ, so that any wrong neighbour shows.
template <border Edge>[[= stage]] unsigned across(window<unsigned, std::array{0, 2}, 2, Edge> near) {
  return near[0, -2] + 3 * near[0, -1] + 5 * near[0, 0] + 7 * near[0, 2];
}

template <border Edge>[[= stage]] unsigned down(window<unsigned, std::array{2, 0}, 2, Edge> near) {
  return near[-2, 0] + 11 * near[1, 0] + 13 * near[2, 0];
}

[[= stage]] unsigned across_pixels(window<pixel, std::array{0, 1}> near) {
  return near[0, -1][2] + 3 * near[0, 0][1] + 5 * near[0, 1][0];
}

[[= stage]] unsigned add(unsigned x, unsigned amount) { return x + amount; }

template <class T> array<T, 2> image(int rows, int columns) {
  array<T, 2> made(rows, columns);
  std::uint32_t state = 1;
  for (std::byte& each : std::as_writable_bytes(made.edit())) {
    state = state * 1664525 + 1013904223;
    each = std::byte(state >> 24);
  }
  return made;
}

template <class T = unsigned> void expect_launches(int launches, const auto& first, const auto& second) {
  simulated_driver driver;
  const device host = device::open("cpu"), target = device::open("vulkan");
  // Smaller than a window, rows that end within a vector, and enough for long stretches and strips.
  for (const auto [rows, columns] : {std::array{1, 1}, {2, 3}, {7, 37}, {6, 64}, {4099, 64}}) {
    const auto input = image<T>(rows, columns);
    const auto expected = values_of(((input | first).run(host) | second).run(host));
    driver.dispatches = 0;
    EXPECT_TRUE(values_of((input | first | second).run(target)) == expected) << rows << " x " << columns;
    EXPECT_EQ(driver.dispatches, launches) << rows << " x " << columns;
  }
}

TEST(crosswise_windows, are_one_launch_in_either_order) {
  expect_launches(1, step<across<clamp>>(), step<down<clamp>>());
  expect_launches(1, step<down<mirror>>(), step<across<mirror>>());
  expect_launches<pixel>(1, step<across_pixels>(), step<down<clamp>>());
}

TEST(crosswise_windows, keep_the_stages_that_are_fused_with_them) {
  expect_launches(1, step<across<wrap>>() | step<add>(7U), step<down<wrap>>() | step<add>(9U));
}

TEST(crosswise_windows, are_two_launches_if_the_first_recomputes_its_own_producer) {
  expect_launches(2, step<add>(7U) | step<across<clamp>>(), step<down<clamp>>());
}

TEST(windows_on_windows, are_two_launches_along_one_axis_or_with_different_borders) {
  expect_launches(2, step<across<clamp>>(), step<across<clamp>>());
  expect_launches(2, step<across<wrap>>(), step<down<clamp>>());
}

TEST(windows_on_windows, explain_why_the_first_is_stored) {
  const device target = device::open("vulkan");
  const auto input = image<unsigned>(7, 37);
  EXPECT_TRUE(contains((input | step<add>(7U) | step<across<clamp>>() | step<down<clamp>>()).explain(target),
                       "a kernel computes at most one producer again"));
  EXPECT_TRUE(contains((input | step<across<clamp>>() | step<across<clamp>>()).explain(target),
                       "or of a window along other axes"));
}

TEST(crosswise_windows, run_in_tiles_with_the_halo_of_the_first) {
  const auto chain = image<unsigned>(4099, 64) | step<down<mirror>>() | step<across<mirror>>();
  const auto expected = values_of(chain.run(device::open("cpu")));
  const scoped_variable budget("SHEEN_MEMORY_BUDGET", "512K");
  const device target = device::open("vulkan");
  EXPECT_TRUE(values_of(chain.run(target)) == expected);
  EXPECT_TRUE(contains(chain.explain(target), "runs in tiles"));
}

}  // namespace
