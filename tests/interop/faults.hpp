// Fails each Vulkan call of a job in turn. A hang shows as a time-out, and a leak as a message of the validation layer.
#pragma once

#include <functional>
#include <iostream>
#include <optional>

#include "application.hpp"
#include "steps.hpp"
#include "support/fault_injector.hpp"
#include "support/scoped_variable.hpp"
#include "support/scratch_folder.hpp"

namespace interop_test {

class faults : public testing::TestWithParam<VkResult> {
 protected:
  /// A job checks its results, which follow from `seed`, so that what an earlier run left in memory cannot pass.
  using job = std::function<void(const device& target, int seed)>;

  /// Each call from the opening of the device to its closing.
  void fail_each_call(fault_injector& injector, const std::function<device()>& open, const job& work) {
    const int open_before = injector.open_objects();
    int errors = 0, calls = 0;
    for (bool has_struck = true; has_struck && !HasFailure(); ++calls) {
      std::string message;
      {
        std::optional<device> target;
        injector.arm(GetParam(), calls);
        try {
          target = open();
          work(*target, ++seed_);
          target->wait();
          EXPECT_TRUE(injector.struck().empty() || !loses_device()) << "unnoticed at " << injector.struck();
        } catch (const error& failure) {
          message = failure.what();
        }
        SCOPED_TRACE("call " + std::to_string(calls) + ", " + std::string(injector.struck()));
        if (!message.empty()) {
          ++errors;
          EXPECT_TRUE(contains(message, loses_device() ? "ErrorDeviceLost" : "ErrorOutOf"));
          if (target) go_on(*target, work, message);
        }
      }
      has_struck = !injector.struck().empty();
      EXPECT_EQ(injector.open_objects(), open_before) << injector.struck();
    }
    std::cout << calls - 1 << " calls failed, and " << errors << " of them gave an error\n";
    EXPECT_GT(errors, calls / 2);
  }

  [[nodiscard]] static bool loses_device() { return GetParam() == VK_ERROR_DEVICE_LOST; }

 private:
  /// The device either works as before, or has said that it must be opened again, and goes on saying so.
  void go_on(const device& target, const job& work, const std::string& message) {
    if (message.contains("open it again")) {
      EXPECT_EQ(message_of<error>([&] { return target.wait(), 0; }), message);
    } else {
      EXPECT_FALSE(loses_device()) << message;
      work(target, ++seed_);
    }
  }

  const device keeps_the_driver_loaded_ = device::open("vulkan");  // Loading it takes longer than a job.
  int seed_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, faults, testing::Values(VK_ERROR_OUT_OF_DEVICE_MEMORY, VK_ERROR_DEVICE_LOST),
                         [](const auto& failure) {
                           return failure.param == VK_ERROR_DEVICE_LOST ? "device_lost" : "out_of_memory";
                         });

TEST_P(faults, from_opening_a_discrete_gpu_to_closing_it) {
  const simulated_driver driver({.memory = memory_model::discrete, .copying_queues = 2});
  const scratch_folder folder;
  const scoped_variable cache("SHEEN_CACHE", folder);
  fault_injector injector;
  fail_each_call(
      injector, [] { return device::open("vulkan"); },
      [](const device& target, int seed) {
        // The first is large enough to be offered for import, and to take the queues for copies.
        const array<int> large = (array<int>(std::vector(70'000, seed)) | step<add>(1)).run(target);
        EXPECT_EQ(std::ranges::count(large.host(), seed + 1), 70'000);
        EXPECT_EQ(values_of((array<int>(sequence(9, 2 * seed, 2)) | step<halve>() | negate()()).run(target)),
                  sequence(9, -seed, -1));
      });
  // The last test has the timestamps, and not every driver imports.
  for (const std::string_view name : injector.spared())
    EXPECT_TRUE(name.contains("QueryPool") || name.contains("HostPointer")) << name << " was never called";
}

TEST_P(faults, in_a_stream) {
  const simulated_driver driver({.memory = memory_model::discrete, .copying_queues = 1});
  fault_injector injector;
  fail_each_call(
      injector, [] { return device::open("vulkan"); },
      [](const device& target, int seed) {
        std::vector<int> ends;
        try {
          (step<rows>(3, seed) | step<add>(1) | step<collect>(&ends)).run(target);
        } catch (const error&) {
          EXPECT_EQ(ends, sequence(static_cast<int>(ends.size()), seed + 1));
          throw;
        }
        EXPECT_EQ(ends, sequence(3, seed + 1));
      });
}

TEST_P(faults, while_tuning) {
  const simulated_driver driver({.max_group_size = 128});
  const scoped_variable tuning("SHEEN_TUNE", "1");
  fault_injector injector;
  const application engine;
  fail_each_call(
      injector, [&] { return vulkan::adopt(engine.context()); },
      [](const device& target, int seed) {
        EXPECT_TRUE(values_of((array<int>(70'000) | step<add>(seed)).run(target)) == std::vector(70'000, seed));
      });
}

TEST_P(faults, while_recording_on_an_adopted_device_and_tracing) {
  const simulated_driver driver;
  const scratch_folder folder;
  fault_injector injector;
  application engine;
  {
    const scoped_variable trace("SHEEN_TRACE", folder / "trace.json");
    fail_each_call(
        injector, [&] { return vulkan::adopt(engine.context()); },
        [&](const device& target, int seed) {
          std::optional<vulkan::recording<array<int>>> recorded;
          engine.run(engine.record([&](VkCommandBuffer commands) {
            recorded = vulkan::record(target, commands, array<int>(sequence(9, seed)) | step<add>(1));
          }));
          EXPECT_EQ(values_of(recorded->result()), sequence(9, seed + 1));
        });
  }
  static_cast<void>(device::open("cpu"));  // Ends the trace.
  EXPECT_FALSE(injector.spared().contains("vkGetQueryPoolResults"));
}

}  // namespace interop_test
