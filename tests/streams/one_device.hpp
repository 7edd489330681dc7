// Order, tags, workers, overlap, bounded memory and exceptions.
#pragma once

#include <atomic>
#include <memory>
#include <set>
#include <string>

#include "steps.hpp"
#include "support/every_device.hpp"

namespace streaming {

class streams : public on_every_device {
 protected:
  void run(int count, int size, const hook& in_source, const hook& in_worker, const hook& in_sink) {
    five_steps(count, size, in_source, in_worker, in_sink, received).run(target);
  }

  std::string failure_of(const hook& in_source, const hook& in_worker, const hook& in_sink) {
    return message_of<std::runtime_error>([&] { run(1'000'000, 20'000, in_source, in_worker, in_sink); });
  }

  [[nodiscard]] bool received_first(int count) const { return are_first(received, count); }

  static constexpr int most_in_flight = 1 + 2 + 3 + 2 + 1;
  std::vector<int> received;
};

INSTANTIATE_TEST_SUITE_P(, streams, every_setup(), setup_name);

TEST_P(streams, carry_items_of_changing_sizes) {
  for (const int count : {0, 1, 60}) {
    received.clear();
    run(count, -1, nothing, nothing, nothing);
    EXPECT_TRUE(received_first(count)) << count;
  }
}

TEST_P(streams, keep_source_order_when_workers_overtake) {
  std::array<std::atomic<bool>, 30> visited{};
  const auto last_of_each_three_first = [&](int number) {
    if (number % 3 != 2) wait_until([&] { return visited[number + 1].load(); });
    visited[number] = true;
  };
  run(30, 5, nothing, last_of_each_three_first, nothing);
  EXPECT_TRUE(received_first(30));
}

TEST_P(streams, overlap_all_their_parts_and_run_only_so_far_ahead) {
  std::atomic<int> started = 0, visited = 0, finished = 0;
  const auto in_source = [&](int number) {
    EXPECT_LT(number - finished, most_in_flight);
    ++started;
  };
  const auto in_sink = [&](int number) {
    if (number == 0) wait_until([&] { return started == most_in_flight && visited == most_in_flight; });
    ++finished;
  };
  run(200, 3, in_source, [&](int) { ++visited; }, in_sink);
  EXPECT_TRUE(received_first(200));
}

TEST_P(streams, reuse_a_bounded_ring_of_buffers) {
  std::set<const int*> seen;
  const auto note = [][[= sink]](const array<int>& values, std::set<const int*>& addresses) {
    addresses.insert(values.host().data());
  };
  (step<numbers>(400, 20'000, nothing) | step<add>(1) | step(note, std::ref(seen))).run(target);
  // Four items are in flight, each with a buffer on either side of the kernel, and two more if they are staged.
  EXPECT_LE(seen.size(), 8U);
  EXPECT_LE(driver.buffers_created, GetParam() == "staged" ? 16 : 8);
  if (GetParam() == "staged") {
    EXPECT_EQ(driver.copies, 800);
    EXPECT_EQ(driver.batches_of_queue[1], 400);
    EXPECT_EQ(driver.batches_of_queue[2], 400);
  }
}

TEST_P(streams, stop_at_an_exception_from_the_source) {
  EXPECT_EQ(failure_of(throw_at(20, "source"), nothing, nothing), "source");
  EXPECT_TRUE(received_first(20));
  received.clear();
  EXPECT_EQ(failure_of(throw_at(0, "at once"), nothing, nothing), "at once");
  EXPECT_TRUE(received.empty());
}

TEST_P(streams, stop_at_an_exception_from_a_host_stage) {
  EXPECT_EQ(failure_of(nothing, throw_at(20, "worker"), nothing), "worker");
  EXPECT_TRUE(received_first(20));
}

TEST_P(streams, stop_at_an_exception_from_the_sink_and_leave_the_device_usable) {
  int last_started = 0;
  EXPECT_EQ(failure_of([&](int number) { last_started = number; }, nothing, throw_at(20, "sink")), "sink");
  EXPECT_TRUE(received_first(20));
  EXPECT_LT(last_started, 20 + most_in_flight);

  received.clear();
  run(5, 20'000, nothing, nothing, nothing);
  EXPECT_TRUE(received_first(5));
}

TEST_P(streams, rethrow_the_exception_of_the_earliest_item_whatever_its_type) {
  std::atomic<bool> later_failed = false;
  const auto in_worker = [&](int number) {
    if (number == 4) {
      later_failed = true;
      throw std::runtime_error("later");
    }
  };
  const auto in_sink = [&](int number) {
    if (number != 2) return;
    wait_until([&] { return later_failed.load(); });
    throw 42;
  };
  EXPECT_THROW(run(100, 3, nothing, in_worker, in_sink), int);
  EXPECT_TRUE(received_first(2));
}

TEST_P(streams, report_a_lost_device) {
  if (on_cpu()) GTEST_SKIP() << "the processor is never lost";
  const auto lose = [&](int number) {
    if (number == 10) driver.failing = fault::submit_loses_device;
  };
  EXPECT_TRUE(contains(failure_of(nothing, nothing, lose), "failed with ErrorDeviceLost"));
  EXPECT_TRUE(received_first(int(received.size())));
  EXPECT_LE(received.size(), 10U + most_in_flight);
}

using owner = std::unique_ptr<std::string>;

[[= source]] inline std::generator<std::pair<array<int>, owner>> named(std::string_view prefix) {
  for (const int number : {1, 2}) {
    co_yield {array<int>(std::vector{number, 0}),
              std::make_unique<std::string>(std::string(prefix) + char('0' + number))};
  }
}

[[= host_stage]] inline array<int> first_only(const array<int>& values) { return array<int>(values.host().first(1)); }

[[= host_stage]] inline std::pair<array<int>, std::string> retag(std::pair<array<int>, owner> item) {
  return {std::move(item.first), *item.second + "!"};
}

[[= sink]] inline void describe(std::pair<array<int>, std::string> item, std::string& text) {
  text += item.second + testing::PrintToString(values_of(item.first));
}

TEST_P(streams, pass_tags_by_the_steps_that_do_not_ask_for_them) {
  std::string text;
  std::string prefix = "a name too long to be stored in place ";
  const auto stream = step<named>(prefix) | step<add>(1) | step<first_only>() | repeat(3, step<add>(10)) |
                      step<retag>() | step<describe>(std::ref(text));
  const std::string expected = prefix + "1!{ 32 }" + prefix + "2!{ 33 }";
  prefix.assign(prefix.size(), '?');
  stream.run(target);
  stream.run(target);
  EXPECT_EQ(text, expected + expected);
}

[[= source]] inline const std::vector<array<int>>& stored(const std::vector<array<int>>& items) { return items; }

[[= sink]] inline void collect(array<int> values, std::vector<array<int>>& kept) { kept.push_back(std::move(values)); }

TEST_P(streams, never_reuse_an_array_that_the_program_still_holds) {
  const auto items = generated(40, [](int number) { return array<int>(std::vector(20'000, number)); });
  std::vector<array<int>> kept;
  (step<stored>(std::cref(items)) | step<add>(1) | step<collect>(std::ref(kept))).run(target);
  ASSERT_EQ(kept.size(), items.size());
  for (int number = 0; number < 40; ++number) {
    EXPECT_EQ(std::ranges::count(items[number].host(), number), 20'000);
    EXPECT_EQ(std::ranges::count(kept[number].host(), number + 1), 20'000);
  }
}

[[ = sink, = unordered, = workers{2} ]] inline void receive_any(const numbered& item, const hook& action) {
  action(item.second);
}

TEST(stream, an_unordered_sink_takes_items_as_they_come_on_several_threads) {
  std::array<std::atomic<bool>, 3> arrived{};
  const hook hold_back_first = [&](int number) {
    if (number == 0) wait_until([&] { return arrived[1] && arrived[2]; });
  };
  const hook meet = [&](int number) {
    arrived[number] = true;
    wait_until([&] { return arrived[1] && arrived[2]; });
  };
  (step<numbers>(3, 1, nothing) | step<visit>(hold_back_first) | step<receive_any>(meet)).run(device::open("cpu"));
  EXPECT_TRUE(arrived[0]);
}

TEST(stream, reports_extents_that_do_not_fit_after_the_items_that_do) {
  const std::vector items{array<int>(3), array<int>(2), array<int>(1), array<int>(3)};
  std::vector<array<int>> kept;
  const auto stream = step<stored>(items) | step<add>(1).over(2) | step<collect>(std::ref(kept));
  EXPECT_TRUE(contains(message_of<error>([&] { stream.run(device::open("cpu")); }), "reads an input of only 1"));
  EXPECT_EQ(kept.size(), 2U);
}

}  // namespace streaming
