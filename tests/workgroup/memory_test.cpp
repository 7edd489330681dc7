// Shared memory, atomics, uniform code, and the barriers that are left out.
#include <sheen/sheen.hpp>

#include <numeric>

#include "fixture.hpp"

namespace common_memory {

using namespace sheen;
using namespace sheen::test;

struct tally {
  int sum, least, greatest, tickets;
  unsigned bits, parity, cleared, unsigned_greatest;
  float weight, heaviest;
  bool operator==(const tally&) const = default;
};

constexpr tally no_tally{0, 1 << 20, -(1 << 20), 0, 0, 0, ~0U, 0, 0, -1e9F};

void raise_to(float& target, float x) {
  std::atomic_ref own(target);
  for (float seen = own.load(); seen < x && !own.compare_exchange_weak(seen, x);) {
  }
}

void add_to(tally& total, const tally& part) {
  std::atomic_ref(total.sum) += part.sum;
  std::atomic_ref(total.least).fetch_min(part.least);
  std::atomic_ref(total.greatest).fetch_max(part.greatest);
  std::atomic_ref(total.tickets) -= part.tickets;
  std::atomic_ref(total.bits) |= part.bits;
  std::atomic_ref(total.parity) ^= part.parity;
  std::atomic_ref(total.cleared) &= part.cleared;
  std::atomic_ref(total.unsigned_greatest).fetch_max(part.unsigned_greatest);
  std::atomic_ref(total.weight).fetch_add(part.weight, std::memory_order_relaxed);
  raise_to(total.heaviest, part.heaviest);
}

tally tally_of(int x) {
  const auto bits = unsigned(x);
  return {x, x, x, 1, 1U << (x & 15), bits, ~(1U << (x & 7)), bits, float(x) / 4, float(x)};
}

/// The first `add_to` is by each thread into shared memory, and the second once for the group into the result.
[[= kernel]] void count_up(group<50> g, std::span<const int> in, std::span<tally> out) {
  shared<tally> own;
  *own = no_tally;
  for (auto t : g.threads()) add_to(*own, tally_of(in[(g.x * 50) + t]));
  add_to(out[0], *own);
}

[[= kernel]] void add_wide(group<20> g, std::span<const int> in, std::span<std::int64_t> out) {
  shared<std::int64_t> whole;
  shared<double> real;
  *whole = 0;
  *real = 0;
  for (auto t : g.threads()) {
    std::atomic_ref(*whole) += in[(g.x * 20) + t] * (std::int64_t{1} << 33);
    std::atomic_ref(*real) -= in[(g.x * 20) + t] * 0.5;
  }
  std::atomic_ref(out[0]) += *whole;
  std::atomic_ref(out[1]) += std::int64_t(2 * *real);
}

/// The group that takes the last ticket sees what all the others stored.
[[= kernel]] void last_group_sums(group<8> g, std::span<const int> in, std::span<int> out) {
  for (auto t : g.threads()) out[2 + (g.x * 8) + t] = 3 * in[(g.x * 8) + t];
  if (std::atomic_ref(out[0]).fetch_add(1) != g.total - 1) return;
  for (auto t : g.threads()) {
    for (int k = 0; k < g.total; ++k)
      std::atomic_ref(out[1]).fetch_add(out[2 + (k * 8) + t], std::memory_order_relaxed);
  }
}

/// Stores outside a thread loop happen once, however many threads there are.
[[= kernel]] void uniform_stores(group<33> g, std::span<int> out) {
  shared<int, 2> counters;
  counters[0] = 5;
  counters[1] = 0;
  for (int i = 0; i < 40; ++i) {
    counters[i % 2] += i;
    ++out[g.x * 34];
  }
  const int before = counters[0]++;
  for (auto t : g.threads()) out[(g.x * 34) + 1 + t] = (before * 10000) + counters[t % 2] + out[g.x * 34];
}

struct rgb {
  std::uint8_t r, g, b;
  bool operator==(const rgb&) const = default;
};

struct [[gnu::packed]] packed {
  char tag;
  int value;
  bool operator==(const packed& other) const { return tag == other.tag && value == other.value; }
};

struct padded {
  bool flag;
  double weight;
  short tag;
  bool operator==(const padded&) const = default;
};

/// Neighbouring threads own parts of one word.
template <class T>[[= kernel]] void reverse_groups(group<7> g, std::span<const T> in, std::span<T> out) {
  shared<T, 7> tile;
  for (auto t : g.threads()) tile[t] = in[(g.x * 7) + t];
  for (auto t : g.threads()) out[(g.x * 7) + t] = tile[6 - t];
}

[[ = kernel, = no_init ]] void move_blocks(group<5> g, std::span<const std::uint16_t> in,
                                           std::span<std::uint16_t> out) {
  for (auto t : g.threads()) {
    // The constant part of an address need not be aligned, nor the rest positive.
    const auto eight = load_aligned<8>(in.data() + 41 + ((16 * t) - 41));
    store_aligned(&out[(16 * t) + 8], eight);
    store_aligned(&out[16 * t], load_aligned<4>(&in[(16 * t) + 8]));
    store_aligned(&out[(16 * t) + 4], load_aligned<2>(&in[(16 * t) + 12]));
    store_aligned(&out[(16 * t) + 6], load_aligned<2>(&in[(16 * t) + 14]));
  }
}

template <int Size> int total_of(const group<Size>& g, const per_thread<int>& x) {
  shared<int, Size> sums;
  for (auto t : g.threads()) sums[t] = x[t];
  for (int half = Size / 2; half > 0; half /= 2) {
    for (auto t : g.threads()) {
      if (t >= half) continue;
      sums[t] += sums[t + half];
    }
  }
  return sums[0];
}

/// The helper's memory is used again by each call, and on each trip of a loop that only the data ends.
[[ = kernel, = unchecked ]] void halve_until_small(group<16> g, std::span<const int> in, std::span<int> out) {
  per_thread<int> x;
  for (auto t : g.threads()) x[t] = std::abs(in[(g.x * 16) + t]);
  const int first = total_of(g, x);
  int trips = 0;
  for (; total_of(g, x) > 100; ++trips) {
    for (auto t : g.threads()) x[t] /= 2;
  }
  for (auto t : g.threads()) out[(g.x * 16) + t] = x[t] + (trips * 1000) + (first * 10000);
}

[[ = kernel, = unchecked ]] void own_slots(group<8, 4> g, std::span<const int> in, std::span<int> out) {
  shared<int, 8, 4> a;
  shared<int, 64> b;
  for (auto t : g.threads()) a[t.y, t.x] = in[t.index];
  for (auto t : g.threads()) b[2 * t.index] = a[t.y, t.x] + 1;
  for (auto t : g.threads()) b[(2 * t.index) + 1] = a[t.y, t.x] * 2;
  for (auto t : g.threads()) out[(g.index * 32) + t.index] = b[2 * t.index];
  for (auto t : g.threads()) out[(g.index * 32) + t.index] += b[(2 * t.index) + 1];
}

[[ = kernel, = unchecked ]] void two_buffers(group<16> g, std::span<const int> in, std::span<int> out, int steps) {
  shared<int, 16> a, b;
  for (auto t : g.threads()) a[t] = in[t];
  for (int i = 0; i < steps; ++i) {
    for (auto t : g.threads()) b[t] = a[(t + 1) % 16];
    for (auto t : g.threads()) a[t] = b[(t + 2) % 16];
  }
  for (auto t : g.threads()) out[t] = a[t];
}

[[ = kernel, = unchecked ]] void through_the_result(group<16> g, std::span<const int> in, std::span<int> out) {
  for (auto t : g.threads()) out[t] = in[t];
  for (auto t : g.threads()) out[16 + t] = out[15 - t];
}

class kernel_memory : public on_every_device {
 protected:
  template <class Make> void expect_reversal(Make make) {
    using element = decltype(make(0));
    const auto result = (array<element>(generated(35, make)) | step<reverse_groups<element>>()).run(target);
    EXPECT_TRUE(values_of(result) == generated(35, [&](int i) { return make((i / 7 * 7) + 6 - (i % 7)); }));
  }
};

TEST_P(kernel_memory, has_every_atomic_operation) {
  const std::vector values = scrambled(1000);
  tally expected = no_tally;
  for (const int x : values) add_to(expected, tally_of(x));
  expected.tickets = 1000;
  const auto result =
      (zip(array<int>(values), array<tally>(std::array{no_tally})) | step<count_up>().groups(20)).run(target);
  EXPECT_TRUE(result.host()[0] == expected);
}

TEST_P(kernel_memory, has_atomics_of_64_bits) {
  const std::vector values = scrambled(200);
  const std::int64_t sum = std::accumulate(values.begin(), values.end(), 0);
  EXPECT_EQ(values_of((array<int>(values) | step<add_wide>().over(2).groups(10)).run(target)),
            (std::vector{sum << 33, -sum}));
}

TEST_P(kernel_memory, hands_data_to_another_group_by_an_atomic) {
  const std::vector values = scrambled(400);
  const auto result = (array<int>(values) | step<last_group_sums>().over(402).groups(50)).run(target);
  EXPECT_EQ(result.host()[1], 3 * std::accumulate(values.begin(), values.end(), 0));
}

TEST_P(kernel_memory, stores_once_outside_thread_loops) {
  const auto expected = generated(68, [](int i) { return i % 34 == 0 ? 40 : 3850040 + (i % 2 != 0 ? 386 : 400); });
  EXPECT_EQ(values_of((indices(68) | step<uniform_stores>().groups(2)).run(target)), expected);
}

TEST_P(kernel_memory, holds_elements_of_any_layout) {
  expect_reversal([](int i) { return std::int8_t(-3 * i); });
  expect_reversal([](int i) { return rgb{std::uint8_t(i), std::uint8_t(i + 100), std::uint8_t(255 - i)}; });
  expect_reversal([](int i) { return packed{char(i), -123457 * i}; });
  expect_reversal([](int i) { return padded{i % 3 == 0, i / 7.0, short(-i)}; });
}

TEST_P(kernel_memory, moves_aligned_blocks) {
  const array<std::uint16_t> in(generated(80, [](int i) { return std::uint16_t(777 * i); }));
  EXPECT_EQ(values_of((in | step<move_blocks>().groups(1)).run(target)),
            generated(80, [](int i) { return std::uint16_t(777 * (i ^ 8)); }));
}

TEST_P(kernel_memory, reuses_the_memory_of_a_helper) {
  const std::vector values = scrambled(64);
  std::vector<int> expected(64);
  for (int k = 0; k < 4; ++k) halve_until_small(group<16>({k}, {4}), values, expected);
  EXPECT_EQ(values_of((array<int>(values) | step<halve_until_small>()).run(target)), expected);
  EXPECT_EQ(signature<halve_until_small>.workgroup.shared_size, 64U);
}

TEST_P(kernel_memory, keeps_only_the_barriers_that_it_needs) {
  const std::vector values = scrambled(32);
  const array<int> in(values);
  EXPECT_EQ(values_of((in | step<own_slots>().groups(1, 1)).run(target)),
            generated(32, [&](int i) { return (3 * values[i]) + 1; }));
  EXPECT_EQ(count_instructions(spirv<own_slots>).barriers, 0);

  EXPECT_EQ(values_of((in | step<two_buffers>(3).over(16)).run(target)),
            generated(16, [&](int i) { return values[(i + 9) % 16]; }));
  EXPECT_EQ(count_instructions(spirv<two_buffers>).barriers, 2);

  EXPECT_EQ(values_of((in | step<through_the_result>().groups(1)).run(target)),
            generated(32, [&](int i) { return values[i < 16 ? i : 31 - i]; }));
  EXPECT_EQ(count_instructions(spirv<through_the_result>).barriers, 1);
  EXPECT_TRUE(count_instructions(spirv<through_the_result>).barriers_cover_buffers);
}

INSTANTIATE_TEST_SUITE_P(devices, kernel_memory, every_kernel_setup(), setup_name);

}  // namespace common_memory
