// What a violation says, where it surfaces, and that nothing goes wrong after it.
#pragma once

#include <thread>

#include "violations.hpp"

namespace contracts_test {

inline constexpr unsigned line_of_gain = __LINE__ + 1;
[[= stage]] inline std::uint8_t amplify(window<std::uint8_t, 1> w, int gain) pre(gain > 0) post(r : r != 200) {
  return static_cast<std::uint8_t>(w[0, 0] * gain + (w[-1, -1] & 0));
}

[[= stage]] inline int positive(int x) pre(x > 0) { return x; }
[[= stage]] inline int decrement(int x) { return x - 1; }

/// It would read gigabytes away for the value that `positive` refuses, and never stop for an odd one.
[[= stage]] inline int trusting(sheen::index<1> at, std::span<const int> all) {
  unsigned steps = 0;
  for (unsigned i = all[at.x]; i != 0; i -= 2) steps += i;
  return all[all[at.x]] + static_cast<int>(steps);
}

inline unsigned halvings(unsigned n) {
  unsigned count = 0;
  for (; n != 1; n = n % 2 == 0 ? n / 2 : (3 * n) + 1) ++count;
  return count;
}

inline int within(int i, int size) pre(i >= 0 && i < size) { return i; }

/// Each check guards something that would take the device down.
[[= stage]] inline int guarded(int x, std::span<const int> table) {
  static constexpr int squares[] = {0, 1, 4, 9};
  int local[4] = {};
  unsigned total = halvings(7U + (x & 1));
  contract_assert(x != 0);
  total += halvings(x & 3) + (100 / x);
  const int i = within(x, int(table.size()));
  local[i] = table[i];
  for (int k = i; k != 3; k = within(table[k] + 1, 4)) total += local[k];
  return static_cast<int>(total) + squares[i];
}

[[= source]] inline std::vector<array<int>> items(std::vector<array<int>> all) { return all; }
[[= sink]] inline void keep(const array<int>& item, std::vector<int>& kept) { kept.push_back(item.host()[0]); }

TEST_P(stages, name_the_place_the_predicate_and_the_element) {
  std::vector<std::uint8_t> pixels(301 * 203, 1);
  pixels[(200 * 203) + 7] = pixels[(150 * 203) + 102] = pixels[(150 * 203) + 101] = 100;
  const array<std::uint8_t, 2> image(pixels, 301, 203);
  const auto found = violation_of((image | step<amplify>(2)).run(target));
  ASSERT_TRUE(found);
  EXPECT_EQ(found->what(), "sheen: reports.hpp:" + std::to_string(line_of_gain) +
                               ": postcondition 'r != 200' failed at element 30551 [150, 101] of kernel 'amplify'");
  EXPECT_EQ(found->file(), "reports.hpp");
  EXPECT_EQ(found->line(), line_of_gain);
  EXPECT_EQ(found->kind(), check_kind::postcondition);
  EXPECT_EQ(failure_of((image | step<amplify>(0)).run(target)), "gain > 0 @ 0");
  EXPECT_EQ(values_of((image | step<amplify>(1)).run(target)), pixels);
}

TEST_P(stages, report_the_lowest_element_wherever_it_lies) {
  const int count = 100'003;
  for (const int lowest : {0, 1, 3, 4, 511, 512, 16384, 70'001, count - 2}) {
    const array<int> input = with(count, 5, {{count - 1, -1}, {lowest + 1, -1}, {lowest, 1}});
    EXPECT_EQ(failure_of((input | step<positive>() | step<decrement>() | step<positive>()).run(target)),
              "x > 0 @ " + std::to_string(lowest));
  }
  EXPECT_EQ(failure_of((array<int>() | step<positive>()).run(target)), "none");
}

TEST_P(stages, do_not_go_on_to_what_a_check_guards) {
  const array<int> table(std::array{0, 1, 2, 0});
  const auto run = [&](int x, const array<int>& bound) {
    return (with(300, 1, {{77, x}}) | step<guarded>(bound)).run(target);
  };
  EXPECT_EQ(failure_of(run(0, table)), "x != 0 @ 77");
  EXPECT_EQ(failure_of(run(1'000'000'001, table)), "i >= 0 && i < size @ 77");
  EXPECT_EQ(failure_of(run(-999'999'999, table)), "i >= 0 && i < size @ 77");
  EXPECT_EQ(failure_of(run(1, array<int>(std::array{0, 900'000'000, 0, 0}))), "i >= 0 && i < size @ 0");
  EXPECT_EQ(failure_of(run(1, array<int>())), "i >= 0 && i < size @ 0");
  EXPECT_EQ(values_of(run(2, table))[77], guarded(2, table.host()));
}

TEST_P(stages, fail_all_that_is_computed_from_a_failed_result) {
  const array<int> input = with(5000, 2, {{4000, -999'999'999}});
  const array<int> failed = (input | step<positive>()).run(target);
  const array<int> sound = (with(5000, 2) | step<positive>()).run(target);
  const array<int> gathered = (failed | step<trusting>()).run(target);
  const array<int> bound = (with(10, 1) | step<guarded>(gathered)).run(target);
  const array<int> beside = (sound | step<trusting>()).run(target);
  EXPECT_EQ(values_of(beside), std::vector(5000, 4));
  for (const array<int>& each : {bound, gathered, failed, failed}) EXPECT_EQ(failure_of(each), "x > 0 @ 4000");
  EXPECT_EQ(failure_of((failed | step<trusting>()).run(target)), "x > 0 @ 4000");
  EXPECT_NO_THROW(target.wait());
  array<int> copy = failed;
  EXPECT_THROW(static_cast<void>(copy.edit()), contract_violation);
  copy = (input | step<positive>()).run(target);
  EXPECT_THROW(static_cast<void>(copy.edit()), contract_violation);
}

TEST_P(stages, pass_a_violation_to_another_device) {
  for (const char* id : {"cpu", "vulkan"}) {
    const array<int> failed = (with(9, 2, {{3, -999'999'999}}) | step<positive>()).run(target);
    // A simulated driver has one device.
    const device other = device::open(GetParam() == "staged" ? "cpu" : id);
    EXPECT_EQ(failure_of((failed | step<trusting>()).run(other)), "x > 0 @ 3");
  }
}

TEST_P(stages, report_the_first_failure_of_a_repeat) {
  const auto count_down = [&](int trips) {
    return (with(40, 900, {{30, 700}, {2, 701}}) | repeat(trips, step<positive>() | step<decrement>())).run(target);
  };
  EXPECT_EQ(values_of(count_down(700))[30], 0);
  EXPECT_EQ(failure_of(count_down(1000)), "x > 0 @ 30");
}

TEST_P(stages, end_a_stream_at_the_item_that_fails) {
  std::vector<int> kept;
  const std::vector all{with(9, 1), with(9, 2), with(9, 3, {{8, 0}}), with(9, 4, {{1, 0}}), with(9, 5)};
  EXPECT_TRUE(contains(message_of<contract_violation>(
                           [&] { (step<items>(all) | step<positive>() | step<keep>(std::ref(kept))).run(target); }),
                       "precondition 'x > 0' failed at element 8"));
  EXPECT_EQ(kept, (std::vector{1, 2}));
}

TEST_P(stages, keep_the_violations_of_threads_apart) {
  std::vector<std::jthread> threads;
  for (int own = 0; own < 4; ++own) {
    threads.emplace_back([this, own] {
      for (int round = 0; round < 20; ++round) {
        const array<int> checked = (with(100, 2, {{own + round, round % 2 * 2}}) | step<positive>()).run(target);
        EXPECT_EQ(failure_of((checked | step<trusting>()).run(target)),
                  round % 2 == 1 ? "none" : "x > 0 @ " + std::to_string(own + round));
      }
    });
  }
}

}  // namespace contracts_test
