// Every rank runs each of these tests. ranks_test.sh starts them.
#include <sheen/mpi.hpp>

#include <atomic>
#include <csignal>
#include <string>

#include "steps.hpp"

namespace streaming {
namespace {

int rank_in(MPI_Comm group) {
  int rank = 0;
  MPI_Comm_rank(group, &rank);
  return rank;
}

class ranks : public testing::Test {
 protected:
  /// Each rank binds its own amount, and calls its own function before each item.
  auto one_stage(int amount, const std::function<void()>& before = [] {}) {
    const auto extent = [before](int size) {
      before();
      return size;
    };
    const hook record = [this](int number) { received.push_back(number); };
    return step<numbers>(endless, 100, nothing) | step<add_last>(array<int>(std::vector{amount})).over(extent) |
           step<receive>(1, record);
  }

  template <class Stream> std::string failure_of(const Stream& stream) {
    return message_of<error>([&] { return mpi::run(stream, own); });
  }

  static constexpr int endless = 1'000'000;
  const int rank = rank_in(MPI_COMM_WORLD);
  const device own = device::open(rank == 1 ? "vulkan" : "cpu");
  std::vector<int> received;
};

TEST_F(ranks, share_the_device_stages_and_leave_the_host_steps_to_the_first) {
  int host_calls = 0;
  const hook in_source = [&](int) { ++host_calls; };
  EXPECT_TRUE(mpi::run(five_steps(200, 1000, in_source, nothing, nothing, received), own));
  EXPECT_TRUE(are_first(received, rank == 0 ? 200 : 0));
  EXPECT_EQ(host_calls, rank == 0 ? 200 : 0);

  int dispatches = static_cast<int>(own.counters().dispatches);
  EXPECT_GT(dispatches, 0);
  MPI_Allreduce(MPI_IN_PLACE, &dispatches, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  EXPECT_EQ(dispatches, 2 * 200);
}

TEST_F(ranks, carry_items_that_are_empty_of_changing_sizes_or_larger_than_a_message) {
  for (const auto& [count, size] : {std::pair(0, 1), {9, 0}, {100, -1}, {4, 1'100'000}}) {
    received.clear();
    EXPECT_TRUE(mpi::run(five_steps(count, size, nothing, nothing, nothing, received), own));
    EXPECT_TRUE(are_first(received, rank == 0 ? count : 0)) << size;
  }
}

TEST_F(ranks, all_get_the_cause_when_a_stage_fails_on_one) {
  const std::string message = failure_of(one_stage(rank == 1 ? 0 : 1));
  EXPECT_TRUE(message.starts_with("sheen: rank 1 failed: ")) << message;
  EXPECT_TRUE(contains(message, "amounts.back() > 0"));
  EXPECT_TRUE(are_first(received, int(received.size())));
}

TEST_F(ranks, all_get_the_cause_when_one_throws_in_mid_stream) {
  std::atomic<int> calls = 0;
  const auto fail_on_last = [&] {
    if (rank == 2 && ++calls > 2) throw std::runtime_error("no room in Zürich");
  };
  EXPECT_EQ(failure_of(one_stage(1, fail_on_last)), "sheen: rank 2 failed: no room in Zürich");
  EXPECT_TRUE(are_first(received, int(received.size())));
}

TEST_F(ranks, all_get_the_cause_when_the_sink_throws_and_the_first_keeps_its_exception) {
  const auto stream = five_steps(endless, 10, nothing, nothing, throw_at(20, "disk full"), received);
  EXPECT_EQ(message_of<std::runtime_error>([&] { return mpi::run(stream, own); }),
            rank == 0 ? "disk full" : "sheen: rank 0 failed: disk full");
  EXPECT_TRUE(are_first(received, rank == 0 ? 20 : 0));
}

TEST_F(ranks, all_stop_when_the_first_is_stopped) {
  std::stop_source stop;
  const auto in_sink = [&](int number) {
    if (number == 20) stop.request_stop();
  };
  EXPECT_FALSE(
      mpi::run(five_steps(endless, 10, nothing, nothing, in_sink, received), own, MPI_COMM_WORLD, stop.get_token()));
  EXPECT_TRUE(are_first(received, rank == 0 ? 21 : 0));
}

TEST_F(ranks, refuse_different_chains) {
  EXPECT_EQ(rank == 2 ? failure_of(one_stage(1)) : failure_of(five_steps(1, 1, nothing, nothing, nothing, received)),
            std::string(rank == 2 ? "sheen: " : "sheen: rank 2 failed: ") +
                "every rank must run the same chain, but this one has 'numbers | add_last | receive' and rank 0 has "
                "another, 'numbers | add | visit | add | receive'");
}

TEST_F(ranks, run_apart_in_smaller_communicators_even_of_one) {
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, std::min(rank, 1), 0, &part);
  const auto stream = five_steps(30, -1, nothing, nothing, nothing, received);
  EXPECT_TRUE(mpi::run(stream, own, part));
  EXPECT_TRUE(are_first(received, rank_in(part) == 0 ? 30 : 0));
  MPI_Comm_free(&part);
  EXPECT_TRUE(contains(message_of<error>([&] { return mpi::run(stream, own, part); }), "needs a communicator"));
}

// It ends the job, so ranks_test.sh runs it by name, in a job of its own.
TEST_F(ranks, DISABLED_one_is_killed) {
  mpi::run(one_stage(1,
                     [&] {
                       if (rank == 2) std::raise(SIGKILL);
                     }),
           own);
}

class job : public testing::Environment {
  void SetUp() override {
    expect_refusal();
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
  }

  void TearDown() override {
    MPI_Finalize();
    expect_refusal();
  }

  static void expect_refusal() {
    std::vector<int> received;
    const auto stream = five_steps(1, 1, nothing, nothing, nothing, received);
    EXPECT_TRUE(contains(message_of<error>([&] { return mpi::run(stream, device::open("cpu")); }),
                         "between MPI_Init_thread with MPI_THREAD_MULTIPLE and MPI_Finalize"));
  }
};

const auto* const whole_job = testing::AddGlobalTestEnvironment(new job);

}  // namespace
}  // namespace streaming
