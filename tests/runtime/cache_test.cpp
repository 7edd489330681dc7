// What is kept on disk: the driver's compiled pipelines, and the sizes of groups that tuning chose.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <sheen/error.hpp>

#include "glsl_kernel.hpp"
#include "support/checks.hpp"
#include "support/interposer.hpp"
#include "support/scoped_variable.hpp"
#include "support/scratch_folder.hpp"
#include "support/simulated_driver.hpp"
#include "vulkan/disk_cache.hpp"

namespace sheen::test {
namespace {

namespace fs = std::filesystem;
using detail::vulkan::disk_cache;

std::vector<fs::path> files_in(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

class cache_files : public testing::Test {
 protected:
  static constexpr std::array<std::uint32_t, 2> module{1, 2}, other_module{1, 3};

  cache_files() { cache.store(module, {.tuned_group_size = 32, .driver_data = "compiled"}); }

  scratch_folder folder;
  disk_cache cache{folder, "a driver"};
};

TEST_F(cache_files, give_back_what_was_stored_for_that_module_and_driver) {
  ASSERT_TRUE(cache.load(module));
  EXPECT_EQ(cache.load(module)->driver_data, "compiled");
  EXPECT_EQ(cache.load(module)->tuned_group_size, 32U);
  EXPECT_FALSE(cache.load(other_module));
  EXPECT_FALSE(disk_cache(folder, "its next version").load(module));
}

TEST_F(cache_files, miss_if_cut_short_or_changed_at_any_byte) {
  const fs::path file = files_in(folder).at(0);
  const std::string whole = contents_of(file);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    for (const std::string& damaged : {whole.substr(0, at), changed, whole + whole.substr(at)}) {
      put_file(file, damaged);
      EXPECT_FALSE(cache.load(module)) << at;
    }
  }
  put_file(file, whole);
  EXPECT_TRUE(cache.load(module));
}

TEST_F(cache_files, miss_if_they_are_anothers_or_no_files) {
  const fs::path file = files_in(folder).at(0);
  for (const auto& [driver, words] : {std::pair("another driver", module), {"a driver", other_module}}) {
    const scratch_folder elsewhere;
    disk_cache(elsewhere, driver).store(words, {.driver_data = "compiled"});
    put_file(file, contents_of(files_in(elsewhere).at(0)));
    EXPECT_FALSE(cache.load(module)) << driver;
  }
  fs::remove(file);
  fs::create_directory(file);
  cache.store(module, {});
  EXPECT_FALSE(cache.load(module));
  EXPECT_EQ(files_in(folder).size(), 1U);
}

TEST_F(cache_files, are_removed_oldest_first_past_the_limit_and_others_are_left) {
  put_file(folder / "notes.txt", std::string(100'000, 'x'));
  const disk_cache small(folder, "a driver", 2 * 4096);
  small.store(other_module, {});
  for (const fs::path& each : files_in(folder))
    fs::last_write_time(each, fs::file_time_type::clock::now() - std::chrono::hours(1));
  EXPECT_TRUE(small.load(module));
  small.store(std::array{7U}, {});
  EXPECT_TRUE(small.load(module));
  EXPECT_FALSE(small.load(other_module));
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
}

TEST(cache_folder, is_the_one_named_or_the_users) {
  const scoped_variable home("HOME", "/home/ada");
  const auto folder_with = [](const char* named, const char* caches) {
    const scoped_variable first("SHEEN_CACHE", named), second("XDG_CACHE_HOME", caches);
    return disk_cache::usual_folder().string();
  };
  EXPECT_EQ(folder_with("/named", "/caches"), "/named");
  EXPECT_EQ(folder_with("0", "/caches"), "");
  EXPECT_EQ(folder_with("", "/caches"), "/caches/sheen/kernels");
  EXPECT_EQ(folder_with("", "relative"), "/home/ada/.cache/sheen/kernels");
}

/// Lavapipe has nothing to cache, so this plays a driver that has. It also says how long each size of group takes.
class vulkan_cache : public testing::Test {
 protected:
  static constexpr int size = 70'001;

  vulkan_cache() {
    calls.replace<PFN_vkCreatePipelineCache>(
        "vkCreatePipelineCache", [this](auto next, VkDevice device, const auto* wanted, auto... rest) {
          given.assign(static_cast<const char*>(wanted->pInitialData), wanted->initialDataSize);
          VkPipelineCacheCreateInfo empty = *wanted;
          empty.initialDataSize = 0;
          return next(device, &empty, rest...);
        });
    calls.replace<PFN_vkGetPipelineCacheData>(
        "vkGetPipelineCacheData", [this](auto /*next*/, VkDevice, VkPipelineCache, std::size_t* length, void* data) {
          *length = compiled.size();
          if (data != nullptr) std::ranges::copy(compiled, static_cast<char*>(data));
          return VK_SUCCESS;
        });
    calls.replace<PFN_vkCreateComputePipelines>(
        "vkCreateComputePipelines",
        [this](auto next, VkDevice device, auto cache, auto count, const auto* wanted, auto memory, VkPipeline* made) {
          const VkResult result = next(device, cache, count, wanted, memory, made);
          const VkSpecializationInfo& constants = *wanted->stage.pSpecializationInfo;
          for (const auto& entry : std::span(constants.pMapEntries, constants.mapEntryCount)) {
            if (entry.constantID != kernel_abi::invocation_count_constant) continue;
            std::memcpy(&group_sizes[*made], static_cast<const char*>(constants.pData) + entry.offset, entry.size);
          }
          return result;
        });
    calls.replace<PFN_vkCmdBindPipeline>("vkCmdBindPipeline", [this](auto next, auto commands, auto point, auto bound) {
      group_size = group_sizes.at(bound);
      next(commands, point, bound);
    });
    calls.replace<PFN_vkGetQueryPoolResults>(
        "vkGetQueryPoolResults", [this](auto next, auto device, auto pool, auto first, auto count, std::size_t length,
                                        void* data, auto... rest) {
          const VkResult result = next(device, pool, first, count, length, data, rest...);
          auto* const ticks = static_cast<std::uint64_t*>(data);
          ticks[1] = ticks[0] + (group_size == 128 ? ticks_with_128 : 1000);
          ++trials;
          return result;
        });
  }

  /// As a program would that has just been started.
  void run(int count = size) {
    const device target = device::open("vulkan");
    EXPECT_TRUE(values_of(add.run(target, array<int>(counting(count)), 1, 3)) == counting(count, 3));
  }

  simulated_driver driver{{.memory = memory_model::shared_non_coherent}};
  interposer calls;
  scratch_folder folder;
  scoped_variable named{"SHEEN_CACHE", folder / "not/yet/there"};
  adding_kernel add;

  std::string compiled = std::string(100, 'c'), given = "(no cache)";
  std::map<VkPipeline, std::uint32_t> group_sizes;
  std::uint32_t group_size = 0;
  std::uint64_t ticks_with_128 = 500;
  int trials = 0;
};

TEST_F(vulkan_cache, gives_the_driver_what_it_compiled_before_and_never_a_damaged_file) {
  run();
  EXPECT_EQ(given, "");
  run();
  EXPECT_EQ(given, compiled);
  const fs::path file = files_in(folder / "not/yet/there").at(0);
  fs::resize_file(file, fs::file_size(file) - 1);
  run();
  EXPECT_EQ(given, "");
  run();
  EXPECT_EQ(given, compiled);
}

TEST_F(vulkan_cache, can_be_switched_off_and_does_without_its_folder) {
  const scoped_variable off("SHEEN_CACHE", "0");
  run();
  EXPECT_EQ(given, "(no cache)");
  put_file(folder / "file", "");
  const scoped_variable unusable("SHEEN_CACHE", folder / "file/folder");
  run();
  EXPECT_EQ(files_in(folder).size(), 1U);
}

TEST_F(vulkan_cache, remembers_the_fastest_size_of_group) {
  run();
  EXPECT_EQ(std::pair(group_size, trials), std::pair(64U, 0));
  {
    const scoped_variable tuning("SHEEN_TUNE", "1");
    run(1000);
    EXPECT_EQ(trials, 0) << "a small launch says nothing of speed";
    run();
    EXPECT_EQ(group_size, 128U);
    trials = 0;
    run();
    EXPECT_EQ(std::pair(group_size, trials), std::pair(128U, 0));
  }
  run();
  EXPECT_EQ(std::pair(group_size, given), std::pair(128U, compiled));
}

TEST_F(vulkan_cache, keeps_the_usual_size_unless_another_is_clearly_faster) {
  ticks_with_128 = 990;
  const scoped_variable tuning("SHEEN_TUNE", "1");
  run();
  EXPECT_GT(trials, 0);
  EXPECT_EQ(group_size, 64U);

  const scoped_variable mistaken("SHEEN_TUNE", "yes");
  EXPECT_TRUE(contains(message_of<error>([] { return device::open("vulkan"); }), "SHEEN_TUNE"));
}

TEST(vulkan_groups, are_wider_on_a_discrete_gpu_that_allows_it) {
  const auto groups_on = [](memory_model model, std::uint32_t limit) {
    const simulated_driver driver({.memory = model, .max_group_count = 1, .max_group_size = limit});
    const adding_kernel add;
    EXPECT_EQ(values_of(add.run(device::open("vulkan"), array<int>(counting(2048)), 1)), counting(2048, 1));
    return driver.dispatches.load();
  };
  EXPECT_EQ(groups_on(memory_model::shared_non_coherent, 256), 16);
  EXPECT_EQ(groups_on(memory_model::discrete, 256), 4);
  EXPECT_EQ(groups_on(memory_model::discrete, 128), 16);
}

}  // namespace
}  // namespace sheen::test
