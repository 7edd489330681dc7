#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include <sheen/array.hpp>
#include <sheen/device.hpp>
#include <sheen/error.hpp>

#include "runtime/backend.hpp"
#include "runtime/device_choice.hpp"
#include "support/checks.hpp"
#include "support/scoped_variable.hpp"
#include "support/simulated_driver.hpp"

namespace sheen::test {
namespace {

std::string refusal_to_open(const char* id) {
  return message_of<error>([&] { return device::open(id); });
}

TEST(device, every_listed_one_opens_under_its_name) {
  const std::vector<device_info> listed = device::list();
  ASSERT_GE(listed.size(), 2U) << "the tests need a Vulkan device";
  EXPECT_EQ(listed.back().id, "cpu");
  for (const device_info& each : listed) {
    EXPECT_FALSE(each.name.empty());
    EXPECT_EQ(device::open(each.id).name(), each.name);
  }
}

TEST(device, vulkan_means_the_best_vulkan_one) {
  const std::vector<device_info> listed = device::list();
  const device opened = device::open("vulkan");
  EXPECT_EQ(opened.name(), std::ranges::min(listed, {}, &device_info::kind).name);
  EXPECT_NE(opened.info().kind, device_kind::cpu);
}

TEST(device, the_default_is_a_real_gpu_or_else_the_cpu) {
  std::vector<device_info> present{{.id = "vulkan:0", .name = "", .kind = device_kind::software}};
  EXPECT_EQ(detail::default_device_id(present), "cpu");
  present.push_back({.id = "vulkan:1", .name = "", .kind = device_kind::integrated_gpu});
  EXPECT_EQ(detail::default_device_id(present), "vulkan:1");
  present.push_back({.id = "vulkan:2", .name = "", .kind = device_kind::discrete_gpu});
  EXPECT_EQ(detail::default_device_id(present), "vulkan:2");
}

// The default is chosen once, so each choice takes a process of its own.
// NOLINTBEGIN(concurrency-mt-unsafe)
[[noreturn]] void print_default_with(const char* variable, const char* value) {
  unsetenv("SHEEN_DEVICE");
  setenv(variable, value, 1);
  std::cerr << message_of<error>([] { std::cerr << "chose " << device::open().info().id << '\n'; });
  std::cerr << refusal_to_open("vulkan");
  std::exit(0);
}
// NOLINTEND(concurrency-mt-unsafe)

TEST(device, the_default_follows_the_environment) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const testing::ExitedWithCode normally(0);
  EXPECT_EXIT(print_default_with("SHEEN_DEVICE", "vulkan"), normally, "chose vulkan:");
  EXPECT_EXIT(print_default_with("SHEEN_DEVICE", "gpu"), normally, "'gpu', which SHEEN_DEVICE names");
  EXPECT_EXIT(print_default_with("VK_LOADER_DRIVERS_DISABLE", "*"), normally,
              "chose cpu.*no Vulkan driver is installed; available: cpu");
}

TEST(device, a_bad_name_gets_the_list_of_good_ones) {
  const std::string listed = "available: " + detail::to_string(device::list());
  EXPECT_TRUE(
      contains(refusal_to_open("cuda"),
               R"('cuda': the name must be "cpu", "host", "vulkan", "vulkan:N", "checked" or "checked:N"; )" + listed));
  for (const char* id : {"vulkan:99", "vulkan:", "vulkan:-1", "vulkan:0x"}) {
    EXPECT_TRUE(contains(refusal_to_open(id), "no such Vulkan device; " + listed));
  }
}

TEST(device, one_that_cannot_run_kernels_says_what_it_lacks) {
  const simulated_driver driver({.buffer_addresses = false});
  EXPECT_TRUE(contains(refusal_to_open("vulkan"), "lacks the feature bufferDeviceAddress; available: cpu"));
}

TEST(device, its_memory_budget_is_most_of_its_heap_unless_the_environment_lowers_it) {
  const auto budget = [](const char* id) { return detail::access::unwrap(device::open(id))->memory_budget(); };
  const simulated_driver driver({.memory = memory_model::discrete, .memory_size = 10 << 20});
  EXPECT_EQ(budget("vulkan"), 8U << 20);
  const scoped_variable lower("SHEEN_MEMORY_BUDGET", "3M");
  EXPECT_EQ(budget("vulkan"), 3U << 20);
  EXPECT_EQ(budget("cpu"), UINT64_MAX);
  for (const std::string text : {"0", "-1", "3 M", "M", "1.5G", "99999999999G"}) {
    const scoped_variable wrong("SHEEN_MEMORY_BUDGET", text);
    EXPECT_TRUE(contains(refusal_to_open("vulkan"), "SHEEN_MEMORY_BUDGET is '" + text + "', but must be a positive"));
  }
}

TEST(device, portability_drivers_are_not_hidden) {
  const simulated_driver driver;
  EXPECT_GE(device::list().size(), 2U);
  EXPECT_TRUE(driver.enumerates_portability);
}

}  // namespace
}  // namespace sheen::test
