// Making arrays, assigning to them, and their shapes.
#pragma once

#include <sheen/sheen.hpp>

#include <mdspan>
#include <stdexcept>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace shaping {

using sheen::array;
using sheen::step;
using std::vector;
using namespace sheen::test;

struct point {
  int x, y;
};

TEST(an_array, is_made_from_a_list_or_a_value) {
  EXPECT_EQ(values_of(array<float>{1, 2.5, 3.F}), (vector{1.F, 2.5F, 3.F}));
  EXPECT_EQ(values_of(array<int>{2, 7}), (vector{2, 7}));
  EXPECT_EQ(values_of(array<int>(2, 7)), (vector{7, 7}));
  EXPECT_EQ(values_of(array<float>{2.F}), vector{2.F});
  EXPECT_EQ((array<point>{{1, 2}, {3, 4}}[1].x), 3);
  EXPECT_EQ((array<point, 2>(2, 3, {5, 6})[1, 2].y), 6);
  EXPECT_THROW((array<std::uint8_t>{1, 300}), sheen::error);
}

TEST(an_array, keeps_taking_extents_in_braces) {
  EXPECT_EQ(values_of(array<int>{3}), (vector{0, 0, 0}));
  EXPECT_EQ((array<float>{std::size_t{5}}.size()), 5U);
  EXPECT_EQ((array<point>{5}.size()), 5U);
  EXPECT_EQ((array<int, 2>{2, 3}.size()), 6U);
  EXPECT_EQ((array<int>{vector{4, 5}}[1]), 5);
}

TEST(an_array, checks_its_subscripts_and_sees_edits) {
  array<int, 2> a(vector{1, 2, 3, 4, 5, 6}, 2, 3);
  const array<int, 2> before = a;
  EXPECT_EQ((a[1, 0]), 4);
  a.edit()[3] = 9;
  EXPECT_EQ((a[1, 0]), 9);
  EXPECT_EQ((before[1, 0]), 4);
  EXPECT_EQ(message_of<std::out_of_range>([&] { return a[0, 3]; }),
            "sheen: the subscript 3 is outside axis 1 of an array of 2 x 3");
  EXPECT_THROW(static_cast<void>(a[-1, 0]), std::out_of_range);
}

TEST(an_array, takes_and_gives_an_mdspan) {
  const vector values{1, 2, 3, 4, 5, 6};
  const array<float, 2> a(std::mdspan<const int, std::dims<2>, std::layout_left>(values.data(), 2, 3));
  EXPECT_EQ(values_of(a), (vector<float>{1, 3, 5, 2, 4, 6}));
  EXPECT_EQ((a.view()[1, 2]), 6);
  EXPECT_EQ(a.view().extent(1), 3);
}

class arrays : public on_every_device {};

TEST_P(arrays, are_assigned_on_the_device_that_holds_them) {
  const array<float> p{1, 4, 9};
  array<float> x = sqrt(p).run(target);
  const array<float> before = x;
  const auto start = target.counters();
  x += 0.5 * p;
  x = x - 0.5 * p;
  EXPECT_EQ((target.counters() - start).dispatches, 2U);
  EXPECT_EQ(values_of(x), (vector<float>{1, 2, 3}));
  EXPECT_EQ(message_of<sheen::error>([&] { return x += 0.5 * array<float>(4); }),
            "sheen: the operands of '+' must have the same extents, but have 3 and 4");
  EXPECT_EQ(values_of(x), values_of(before));
  EXPECT_EQ(values_of(sheen::where(p > 2, fmin(abs(-x), 2.5F), -1).run(target)), (vector<float>{-1, 2, 2.5}));
}

TEST_P(arrays, broadcast_by_the_rules_of_numpy) {
  const array<int, 2> matrix(vector{1, 2, 3, 4, 5, 6}, 2, 3), column(vector{10, 20}, 2, 1), row(vector{1, 2, 3}, 1, 3);
  const auto start = target.counters();
  EXPECT_EQ(values_of((matrix + array<int>{10, 20, 30} - sheen::reshape(array<int>{1, 2}, -1, 1)).run(target)),
            (vector{10, 21, 32, 12, 23, 34}));
  EXPECT_EQ((target.counters() - start).dispatches, 1U);
  EXPECT_EQ(values_of((2 * column + row).run(target)), (vector{21, 22, 23, 41, 42, 43}));
  EXPECT_EQ((2 * array<int, 2>(0, 1) + row).run(target).extents(), (std::array{0, 3}));
  EXPECT_EQ(message_of<sheen::error>([&] { return sheen::reshape(matrix, 4, -1).run(target); }),
            "sheen: reshape cannot turn 6 elements into 4 x -1");
}

TEST_P(arrays, have_four_axes) {
  const auto digits = [](sheen::index<4> at, int x) { return x + (1000 * at.w) + (100 * at.z) + (10 * at.y) + at.x; };
  const array<int, 4> zeros(2, 3, 4, 5);
  const array<int, 4> all = (zeros | step(digits)).run(target);
  EXPECT_EQ(values_of(all), generated(120, [](int i) {
              return (1000 * (i / 60)) + (100 * (i / 20 % 3)) + (10 * (i / 5 % 4)) + (i % 5);
            }));
  EXPECT_EQ((sheen::sum(all + array<int>{1, 2, 3, 4, 5}, sheen::axis{1}).run(target)[1, 3, 4]),
            1034 + 1134 + 1234 + 15);
}

TEST_P(arrays, of_pairs_give_their_parts_to_a_predicate) {
  const auto pairs = sheen::map(array<int>{1, 2, 3, 4}, [](int x) { return std::pair(x, 5 - x); });
  const auto is_rising = [](sheen::index<1> at, int a, int b, int skipped) { return a < b && at.x != skipped; };
  EXPECT_EQ(values_of((pairs | sheen::filter(is_rising, 0)).run(target)), (vector{std::pair(2, 3)}));
}

TEST_P(arrays, give_their_rows_and_positions) {
  const array<int, 2> matrix(vector{1, 2, 3, 4, 5, 6}, 3, 2);
  EXPECT_EQ(values_of(sheen::gather(matrix, sheen::axis{0}, array<int>{2, 0}).run(target)), (vector{5, 6, 1, 2}));
  EXPECT_EQ(values_of(sheen::gather(matrix, sheen::axis{1}, array<int>{1, 1}).run(target)), (vector{2, 2, 4, 4, 6, 6}));
  const array<int, 2> tokens(vector{1, 0, 0, 1, 1, 1}, 2, 3);
  const auto embedded = sheen::gather(matrix, sheen::axis{0}, tokens).run(target);
  EXPECT_EQ(embedded.extents(), (std::array{2, 3, 2}));
  EXPECT_EQ(values_of(embedded), (vector{3, 4, 1, 2, 1, 2, 3, 4, 3, 4, 3, 4}));
  EXPECT_EQ(values_of(sheen::gather(matrix, sheen::axis{1}, tokens).run(target)),
            (vector{2, 1, 1, 2, 2, 2, 4, 3, 3, 4, 4, 4, 6, 5, 5, 6, 6, 6}));
  const auto beyond = sheen::gather(matrix, sheen::axis{0}, array<int>{0, 3}).run(target);
  EXPECT_THROW(static_cast<void>(beyond.host()), sheen::contract_violation);
  const auto placed = sheen::zip(sheen::indices(3, 2), matrix, sheen::indices(3, 2)) |
                      sheen::map([](sheen::index<2> at, int x, sheen::index<2> again) { return (x * at.y) + again.x; });
  EXPECT_EQ(values_of(placed.run(target)), (vector{0, 1, 3, 5, 10, 13}));
}

INSTANTIATE_TEST_SUITE_P(devices, arrays, every_setup(), setup_name);

}  // namespace shaping
