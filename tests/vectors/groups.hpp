// Workgroup kernels, whose threads are the lanes.
#pragma once

#include <atomic>
#include <span>

#include "vectors/compare.hpp"

namespace vectors_test {

/// Its threads fill no whole vectors, and swap what they carry from phase to phase.
[[= sheen::kernel]] inline void carrying(sheen::group<50> g, std::span<int> out, std::span<const int> in, int turns) {
  sheen::shared<int, 50> passed;
  sheen::per_thread<int> first, second(1);
  sheen::per_thread<fields<int, 3>> history;
  const int start = g.x * 50, count = int(in.size());
  for (auto t : g.threads()) first[t] = start + t.x < count ? in[start + t.x] : 0;
  for (int turn = 0; turn < turns; ++turn) {
    for (auto t : g.threads()) passed[49 - t.x] = first[t];
    if (passed[turn] % 2 == 0) continue;
    for (auto t : g.threads()) {
      history[t].at[(turn + t.x) % 3] += passed[t.x];
      std::swap(first[t], second[t]);
    }
  }
  for (auto t : g.threads()) {
    if (start + t.x < count) out[start + t.x] = first[t] + 3 * second[t] + history[t].at[turns % 3];
  }
}

TEST(groups, threads_keep_their_values_between_phases) { expect_same<int>(sheen::step<carrying>(9), 0, 1000); }

[[= sheen::kernel]] inline void recalling(sheen::group<24> g, std::span<int> out, std::span<const int> in) {
  sheen::shared<int, 24> passed;
  for (auto t : g.threads()) passed[std::uint16_t(t.x)] = in[t.x];
  for (auto t : g.threads()) out[std::uint16_t(t.x)] = passed[23 - t.x];
}

TEST(groups, a_value_that_takes_no_instruction_is_kept_too) {
  EXPECT_TRUE(agrees(sheen::array<int>(random<int>(24, 0, 50)) | sheen::step<recalling>()));
}

[[= sheen::kernel]] inline void counting(sheen::group<4, 8> g, std::span<int> out, std::span<const int> in) {
  sheen::shared<int> most;
  *most = 0;
  for (auto t : g.threads()) {
    for (int i = g.index * 32 + t.index; i < int(in.size()); i += 32 * g.total) {
      int hash = in[i];
      for (int k = 0; k < in[i] % 40; ++k) hash = (hash * 31 + t.x + t.y) % 10007;
      std::atomic_ref(out[hash % 7]).fetch_add(1);
      std::atomic_ref(*most).fetch_max(hash);
    }
  }
  std::atomic_ref(out[7]).fetch_add(*most);
}

TEST(groups, atomics_take_each_lane_in_turn) {
  expect_same<int>(sheen::step<counting>().over(8).groups(2, 3), 0, 1000);
}

template <class T>[[= sheen::kernel]] void sparing(sheen::group<64> g, std::span<T> out, std::span<const T> in) {
  for (auto t : g.threads()) {
    const int i = g.x * 64 + t.x;
    if (i < int(in.size()) && in[i] > 30) out[i] = T(in[i] * 2);
  }
}

TEST(groups, inactive_lanes_store_nothing) {
  expect_same<std::uint8_t>(sheen::step<sparing<std::uint8_t>>(), 0, 100);
  expect_same<float>(sheen::step<sparing<float>>(), 0, 100);
  expect_same<double>(sheen::step<sparing<double>>(), 0, 100);
}

TEST(groups, a_product_has_the_bits_of_vulkan) {
  for (const auto& [rows, inner, columns] :
       {std::array{1, 1, 1}, {7, 0, 3}, {200, 3, 3}, {8, 300, 8}, {199, 130, 70}}) {
    const sheen::array<float, 2> left(random<float>(rows * inner, -1, 1), rows, inner);
    const sheen::array<float, 2> right(random<float>(inner * columns, -1, 1), inner, columns);
    EXPECT_TRUE(agrees(sheen::matmul(left, right), sheen::device::open("vulkan"))) << rows << " x " << inner;
  }
}

TEST(groups, long_rows_times_a_vector) {
  for (const int columns : {128, 131, 1000}) {
    const std::vector<int> given = random<int>(5 * columns, 0, 9);
    const std::vector<float> matrix(given.begin(), given.end()), vector(matrix.end() - columns, matrix.end());
    const auto product = sheen::matvec(sheen::array<float, 2>(matrix, 5, columns), sheen::array<float>(vector));
    EXPECT_TRUE(agrees(product, sheen::device::open("vulkan"))) << columns;
  }
}

[[= sheen::kernel]] inline void scanning(sheen::group<40> g, std::span<int> out, std::span<const int> in) {
  for (auto s : g.subgroups()) {
    sheen::per_thread<int> own;
    sheen::per_thread<bool> is_odd;
    for (auto t : s.threads()) is_odd[t] = (own[t] = in[t.x]) % 2 != 0;
    const auto sums = s.inclusive_scan(own);
    const int odd = s.ballot(is_odd).count(), last = s.broadcast(own, s.size - 1);
    for (auto t : s.threads()) out[t.x] = sums[t] + 1000 * odd + last;
  }
}

TEST(groups, subgroups_are_those_of_the_host) {
  EXPECT_TRUE(agrees(sheen::array<int>(random<int>(40, 0, 50)) | sheen::step<scanning>()));
}

}  // namespace vectors_test
