// Kernels with several outputs, `unzip`, and values that are used twice.
#include <sheen/sheen.hpp>

#include <gtest/gtest.h>

#include <tuple>
#include <utility>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace {

using namespace sheen;
using namespace sheen::test;

class outputs : public on_every_device {
 protected:
  /// Runs a chain, and notes what that took.
  auto run(const auto& work) {
    const device_counters before = target.counters();
    auto result = work.run(target);
    used = target.counters() - before;
    return result;
  }

  static constexpr int count = 1003;
  const array<int> numbers{generated(count, [](int at) { return at * 37 % 251; })};
  device_counters used;
};

INSTANTIATE_TEST_SUITE_P(, outputs, testing::Values("cpu", "vulkan", "staged", "checked"), setup_name);

auto expected(auto function) {
  return generated(1003, [&](int at) { return function(at * 37 % 251); });
}

[[= kernel]] void tally(group<64> g, std::span<int> values, std::span<std::uint8_t> signs, std::span<int> bins,
                        int limit) {
  for (auto t : g.threads()) {
    const int at = (g.x * 64) + t.x;
    if (at >= int(values.size())) continue;
    contract_assert(values[at] < limit);
    signs[at] = values[at] % 2;
    if (!bins.empty()) std::atomic_ref(bins[values[at] % int(bins.size())]).fetch_add(1);
    values[at] += 1;
  }
}

TEST_P(outputs, are_fresh_or_updated_in_place_and_have_their_own_extents) {
  const auto [values, signs, bins] = run(numbers | step<tally>(300).over<2>(4));
  EXPECT_EQ(used.dispatches, 1U);
  EXPECT_EQ(values_of(values), expected([](int x) { return x + 1; }));
  EXPECT_EQ(values_of(signs), expected([](int x) { return std::uint8_t(x % 2); }));
  std::vector<int> counts(4);
  for (const int each : numbers.host()) ++counts[each % 4];
  EXPECT_EQ(values_of(bins), counts);
  EXPECT_EQ(values_of(numbers), expected(std::identity())) << "the input is a snapshot";

  const auto all_in_place = zip(values, signs, bins) | repeat(2, step<tally>(300));
  EXPECT_EQ(values_of(std::get<0>(run(all_in_place))), expected([](int x) { return x + 3; }));
  EXPECT_EQ(sum(all_in_place | elements<2>()).run(target).value(), 3 * count);
  EXPECT_TRUE(contains((numbers | step<tally>(300).over<2>(4)).explain(target), "of 1 byte and 4 elements of 4 bytes"));
}

TEST_P(outputs, may_be_empty_and_all_carry_a_violation) {
  const auto [values, signs, none] = run(numbers | step<tally>(300).over<2>(0));
  EXPECT_EQ(values.host()[1], 38);
  EXPECT_EQ(none.size(), 0U);

  const auto failed = run(numbers | step<tally>(250).over<2>(4));
  EXPECT_THROW(static_cast<void>(std::get<0>(failed).host()), contract_violation);
  EXPECT_THROW(static_cast<void>(std::get<2>(failed).host()), contract_violation);
}

[[= stage]] std::tuple<int, std::uint8_t, double> spread(int x) { return {x / 2, std::uint8_t(x), x * 0.5}; }
[[= stage]] std::pair<int, int> fibonacci(int a, int b) { return {b, (a + b) % 1000}; }
[[= stage]] int difference(int a, int b) { return a - b; }
[[= stage]] std::pair<int, int> slopes(window<int, 1, 1> near) { return {near[0] - near[-1], near[1] - near[0]}; }

TEST_P(outputs, of_unzip_come_from_one_kernel_that_stores_no_tuple) {
  const auto [halves, bytes, reals] = run(numbers | step<spread>() | unzip());
  EXPECT_EQ(used.dispatches, 1U);
  EXPECT_EQ(used.bytes_written, count * 13U);
  EXPECT_EQ(values_of(halves), expected([](int x) { return x / 2; }));
  EXPECT_EQ(values_of(bytes), expected([](int x) { return std::uint8_t(x); }));
  EXPECT_EQ(values_of(reals), expected([](int x) { return x * 0.5; }));

  const auto [left, right] = run(unzip(numbers | step<slopes>()));
  EXPECT_EQ(values_of(left),
            generated(count, [&](int at) { return numbers.host()[at] - numbers.host()[std::max(at - 1, 0)]; }));
  EXPECT_EQ(right.host()[0], 37);
}

TEST_P(outputs, of_unzip_fuse_with_their_reader_and_go_round_a_repeat) {
  const auto fused = run(zip(numbers, numbers) | step<fibonacci>() | unzip() | step<difference>());
  EXPECT_EQ(used.dispatches, 1U);
  EXPECT_EQ(values_of(fused), expected([](int x) { return -x; }));

  for (const int trips : {0, 3}) {
    const auto [first, second] = run(zip(numbers, numbers) | repeat(trips, step<fibonacci>() | unzip()));
    EXPECT_EQ(values_of(first), expected([&](int x) { return trips == 0 ? x : 3 * x % 1000; }));
    EXPECT_EQ(values_of(second), expected([&](int x) { return trips == 0 ? x : 5 * x % 1000; }));
  }
}

[[= stage]] int noisy(int x, int factor) {
  if (x == 37) sheen::print("*");
  return x * factor;
}
[[= stage]] int negated(int x) { return -x; }

TEST_P(outputs, compute_a_value_that_is_used_twice_once) {
  const array<int> few(std::array{1, 37, 2});
  const auto times_computed = [&](const auto& work, const std::vector<int>& wanted) {
    testing::internal::CaptureStdout();
    EXPECT_EQ(values_of(run(work)), wanted);
    return std::ranges::count(testing::internal::GetCapturedStdout(), '*');
  };
  const auto twice = few | step<noisy>(2), thrice = few | step<noisy>(3);
  const auto in_one_kernel = [](auto a, auto b) { return zip(a, b | step<negated>()) | step<difference>(); };
  EXPECT_EQ(times_computed(in_one_kernel(twice, twice), {4, 148, 8}), 1);
  EXPECT_EQ(times_computed(in_one_kernel(twice, few | step<noisy>(2)), {4, 148, 8}), 1);
  EXPECT_EQ(times_computed(in_one_kernel(twice, thrice), {5, 185, 10}), 2);
  EXPECT_EQ(used.dispatches, 1U);

  EXPECT_EQ(times_computed(twice - sum(twice), {-78, -6, -76}), 1);
  EXPECT_EQ(times_computed(twice - sum(thrice), {-118, -46, -116}), 2);
  EXPECT_EQ(used.dispatches, 2U) << "values that differ stay fused";

  const auto looped = few | repeat(3, step<noisy>(1));
  EXPECT_EQ(times_computed(looped + looped, {2, 74, 4}), 3);
  EXPECT_EQ(times_computed(looped + (few | repeat(3, step<noisy>(2))), {9, 333, 18}), 4);
}

TEST_P(outputs, leave_a_shared_value_as_it_is_for_its_other_reader) {
  const auto shared = numbers | step<negated>() | step<negated>();
  const auto updated = shared | step<tally>(300).over<2>(4) | elements<0>();
  EXPECT_EQ(values_of(run(zip(updated, shared) | step<difference>())), std::vector(count, 1));
}

}  // namespace
