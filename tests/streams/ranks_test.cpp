// Every rank runs each of these tests. ranks_test.sh starts them.
#include <sheen/mpi.hpp>

#include <atomic>
#include <csignal>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

#include "steps.hpp"
#include "support/interposer.hpp"

namespace streaming {
namespace {

int rank_in(MPI_Comm group) {
  int rank = 0;
  MPI_Comm_rank(group, &rank);
  return rank;
}

[[= stage]] int pick(sheen::index<1> at, std::span<const int> from) pre(at.x < 100) { return from[at.x]; }

struct padded {
  char amount;
  int factor;
};

[[= stage]] int add_padded(int x, padded value, std::span<const padded> table) {
  return x + (value.amount * table.back().factor);
}

/// The memory that drivers have mapped, and whether MPI has been given any of it.
std::vector<std::span<const std::byte>> mapped;
std::mutex mapped_mutex;
std::atomic<bool> mpi_got_mapped = false;

void note_given(const void* bytes) {
  const std::scoped_lock lock(mapped_mutex);
  for (const auto each : mapped) {
    if (std::less_equal()(static_cast<const void*>(each.data()), bytes) &&
        std::less()(bytes, static_cast<const void*>(each.data() + each.size())))
      mpi_got_mapped = true;
  }
}

}  // namespace

// MPI's profiling interface lets a program stand in front of its functions.
extern "C" int MPI_Send(const void* bytes, int count, MPI_Datatype type, int peer, int tag, MPI_Comm group) {
  note_given(bytes);
  return PMPI_Send(bytes, count, type, peer, tag, group);
}

extern "C" int MPI_Recv(void* bytes, int count, MPI_Datatype type, int peer, int tag, MPI_Comm group,
                        MPI_Status* status) {
  note_given(bytes);
  return PMPI_Recv(bytes, count, type, peer, tag, group, status);
}

namespace {

class ranks : public testing::Test {
 protected:
  /// Each rank calls its own function before each item.
  auto one_stage(const std::function<void()>& before = [] {}) {
    const auto extent = [before](int size) {
      before();
      return size;
    };
    const hook record = [this](int number) { received.push_back(number); };
    return step<numbers>(endless, 100, nothing) | step<add_last>(array<int>(std::vector{1})).over(extent) |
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
  // Only on rank 1 does the result reach an index that the stage's precondition forbids.
  const auto extent = [this](int size) { return rank == 1 ? size + 1 : size; };
  const hook record = [this](int number) { received.push_back(number); };
  const std::string message =
      failure_of(step<numbers>(endless, 100, nothing) | step<pick>().over(extent) | step<receive>(0, record));
  EXPECT_TRUE(message.starts_with("sheen: rank 1 failed: ")) << message;
  EXPECT_TRUE(contains(message, "at.x < 100"));
  EXPECT_TRUE(are_first(received, int(received.size())));
}

TEST_F(ranks, all_get_the_cause_when_one_throws_in_mid_stream) {
  std::atomic<int> calls = 0;
  const auto fail_on_last = [&] {
    if (rank == 2 && ++calls > 2) throw std::runtime_error("no room in Zürich");
  };
  EXPECT_EQ(failure_of(one_stage(fail_on_last)), "sheen: rank 2 failed: no room in Zürich");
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
  EXPECT_EQ(rank == 2 ? failure_of(one_stage()) : failure_of(five_steps(1, 1, nothing, nothing, nothing, received)),
            std::string(rank == 2 ? "sheen: " : "sheen: rank 2 failed: ") +
                "every rank must run the same chain, but this one has 'numbers | add_last | receive' and rank 0 has "
                "another, 'numbers | add | visit | add | receive'");
}

TEST_F(ranks, refuse_different_arguments_but_not_different_padding) {
  const auto make = [&](char amount, int factor) {
    padded made;
    std::memset(&made, rank, sizeof made);
    made.amount = amount;
    made.factor = factor;
    return made;
  };
  const auto stream = [&](char amount, int factor, int size, int count) {
    array<padded> table(size);
    table.edit().back() = make(0, factor);
    return step<numbers>(20, 10, nothing) | repeat(count, step<add_padded>(make(amount, 0), table)) |
           step<receive>(6, nothing);
  };
  constexpr int size = 200'000;
  EXPECT_TRUE(mpi::run(stream(2, 3, size, 1), own));

  const int off = rank == 2 ? 1 : 0;
  const std::string start = std::string(rank == 2 ? "sheen: " : "sheen: rank 2 failed: ") +
                            "every rank must bind the same arguments to its device steps, but those of '";
  for (const auto& each : {stream(2 + off, 3, size, 1), stream(2, 3 + off, size, 1), stream(2, 3, size - off, 1)}) {
    EXPECT_EQ(failure_of(each), start + "add_padded' differ from rank 0's");
  }
  EXPECT_EQ(failure_of(stream(2, 3, size, 1 + off)), start + "repeat' differ from rank 0's");
}

TEST_F(ranks, give_mpi_no_memory_that_a_driver_has_mapped) {
  interposer calls;
  std::map<VkDeviceMemory, VkDeviceSize> sizes;
  calls.replace<PFN_vkAllocateMemory>("vkAllocateMemory", [&](auto next, auto on, auto wanted, auto hooks, auto made) {
    const VkResult result = next(on, wanted, hooks, made);
    const std::scoped_lock lock(mapped_mutex);
    sizes[*made] = wanted->allocationSize;
    return result;
  });
  calls.replace<PFN_vkMapMemory>("vkMapMemory", [&](auto next, auto on, auto memory, auto... rest) {
    const VkResult result = next(on, memory, rest...);
    const std::scoped_lock lock(mapped_mutex);
    mapped.emplace_back(static_cast<std::byte*>(*rest...[3]), sizes[memory]);
    return result;
  });
  const device watched = device::open("vulkan");
  EXPECT_TRUE(mpi::run(five_steps(30, 1000, nothing, nothing, nothing, received), watched));
  EXPECT_FALSE(std::exchange(mapped, {}).empty());
  EXPECT_FALSE(mpi_got_mapped);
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
  mpi::run(one_stage([&] {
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
