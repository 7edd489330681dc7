// The balancer, with processors whose times are simulated.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>
#include <vector>

#include "runtime/streams/balancer.hpp"

namespace streaming {

struct simulated_stream {
  struct job {
    std::size_t processor, bytes;
    int number;
  };

  std::size_t processors;
  std::function<double(const job&)> seconds_for;
  std::function<std::size_t(int number)> bytes_of = [](int) { return 1 << 20; };

  /// The time until all the items have left in order, from a source and to a sink that take none.
  [[nodiscard]] double time_for(int count) const {
    sheen::detail::balancer shares(processors);
    const int most_under_way = static_cast<int>(sheen::detail::balancer::window * processors);
    std::vector<double> free_at(processors);
    std::multimap<double, job> running;
    std::vector<int> waiting;
    std::set<int> done;
    double now = 0;
    for (int emitted = 0, retired = 0; retired < count;) {
      while (emitted < std::min(count, retired + most_under_way)) waiting.push_back(emitted++);
      std::vector<std::size_t> sizes(waiting.size());
      std::ranges::transform(waiting, sizes.begin(), bytes_of);
      std::vector<int> left;
      for (std::size_t at = 0; const auto taker : shares.assign(sizes, now)) {
        const job next{.processor = taker.value_or(0), .bytes = sizes[at], .number = waiting[at]};
        ++at;
        if (taker) {
          free_at[*taker] = std::max(free_at[*taker], now) + seconds_for(next);
          running.emplace(free_at[*taker], next);
        } else {
          left.push_back(next.number);
        }
      }
      waiting = left;

      if (running.empty()) throw std::logic_error("items wait, and no processor has one");
      const auto first = running.extract(running.begin());
      now = first.key();
      shares.finished(first.mapped().processor, first.mapped().bytes, now);
      done.insert(first.mapped().number);
      while (done.erase(retired) != 0) ++retired;
    }
    return now;
  }
};

TEST(balance, adds_up_the_speeds_of_the_processors) {
  for (const std::vector<double>& seconds : {std::vector<double>{1, 1}, {3, 1}, {1, 10}, {1, 2, 4, 8}, {5, 5, 1}}) {
    double speed = 0;
    for (const double each : seconds) speed += 1 / each;
    const simulated_stream stream{seconds.size(), [&](const auto& job) { return seconds[job.processor]; }};
    EXPECT_LT(stream.time_for(2000), 1.03 * 2000 / speed) << testing::PrintToString(seconds);
  }
}

TEST(balance, does_not_wait_for_a_processor_that_is_far_slower) {
  const simulated_stream stream{2, [](const auto& job) { return job.processor == 0 ? 60 : 1; }};
  EXPECT_LT(stream.time_for(8000), 1.03 * 8000);
}

TEST(balance, does_not_hold_compiling_its_kernels_against_a_processor) {
  bool compiled = false;
  const simulated_stream stream{2, [&](const auto& job) {
                                  return job.processor == 1 ? 50 : std::exchange(compiled, true) ? 1 : 1000;
                                }};
  EXPECT_LT(stream.time_for(2000), 1000 + (1.1 * 2000));
}

TEST(balance, returns_to_a_processor_that_has_recovered) {
  const simulated_stream stream{2, [](const auto& job) { return job.processor == 1 && job.number < 100 ? 25 : 1; }};
  EXPECT_LT(stream.time_for(12'000), 0.7 * 12'000);
}

TEST(balance, gives_each_size_to_the_processor_that_is_better_at_it) {
  // Like a GPU, the first is quick but has a dear launch. Alone, it would take 1,100 for each ten items.
  const simulated_stream stream{2,
                                [](const auto& job) {
                                  const double units = static_cast<double>(job.bytes) / 4096;
                                  return job.processor == 0 ? 100 + (units / 100) : units;
                                },
                                [](int number) { return number % 10 == 0 ? 10'000 * 4096 : 4096; }};
  EXPECT_LT(stream.time_for(10'000), 1.25 * 1000 * 200);
}

}  // namespace streaming
