// Several threads on one device. `./dev races` runs these under ThreadSanitizer.
#pragma once

#ifdef __SANITIZE_THREAD__
#include <oneapi/tbb/global_control.h>
#endif

#include <latch>

#include "steps.hpp"
#include "support/every_device.hpp"

namespace streaming {

#ifdef __SANITIZE_THREAD__
// The sanitizer cannot see how oneTBB hands out tasks, so each loop of the CPU back end stays on its caller's thread.
inline const tbb::global_control no_workers(tbb::global_control::max_allowed_parallelism, 1);
#endif

class threads : public on_every_device {
 protected:
  static void at_once(const hook& work) {
    constexpr int count = 4;
    std::latch start(count);
    std::vector<std::jthread> running;
    for (int number = 0; number < count; ++number) {
      running.emplace_back([&, number] {
        start.arrive_and_wait();
        work(number);
      });
    }
  }

  static constexpr int size = 20'000;
};

INSTANTIATE_TEST_SUITE_P(, threads, every_setup(), setup_name);

TEST_P(threads, run_streams_of_their_own) {
  at_once([&](int thread) {
    std::vector<int> received;
    five_steps(15, thread % 2 == 0 ? size : -1, nothing, nothing, nothing, received).run(target);
    EXPECT_TRUE(are_first(received, 15));
  });
}

TEST_P(threads, share_a_chain_and_its_arrays_and_edit_their_copies) {
  const array<int> unread = (array<int>(size) | step<add>(1)).run(target);
  const auto shared = unread | repeat(3, step<add_last>(array<int>(std::vector{2})));
  at_once([&](int thread) {
    for (int turn = 0; turn < 8; ++turn) {
      array<int> own = turn % 2 == 0 ? shared.run(target) : unread;
      own.edit()[0] = thread;
      own = (std::move(own) | step<add>(10)).run(target);
      if (turn == thread) target.wait();
      EXPECT_EQ(own.host().front(), thread + 10);
      EXPECT_EQ(own.host().back(), turn % 2 == 0 ? 17 : 11);
    }
  });
  EXPECT_EQ(std::ranges::count(unread.host(), 1), size);
  EXPECT_EQ(target.counters().dispatches, 1U + (4 * ((4 * 3) + 8)));
}

TEST_P(threads, get_only_their_own_violations) {
  at_once([&](int thread) {
    for (int turn = 0; turn < 8; ++turn) {
      const int amount = (thread + turn) % 3;
      const auto result =
          (array<int>(size) | step<add_last>(array<int>(std::vector{amount})) | step<add>(1)).run(target);
      if (amount == 0) {
        EXPECT_THROW(static_cast<void>(result.host()), contract_violation);
      } else {
        EXPECT_EQ(result.host().back(), amount + 1);
      }
    }
  });
}

}  // namespace streaming
