// Stages that add to arrays.
#pragma once

#include <sheen/sheen.hpp>

#include <limits>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace accumulating {

using sheen::array;
using sheen::step;
using std::vector;
using namespace sheen::test;

class accumulators : public on_every_device {};

struct cell {
  float mass, momentum;
  bool operator==(const cell&) const = default;
};

[[= sheen::stage]] void spread(int x, sheen::sums<cell, 2> grid, std::span<const int> weights, int offset) {
  for (int k = 0; k < 2; ++k) grid[x % grid.extent(0), (x % 3) + k] += {float(weights[k]), float(offset)};
}

[[= sheen::stage]] void summarise(sheen::index<1> at, int key, float x, sheen::minima<float> least,
                                  sheen::maxima<int> last, sheen::repeatable_sums<float> total) {
  least[key].update(x);
  last[key].update(-at.x);
  if (x == x) total[0] += x;  // NOLINT(misc-redundant-expression)
}

TEST_P(accumulators, add_at_any_position) {
  const array<int> weights{1, 3};
  for (const int count : {0, 1, 20'000}) {
    const auto chain = sheen::indices(count) | step<spread>(weights, sheen::sum(weights)).over(5, 4);
    vector<cell> expected(20);
    for (int x = 0; x < count; ++x) {
      for (int k = 0; k < 2; ++k) {
        expected[(4 * (x % 5)) + (x % 3) + k].mass += float(weights[k]);
        expected[(4 * (x % 5)) + (x % 3) + k].momentum += 4;
      }
    }
    EXPECT_EQ(values_of(chain.run(target)), expected) << count;
  }
  const auto narrow = (sheen::indices(9) | step<spread>(weights, sheen::sum(weights)).over(5, 3)).run(target);
  EXPECT_TRUE(contains(message_of<sheen::contract_violation>([&] { return narrow[0, 0]; }),
                       on_host() ? "out of bounds" : "element 2"));
  EXPECT_TRUE(contains(message_of<sheen::contract_violation>([&] { return narrow[0, 0]; }), "spread'"));
}

// Three numbers are padded to four, which must show neither in a result nor in the next stage.
TEST_P(accumulators, of_three_numbers_give_plain_elements) {
  using triple = std::array<int, 3>;
  const auto tally = step([](int x, sheen::sums<triple> all, sheen::sums<triple> odd) {
                       all[x % 7] += {1, x % 5, -2};
                       if (x % 2 == 1) odd[x % 7] -= {x % 3, 1, 0};
                     }).over(7);
  for (const int count : {0, 5, 20'001}) {
    vector<triple> expected_all(7), expected_odd(7);
    for (int x = 0; x < count; ++x) {
      triple &all = expected_all[x % 7], &odd = expected_odd[x % 7];
      all = {all[0] + 1, all[1] + (x % 5), all[2] - 2};
      if (x % 2 == 1) odd = {odd[0] - (x % 3), odd[1] - 1, 0};
    }
    const auto [all, odd] = (sheen::indices(count) | tally).run(target);
    EXPECT_EQ(values_of(all), expected_all) << count;
    EXPECT_EQ(values_of(odd), expected_odd) << count;
  }
}

TEST_P(accumulators, of_several_kinds_share_a_stage) {
  constexpr int count = 30'000;
  vector<float> x = generated(count, [](int i) { return (float(i * 7919 % 1000) / 7) - 50; });
  x[1] = std::numeric_limits<float>::quiet_NaN();
  const array<int> keys(generated(count, [](int i) { return i % 2; }));
  const auto summary = step<summarise>().over(3).over<2>(1);
  const auto [least, last, total] = (sheen::zip(keys, array<float>(x)) | summary).run(target);

  vector<float> expected(3, std::numeric_limits<float>::infinity());
  std::int64_t units = 0;
  for (int i = 0; i < count; ++i) {
    expected[i % 2] = std::fmin(expected[i % 2], x[i]);
    units += i == 1 ? 0 : std::int64_t(x[i] * 0x1p32F);
  }
  EXPECT_EQ(values_of(least), expected);
  EXPECT_EQ(values_of(last), (vector{0, -1, std::numeric_limits<int>::min()}));
  EXPECT_EQ(total[0], float(units) / 0x1p32F);

  for (const auto& [term, cause] : {std::pair(3e9F, "term_fits"), std::pair(1e9F, "total_fits")}) {
    const auto past = std::get<2>((sheen::zip(array<int>(3), array<float>(3, term)) | summary).run(target));
    EXPECT_TRUE(contains(message_of<sheen::contract_violation>([&] { return past[0]; }), cause));
  }
}

INSTANTIATE_TEST_SUITE_P(devices, accumulators, every_setup(), setup_name);

}  // namespace accumulating
