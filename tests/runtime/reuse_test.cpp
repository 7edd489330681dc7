// Command buffers that are submitted again, and host memory that a device reads where it is.
#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "glsl_kernel.hpp"
#include "support/checks.hpp"
#include "support/interposer.hpp"
#include "support/simulated_driver.hpp"

namespace sheen::test {
namespace {

TEST(vulkan_commands, are_recorded_once_for_a_launch_that_recurs) {
  const simulated_driver driver({.memory = memory_model::shared_non_coherent});
  const adding_kernel add;
  const device target = device::open("vulkan");
  const array<int> input(counting(100));
  const auto run = [&](int addend) {
    const array<int> result = add.run(target, input, addend);
    EXPECT_EQ(values_of(result), counting(100, addend));
  };
  for (const int addend : {1, 2, 1, 2, 1, 2}) run(addend);
  const int at_first = driver.commands_recorded;
  for (int round = 0; round < 20; ++round) run(1 + (round % 2));
  EXPECT_EQ(driver.commands_recorded, at_first);

  // More than are kept, so that each command buffer is recorded anew.
  for (int addend = 3; addend < 83; ++addend) run(addend);
  EXPECT_EQ(driver.commands_recorded, at_first + 80);
  run(1);
}

TEST(vulkan_commands, wait_only_for_those_that_they_depend_on) {
  const simulated_driver driver({.memory = memory_model::shared_non_coherent});
  const adding_kernel add;
  const device target = device::open("vulkan");
  const array<int> input(counting(100));
  const auto barriers_of = [&](bool is_chain) {
    target.wait();
    const int before = driver.barriers;
    std::vector results{input};
    for (int at = 1; at <= 20; ++at)
      results.push_back(add.run(target, is_chain ? results.back() : input, is_chain ? 1 : at));
    for (int at = 20; at >= 0; --at) EXPECT_EQ(values_of(results[at]), counting(100, at));
    return driver.barriers - before - driver.submissions;
  };
  EXPECT_LE(barriers_of(false), 1);
  EXPECT_GE(barriers_of(true) + driver.submissions, 20);
}

/// With the memory of an integrated GPU, or of a discrete one.
class vulkan_import : public testing::TestWithParam<memory_model> {
 protected:
  static constexpr int size = 100'000;

  vulkan_import() {
    calls.replace<PFN_vkGetMemoryHostPointerPropertiesEXT>(
        "vkGetMemoryHostPointerPropertiesEXT",
        [this](auto next, VkDevice device, auto kind, const void* pages, VkMemoryHostPointerPropertiesEXT* found) {
          ++offers;
          const VkResult result = next(device, kind, pages, found);
          found->memoryTypeBits = UINT32_MAX;
          return declines ? VK_ERROR_INVALID_EXTERNAL_HANDLE : result;
        });
    calls.replace<PFN_vkAllocateMemory>(
        "vkAllocateMemory", [this](auto next, VkDevice device, const VkMemoryAllocateInfo* wanted, auto... rest) {
          const auto* source = static_cast<const VkImportMemoryHostPointerInfoEXT*>(wanted->pNext);
          if (source != nullptr && source->sType == VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT)
            imported.push_back(source->pHostPointer);
          return next(device, wanted, rest...);
        });
  }

  void SetUp() override {
    target = device::open("vulkan");
    static_cast<void>(add.run(target, array<int>(size), 0));
    if (offers == 0) GTEST_SKIP() << "this device cannot import host memory";
    imported.clear();
  }

  simulated_driver driver{{.memory = GetParam()}};
  interposer calls;
  int offers = 0;
  bool declines = false;
  std::vector<const void*> imported;
  adding_kernel add;
  device target = device::open("cpu");
};

INSTANTIATE_TEST_SUITE_P(, vulkan_import, testing::Values(memory_model::shared_non_coherent, memory_model::discrete),
                         [](const auto& model) {
                           return model.param == memory_model::discrete ? "discrete" : "integrated";
                         });

TEST_P(vulkan_import, spares_a_large_array_the_copy_on_the_host) {
  const array<int> large(counting(size));
  const device_counters before = target.counters();
  for (const int addend : {1, 2}) EXPECT_TRUE(values_of(add.run(target, large, addend)) == counting(size, addend));
  EXPECT_EQ(imported, std::vector<const void*>{large.host().data()});
  EXPECT_EQ((target.counters() - before).bytes_uploaded, GetParam() == memory_model::discrete ? 4 * size : 0);

  EXPECT_EQ(values_of(add.run(target, array<int>(counting(100)), 1)), counting(100, 1));
  EXPECT_EQ(imported.size(), 1U);
}

TEST_P(vulkan_import, keeps_an_edit_from_work_that_is_under_way) {
  array<int> data(counting(size));
  const array<int> before = add.run(target, data, 1, 30);
  std::ranges::fill(data.edit(), -5);
  const array<int> after = add.run(target, data, 1);
  data = {};
  EXPECT_TRUE(values_of(before) == counting(size, 30));
  EXPECT_TRUE(values_of(after) == std::vector(size, -4));
}

TEST_P(vulkan_import, gives_way_to_a_copy_if_the_driver_declines) {
  declines = true;
  EXPECT_TRUE(values_of(add.run(target, array<int>(counting(size)), 1)) == counting(size, 1));
  EXPECT_TRUE(imported.empty());
}

}  // namespace
}  // namespace sheen::test
