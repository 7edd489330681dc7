// Cancelling a stream, on one device and on two.
#pragma once

#include <atomic>
#include <memory>
#include <stop_token>

#include "steps.hpp"

namespace streaming {

class stopping : public testing::TestWithParam<int> {
 protected:
  bool run(int count, const hook& in_source, const hook& in_worker, const hook& in_sink) {
    const auto stream = five_steps(count, -1, in_source, in_worker, in_sink, received);
    return GetParam() == 1 ? stream.run(vulkan, stop.get_token())
                           : stream.run({vulkan, device::open("cpu")}, stop.get_token());
  }

  hook stop_at(int last) {
    return [this, last](int number) {
      if (number == last) stop.request_stop();
    };
  }

  static constexpr int endless = 1'000'000;
  const device vulkan = device::open("vulkan");
  std::stop_source stop;
  std::vector<int> received;
};

INSTANTIATE_TEST_SUITE_P(, stopping, testing::Values(1, 2), testing::PrintToStringParamName());

TEST_P(stopping, from_the_sink_ends_with_that_item_and_leaves_the_devices_usable) {
  EXPECT_FALSE(run(endless, nothing, nothing, stop_at(20)));
  EXPECT_TRUE(are_first(received, 21));

  received.clear();
  stop = {};
  EXPECT_TRUE(run(30, nothing, nothing, nothing));
  EXPECT_TRUE(are_first(received, 30));
}

TEST_P(stopping, from_the_source_does_not_resume_it) {
  int last_started = 0;
  const auto in_source = [&](int number) { stop_at(50)(last_started = number); };
  EXPECT_FALSE(run(endless, in_source, nothing, nothing));
  EXPECT_EQ(last_started, 50);
  EXPECT_TRUE(are_first(received, int(received.size())));
}

TEST_P(stopping, from_another_thread_drops_the_items_that_wait) {
  std::atomic<bool> in_sink = false;
  std::atomic<int> visited = 0;
  std::atomic<bool> stopped = false;
  const std::jthread other([&] {
    wait_until([&] { return in_sink && visited > 5; });
    stop.request_stop();
    stopped = true;
  });
  const auto hold = [&](int) {
    in_sink = true;
    wait_until([&] { return stopped.load(); });
  };
  EXPECT_FALSE(run(endless, nothing, [&](int) { ++visited; }, hold));
  EXPECT_TRUE(are_first(received, 1));
}

TEST_P(stopping, beforehand_runs_nothing) {
  stop.request_stop();
  EXPECT_FALSE(run(endless, throw_at(0, "the source ran"), nothing, nothing));
  EXPECT_EQ(vulkan.counters().dispatches, 0U);
}

TEST_P(stopping, does_not_hide_a_failure) {
  const auto stop_and_throw = [&](int number) {
    stop_at(5)(number);
    throw_at(5, "worker")(number);
  };
  EXPECT_EQ(message_of<std::runtime_error>([&] { run(endless, nothing, stop_and_throw, nothing); }), "worker");
}

TEST(stop_token, frees_the_source_and_every_tag_on_the_default_device) {
  using counted = std::pair<array<int>, std::shared_ptr<int>>;
  const auto forever = [][[= source]](std::shared_ptr<int> owned) -> std::generator<counted> {
    while (true) co_yield {array<int>(3), owned};
  };
  const auto halt = [][[= sink]](const array<int>&, std::stop_source own) { own.request_stop(); };
  const auto owned = std::make_shared<int>();
  const std::stop_source stop;
  const auto stream = step(forever, owned) | step<add>(1) | step(halt, stop);
  const long owners = owned.use_count();
  EXPECT_FALSE(stream.run(stop.get_token()));
  EXPECT_EQ(owned.use_count(), owners);
}

}  // namespace streaming
