// Each way in which lanes load and store.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "vectors/compare.hpp"

namespace vectors_test {

template <class T, int Count> struct fields {
  T at[Count];
};

template <class T, int Count> struct[[= sheen::stage]] rotate {
  fields<T, Count> operator()(fields<T, Count> x) const {
    fields<T, Count> made;
    for (int i = 0; i < Count; ++i) made.at[i] = T(x.at[(i + 1) % Count] + i);
    return made;
  }
};

template <class T, int... Counts> void expect_fields() {
  (expect_same<fields<T, Counts>, T>(sheen::map(rotate<T, Counts>()), 0, 200), ...);
}

TEST(memory, structs_are_split_into_fields) {
  expect_fields<std::uint8_t, 2, 3, 4>();
  expect_fields<std::uint16_t, 3>();
  expect_fields<float, 2, 3, 4, 7>();
  expect_fields<double, 2, 3>();
}

struct medley {
  double real;
  std::int16_t small;
  std::int8_t tiny;
  bool flag;
  float single;
};

[[= sheen::stage]] inline medley to_medley(int x) {
  return {x / 3.0, std::int16_t(x), std::int8_t(x >> 3), x % 3 == 0, float(x)};
}
[[= sheen::stage]] inline medley next_medley(sheen::window<medley, 1, 1> w) {
  return {w[1].real + w[0].small, std::int16_t(w[-1].tiny), w[0].tiny, !w[1].flag, w[-1].single};
}

TEST(memory, fields_of_different_sizes) {
  expect_same<int>(sheen::step<to_medley>() | sheen::step<next_medley>(), -1e5, 1e5);
}

[[= sheen::stage]] inline std::uint8_t narrow(sheen::window<std::int8_t, 1, 1> w) {
  const int sum = w[-1] - 3 * w[0] + w[1], level = std::uint8_t(w[0]) * 200;
  return std::uint8_t(std::clamp(sum / 4, -20, 99) + (level >> 7) + (sum < w[1] ? 3 : -2) + (level > 30000) +
                      (sum >> 2) + level % 7 + (sum * sum >> 9));
}

TEST(memory, narrow_integers_keep_their_signs) { expect_same<std::int8_t>(sheen::step<narrow>(), -128, 127); }

[[= sheen::stage]] inline float looked_up(sheen::index<1> at, int x, std::span<const float> table,
                                          std::span<const fields<float, 5>> records,
                                          std::span<const std::uint8_t> bytes) {
  const int count = int(table.size());
  float sum = table[count - 1 - at.x] + records[at.x].at[3];
  if (x % 3 == 0) sum += table[at.x] + bytes[at.x];
  // No lane may touch these unless it takes the branch.
  const int far = x < 0 ? 1'000'000'000 : x % count;
  if (x >= 0) sum += records[far].at[1] * records[far].at[2] + bytes[far] + (far > 0 ? table[far - 1] : 0);
  if (x > 10'000) sum += table[count * 100'000];
  return sum;
}

TEST(memory, gathers_touch_only_what_active_lanes_ask_for) {
  for (const int count : counts) {
    const sheen::array<float> table(random<float>(count, 0, 9));
    const sheen::array<fields<float, 5>> records(random<fields<float, 5>, float>(count, 0, 9));
    const sheen::array<std::uint8_t> bytes(random<std::uint8_t>(count, 0, 255));
    EXPECT_TRUE(
        agrees(sheen::array<int>(random<int>(count, -5000, 9000)) | sheen::step<looked_up>(table, records, bytes)));
  }
}

[[= sheen::stage]] inline double from_pairs(sheen::index<1> at, int x, std::span<const float> singles,
                                            std::span<const double> doubles) {
  return (singles[x] - singles[x + 1]) * doubles[x] + (x % 2 == 0 ? doubles[at.x] : 0);
}

TEST(memory, neighbours_and_wide_numbers_are_gathered) {
  const sheen::array<float> singles(random<float>(101, 0, 9));
  expect_same<int>(sheen::step<from_pairs>(singles, sheen::array<double>(random<double>(8192, 0, 9))), 0, 99);
}

[[= sheen::stage]] inline int roaming(sheen::index<2> at, sheen::window<int, 2, 2, sheen::border::mirror> w,
                                      int reach) {
  int sum = w[w[0, 0] % 3, -(w[0, 1] % 2)] + at.x - at.y;
  for (int dy = -reach; dy <= reach; ++dy) sum += w[dy, reach];
  return sum % 1000 + 1000;
}

TEST(memory, windows_at_any_distance_and_in_any_shape) {
  for (const auto& [rows, columns] : {std::pair(1, 1), {300, 3}, {5, 17}, {200, 100}, {160, 700}}) {
    const sheen::array<int, 2> given(random<int>(rows * columns, 0, 99), rows, columns);
    EXPECT_TRUE(agrees(given | sheen::repeat(3, sheen::step<roaming>(2))));
  }
}

}  // namespace vectors_test
