// A stream over a list of devices. balance.hpp tests how its items are shared out.
#pragma once

#include <atomic>

#include "steps.hpp"
#include "support/every_device.hpp"

namespace streaming {

class several_devices : public on_every_device {
 protected:
  const device processor = device::open("cpu");
  std::vector<int> received;
};

INSTANTIATE_TEST_SUITE_P(, several_devices, testing::Values("vulkan", "staged"), setup_name);

TEST_P(several_devices, share_the_items_and_keep_their_order) {
  for (const std::vector<device>& list : {std::vector{target, processor}, {processor, target}}) {
    const device_counters before[] = {list[0].counters(), list[1].counters()};
    received.clear();
    EXPECT_TRUE(five_steps(150, 1000, nothing, nothing, nothing, received).run(list));
    EXPECT_TRUE(are_first(received, 150));
    const auto first = (list[0].counters() - before[0]).dispatches,
               second = (list[1].counters() - before[1]).dispatches;
    EXPECT_EQ(first + second, 2 * 150U);
    EXPECT_GT(std::min(first, second), 0U);
  }
}

TEST_P(several_devices, carry_items_of_changing_sizes) {
  for (const int count : {0, 1, 100}) {
    received.clear();
    EXPECT_TRUE(five_steps(count, -1, nothing, nothing, nothing, received).run({target, processor, target}));
    EXPECT_TRUE(are_first(received, count)) << count;
  }
}

TEST_P(several_devices, run_only_so_far_ahead) {
  constexpr int most_in_flight = 1 + (2 * 8) + 3 + (2 * 8) + 1;
  std::atomic<int> started = 0, finished = 0;
  const auto in_source = [&](int number) {
    EXPECT_LT(number - finished, most_in_flight);
    ++started;
  };
  const auto in_sink = [&](int number) {
    if (number == 0) wait_until([&] { return started == most_in_flight; });
    ++finished;
  };
  five_steps(100, 3, in_source, nothing, in_sink, received).run({target, processor});
  EXPECT_TRUE(are_first(received, 100));
}

TEST_P(several_devices, each_get_a_bound_array_that_one_of_them_holds) {
  const array<int> amounts = (array<int>(std::vector{2, 6}) | step<add>(1)).run(target);
  const hook record = [&](int number) { received.push_back(number); };
  (step<numbers>(40, 5, nothing) | step<add_last>(amounts) | step<receive>(7, record)).run({target, processor});
  EXPECT_TRUE(are_first(received, 40));
  EXPECT_GT(processor.counters().dispatches, 0U);
}

TEST_P(several_devices, end_at_the_first_item_that_fails) {
  for (const int failing : {0, 1, 50}) {
    received.clear();
    const auto stream = five_steps(1'000'000, -1, nothing, throw_at(failing, "worker"), nothing, received);
    EXPECT_EQ(message_of<std::runtime_error>([&] { stream.run({target, processor}); }), "worker");
    EXPECT_TRUE(are_first(received, failing));
  }
}

TEST_P(several_devices, end_when_one_is_lost) {
  driver.failing = fault::submit_loses_device;
  const auto stream = five_steps(1'000'000, 100, nothing, nothing, nothing, received);
  EXPECT_TRUE(contains(message_of<error>([&] { stream.run({processor, target}); }), "ErrorDeviceLost"));
  EXPECT_TRUE(are_first(received, int(received.size())));
}

TEST(device_list, must_not_be_empty) {
  std::vector<int> received;
  const auto stream = five_steps(1, 1, nothing, nothing, nothing, received);
  EXPECT_TRUE(contains(message_of<error>([&] { stream.run(std::vector<device>()); }), "needs at least one device"));
}

}  // namespace streaming
