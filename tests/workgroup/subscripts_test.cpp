// Subscripts at their extremes: ones that look alike, ones that a condition skips, and ones into large objects.
#include <sheen/sheen.hpp>

#include <array>
#include <climits>
#include <cstdint>
#include <span>

#include "fixture.hpp"

namespace subscripting {

using namespace sheen;
using namespace sheen::test;

class subscripts : public on_every_device {};
INSTANTIATE_TEST_SUITE_P(, subscripts, every_kernel_setup(), setup_name);

/// The second subscript of each pair may be another thread's first, although they are computed almost alike.
[[= kernel]] void alike(group<4, 8> g, std::span<int> out, int p) {
  shared<int, 64> quotients, rows;
  for (auto t : g.threads()) quotients[t.index] = quotients[t.index + 32] = rows[t.index] = rows[t.index + 32] = 0;
  for (auto t : g.threads()) quotients[t.index + (unsigned(p) / 3 % 8)] = t.index + 1;
  for (auto t : g.threads()) out[t.index] = quotients[t.index + (unsigned(p / 3) % 8)];
  for (auto t : g.threads()) {
    if (t.x == 0) rows[t.y * (p + 6)] = 100 * (t.y + 1);
  }
  for (auto t : g.threads()) out[t.index] += rows[(t.y * (p + 6)) + 1];
}

TEST_P(subscripts, that_are_computed_almost_alike_get_a_barrier) {
  // As unsigned, -5 / 3 ends in 3; as signed, in 7.
  EXPECT_EQ(values_of((indices(32) | step<alike>(-5).groups(1, 1)).run(target)),
            generated(32, [](int t) { return (t < 28 ? t + 5 : 0) + (t < 24 ? 100 * ((t / 8) + 2) : 0); }));
}

template <int Count> constexpr auto hashes = [] {
  std::array<unsigned, Count> made{};
  for (unsigned i = 0; i < Count; ++i) made[i] = i * 2654435761U;
  return made;
}();

struct weights {
  int of[40];
};

/// Every thread has the same index, which lavapipe reads even if none of them should.
[[= kernel]] void guarded(group<8> g, std::span<int> out, std::span<const int> words, std::span<const double> reals,
                          std::span<const std::uint8_t> bytes, weights large, int k) {
  shared<int, 8> tile;
  for (auto t : g.threads()) tile[t] = t;
  for (auto t : g.threads()) {
    int own[20];
    for (int i = 0; i < 20; ++i) own[i] = i * t;
    const auto at = unsigned(k);
    int sum = at < words.size() ? words[k] : 0;
    if (at < reals.size()) sum += int(reals[k]);
    if (at < bytes.size()) sum += bytes[k];
    if (at < 40) sum += large.of[k];
    if (at < 8) sum += tile[k];
    if (at < 20) sum += own[k];
    if (at < 30) sum += int(hashes<30>[k] & 7);
    if (at < 600) sum += int(hashes<600>[k] & 7);
    if (reals.size() > 200'000'000) sum += int(reals[at % 2 + 200'000'000] + reals[200'000'000]);
    for (unsigned i = at;; ++i) {
      if (i >= words.size()) break;
      sum += words[i];
    }
    if (at < 1) sum += out[k + 8];
    if (at < 1) std::atomic_ref(out[k + 9]) += 1;
    out[t] = sum;
  }
}

TEST_P(subscripts, that_a_condition_skips_may_be_anything) {
  const array<int> words(std::vector{1, 2, 3, 4});
  const array<double> reals(std::vector{10., 20., 30.});
  const array<std::uint8_t> bytes(std::vector<std::uint8_t>{50, 60, 70});
  const auto run = [&](int k) {
    return values_of((indices(8) | step<guarded>(words, reals, bytes, weights{{0, 0, 1000}}, k).groups(1)).run(target));
  };
  EXPECT_EQ(run(2), generated(8, [](int t) { return 3 + 30 + 70 + 1000 + 2 + (2 * t) + 2 + 2 + 7; }));
  for (const int k : {600, 300'000'000, INT_MAX, -300'000'000, INT_MIN}) EXPECT_EQ(run(k), std::vector(8, 0)) << k;
}

struct [[gnu::packed]] entry {
  std::int8_t tag;
  double value;
};

constexpr auto entries = [] {
  std::array<entry, 301> made{};
  for (int i = 0; i < 301; ++i) made[i] = {std::int8_t(i), i * 0.5};
  return made;
}();

/// One of them is too large for an instruction of SPIR-V.
unsigned look_up(unsigned i) {
  const unsigned* either = i % 2 == 0 ? hashes<30>.data() : hashes<600>.data() + 500;
  return hashes<66000>[i % 66000] + either[i % 30] + entries[i % 301].tag + unsigned(entries[i % 301].value);
}

[[= kernel]] void looking_up(group<8> g, std::span<const unsigned> in, std::span<unsigned> out) {
  for (auto t : g.threads()) out[t] = look_up(in[t]);
}

TEST_P(subscripts, reach_all_of_a_large_table) {
  const std::vector<unsigned> places{0, 1, 300, 599, 32768, 65535, 65999, 66000};
  const auto expected = generated(8, [&](int i) { return look_up(places[i]); });
  const auto chain = array<unsigned>(places) | step<looking_up>();
  EXPECT_EQ(values_of(chain.run(target)), expected);
  const int uploads = driver.copies;
  EXPECT_EQ(values_of(chain.run(target)), expected);
  EXPECT_LE(driver.copies - uploads, 1) << "Only the result may be copied again.";
}

[[= stage]] unsigned hash_of(unsigned i) { return hashes<600>[i % 600]; }

TEST_P(subscripts, reach_a_table_from_a_stage) {
  EXPECT_EQ(values_of((array<unsigned>(std::vector{7U, 599U}) | step<hash_of>()).run(target)),
            (std::vector{hash_of(7), hash_of(599)}));
  static_assert(signature<hash_of>.convention == 3 && signature<hash_of>.tables.words.empty());
}

[[= stage]] int at_the_limit(int x) {
  double powers[16384];
  for (int i = 0; i < 16384; ++i) powers[i] = i * x;
  return int(powers[16383 - x]);
}

// Lavapipe takes seconds to compile it, so it is run once.
TEST(local_arrays, work_at_their_limit) {
  for (const char* id : {"cpu", "vulkan"}) {
    EXPECT_EQ(
        values_of((array<int>(generated(100, [](int x) { return x; })) | step<at_the_limit>()).run(device::open(id))),
        generated(100, [](int x) { return (16383 - x) * x; }));
  }
}

}  // namespace subscripting
