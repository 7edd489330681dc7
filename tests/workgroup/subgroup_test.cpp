// Subgroups. Each kernel reports the size that it met, and the host works out what that size should give.
#include <sheen/sheen.hpp>

#include <cstdlib>
#include <numeric>

#include "fixture.hpp"

namespace subgroups {

using namespace sheen;
using namespace sheen::test;

/// Composition is associative and not commutative.
struct affine {
  std::uint32_t scale;
  std::uint8_t shift;
  bool operator==(const affine&) const = default;
};

affine then(affine a, affine b) { return {a.scale * b.scale, std::uint8_t((a.shift * b.scale) + b.shift)}; }
affine affine_of(int x) { return {(2U * x) + 1, std::uint8_t(x * 7)}; }

struct mixed {
  double weight;
  short tag;
  bool flag;
  bool operator==(const mixed&) const = default;
};

mixed mixed_of(int x) { return {x / 8.0, short(x), x % 3 == 0}; }

struct report {
  int lane, size, subgroup, subgroups;
  bool any, all, own_vote;
  int votes, votes_before, first_vote;
  int last, chosen, across, above, below, sum_before;
  mixed rotated;
  affine prefix, whole;
};

template <int Size>[[= kernel]] void exchange(group<Size> g, std::span<const int> in, std::span<report> out) {
  for (auto s : g.subgroups()) {
    per_thread<int> x, source, next;
    per_thread<bool> vote, rare;
    per_thread<mixed> record;
    per_thread<affine> map;
    for (auto t : s.threads()) {
      x[t] = in[(g.x * Size) + t];
      vote[t] = x[t] % 3 != 0;
      rare[t] = x[t] % 7 == 0;
      source[t] = x[t] & 7;
      next[t] = t.lane + 1 == s.size ? 0 : t.lane + 1;
      record[t] = mixed_of(x[t]);
      map[t] = affine_of(x[t]);
    }
    const lane_mask votes = s.ballot(vote);
    const bool any = s.any(rare), all = s.all(vote);
    const int last = s.broadcast(x, s.size - 1);
    const auto chosen = s.shuffle(x, source), across = s.shuffle_xor(x, 2);
    const auto above = s.shuffle_down(x, 3), below = s.shuffle_up(x, 1);
    const auto sum_before = s.exclusive_scan(x, 1000);
    const auto rotated = s.shuffle(record, next);
    const auto prefix = s.inclusive_scan(map, then);
    const affine whole = s.reduce(map, [](affine a, affine b) { return then(a, b); });
    for (auto t : s.threads()) {
      out[(g.x * Size) + t] = {t.lane,
                               s.size,
                               s.index,
                               s.count,
                               any,
                               all,
                               votes.test(t.lane),
                               votes.count(),
                               votes.count_before(t.lane),
                               votes.first(),
                               last,
                               chosen[t],
                               across[t],
                               above[t],
                               below[t],
                               sum_before[t],
                               rotated[t],
                               prefix[t],
                               whole};
    }
  }
}

/// Values cross from thread loops to subgroups, through a subgroup's own memory, and back through the group's.
[[= kernel]] void two_levels(group<6, 10> g, std::span<const int> in, std::span<int> out) {
  per_thread<int> x;
  shared<int, 60> sums;
  shared<int> count;
  for (auto t : g.threads()) x[t] = in[(g.index * 60) + (t.y * 10) + t.x];
  for (auto s : g.subgroups()) {
    shared<int, 60> own;
    for (auto t : s.threads()) own[t.lane] = x[t];
    int sum = 0;
    for (int lane = 0; lane < s.size; ++lane) sum += own[lane];
    sums[s.index] = sum;
    if (s.index == 0) *count = s.count;
    if (std::atomic_ref(out[3]).fetch_add(s.size, std::memory_order_relaxed) == 0) out[4] = 1;
  }
  out[g.index] = std::accumulate(sums.begin(), sums.begin() + *count, 0);
}

void expect_subgroup(std::span<const int> x, std::span<const report> got) {
  const int size = int(x.size());
  const auto votes = [](int value) { return value % 3 != 0; };
  const auto first_vote = std::ranges::find_if(x, votes);
  affine prefix{1, 0};
  for (int lane = 0; lane < size; ++lane) {
    SCOPED_TRACE(lane);
    const report& it = got[lane];
    const auto from = [&](int other) { return x[other >= 0 && other < size ? other : lane]; };
    EXPECT_EQ(std::pair(it.lane, it.size), std::pair(lane, size));
    EXPECT_EQ(it.any, std::ranges::any_of(x, [](int value) { return value % 7 == 0; }));
    EXPECT_EQ(it.all, std::ranges::all_of(x, votes));
    EXPECT_EQ(it.own_vote, votes(x[lane]));
    EXPECT_EQ(it.votes, std::ranges::count_if(x, votes));
    EXPECT_EQ(it.votes_before, std::ranges::count_if(x.first(lane), votes));
    EXPECT_EQ(it.first_vote, first_vote == x.end() ? 128 : first_vote - x.begin());
    EXPECT_EQ((std::array{it.last, it.chosen, it.across, it.above, it.below}),
              (std::array{x.back(), from(x[lane] & 7), from(lane ^ 2), from(lane + 3), from(lane - 1)}));
    EXPECT_EQ(it.sum_before, std::accumulate(x.begin(), x.begin() + lane, 1000));
    EXPECT_TRUE(it.rotated == mixed_of(x[(lane + 1) % size]));
    EXPECT_TRUE(it.prefix == (prefix = then(prefix, affine_of(x[lane]))));
    EXPECT_TRUE(it.whole == got.back().prefix);
  }
}

class subgroup_level : public on_every_device {
 protected:
  template <int Size> void expect_exchanges() {
    const std::vector values = scrambled(2 * Size);
    const std::vector got = values_of((array<int>(values) | step<exchange<Size>>()).run(target));
    const int width = got[0].size;
    for (int first = 0; first < 2 * Size; first += got[first].size) {
      ASSERT_EQ(got[first].size, std::min(width, Size - (first % Size)));
      EXPECT_EQ(got[first].subgroup, first % Size / width);
      EXPECT_EQ(got[first].subgroups, (Size + width - 1) / width);
      expect_subgroup(std::span(values).subspan(first, got[first].size),
                      std::span(got).subspan(first, got[first].size));
    }
    const char* bits = std::getenv("LP_NATIVE_VECTOR_WIDTH");
    if (bits != nullptr && target.name().contains("llvmpipe")) {
      EXPECT_EQ(width, std::atoi(bits) / 32);
    }
  }
};

TEST_P(subgroup_level, exchanges_values_in_whole_subgroups) { expect_exchanges<128>(); }
TEST_P(subgroup_level, exchanges_values_in_a_partly_filled_subgroup) { expect_exchanges<43>(); }

TEST_P(subgroup_level, stands_between_group_and_thread) {
  const std::vector values = scrambled(180);
  const auto sum = [&](int k) {
    return std::accumulate(values.begin() + (60 * k), values.begin() + (60 * (k + 1)), 0);
  };
  EXPECT_EQ(values_of((array<int>(values) | step<two_levels>().over(5).groups(1, 3)).run(target)),
            (std::vector{sum(0), sum(1), sum(2), 180, 1}));
}

INSTANTIATE_TEST_SUITE_P(devices, subgroup_level, every_subgroup_setup(), setup_name);

}  // namespace subgroups
