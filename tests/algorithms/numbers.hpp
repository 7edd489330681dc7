// NaNs, comparisons that are no order, and histograms at the limits of each type. It is part of elements_test.cpp.
#pragma once

#include <sheen/sheen.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace hard_numbers {

using sheen::array;
using namespace sheen::test;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

struct sample {
  float key;
  int number;
};

bool is_nearer(sample a, sample b) { return a.key < b.key; }
bool is_smaller(float a, float b) { return std::abs(a) < std::abs(b); }

struct fickle {
  unsigned factor;
  bool operator()(sample a, sample b) const {
    return factor == 0 ? a.key < b.key : ((unsigned(a.number) * 31U) + unsigned(b.number)) * factor >> 31 != 0;
  }
};

class numbers : public on_every_device {
 protected:
  auto result(const auto& chain) const { return values_of(chain.run(target)); }

  /// Different numbers from 1 on, with NaNs at about one place in `rarity`, but not at the first.
  std::vector<float> with_nans(int size, unsigned rarity) {
    return generated(
        size, [&](int i) { return i > 0 && random_() % rarity == 0 ? nan : float(1 + ((i + 7) * 7919 % size)); });
  }

  static std::vector<sample> numbered(const std::vector<float>& keys) {
    return generated(int(keys.size()), [&](int i) { return sample{keys[i], i}; });
  }

  /// The bin of each value, as one histogram of each shows it.
  template <class T> std::vector<int> bins_of(std::initializer_list<T> values, int bins, auto low, auto high) const {
    std::vector<int> found;
    for (const T x : values) {
      const std::vector counts = result(sheen::histogram(array<T>(std::array{x}), bins, low, high));
      const auto bin = std::ranges::find(counts, 1);
      found.push_back(bin == counts.end() ? -1 : int(bin - counts.begin()));
    }
    return found;
  }

  std::minstd_rand random_{12};
};

TEST_P(numbers, min_and_max_pass_over_a_nan_wherever_it_is) {
  for (const int size : {2, 16, 49, 1000, 7000}) {
    for (const unsigned rarity : {2, 9}) {
      std::vector values = with_nans(size, rarity);
      const float least = std::ranges::min(values), greatest = std::ranges::max(values);
      const int nearest = std::ranges::min(numbered(values), is_nearer).number;
      const array<sample> samples(numbered(values));
      EXPECT_EQ(result(sheen::min<is_nearer>(samples))[0].number, nearest) << size;
      EXPECT_EQ(result(sheen::min<is_nearer>(samples, sheen::axis{0}))[0].number, nearest) << size;
      values.insert(values.begin(), nan);
      EXPECT_EQ(result(sheen::min(array<float>(values)))[0], least) << size;
      EXPECT_EQ(result(sheen::max<is_smaller>(array<float>(values), sheen::axis{0}))[0], greatest) << size;
    }
  }
  EXPECT_TRUE(std::isnan(result(sheen::min(array<float>(std::vector(100, nan))))[0]));
}

TEST_P(numbers, a_running_maximum_passes_over_a_nan) {
  std::vector values = with_nans(3000, 3);
  const std::vector found = result(sheen::inclusive_scan(array<float>(values), std::ranges::max));
  std::partial_sum(values.begin(), values.end(), values.begin(), [](float a, float b) { return std::fmax(a, b); });
  EXPECT_EQ(found, values);
}

TEST_P(numbers, a_merge_sort_puts_nans_last) {
  std::vector values = with_nans(1000, 9);
  std::vector sorted = result(sheen::sort<is_smaller>(array<float>(values)));
  std::erase_if(values, [](float x) { return std::isnan(x); });
  std::ranges::sort(values);
  EXPECT_TRUE(std::ranges::all_of(std::span(sorted).subspan(values.size()), [](float x) { return std::isnan(x); }));
  sorted.resize(values.size());
  EXPECT_EQ(sorted, values);
}

TEST_P(numbers, a_merge_sort_gives_a_permutation_whatever_the_comparison_does) {
  for (const int size : {40, 100, 1000, 5000}) {
    const array<sample> samples(numbered(with_nans(size, 20)));
    for (const unsigned factor : {0U, 2654435761U, ~0U}) {
      const std::vector sorted = result(sheen::sort(samples, fickle{factor}));
      std::vector found = generated(size, [&](int i) { return sorted[i].number; });
      std::ranges::sort(found);
      EXPECT_EQ(found, generated(size, [](int i) { return i; })) << size << " with " << factor;
    }
  }
}

TEST_P(numbers, a_histogram_of_integers_is_exact) {
  using limits = std::numeric_limits<std::int64_t>;
  constexpr std::int64_t start = 1'700'000'000, far = (std::int64_t{1} << 62) + 1;
  std::vector expected(60, 60);
  expected.back() = 61;
  const array<std::int64_t> seconds(generated(4000, [](int i) { return start - 200 + i; }));
  EXPECT_EQ(result(sheen::histogram(seconds, 60, int(start), int(start) + 3600)), expected);
  EXPECT_EQ(bins_of({far - 1, far, far + 2, far + 3, far + 9, far + 10}, 4, far, far + 9),
            (std::vector{-1, 0, 0, 1, 3, -1}));
  EXPECT_EQ(bins_of<std::int64_t>({limits::min(), -1, 0, limits::max()}, 2, limits::min(), limits::max()),
            (std::vector{0, 0, 1, 1}));
  EXPECT_EQ(bins_of<std::int64_t>({-2, -1, 0, limits::max()}, 8, -1, ~std::uint64_t{0}), (std::vector{-1, 0, 0, 4}));
  EXPECT_EQ(bins_of<std::int64_t>({0, 1, 2, 3}, 1000, 0.5, 2.5), (std::vector{-1, 250, 750, -1}));
  EXPECT_EQ(bins_of<std::int64_t>({0, 1}, 3, 0.25, 0.75), (std::vector{-1, -1}));
}

TEST_P(numbers, a_histogram_of_floats_is_exact) {
  using limits = std::numeric_limits<float>;
  constexpr float most = limits::max(), tiny = limits::denorm_min(), infinity = limits::infinity();
  EXPECT_EQ(bins_of({-infinity, -most, -tiny, -0.0F, most, infinity, nan, -nan}, 2, -most, most),
            (std::vector{-1, 0, 0, 1, 1, -1, -1, -1}));
  EXPECT_EQ(bins_of({-tiny, 0.0F, tiny, 2 * tiny, 6 * tiny, 7 * tiny}, 3, 0.0F, 6 * tiny),
            (std::vector{-1, 0, 0, 1, 2, -1}));
  // 0.7F is just below 0.7, and 0.1F just above 0.1.
  EXPECT_EQ(bins_of({0.1F, 0.5F, std::nextafter(0.5F, 0.0F), 0.7F, 1.0F}, 10, 0, 1), (std::vector{1, 5, 4, 6, 9}));
  EXPECT_EQ(bins_of({0.5F, std::nextafter(0.5F, 1.0F)}, 2, 1e-300, 1.0), (std::vector{0, 1}));
  EXPECT_EQ(bins_of({-most, -tiny, 0.0F, most, infinity}, 4, -1e300, 1e300), (std::vector{1, 1, 2, 2, -1}));
  EXPECT_THROW(static_cast<void>(sheen::histogram(4, 0.0F, infinity)), sheen::error);
  EXPECT_THROW(static_cast<void>(sheen::histogram(4, 1, 1)), sheen::error);
}

INSTANTIATE_TEST_SUITE_P(devices, numbers, testing::Values("cpu", "vulkan", "checked"), setup_name);

/// Each edge is the least integer that `(x - low) * bins / (high - low)` puts in its bin or a later one.
TEST(bin_edges, of_random_64_bit_limits_are_exact) {
  std::mt19937_64 random(12);
  for (int trial = 0; trial < 500; ++trial) {
    const std::uint64_t one = random() >> (random() % 64), other = one ^ (random() >> (random() % 64) | 1);
    const std::uint64_t low = std::min(one, other), high = std::max(one, other);
    const int bins = 1 + int(random() % 100);
    const sheen::detail::bin_edges made(bins, low, high);
    const auto* edges = static_cast<const std::uint64_t*>(made.table<std::uint64_t>().edges.read());
    for (int k = 0; k < bins; ++k)
      ASSERT_EQ(edges[k], low + std::uint64_t(((static_cast<unsigned __int128>(high - low) * k) + bins - 1) / bins));
  }
}

}  // namespace hard_numbers
