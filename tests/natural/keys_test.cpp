// The algorithms on keys and runs, against the standard library.
#include <sheen/sheen.hpp>

#include <algorithm>
#include <limits>
#include <tuple>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace keyed {

using sheen::array;
using std::vector;
using namespace sheen::test;

class keys : public on_every_device {
 protected:
  template <class Chain> auto result_of(const Chain& chain) const { return values_of(chain.run(target)); }

  /// The largest takes several tiles, and lets `top_k` sample.
  [[nodiscard]] vector<int> sizes() const { return {0, 1, 5, GetParam() == "checked" ? 3000 : 40'001}; }
};

int scrambled(int i) { return int(unsigned(i) * 2654435761U >> 20); }

/// It does not commute.
int first_of(int a, int /*b*/) { return a; }

TEST_P(keys, runs_are_reduced_and_scanned) {
  for (const int count : sizes()) {
    const vector<int> keys =
        generated(count, [](int i) { return i > 10'000 && i < 30'000 ? 7 : scrambled(i / 3) % 2; });
    const vector<int> values = generated(count, scrambled);
    vector<std::tuple<int, int>> totals;
    vector<int> inclusive, exclusive, firsts;
    for (int i = 0; i < count; ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) totals.emplace_back(firsts.emplace_back(keys[i]), 0);
      exclusive.push_back(5 + std::get<1>(totals.back()));
      inclusive.push_back(std::get<1>(totals.back()) += values[i]);
    }
    const array<int> k(keys), v(values);
    EXPECT_EQ(result_of(sheen::reduce_by_key(k, v)), totals);
    EXPECT_EQ(result_of(sheen::inclusive_scan_by_key(k, v)), inclusive);
    EXPECT_EQ(result_of(sheen::exclusive_scan_by_key(k, v, 5)), exclusive);
    EXPECT_EQ(result_of(sheen::unique(k)), firsts);
  }
  EXPECT_EQ(message_of<sheen::error>([&] { return sheen::reduce_by_key(array<int>(2), array<int>(3)).run(target); }),
            "sheen: reduce_by_key needs a value for each key, but its inputs have 2 and 3");
}

TEST_P(keys, what_lands_on_one_position_is_combined) {
  for (const int count : sizes()) {
    const array<int> positions(generated(count, [](int i) { return scrambled(i) % 300; })),
        values(generated(count, scrambled));
    vector<int> sums(301), firsts(301), weights(4);
    for (int i = count - 1; i >= 0; --i) {
      sums[positions[i]] += firsts[positions[i]] = values[i];
      if (positions[i] <= 100) weights[std::min(positions[i] / 25, 3)] += values[i];
    }
    EXPECT_EQ(result_of(sheen::scatter(values, positions, 301, std::plus<>())), sums);
    EXPECT_EQ(result_of(sheen::scatter<first_of>(values, positions, 301)), firsts);
    EXPECT_EQ(result_of(sheen::histogram(positions, 4, 0, 100, values)), weights);
  }
  const array<int> values{1, 2, 3};
  EXPECT_EQ(result_of(sheen::scatter<first_of>(values, array<int>{1, 1, 0}, array<int>{7, 8, 9})), (vector{7, 8, 9}));
  EXPECT_THROW(result_of(sheen::scatter(values, values, 3, std::plus<>())), sheen::contract_violation);
  EXPECT_THROW(result_of(sheen::scatter<first_of>(values, values, 0)), sheen::contract_violation);
}

struct entry {
  int number, score;
  bool operator==(const entry&) const = default;
};

TEST_P(keys, the_greatest_are_found_by_a_member) {
  for (const int count : sizes()) {
    vector<entry> entries = generated(count, [](int i) { return entry{i, scrambled(i) % 5000}; });
    const array<entry> all(entries);
    std::ranges::stable_sort(entries, std::greater(), &entry::score);
    for (const int k : {0, 3, 30}) {
      EXPECT_EQ(result_of(sheen::top_k(all, k, &entry::score)),
                vector(entries.begin(), entries.begin() + std::min(k, count)));
    }
    if (count > 0) {
      EXPECT_EQ(sheen::argmax(all, &entry::score).run(target).value(), entries[0].number);
      EXPECT_EQ(sheen::argmax(all, &entry::number).run(target).value(), count - 1);
    }
  }
  EXPECT_EQ(message_of<sheen::error>([&] { return sheen::argmax(array<entry>(), &entry::score).run(target); }),
            "sheen: argmax needs at least one element");
}

TEST_P(keys, the_first_extreme_of_each_line_is_no_nan) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const array<float, 2> scores(vector<float>{nan, 2, 2, 4, 5, 1}, 2, 3);
  EXPECT_EQ(result_of(sheen::argmin(scores, sheen::axis{1})), (vector{1, 2}));
  EXPECT_EQ(result_of(sheen::argmin(scores, sheen::axis{0})), (vector{1, 0, 1}));
}

bool nearer(int a, int b, std::span<const int> distances) { return distances[a] < distances[b]; }

TEST_P(keys, functions_take_an_index_and_arguments) {
  const auto [kept, others] =
      sheen::partition(
          array<int>{5, 0, 7, 1}, [](sheen::index<1> at, int x, int margin) { return x > at + margin; }, 2)
          .run(target);
  EXPECT_EQ(values_of(kept), (vector{5, 7}));
  EXPECT_EQ(values_of(others), (vector{0, 1}));

  const array<int> sorted{3, 0, 1, 2}, distances{5, 5, 8, 1, 0, 9};
  EXPECT_EQ(result_of(sheen::lower_bound<nearer>(sorted, sheen::indices(6), distances)), (vector{1, 1, 3, 0, 0, 4}));
  EXPECT_EQ(result_of(sheen::upper_bound(array<int>{1, 3, 3}, sheen::indices(5))), (vector{0, 1, 1, 3, 3}));
  EXPECT_EQ(result_of(sheen::upper_bound(array<int>(), sheen::indices(2))), (vector{0, 0}));
}

INSTANTIATE_TEST_SUITE_P(devices, keys, every_setup(), setup_name);

}  // namespace keyed
