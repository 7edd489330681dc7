// Windows of each rank and border, against neighbourhoods that are gathered here, one element at a time.
#include <sheen/sheen.hpp>

#include <gtest/gtest.h>

#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"
#include "support/neighbourhood.hpp"

namespace {

using namespace sheen;
using namespace sheen::test;

template <class T> T element_at(int position) {
  if constexpr (std::is_arithmetic_v<T>) {
    return T(position * 73 + 5);
  } else {
    return {std::uint8_t(position), std::uint8_t(position * 7), std::uint8_t(~position)};
  }
}

class windows : public on_every_device {
 protected:
  template <auto Stage, class Window, class... Extents> void check(Extents... extents) {
    using element = Window::value_type;
    constexpr int rank = sizeof...(Extents);
    const std::array lengths{extents...};
    const auto input = generated((1 * ... * extents), element_at<element>);
    const auto result = (array<element, rank>(input, extents...) | step<Stage>()).run(target);

    for (int position = 0; position < int(input.size()); ++position) {
      const auto neighbourhood = neighbourhood_of<Window>(input, lengths, position);
      ASSERT_EQ(result.host()[position], Stage(Window(neighbourhood)))
          << "at " << position << " of " << testing::PrintToString(lengths);
    }
  }

  template <auto Stage, class Window> void check_images() {
    for (const auto [rows, columns] : {std::array{1, 1}, {1, 9}, {9, 1}, {2, 2}, {3, 5}, {0, 3}, {6, 64}, {5, 403}}) {
      check<Stage, Window>(rows, columns);
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, windows, testing::Values("cpu", "vulkan", "staged"), setup_name);

template <border Edge> using plane = window<std::uint8_t, std::array{1, 3}, 2, Edge>;

// A hash, so that any wrong neighbour shows.
template <border Edge>[[= stage]] unsigned hash_plane(plane<Edge> near) {
  unsigned hash = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -3; dx <= 3; ++dx) hash = hash * 31 + near[dy, dx];
  }
  return hash;
}

TEST_P(windows, clamp) { check_images<hash_plane<clamp>, plane<clamp>>(); }
TEST_P(windows, wrap) { check_images<hash_plane<wrap>, plane<wrap>>(); }
TEST_P(windows, mirror) { check_images<hash_plane<mirror>, plane<mirror>>(); }
TEST_P(windows, zero) { check_images<hash_plane<zero>, plane<zero>>(); }

using colour = std::array<std::uint8_t, 3>;
using colours = window<colour, 1, 2, zero>;

[[= stage]] colour pick_channels(const colours& near) { return {near[-1, -1][0], near[0, 1][1], near[1, 0][2]}; }

TEST_P(windows, read_elements_that_straddle_words) { check_images<pick_channels, colours>(); }

template <border Edge>[[= stage]] std::uint8_t mix_sides(const window<colour, 1, 2, Edge>& near) {
  return std::uint8_t(near[-1, -1][0] + 3 * near[0, -1][2] + 5 * near[0, 1][0] + 7 * near[1, 1][2] + near[0, 0][1]);
}

TEST_P(windows, read_three_bytes_beside_a_stretch) {
  for (const int columns : {1, 16, 20, 35, 64}) {
    check<mix_sides<clamp>, window<colour, 1, 2, clamp>>(5, columns);
    check<mix_sides<zero>, window<colour, 1, 2, zero>>(5, columns);
    check<mix_sides<mirror>, window<colour, 1, 2, mirror>>(5, columns);
  }
}

using quad = std::array<int, 4>;

[[= stage]] quad spread(std::uint8_t x) { return {x, x + 1, 2 * x, -x}; }
[[= stage]] double widen(std::uint8_t x) { return x; }
[[= stage]] std::uint8_t pick_words(window<quad, 1> near) { return std::uint8_t(near[1, 0][0] + near[-1, 1][2]); }

TEST_P(windows, find_their_rows_where_input_and_output_have_very_different_sizes) {
  const std::vector bytes = generated(5 * 37, element_at<std::uint8_t>);
  const array<std::uint8_t, 2> image(bytes, 5, 37);
  EXPECT_EQ(values_of((image | step<widen>()).run(target)), std::vector<double>(bytes.begin(), bytes.end()));
  const auto quads = (image | step<spread>()).run(target);
  const auto picked = [&](int at) {
    const auto around = neighbourhood_of<window<quad, 1>>(quads.host(), std::array{5, 37}, at);
    return pick_words(window<quad, 1>(around));
  };
  EXPECT_EQ(values_of((quads | step<pick_words>()).run(target)), generated(5 * 37, picked));
}

using line = window<int, 40, 1, mirror>;

[[= stage]] int far_ends(line near) { return near[-40] - 3 * near[40] + 7 * near[near[0] % 40]; }

TEST_P(windows, may_be_many_times_wider_than_the_array) {
  for (const int count : {1, 2, 3, 40, 41, 81, 82, 9001}) check<far_ends, line>(count);
}

using block = window<float, std::array{2, 0, 1}, 3, wrap>;

[[= stage]] float corners(block near) { return near[-2, 0, -1] + 2 * near[1, 0, 0] - 4 * near[2, 0, 1]; }

TEST_P(windows, have_a_radius_for_each_of_three_axes) {
  check<corners, block>(1, 1, 1);
  check<corners, block>(2, 3, 1);
  check<corners, block>(7, 3, 101);
}

[[= stage]] int below_right(window<int, 1> near) { return near[1, 1]; }

TEST_P(windows, see_past_the_edge_of_a_cropped_output) {
  const array<int, 2> image(generated(12, [](int at) { return at; }), 3, 4);
  EXPECT_EQ(values_of((image | step<below_right>().over(3, 2)).run(target)), (std::vector{5, 6, 9, 10, 9, 10}));
}

TEST(window, refuses_an_offset_beyond_its_radius_on_the_host) {
  const std::array<int, 9> neighbourhood{};
  const window<int, 1> near(neighbourhood);
  EXPECT_EQ(message_of<error>([&] { return near[0, 2]; }), "sheen: a window of radius 1 is read at offset 2");
}

}  // namespace
