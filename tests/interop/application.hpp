// Sheen on an application's device.
#pragma once

#include <sheen/vulkan.hpp>

#include <future>
#include <mutex>
#include <optional>

#include "interop/engine.hpp"
#include "steps.hpp"
#include "support/interposer.hpp"
#include "support/simulated_driver.hpp"
#include "vulkan/entry_point.hpp"

namespace interop_test {

struct application : examples::engine {
  application() : engine(sheen::detail::vulkan::entry_point()) {}

  [[nodiscard]] vulkan::context context() const {
    return {.instance = instance,
            .physical_device = physical_device,
            .device = device,
            .settings = &settings,
            .queue_family = queue_family};
  }

  void fill(const examples::mapped_buffer& buffer, VkDeviceSize offset, const std::vector<int>& values) {
    run(record([&](VkCommandBuffer own) {
      vkCmdUpdateBuffer(own, buffer.handle, offset, values.size() * sizeof(int), values.data());
    }));
  }

  std::vector<int> read(const vulkan::buffer_range& range) {
    const examples::mapped_buffer copy = make_buffer(range.size);
    const VkBufferCopy all{.srcOffset = range.offset, .dstOffset = 0, .size = range.size};
    run(record([&](VkCommandBuffer own) { vkCmdCopyBuffer(own, range.buffer, copy.handle, 1, &all); }));
    return {static_cast<int*>(copy.bytes), static_cast<int*>(copy.bytes) + (range.size / sizeof(int))};
  }
};

class adopted : public testing::TestWithParam<memory_model> {
 protected:
  static constexpr int count = 1000;
  static constexpr VkDeviceSize offset = 256;

  adopted() { engine.fill(buffer, offset, sequence(count)); }

  template <class Chain> auto record(Chain steps) {
    std::optional<decltype(vulkan::record(target, nullptr, steps))> made;
    commands = engine.record([&](VkCommandBuffer own) { made = vulkan::record(target, own, std::move(steps)); });
    return *std::move(made);
  }

  [[nodiscard]] array<int> wrapped() const { return vulkan::wrap<int>(target, range, count); }

  simulated_driver driver{{.memory = GetParam(), .max_group_size = 128}};
  application engine;
  const examples::mapped_buffer buffer = engine.make_buffer(8192);
  const vulkan::buffer_range range{.buffer = buffer.handle, .offset = offset, .size = (4 * count) + 16};
  const device target = vulkan::adopt(engine.context());
  VkCommandBuffer commands = VK_NULL_HANDLE;
};

inline std::string model_name(const testing::TestParamInfo<memory_model>& model) {
  return std::array{"native", "non_coherent", "discrete"}[std::to_underlying(model.param)];
}

INSTANTIATE_TEST_SUITE_P(, adopted,
                         testing::Values(memory_model::native, memory_model::shared_non_coherent,
                                         memory_model::discrete),
                         model_name);

TEST_P(adopted, reads_a_wrapped_buffer_in_place_and_never_writes_it) {
  EXPECT_EQ(values_of((wrapped() | repeat(3, step<add>(1))).run(target)), sequence(count, 3));
  EXPECT_EQ(values_of((wrapped() | times()(2)).run(target)), sequence(count, 0, 2));
  EXPECT_EQ(values_of((wrapped() | negate()()).run(target)), sequence(count, 0, -1));
  EXPECT_EQ(target.counters().bytes_uploaded, 0U);

  EXPECT_EQ(values_of((wrapped() | step<add>(1)).run(device::open("cpu"))), sequence(count, 1));
  array<int> edited = wrapped();
  edited.edit()[0] = -1;
  EXPECT_EQ(values_of((edited | step<add>(0)).run(target)).front(), -1);
  EXPECT_EQ(engine.read({buffer.handle, offset, 4 * count}), sequence(count));
}

TEST_P(adopted, reads_a_wrapped_buffer_anew_on_the_host_and_on_other_devices) {
  const array<int> live = wrapped();
  const device cpu = device::open("cpu"), other = device::open("vulkan");
  const int* const on_host = live.host().data();
  array<int> parted = live;
  parted.edit()[0] = 0;
  for (const int first : {0, 50, -7}) {
    engine.fill(buffer, offset, sequence(count, first));
    for (const device& each : {target, cpu, other}) {
      EXPECT_EQ(values_of((live | step<add>(1)).run(each)), sequence(count, first + 1));
    }
    EXPECT_EQ(values_of(live), sequence(count, first));
    EXPECT_EQ(live.host().data(), on_host);
    EXPECT_EQ(values_of(parted), sequence(count));
  }
}

/// Submits an application's commands, which cannot start until Sheen waits for the device.
class stalled : public testing::Test {
 protected:
  stalled() {
    calls.replace<PFN_vkWaitSemaphores>("vkWaitSemaphores", [this](auto next, auto... arguments) {
      open_gate();
      return next(arguments...);
    });
    target = vulkan::adopt(engine.context());
    const VkSemaphoreTypeCreateInfo kind{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                         VK_SEMAPHORE_TYPE_TIMELINE, 0};
    const VkSemaphoreCreateInfo wanted{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &kind, 0};
    vkCreateSemaphore(engine.device, &wanted, nullptr, &gate);
    vkGetDeviceQueue(engine.device, engine.queue_family, 0, &queue);
  }
  ~stalled() override {
    target = device::open("cpu");
    vkDestroySemaphore(engine.device, gate, nullptr);
  }

  void submit(VkCommandBuffer commands) const {
    target.wait();
    const std::uint64_t opened = 1;
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkTimelineSemaphoreSubmitInfo value{
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &opened, 0, nullptr};
    const VkSubmitInfo batch{VK_STRUCTURE_TYPE_SUBMIT_INFO, &value, 1, &gate, &all, 1, &commands, 0, nullptr};
    ASSERT_EQ(vkQueueSubmit(queue, 1, &batch, VK_NULL_HANDLE), VK_SUCCESS);
    is_shut = true;
  }

  void open_gate() const {
    const VkSemaphoreSignalInfo opened{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, gate, 1};
    if (std::exchange(is_shut, false)) vkSignalSemaphore(engine.device, &opened);
  }

  void copy_out(VkCommandBuffer commands, const vulkan::buffer_range& from) const {
    const VkBufferCopy all{.srcOffset = from.offset, .dstOffset = 0, .size = from.size};
    vkCmdCopyBuffer(commands, from.buffer, copied.handle, 1, &all);
  }

  std::vector<int> outcome() const {
    open_gate();
    vkQueueWaitIdle(queue);
    return {static_cast<int*>(copied.bytes), static_cast<int*>(copied.bytes) + count};
  }

  static constexpr int count = 1000;
  interposer calls;
  application engine;
  const examples::mapped_buffer copied = engine.make_buffer(4 * count);
  device target = device::open("cpu");
  VkSemaphore gate = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  mutable bool is_shut = false;
};

TEST_F(stalled, commands_keep_the_memory_of_an_exposed_buffer_that_is_dropped) {
  {
    const vulkan::exposed_buffer dropped = vulkan::expose(target, array<int>(sequence(count)));
    submit(engine.record([&](VkCommandBuffer own) { copy_out(own, dropped); }));
  }
  static_cast<void>(vulkan::expose(target, array<int>(count)));
  EXPECT_EQ(outcome(), sequence(count));
}

TEST_F(stalled, commands_keep_all_of_a_recording_that_is_dropped_with_its_device) {
  {
    std::optional<vulkan::recording<array<int>>> dropped;
    submit(engine.record([&](VkCommandBuffer own) {
      dropped = vulkan::record(target, own, array<int>(sequence(count)) | step<add>(1) | times()(2));
      copy_out(own, dropped->buffer());
    }));
  }
  static_cast<void>(vulkan::expose(target, array<int>(count)));
  target = device::open("cpu");
  EXPECT_EQ(outcome(), sequence(count, 2, 2));
}

TEST_P(adopted, exposes_an_array_that_later_edits_leave_alone) {
  array<int> computed = (wrapped() | step<add>(5)).run(target);
  array<int> from_host(sequence(100'000, 7));
  const vulkan::exposed_buffer first = vulkan::expose(target, computed), second = vulkan::expose(target, from_host);
  computed.edit()[0] = from_host.edit()[0] = -1;
  computed = (wrapped() | step<add>(6)).run(target);
  EXPECT_EQ(engine.read(first), sequence(count, 5));
  EXPECT_TRUE(engine.read(second) == sequence(100'000, 7));

  const VkBufferDeviceAddressInfo which{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, first.buffer};
  EXPECT_EQ(first.address, vkGetBufferDeviceAddress(engine.device, &which) + first.offset);
  EXPECT_EQ(vulkan::expose(target, array<int>()).size, 0U);
  EXPECT_THROW(static_cast<void>(vulkan::expose(target, (wrapped() | step<halve>()).run(target))), contract_violation);
}

TEST_P(adopted, records_a_chain_that_reads_its_buffer_anew_at_each_submission) {
  const auto recorded = record(wrapped() | negate()() | repeat(3, times()(-1) | step<add>(1)));
  EXPECT_EQ(recorded.extents(), std::array{count});
  EXPECT_TRUE(contains(message_of<error>([&] { return recorded.result(); }), "has not been submitted"));

  for (const int first : {0, 50, -7}) {
    engine.fill(buffer, offset, sequence(count, first));
    // Work in between must not take the recording's memory.
    const array<int> other = (array<int>(count) | repeat(3, step<add>(1))).run(target);
    engine.run(commands);
    EXPECT_EQ(engine.read(recorded.buffer()), sequence(count, first + 1));
    EXPECT_EQ(values_of(recorded.result()), sequence(count, first + 1));
    EXPECT_EQ(values_of(other), std::vector(count, 3));
  }
}

TEST_P(adopted, records_an_algorithm_on_an_array_of_the_host) {
  array<int> input(std::vector(100'000, 2));
  const auto recorded = record(input | sum());
  input.edit()[0] = 100;
  for (int run = 0; run < 2; ++run) {
    engine.run(commands);
    EXPECT_EQ(recorded.result().value(), 200'000);
  }
}

TEST_P(adopted, gives_each_submission_its_own_verdict) {
  const auto recorded = record(wrapped() | step<halve>() | times()(3));
  for (int run = 0; run < 2; ++run) {
    engine.fill(buffer, offset, sequence(count));
    engine.run(commands);
    EXPECT_TRUE(contains(message_of<contract_violation>([&] { return recorded.result(); }), "x % 2 == 0"));
    engine.fill(buffer, offset, sequence(count, 0, 2));
    engine.run(commands);
    EXPECT_EQ(values_of(recorded.result()), sequence(count, 0, 3));
  }
}

TEST_P(adopted, records_nothing_of_a_chain_that_needs_the_host) {
  EXPECT_TRUE(contains(message_of<error>([&] { return record(wrapped() | step<add>(1) | step<unchanged>()); }),
                       "cannot be recorded, because the host would have to read a result"));
  EXPECT_EQ(driver.commands_recorded, 0);
}

TEST_P(adopted, refuses_a_range_that_cannot_be_an_array) {
  const auto refusal = [&](const vulkan::buffer_range& given) {
    return message_of<error>([&] { return vulkan::wrap<int>(target, given, 10, 10); });
  };
  EXPECT_TRUE(contains(refusal({nullptr, 0, 416}), "as an array of 10 x 10: it is null"));
  EXPECT_TRUE(contains(refusal({buffer.handle, 0, 415}), "400 bytes and 16 spare ones, and the range has 415"));
  EXPECT_TRUE(contains(refusal({buffer.handle, 0, VK_WHOLE_SIZE}), "not VK_WHOLE_SIZE"));
  EXPECT_TRUE(contains(refusal({buffer.handle, 1 << 20, 416}), "past the end of the buffer"));
  EXPECT_TRUE(contains(refusal({buffer.handle, 4, 416}), "a multiple of 16 bytes"));
  EXPECT_TRUE(vulkan::wrap<int>(target, {}, 0).empty());
}

TEST(adoption, names_what_is_missing) {
  application engine;
  const auto refusal = [](const vulkan::context& given) {
    return message_of<error>([&] { return vulkan::adopt(given); });
  };
  EXPECT_TRUE(contains(refusal({}), "needs an instance, a physical device, a device and its settings"));

  vulkan::context changed = engine.context();
  changed.queue_index = 1;
  EXPECT_TRUE(contains(refusal(changed), "it was made without a queue 1 in family"));
  VkDeviceCreateInfo bare = engine.settings;
  bare.pNext = nullptr;
  changed.settings = &bare;
  EXPECT_TRUE(contains(refusal(changed), "it was made without the feature bufferDeviceAddress"));

  const device target = vulkan::adopt(engine.context());
  EXPECT_TRUE(contains(message_of<error>([&] { return (array<int>(1) | step<widen>()).run(target); }),
                       ", which the adopted device was made without"));
  EXPECT_TRUE(contains(message_of<error>([&] { return vulkan::record(target, nullptr, array<int>(1) | step<add>(1)); }),
                       "is given a null one"));
  EXPECT_TRUE(contains(message_of<error>([] { return vulkan::expose(device::open("cpu"), array<int>(1)); }),
                       "vulkan::expose needs a device from vulkan::adopt"));
}

TEST(adoption, finds_features_wherever_they_are_enabled) {
  application engine;
  VkPhysicalDeviceFeatures offered{};
  vkGetPhysicalDeviceFeatures(engine.physical_device, &offered);
  VkPhysicalDeviceTimelineSemaphoreFeatures timelines{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES,
                                                      nullptr, VK_TRUE};
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES, &timelines, VK_TRUE, VK_FALSE, VK_FALSE};
  VkPhysicalDeviceFeatures2 chained{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &addresses, {}};
  chained.features.shaderFloat64 = offered.shaderFloat64;
  for (const bool is_chained : {false, true}) {
    VkDeviceCreateInfo settings = engine.settings;
    settings.pNext = is_chained ? static_cast<void*>(&chained) : &addresses;
    settings.pEnabledFeatures = is_chained ? nullptr : &chained.features;
    vulkan::context second = engine.context();
    second.settings = &settings;
    ASSERT_EQ(vkCreateDevice(engine.physical_device, &settings, nullptr, &second.device), VK_SUCCESS);
    if (const device target = vulkan::adopt(second); offered.shaderFloat64 == VK_TRUE) {
      EXPECT_EQ(values_of((array<int>(sequence(1, 3)) | step<widen>()).run(target)), std::vector{3.0});
    }
    vkDestroyDevice(second.device, nullptr);
  }
}

TEST(adoption, submits_only_under_the_applications_lock) {
  std::mutex queue_mutex;
  int submissions = 0;
  interposer calls;
  calls.replace<PFN_vkQueueSubmit>("vkQueueSubmit", [&](auto next, auto... arguments) {
    ++submissions;
    EXPECT_FALSE(std::async([&] { return std::unique_lock(queue_mutex, std::try_to_lock).owns_lock(); }).get());
    return next(arguments...);
  });
  application engine;
  vulkan::context shared = engine.context();
  shared.queue_mutex = &queue_mutex;
  EXPECT_EQ(values_of((array<int>(3) | step<add>(1)).run(vulkan::adopt(shared))), std::vector(3, 1));
  EXPECT_GT(submissions, 0);
}

}  // namespace interop_test
