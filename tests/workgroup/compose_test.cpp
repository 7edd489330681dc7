// Pull and push arrays: their values at each level, and their cost beside kernels that are written by hand.
#include <sheen/sheen.hpp>

#include <numeric>

#include "fixture.hpp"
#include "runtime/interpreter/counts.hpp"

namespace composing {

using namespace sheen;
using namespace sheen::compose;
using namespace sheen::test;

using input = std::span<const int>;
using output = std::span<int>;

template <class Array> auto backwards(const Array& values) {
  return generate<Array::bound>(values.size(), [values](int i) { return values[values.size() - 1 - i]; });
}

[[ = kernel, = no_init ]] void reverse_composed(group<64> g, input in, output out) {
  force_into(full_grid(g), push<level::grid>(backwards(view(in))), out);
}

[[ = kernel, = no_init ]] void reverse_by_hand(group<64> g, input in, output out) {
  const int count = int(in.size());
  for (auto t : g.threads()) {
    if (const int i = (g.x * 64) + t; i < count) out[i] = in[count - 1 - i];
  }
}

[[ = kernel, = no_init ]] void transpose_composed(group<64> g, input in, output out) {
  const auto turned = [g](const auto& piece) {
    const auto tile = force(g, push(g, piece));
    return push(g, generate<64>([tile](int i) { return tile[(i % 8 * 8) + (i / 8)]; }));
  };
  force_into(full_grid(g), concat(64, map(split<64>(view(in)), turned)), out);
}

[[ = kernel, = no_init ]] void transpose_by_hand(group<64> g, input in, output out) {
  shared<int, 8, 8> tile;
  for (auto t : g.threads()) tile[t / 8, t % 8] = in[(g.x * 64) + t];
  for (auto t : g.threads()) out[(g.x * 64) + t] = tile[t % 8, t / 8];
}

/// Generic in the level. The length is a power of two.
template <class Workers, class Array> auto sum_by_halves(const Workers& at, const Array& values) {
  const auto add_halves = [](const auto& left) {
    const auto [first, second] = halve(left);
    return zip_with(first, second, std::plus<>());
  };
  return push(at, iterate_in_place(
                      at, push(at, add_halves(values)), [](const auto& left) { return left.size() > 1; }, add_halves));
}

[[ = kernel, = no_init ]] void reduce_composed(group<64> g, input in, output out) {
  force_into(full_grid(g),
             concat(1, map(split<128>(view(in)), [g](const auto& piece) { return sum_by_halves(g, piece); })), out);
}

[[ = kernel, = no_init ]] void reduce_by_hand(group<64> g, input in, output out) {
  shared<int, 64> sums;
  for (auto t : g.threads()) sums[t] = in[(g.x * 128) + t] + in[(g.x * 128) + 64 + t];
  for (int half = 32; half > 0; half /= 2) {
    for (auto t : g.threads()) {
      if (t < half) sums[t] += sums[t + half];
    }
  }
  out[g.x] = sums[0];
}

/// The sums of pieces of 8, by threads and by subgroups, with fewer groups than there is work.
[[= kernel]] void reduce_in_threads(group<16> g, input in, output out) {
  const auto sums = map(split<8>(view(in)), [](const auto& piece) { return sum_by_halves(this_thread{}, piece); });
  force_into(grid(g), concat<level::grid>(1, sums), out);
}

[[= kernel]] void reduce_in_subgroups(group<24> g, input in, output out) {
  const auto by_group = [](const auto& chunk) {
    return concat(1, map(split<8>(chunk), [](const auto& piece) {
                    return on_subgroup(1, [piece](const subgroup& s) { return sum_by_halves(s, piece); });
                  }));
  };
  force_into(grid(g), take(concat(5, map(split<40>(view(in)), by_group)), int(out.size())), out);
}

/// A scan, whose step reads elements that other threads are about to replace.
[[ = kernel, = unchecked ]] void prefix_sums(group<16> g, input in, output out) {
  int distance = 0;
  const auto sums = iterate<50>(
      g, push(g, view(in)), [&](const auto& a) { return (distance = std::max(1, 2 * distance)) < a.size(); },
      [&](const auto& a) {
        return generate(a.size(), [a, distance](int i) { return i < distance ? a[i] : a[i - distance] + a[i]; });
      });
  force_into(g, push(g, sums), out);
}

[[= kernel]] void deal(group<8> g, input in, output out) {
  const auto hands = map(split(view(in), 5),
                         [](const auto& hand) { return push<level::thread>(map(hand, [](int x) { return x + 1; })); });
  force_into(g, map(interleave<level::group>(5, hands), [](int x) { return 2 * x; }), out);
}

class combinators : public on_every_device {};

TEST_P(combinators, reverse_any_length) {
  for (const int count : {0, 1, 63, 200}) {
    const std::vector values = scrambled(count);
    EXPECT_EQ(values_of((array<int>(values) | step<reverse_composed>()).run(target)),
              std::vector(values.rbegin(), values.rend()));
  }
}

TEST_P(combinators, run_one_fragment_at_each_level) {
  const std::vector values = scrambled(128 * 7);
  const auto sums_of = [&](int length) {
    return generated(int(values.size()) / length,
                     [&](int k) { return std::accumulate(&values[k * length], &values[k * length] + length, 0); });
  };
  const array<int> in(values);
  EXPECT_EQ(values_of((in | step<reduce_in_threads>().over(112).groups(3)).run(target)), sums_of(8));
  EXPECT_EQ(values_of((in | step<reduce_in_subgroups>().over(112).groups(3)).run(target)), sums_of(8));
  EXPECT_EQ(values_of((in | step<reduce_composed>().over(7).groups(7)).run(target)), sums_of(128));
}

TEST_P(combinators, iterate_over_one_buffer) {
  for (const int count : {1, 16, 37, 50}) {
    std::vector values = scrambled(count);
    const auto result = (array<int>(values) | step<prefix_sums>().groups(1)).run(target);
    std::partial_sum(values.begin(), values.end(), values.begin());
    EXPECT_EQ(values_of(result), values);
  }
  EXPECT_EQ(signature<prefix_sums>.workgroup.shared_size, 50 * sizeof(int));
}

TEST_P(combinators, interleave_without_memory) {
  const std::vector values = scrambled(55);
  EXPECT_EQ(values_of((array<int>(values) | step<deal>().groups(1)).run(target)),
            generated(55, [&](int i) { return 2 * (values[(i % 11 * 5) + (i / 11)] + 1); }));
  EXPECT_EQ(signature<deal>.workgroup.shared_size, 0U);
}

INSTANTIATE_TEST_SUITE_P(devices, combinators, every_subgroup_setup(), setup_name);

template <auto Composed, auto ByHand> void expect_no_more_work(int length, int groups) {
  const device checked = device::open("checked");
  const array<int> in(scrambled(512));
  const std::vector expected = values_of((in | step<ByHand>().over(length).groups(groups)).run(checked));
  const auto by_hand = detail::interpreter::last_launch();
  EXPECT_EQ(values_of((in | step<Composed>().over(length).groups(groups)).run(checked)), expected);
  const auto composed = detail::interpreter::last_launch();

  EXPECT_EQ(by_hand.device_loads, 512U);
  EXPECT_LE(composed.device_loads, by_hand.device_loads);
  EXPECT_LE(composed.device_stores, by_hand.device_stores);
  EXPECT_LE(composed.shared_loads, by_hand.shared_loads);
  EXPECT_LE(composed.shared_stores, by_hand.shared_stores);
  EXPECT_LE(composed.group_barriers, by_hand.group_barriers);
  EXPECT_LE(signature<Composed>.workgroup.shared_size, signature<ByHand>.workgroup.shared_size);
}

TEST(combinator_cost, reverse_is_as_by_hand) { expect_no_more_work<reverse_composed, reverse_by_hand>(512, 8); }
TEST(combinator_cost, transpose_is_as_by_hand) { expect_no_more_work<transpose_composed, transpose_by_hand>(512, 8); }
TEST(combinator_cost, reduce_is_as_by_hand) { expect_no_more_work<reduce_composed, reduce_by_hand>(4, 4); }

}  // namespace composing
