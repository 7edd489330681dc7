#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "glsl_kernel.hpp"
#include "support/checks.hpp"
#include "support/every_device.hpp"
#include "support/interposer.hpp"
#include "support/simulated_driver.hpp"
#include "support/validation.hpp"

namespace sheen::test {
namespace {

class vulkan : public on_every_device {
 protected:
  [[nodiscard]] bool staged() const { return target.info().kind == device_kind::discrete_gpu; }

  adding_kernel add;
};

INSTANTIATE_TEST_SUITE_P(, vulkan, testing::Values("vulkan", "non_coherent", "staged"), setup_name);

TEST_P(vulkan, computes_arrays_of_any_size) {
  for (const int count : {1, 2, 127, 128, 129, 61 * 128, (61 * 128) + 1, 100'003}) {
    EXPECT_EQ(values_of(add.run(target, array<int>(counting(count)), count)), counting(count, count)) << count;
  }
  EXPECT_EQ(driver.pipelines_created, 2) << "for arrays of whole segments, and for the others";
  EXPECT_EQ(driver.uncached_mappings, 0) << "the host reads such memory slowly";
}

TEST_P(vulkan, leaves_out_the_ends_that_a_launch_skips) {
  constexpr int count = 20'000;
  for (const auto& [before, after] : {std::pair(0, 6), {6, 0}, {130, 9000}, {9000, 11'000}}) {
    std::vector<int> expected = counting(count, 3);
    std::fill_n(expected.begin(), before, 0);
    std::fill_n(expected.rbegin(), after, 0);
    EXPECT_TRUE(values_of(add.run_on_part(target, array<int>(counting(count)), 3, before, after)) == expected)
        << before;
  }
}

TEST_P(vulkan, does_nothing_for_an_empty_array) {
  EXPECT_TRUE(add.run(target, {}, 1).empty());
  EXPECT_EQ(driver.submissions + driver.buffers_created, 0);
}

TEST_P(vulkan, passes_a_large_argument_block_in_a_buffer) {
  const adding_kernel spilling(true);
  EXPECT_EQ(values_of(spilling.run(target, array<int>(counting(20'001)), 3, 50)), counting(20'001, 150));
}

TEST_P(vulkan, moves_each_array_once_and_only_where_memory_is_not_shared) {
  const array<int> input(counting(100));
  const array<int> twice = add.run(target, add.run(target, input, 1), 1);
  const array<int> unread = add.run(target, input, 5);
  EXPECT_EQ(values_of(twice), counting(100, 2));
  EXPECT_EQ(twice.host().data(), twice.host().data());
  EXPECT_EQ(driver.copies, staged() ? 2 : 0);
}

TEST_P(vulkan, sees_an_edit_but_only_in_later_work) {
  array<int> data = add.run(target, array<int>(counting(50'000)), 1);
  const array<int> before = add.run(target, data, 1, 20);
  data.edit().back() = -5;
  const array<int> after = add.run(target, data, 1);
  EXPECT_EQ(values_of(before), counting(50'000, 21));
  EXPECT_EQ(after.host().front(), 2);
  EXPECT_EQ(after.host().back(), -4);
}

TEST_P(vulkan, repeats_between_two_buffers_in_few_submissions) {
  EXPECT_EQ(values_of(add.run(target, array<int>(counting(1000)), 1, 2000)), counting(1000, 2000));
  EXPECT_EQ(driver.dispatches, 2000);
  // A GPU has two that the host cannot read, beside the input and the result.
  EXPECT_LE(driver.buffers_created, target.info().kind == device_kind::software ? 2 : 4);
  EXPECT_LE(driver.submissions, 20);
}

TEST_P(vulkan, reuses_its_buffers_for_a_caller_that_never_waits) {
  for (int run = 0; run < 300; ++run) static_cast<void>(add.run(target, array<int>(counting(1000)), 1));
  target.wait();
  EXPECT_EQ(driver.dispatches, 300);
  EXPECT_LE(driver.buffers_created, 24);
}

TEST_P(vulkan, serves_several_threads) {
  const array<int> input(counting(3000));
  std::vector<std::jthread> threads;
  for (const int addend : {1, 2, 3, 4}) {
    threads.emplace_back([&, addend] {
      for (int run = 0; run < 30; ++run) {
        EXPECT_EQ(values_of(add.run(target, input, addend, 3)), counting(3000, 3 * addend));
      }
    });
  }
}

TEST_P(vulkan, takes_arrays_from_a_device_that_only_they_keep_open) {
  const array<int> foreign = add.run(device::open("vulkan"), array<int>(counting(10)), 1);
  EXPECT_EQ(values_of(add.run(target, foreign, 1)), counting(10, 2));
}

TEST_P(vulkan, reports_a_failure_from_then_on) {
  for (const fault kind : {fault::submit_loses_device, fault::submit_runs_out_of_memory, fault::wait_loses_device,
                           fault::wait_succeeds_on_lost_device}) {
    const device doomed = device::open("vulkan");
    const array<int> earlier = add.run(doomed, array<int>(counting(10)), 1);
    EXPECT_EQ(earlier.host().back(), 10);

    driver.failing = kind;
    const char* cause = kind == fault::submit_runs_out_of_memory ? "ErrorOutOfHostMemory" : "ErrorDeviceLost";
    EXPECT_TRUE(contains(message_of<error>([&] { return values_of(add.run(doomed, earlier, 1)); }), cause));
    driver.failing = fault::none;
    EXPECT_TRUE(contains(message_of<error>([&] { return add.run(doomed, earlier, 1); }), doomed.name()));
    EXPECT_THROW(doomed.wait(), error);
    EXPECT_EQ(values_of(earlier), counting(10, 1));
  }
}

struct copy_engines {
  int queues;
  bool eager;
};

class vulkan_queues : public testing::TestWithParam<copy_engines> {
 protected:
  static constexpr int size = 40'000;

  simulated_driver driver{
      {.memory = memory_model::discrete, .copying_queues = GetParam().queues, .eager_copies = GetParam().eager}};
  adding_kernel add;
  device target = device::open("vulkan");
};

INSTANTIATE_TEST_SUITE_P(, vulkan_queues,
                         testing::Values(copy_engines{0, false}, copy_engines{1, false}, copy_engines{1, true},
                                         copy_engines{2, false}, copy_engines{5, true}),
                         [](const auto& engines) {
                           return std::to_string(engines.param.queues) + (engines.param.eager ? "_eager" : "_lazy");
                         });

TEST_P(vulkan_queues, an_upload_never_waits_for_a_kernel_nor_overwrites_its_input) {
  const array<int> zeros(size);
  auto spares = generated(30, [&](int /*run*/) { return add.run(target, zeros, 1); });
  std::vector<array<int>> results;
  for (int run = 0; run < 30; ++run) {
    // The output takes a spare's memory, which leaves the last run's input to tempt the upload.
    spares.pop_back();
    results.push_back(add.run(target, array<int>(counting(size, run)), 1, 1 + (run % 3)));
    if (run % 7 == 6) static_cast<void>(results[run - 2].host());
  }
  for (int run = 0; run < 30; ++run) EXPECT_TRUE(values_of(results[run]) == counting(size, run + 1 + (run % 3))) << run;

  EXPECT_EQ(driver.batches_of_queue[1], GetParam().queues >= 1 ? 31 : 0);
  EXPECT_EQ(driver.batches_of_queue[2], GetParam().queues >= 2 ? 30 : 0);
  EXPECT_EQ(driver.waits_of_queue[1], 0);
}

TEST_P(vulkan_queues, a_kernel_never_overwrites_what_is_being_downloaded) {
  using detail::access;
  std::vector<array<int>> results;
  for (int run = 0; run < 20; ++run) {
    const array<int> computed = add.run(target, array<int>(counting(size)), run);
    results.push_back(access::wrap<array<int>>(access::unwrap(computed).downloaded()));
  }
  for (int run = 0; run < 20; ++run) EXPECT_TRUE(values_of(results[run]) == counting(size, run)) << run;
}

TEST_P(vulkan_queues, a_small_copy_stays_with_the_kernels) {
  EXPECT_EQ(values_of(add.run(target, array<int>(counting(10)), 1)), counting(10, 1));
  EXPECT_EQ(driver.copies, 2);
  EXPECT_EQ(driver.batches_of_queue[1] + driver.batches_of_queue[2], 0);
}

[[noreturn]] void exit_with_static_objects_and_unread_work() {
  static const adding_kernel add;
  static std::vector<array<int>> results;
  static const device first = device::open("vulkan");
  results.reserve(41);
  for (int run = 0; run < 40; ++run) results.push_back(add.run(first, array<int>(10), 1));
  results.push_back(add.run(device::open("vulkan"), array<int>(1 << 20), 1, 20));
  std::exit(0);  // NOLINT(concurrency-mt-unsafe)
}

// The device's destructor is registered after its own exit handler, and before what a layer makes on first use.
[[noreturn]] void exit_with_only_a_static_device() {
  static const device alone = device::open("vulkan");
  static const adding_kernel add;
  const bool is_right = [] {
    const array<int> result = add.run(alone, array<int>(10), 1);
    return result.host()[9] == 1;
  }();
  std::exit(is_right ? 0 : 1);  // NOLINT(concurrency-mt-unsafe)
}

TEST(vulkan_exit, is_clean_whatever_is_still_open_or_running) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_with_static_objects_and_unread_work(), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(exit_with_only_a_static_device(), testing::ExitedWithCode(0), "");
}

[[noreturn]] void close_a_lost_device_whose_waits_never_end() {
  interposer calls;
  int waits = 0;
  calls.replace<PFN_vkWaitSemaphores>("vkWaitSemaphores", [&](auto next, VkDevice device, auto target, auto timeout) {
    if (timeout == UINT64_MAX || next(device, target, UINT64_MAX) != VK_SUCCESS) std::abort();
    return waits++ == 0 ? VK_ERROR_DEVICE_LOST : VK_TIMEOUT;
  });
  const adding_kernel add;
  std::cerr << message_of<error>([&] { return values_of(add.run(device::open("vulkan"), array<int>(10), 1)); });
  std::_Exit(waits > 1 ? 0 : 1);
}

// In a process of its own, since the device is left to the system.
TEST(vulkan_exit, does_not_wait_for_ever_on_a_lost_device) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(close_a_lost_device_whose_waits_never_end(), testing::ExitedWithCode(0), "ErrorDeviceLost");
}

TEST(vulkan_limits, a_long_dispatch_is_split_over_submissions) {
  const simulated_driver driver;
  const adding_kernel add;
  const device target = device::open("vulkan");
  const array<int> result = add.run(target, array<int>((1 << 25) + 3), 7);
  EXPECT_EQ(std::ranges::count(result.host(), 7), (1 << 25) + 3);
  EXPECT_GE(driver.submissions, 2);
}

TEST(vulkan_limits, a_slow_kernel_is_split_by_its_work) {
  const simulated_driver driver({.memory = memory_model::shared_non_coherent});
  adding_kernel add;
  const std::array formula{std::uint32_t{std::to_underlying(kernel_abi::work_step::number)}, 1U << 20};
  add.description.work = formula;
  const device target = device::open("vulkan");
  EXPECT_EQ(values_of(add.run(target, array<int>(counting(1 << 16)), 7)), counting(1 << 16, 7));
  EXPECT_GE(driver.submissions, 8);
}

TEST(vulkan_limits, a_full_device_does_not_spill_into_the_hosts_memory) {
  const simulated_driver driver({.memory = memory_model::discrete, .memory_size = 16 << 20});
  const device target = device::open("vulkan");
  detail::backend& engine = *detail::access::unwrap(target);
  static_cast<void>(engine.allocate(3 << 20));
  const auto held = engine.allocate(14 << 20);
  EXPECT_TRUE(contains(message_of<error>([&] { return engine.allocate(8 << 20); }), "has no memory for an array"));
}

TEST(vulkan_limits, a_driver_that_ends_loops_early_is_refused) {
  const simulated_driver driver({.lavapipe_version = "Mesa 22.3.6 (LLVM 15.0.6)"});
  EXPECT_TRUE(contains(message_of<error>([] { return device::open("vulkan"); }), "loops of more than 65535 trips"));
}

TEST(vulkan_limits, an_array_past_the_largest_allocation_is_refused_but_for_stages) {
  const simulated_driver driver({.max_allocation_size = 4096});
  const adding_kernel add;
  const device target = device::open("vulkan");
  EXPECT_TRUE(contains(message_of<error>([&] { return detail::access::unwrap(target)->allocate(4084); }),
                       "4084 bytes is past the limit of 4080 on device '" + target.name()));
  for (const int count : {1020, 1021, 9000})
    EXPECT_EQ(values_of(add.run(target, array<int>(counting(count)), 1)), counting(count, 1));
}

TEST(vulkan_limits, idle_buffers_make_room_and_a_full_device_stays_usable) {
  constexpr int mebibyte = (1 << 20) / sizeof(int);
  const simulated_driver driver({.memory = memory_model::shared_non_coherent, .memory_size = 16 << 20});
  const adding_kernel add;
  const device target = device::open("vulkan");
  for (const int count : {2 * mebibyte, 7 * mebibyte}) {
    const array<int> result = add.run(target, array<int>(count), 1);
    EXPECT_EQ(result.host().back(), 1);
  }
  EXPECT_TRUE(contains(message_of<error>([&] { return detail::access::unwrap(target)->allocate(17 << 20); }),
                       "has no memory for an array of 17825792 bytes"));
  EXPECT_EQ(values_of(add.run(target, array<int>(counting(3)), 1)), counting(3, 1));
}

class vulkan_refusal : public testing::Test {
 protected:
  std::string message() {
    return message_of<error>([&] { return add.run(target, array<int>(3), 1); });
  }

  simulated_driver driver{{.wide_types = false}};
  adding_kernel add;
  device target = device::open("vulkan");
};

TEST_F(vulkan_refusal, names_a_missing_feature_its_line_and_the_devices_that_have_it) {
  const std::array uses{
      kernel_abi::feature_use{.feature = kernel_abi::device_feature::float64, .location = "a.cpp:14"}};
  add.description.features = uses;
  EXPECT_TRUE(contains(message(), "'add' needs double (shaderFloat64) at a.cpp:14, which device '" + target.name() +
                                      "' lacks; devices that have it: cpu ("));
}

TEST_F(vulkan_refusal, keeps_an_invalid_module_from_the_driver) {
  add.description.words = add.description.words.first(add.words.size() - 1);
  EXPECT_TRUE(contains(message(), "kernel 'add' is not valid SPIR-V:\nMissing OpFunctionEnd"));
  EXPECT_EQ(driver.pipelines_created, 0);
}

TEST_F(vulkan_refusal, checks_the_description) {
  add.description.convention = 99;
  EXPECT_TRUE(contains(message(), "follows calling convention 99"));
  add.description.convention = kernel_abi::calling_convention;
  add.description.group_size = 1 << 20;
  EXPECT_TRUE(contains(message(), "needs workgroups of 1048576 invocations"));
  add.description.group_size = 64;
  add.parameters.back().size = 8;
  EXPECT_TRUE(contains(message(), "do not match its description"));
}

TEST_F(vulkan_refusal, a_validation_message_fails_the_test) {
  if (!validating()) GTEST_SKIP() << "SHEEN_TEST_VALIDATION=0";
  // A module that needs a feature which its description does not own up to.
  add.words = compile_glsl("layout(local_size_x = 1) in; void main() { double wide = 1; }");
  add.description.words = add.words;
  EXPECT_NONFATAL_FAILURE(message(), "shaderFloat64");
}

}  // namespace
}  // namespace sheen::test
