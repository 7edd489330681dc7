// Branches and loops that the lanes take in different ways.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "vectors/compare.hpp"

namespace vectors_test {

[[= sheen::stage]] inline int tangled(int x, int limit) {
  int sum = 0;
  for (int i = 0; i < limit; ++i) {
    if ((x + i) % 5 == 0) continue;
    for (int j = x & 7; j > 0; --j) {
      if (i * j == 42) return -sum;
      if (j == limit) break;
      sum += i ^ j;
    }
    if (sum > x) break;
    if (i == 11) return sum + 1000;
  }
  switch (x & 3) {
    case 0: sum += 7; [[fallthrough]];
    case 1: return sum * 3;
    default: return x % 3 != 0 ? sum / (x % 3) : sum % 7;
  }
}

TEST(control, lanes_leave_loops_in_every_way) {
  for (const int limit : {0, 4, 20}) expect_same<int>(sheen::step<tangled>(limit), -50, 400);
}

[[= sheen::stage]] inline float sorted_locally(std::uint32_t seed, int count) {
  float own[8], weights[8];
  for (int i = 0; i < count; ++i) weights[i] = 1.0f / float(i + count);
  for (int i = 0; i < count; ++i) {
    const float next = float((seed = seed * 1664525 + 1013904223) >> 20);
    int at = i;
    for (; at > 0 && own[at - 1] > next; --at) own[at] = own[at - 1];
    own[at] = next;
  }
  if (seed % 2 == 0) own[count / 2] = -1;
  return own[seed % unsigned(count)] * weights[(seed >> 8) % unsigned(count)] + own[count / 2];
}

TEST(control, local_arrays_have_a_lane_each) { expect_same<std::uint32_t>(sheen::step<sorted_locally>(7), 0, 4e9); }

[[= sheen::stage]] inline std::uint64_t mixed(std::uint32_t x) {
  const std::uint64_t wide = x * 0x9E3779B97F4A7C15;
  const auto negative = static_cast<std::int64_t>(wide) / (int(x % 13) + 2);
  const double real = std::floor(std::sqrt(double(x))) - std::ceil(float(int(x >> 4) - 1000) / 3);
  return (wide >> (x & 63)) + std::uint64_t(negative) + std::uint64_t(std::int64_t(real)) + std::popcount(x) +
         std::countl_zero(x >> (x & 31)) + std::countr_zero(x << (x & 31)) + x / (x % 9 + 1) +
         std::uint32_t(float(x) * 0.75f);
}

TEST(control, wide_numbers_and_bits) { expect_same<std::uint32_t>(sheen::step<mixed>(), 0, 4.2e9); }

[[= sheen::stage]] inline float transcendental(float x) {
  return x > 50 ? std::pow(x, 0.3f) + std::pow(x, -x / 99) + std::pow(1.01f, x) + std::pow(0.5f, x) + std::pow(x, 2.5f)
                : std::exp(x) * std::sin(x * 400);
}

TEST(control, maths_has_the_bits_of_vulkan) {
  const sheen::array<float> given(random<float>(1000, -20, 100));
  EXPECT_TRUE(agrees(given | sheen::step<transcendental>(), sheen::device::open("vulkan")));
}

[[= sheen::stage]] inline float partly_shared(sheen::index<2> at, std::span<const int> table, float angle, int far) {
  float sum = std::sin(angle) + std::cos(angle * float(at.y)) * float(table[at.y % 4]);
  // These reads are the same for all elements too, but none comes to them.
  if (at.x < 0) sum += float(table[far]);
  for (int i = 0; i < at.x - 1000; ++i) sum += float(table[far + 1]);
  if (at.x >= 0) return sum + (far > 5 ? std::exp(angle / 1e9f) : 2) * float(at.x);
  return float(table[far + 2]);
}

TEST(control, what_elements_share_is_computed_ahead_only_if_it_is_reached) {
  const sheen::array<int> table(random<int>(4, 1, 9));
  for (const float angle : {0.7f, 3e9f})
    EXPECT_TRUE(agrees(sheen::indices(9, 37) | sheen::step<partly_shared>(table, angle, 500'000'000),
                       sheen::device::open("vulkan")));
}

[[= sheen::stage]] inline int twice_checked(int x) pre(x != 7) {
  contract_assert(x != 9);
  return x;
}

TEST(control, the_lowest_element_is_reported_although_a_later_check_finds_it) {
  std::vector<int> given(100);
  given[37] = 9;
  given[38] = 7;
  try {
    const auto result = (sheen::array<int>(given) | sheen::step<twice_checked>()).run(cpu());
    static_cast<void>(result.host());
    ADD_FAILURE();
  } catch (const sheen::contract_violation& found) {
    EXPECT_EQ(found.element(), 37);
    EXPECT_EQ(found.predicate(), "x != 9");
  }
}

}  // namespace vectors_test
