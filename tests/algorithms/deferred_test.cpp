// Operators, chains as arguments and tuples, and the counters that show what they launch and move.
#include <sheen/sheen.hpp>

#include <numeric>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace deferred {

using sheen::array;
using sheen::step;
using namespace sheen::test;

constexpr int size = 5000;
constexpr std::uint64_t bytes = size * sizeof(float);

float wave(int i) { return float((i * 37 % 101) - 50); }
float ramp(int i) { return float(i % 16); }
bool positive(float x) { return x > 0; }
int place(sheen::index<2> at, float x) { return (100 * at.y) + at.x + int(x); }
float rise(sheen::window<float, 1, 1> w) { return w[1] - w[0]; }

[[= sheen::stage]] int equalise(int x, std::span<const int> below, int brightest) { return below[x] + brightest; }
[[= sheen::source]] std::vector<array<int>> frames(std::vector<array<int>> all) { return all; }
[[= sheen::sink]] void keep(const array<int>& item, std::vector<std::vector<int>>& kept) {
  kept.push_back(values_of(item));
}

[[= sheen::stage]] std::tuple<int, float> advance(int count, float x) { return {count + 1, x + float(count)}; }
[[= sheen::stage]] std::pair<float, float> react(sheen::window<float, 1, 1, sheen::wrap> u, float v) {
  return {u[1] + v, u[0]};
}
[[= sheen::stage]] std::pair<float, float> start(float u) { return {u, 1}; }

class chains : public on_every_device {
 protected:
  /// What running the chain adds to the counters.
  sheen::device_counters cost_of(const auto& chain) const {
    const sheen::device_counters before = target.counters();
    static_cast<void>(chain.run(target));
    return target.counters() - before;
  }

  const array<float> x{generated(size, wave)}, y{generated(size, ramp)};
};

TEST_P(chains, an_expression_is_one_kernel) {
  const auto axpy = (2 * x + y) / 4 - -y;
  EXPECT_EQ(target.counters(), sheen::device_counters());
  EXPECT_EQ(values_of(axpy.run(target)),
            generated(size, [](int i) { return (((2 * wave(i)) + ramp(i)) / 4) + ramp(i); }));
  EXPECT_EQ(target.counters().dispatches, 1U);
  EXPECT_EQ(target.counters().bytes_written, bytes);
  EXPECT_EQ(values_of((!(x < y) && 3 >= y).run(target)),
            generated(size, [](int i) { return wave(i) >= ramp(i) && ramp(i) <= 3; }));
}

TEST_P(chains, element_wise_work_fuses_into_reduce_scan_and_filter) {
  const auto work = x * y + 1;
  std::vector expected = generated(size, [](int i) { return (wave(i) * ramp(i)) + 1; });
  EXPECT_EQ(sheen::sum(work).run(target).value(), std::accumulate(expected.begin(), expected.end(), 0.0F));
  EXPECT_EQ(cost_of(sheen::sum(work)).dispatches, cost_of(sheen::sum(x)).dispatches);
  EXPECT_EQ(cost_of(sheen::sum(work)).bytes_written, cost_of(sheen::sum(x)).bytes_written);
  EXPECT_LT(cost_of(sheen::sum(work)).bytes_written, 100U);

  EXPECT_EQ(cost_of(sheen::inclusive_scan(work)).bytes_written, cost_of(sheen::inclusive_scan(x)).bytes_written);
  EXPECT_LT(cost_of(sheen::inclusive_scan(work)).bytes_written, bytes * 3 / 2);

  std::erase_if(expected, std::not_fn(positive));
  EXPECT_EQ(values_of(sheen::filter<positive>(work).run(target)), expected);
  EXPECT_LT(cost_of(sheen::filter<positive>(work)).bytes_written, (expected.size() * sizeof(float)) + (bytes / 2));
}

TEST_P(chains, a_fused_stage_may_take_an_index_and_one_with_a_window_is_stored) {
  const std::vector expected = generated(size, [](int i) { return place({i / 40, i % 40}, wave(i)); });
  const auto placed = array<float, 2>(x.host(), 125, 40) | sheen::map<place>() | sheen::sum();
  EXPECT_EQ(placed.run(target).value(), std::accumulate(expected.begin(), expected.end(), 0));
  EXPECT_LT(cost_of(placed).bytes_written, 100U);
  EXPECT_EQ((x | sheen::map<rise>() | sheen::sum()).run(target).value(), wave(size - 1) - wave(0));
}

TEST_P(chains, a_reduction_stays_on_the_device_and_nothing_moves_twice) {
  const array<float, 0> total = sheen::sum(y).run(target);
  const array<float> shifted = (y - total).run(target);
  const array<float> again = (y - sheen::sum(y)).run(target);
  EXPECT_EQ(target.counters().bytes_downloaded, 0U);
  EXPECT_EQ(values_of(shifted), generated(size, [&](int i) { return ramp(i) - total.value(); }));
  EXPECT_EQ(values_of(again), values_of(shifted));
  EXPECT_EQ(target.counters().bytes_uploaded, on_cpu() ? 0 : bytes);
  EXPECT_EQ(target.counters().bytes_downloaded, GetParam() == "staged" ? (2 * bytes) + sizeof(float) : 0);
}

float checked_first(const array<float>& a) pre(!a.empty() && sheen::all_of<positive>(a)) { return a.host()[0]; }

TEST_P(chains, a_condition_runs_where_its_array_is) {
  const array<float> above = (y - array<float, 0>(-1)).run(target);
  const sheen::device_counters before = target.counters();
  EXPECT_FALSE(on_cpu() ? sheen::all_of<positive>(x).run(target).value() : bool(!sheen::all_of<positive>(above)));
  EXPECT_GT((target.counters() - before).dispatches, 0U);
  EXPECT_EQ((target.counters() - before).bytes_uploaded, 0U);
  EXPECT_EQ(checked_first(above), 1);
}

TEST_P(chains, a_fragment_as_an_argument_meets_each_item) {
  const std::vector all{array<int>(std::array{3, 1, 1, 0}), array<int>(std::array{2, 2, 1})};
  const array<int> weights(std::array{10, 10, 10, 1000});
  std::vector<std::vector<int>> kept;
  const auto below = sheen::histogram(4) | sheen::exclusive_scan(0);
  (step<frames>(all) | step<equalise>(below, sheen::histogram(4) | sheen::dot(weights)) | step<keep>(std::ref(kept)))
      .run(target);
  EXPECT_EQ(kept, (std::vector<std::vector<int>>{{1033, 1031, 1031, 1030}, {31, 31, 30}}));
}

TEST_P(chains, algorithms_and_their_operands_repeat) {
  const array<float, 2> swap_and_add(std::array{0.0F, 1.0F, 1.0F, 1.0F}, 2, 2);
  const auto centre = sheen::map([](float value, float total) { return value - total; }, sheen::sum());
  const auto result = array<float>(std::array{1.0F, 2.0F}) | sheen::repeat(3, sheen::matvec(swap_and_add) | centre);
  std::array expected{1.0F, 2.0F};
  for (int i = 0; i < 3; ++i) expected = {-expected[0] - expected[1], -expected[1]};
  EXPECT_EQ(values_of(result.run(target)), std::vector(expected.begin(), expected.end()));
}

TEST_P(chains, repeat_carries_tuples) {
  const array<int> counts(generated(size, [](int i) { return i % 3; }));
  const auto carried = sheen::zip(counts, x) | sheen::repeat(4, step<advance>());
  EXPECT_EQ(values_of(carried.run(target)),
            generated(size, [](int i) { return std::tuple((i % 3) + 4, wave(i) + float((4 * (i % 3)) + 6)); }));
  EXPECT_EQ(cost_of(carried).dispatches, 5U);

  const auto twice = x | step<start>() | sheen::repeat(2, step<react>()) | sheen::elements<0>();
  EXPECT_EQ(values_of(twice.run(target)), generated(size, [](int i) { return wave((i + 2) % size) + 1 + wave(i); }));
}

TEST_P(chains, extents_that_do_not_fit_are_both_shown) {
  const auto failure = [&](const auto& chain) { return message_of<sheen::error>([&] { return chain.run(target); }); };
  EXPECT_TRUE(
      contains(failure(sheen::sum(x * array<float>(3) + 1)), "must have the same extents, but have 5000 and 3"));
  EXPECT_TRUE(contains(failure(sheen::matvec(array<float, 2>(2, 3), x)),
                       "matvec needs an element of the vector for each column, but its inputs have 2 x 3 and 5000"));
  EXPECT_TRUE(
      contains(failure(sheen::at(x, size)), "is given [5000, 5001), which is not within axis 0 of an array of 5000"));
  EXPECT_TRUE(contains(failure(sheen::column(x, 0)), "is given axis 1, which an array of 5000 lacks"));
}

float inverse(float value) pre(value != 15) { return 1 / (15 - value); }

TEST_P(chains, a_fused_stage_reports_its_lowest_failing_element) {
  const auto failure = [&](const auto& chain) {
    return message_of<sheen::contract_violation>([&] { return values_of(chain.run(target)); });
  };
  const std::string message = failure(y | sheen::map<inverse>() | sheen::sum());
  EXPECT_TRUE(contains(message, "value != 15"));
  if (on_host()) return;
  EXPECT_TRUE(contains(message, "element 15"));
  const array<int> positions(std::array{0, 1, -1, size});
  EXPECT_TRUE(contains(failure(sheen::gather(x, positions)), "element 2"));
  EXPECT_TRUE(contains(failure(sheen::scatter(positions, positions, size)), "element 2"));
}

INSTANTIATE_TEST_SUITE_P(devices, chains, every_setup(), setup_name);

}  // namespace deferred
