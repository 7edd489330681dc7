// When devices close and are opened again, and when their memory is given back.
#include <gtest/gtest.h>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <memory>
#include <string>

#include <sheen/error.hpp>

#include "glsl_kernel.hpp"
#include "runtime/backend.hpp"
#include "support/checks.hpp"
#include "support/every_device.hpp"
#include "support/scoped_variable.hpp"

namespace sheen::test {
namespace {

class lifetime : public on_every_device {
 protected:
  adding_kernel add;
};

INSTANTIATE_TEST_SUITE_P(, lifetime, testing::Values("vulkan", "staged"), setup_name);

TEST_P(lifetime, of_a_device_follows_its_results_and_not_its_inputs) {
  const array<int> small(counting(10)), large(counting(100'000)), foreign = add.run(target, small, 0);
  for (const array<int>& input : {small, large, foreign}) {
    std::weak_ptr<detail::backend> opened;
    array<int> result;
    {
      const device passing = device::open("vulkan");
      opened = detail::access::unwrap(passing);
      result = add.run(passing, input, 1);
    }
    EXPECT_TRUE(values_of(result) == counting(int(input.size()), 1));
    EXPECT_FALSE(opened.expired());
    result = {};
    EXPECT_TRUE(opened.expired());
    EXPECT_TRUE(values_of(input) == counting(int(input.size())));
  }
}

// Each of these has a process of its own, whose status says whether all went well.
// NOLINTBEGIN(concurrency-mt-unsafe)
void expect_success_of(bool (*scenario)()) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::exit(scenario() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(default_device, is_opened_again_after_it_is_lost) {
  expect_success_of([] {
    setenv("SHEEN_DEVICE", "vulkan", 1);
    auto& driver = *new simulated_driver;  // The default device outlives it otherwise.
    static const adding_kernel add;
    const array<int> input(counting(10));
    const device lost = device::open();
    driver.failing = fault::submit_loses_device;
    const std::string failure = message_of<error>([&] { return add.run(device::open(), input, 1); });
    driver.failing = fault::none;
    return failure.contains("ErrorDeviceLost") && detail::access::unwrap(input).holder() == nullptr &&
           values_of(add.run(device::open(), input, 1)) == counting(10, 1);
  });
}

TEST(host_memory, that_runs_out_is_taken_from_the_idle_pools) {
  expect_success_of([] {
    constexpr std::size_t size = 200 << 20;
    const device cpu = device::open("cpu");
    static_cast<void>(detail::access::unwrap(cpu)->allocate(size));
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t most = (pages * sysconf(_SC_PAGESIZE)) + (size / 2);
    const rlimit limit{most, most};
    if (setrlimit(RLIMIT_AS, &limit) != 0) return false;
    const detail::untyped_array fits(detail::shape_of(size), 1);
    return message_of<error>([] { return array<char>(size); }).contains("out of host memory");
  });
}

TEST(forked_child, exits_and_is_refused_its_parents_devices) {
  // The layer's own static objects wait for its threads.
  const scoped_variable without_layer("SHEEN_TEST_VALIDATION", "0");
  expect_success_of([] {
    static const adding_kernel add;
    const device inherited = device::open("vulkan");
    const array<int> unfinished = add.run(inherited, array<int>(1 << 22), 1, 50);
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      return message_of<error>([&] { return add.run(inherited, array<int>(3), 1); }).contains("forked from") &&
             message_of<error>([&] { return unfinished.host(); }).contains("forked from");
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0 && unfinished.host().back() == 50;
  });
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace
}  // namespace sheen::test
