#include "support/simulated_driver.hpp"

#include <gtest/gtest.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "support/function_table.hpp"
#include "support/overlapping_commands.hpp"
#include "support/simulated_memory.hpp"
#include "support/simulated_queues.hpp"
#include "vulkan/entry_point.hpp"

namespace sheen::test {
namespace driver {
namespace {

/// Of what has been recorded since the last barrier.
enum class exposure : std::uint8_t { to_nothing, to_device, to_host };

/// Of a command buffer, which may be submitted many times.
struct contents {
  int dispatches = 0;
  int copies = 0;
  overlapping_commands unordered;
};

struct records {
  simulated_driver* active = nullptr;
  PFN_vkGetInstanceProcAddr next = nullptr;
  std::mutex mutex;
  std::map<VkCommandBuffer, exposure> writes;
  std::map<VkCommandBuffer, contents> recorded;
};

records& shared() {
  static records all;
  return all;
}

simulated_driver& active() { return *shared().active; }

/// Notes how far the writes of a command buffer are visible, and returns how far they were.
exposure expose(VkCommandBuffer commands, exposure now) {
  const std::scoped_lock lock(shared().mutex);
  return std::exchange(shared().writes.try_emplace(commands, exposure::to_host).first->second, now);
}

void tally(VkCommandBuffer commands, int contents::* kind) {
  const std::scoped_lock lock(shared().mutex);
  ++active().commands_recorded;
  ++(shared().recorded[commands].*kind);
}

overlapping_commands& unordered_in(VkCommandBuffer commands) {
  const std::scoped_lock lock(shared().mutex);
  return shared().recorded[commands].unordered;
}

void add_write(VkCommandBuffer commands, overlapping_commands::call command) {
  expose(commands, exposure::to_nothing);
  unordered_in(commands).add(std::move(command));
}

template <class Structure> Structure* find_in_chain(void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Structure*>(link);
}

VkResult create_instance(const VkInstanceCreateInfo* wanted, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  active().enumerates_portability = (wanted->flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR) != 0;
  return typed<PFN_vkCreateInstance>(shared().next(nullptr, "vkCreateInstance"))(wanted, allocator, instance);
}

void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties) {
  const driver_options& options = active().options;
  vkGetPhysicalDeviceProperties(physical, properties);
  if (options.memory == memory_model::discrete) properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  if (options.memory == memory_model::shared_non_coherent) {
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  }
  if (options.vendor != 0) properties->vendorID = options.vendor;
  for (std::uint32_t& groups : properties->limits.maxComputeWorkGroupCount)
    groups = std::min(groups, options.max_group_count);
  std::uint32_t& invocations = properties->limits.maxComputeWorkGroupInvocations;
  invocations = std::min(invocations, options.max_group_size);
}

void get_properties_2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* properties) {
  vkGetPhysicalDeviceProperties2(physical, properties);
  get_properties(physical, &properties->properties);
  if (auto* more = find_in_chain<VkPhysicalDeviceVulkan11Properties>(
          properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)) {
    more->maxMemoryAllocationSize = std::min(more->maxMemoryAllocationSize, active().options.max_allocation_size);
  }
  auto* driver = find_in_chain<VkPhysicalDeviceVulkan12Properties>(
      properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
  if (driver != nullptr && active().options.hides_driver && driver->driverID == VK_DRIVER_ID_MESA_LLVMPIPE)
    driver->driverID = active().options.vendor == 0x10DE ? VK_DRIVER_ID_MESA_NVK : VK_DRIVER_ID_MESA_RADV;
  if (const std::string_view version = active().options.lavapipe_version; driver != nullptr && !version.empty()) {
    driver->driverID = VK_DRIVER_ID_MESA_LLVMPIPE;
    driver->driverInfo[version.copy(driver->driverInfo, version.size())] = '\0';
  }
}

void get_features_2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* features) {
  vkGetPhysicalDeviceFeatures2(physical, features);
  if (!active().options.wide_types) features->features.shaderInt64 = features->features.shaderFloat64 = VK_FALSE;
  auto* more =
      find_in_chain<VkPhysicalDeviceVulkan12Features>(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  if (more != nullptr && !active().options.buffer_addresses) more->bufferDeviceAddress = VK_FALSE;
}

VkResult create_buffer(VkDevice device, const VkBufferCreateInfo* wanted, const VkAllocationCallbacks* allocator,
                       VkBuffer* buffer) {
  ++active().buffers_created;
  EXPECT_LE(wanted->size, active().options.max_allocation_size);
  EXPECT_TRUE(wanted->sharingMode == VK_SHARING_MODE_CONCURRENT || active().options.copying_queues == 0)
      << "a buffer is not shared with the copying queues";
  VkBufferCreateInfo real = *wanted;
  if (active().options.copying_queues != 0) real.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
  return vkCreateBuffer(device, &real, allocator, buffer);
}

VkResult create_pipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                          const VkComputePipelineCreateInfo* wanted, const VkAllocationCallbacks* allocator,
                          VkPipeline* pipelines) {
  ++active().pipelines_created;
  return vkCreateComputePipelines(device, cache, count, wanted, allocator, pipelines);
}

VkResult begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo* usage) {
  expose(commands, exposure::to_host);
  const std::scoped_lock lock(shared().mutex);
  shared().recorded[commands] = {};
  return vkBeginCommandBuffer(commands, usage);
}

void dispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  tally(commands, &contents::dispatches);
  EXPECT_FALSE(queues::only_copies(commands)) << "a dispatch on a copying queue";
  EXPECT_LE(std::max({x, y, z}), active().options.max_group_count);
  add_write(commands, [=] { vkCmdDispatch(commands, x, y, z); });
}

void dispatch_indirect(VkCommandBuffer commands, VkBuffer counts, VkDeviceSize offset) {
  tally(commands, &contents::dispatches);
  add_write(commands, [=] { vkCmdDispatchIndirect(commands, counts, offset); });
}

void copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, std::uint32_t count, const VkBufferCopy* regions) {
  tally(commands, &contents::copies);
  add_write(commands, [=, all = std::vector(regions, regions + count)] {
    vkCmdCopyBuffer(commands, from, to, count, all.data());
  });
}

void fill(VkCommandBuffer commands, VkBuffer to, VkDeviceSize offset, VkDeviceSize size, std::uint32_t word) {
  ++active().fills;
  add_write(commands, [=] { vkCmdFillBuffer(commands, to, offset, size, word); });
}

void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  unordered_in(commands).prepare([=] { vkCmdBindPipeline(commands, point, pipeline); });
}

void bind_set(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, std::uint32_t first,
              std::uint32_t count, const VkDescriptorSet* sets, std::uint32_t offset_count,
              const std::uint32_t* /*offsets*/) {
  EXPECT_TRUE(count == 1 && offset_count == 0) << "only single sets are simulated";
  unordered_in(commands).prepare(
      [=, set = *sets] { vkCmdBindDescriptorSets(commands, point, layout, first, 1, &set, 0, nullptr); });
}

void push_constants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages, std::uint32_t offset,
                    std::uint32_t size, const void* values) {
  const auto* bytes = static_cast<const std::byte*>(values);
  unordered_in(commands).prepare([=, all = std::vector(bytes, bytes + size)] {
    vkCmdPushConstants(commands, layout, stages, offset, size, all.data());
  });
}

void barrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after, VkDependencyFlags flags,
             std::uint32_t count, const VkMemoryBarrier* barriers, std::uint32_t buffer_count,
             const VkBufferMemoryBarrier* buffers, std::uint32_t image_count, const VkImageMemoryBarrier* images) {
  ++active().barriers;
  unordered_in(commands).record();
  const bool names_shaders = ((before | after) & VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT) != 0;
  EXPECT_NE(names_shaders, queues::only_copies(commands)) << "the stages of a barrier do not suit its queue";
  const VkAccessFlags writes =
      VK_ACCESS_TRANSFER_WRITE_BIT | (queues::only_copies(commands) ? 0 : VK_ACCESS_SHADER_WRITE_BIT);
  if (count != 0 && (barriers->srcAccessMask & writes) == writes) {
    const bool to_host =
        (after & VK_PIPELINE_STAGE_HOST_BIT) != 0 && (barriers->dstAccessMask & VK_ACCESS_HOST_READ_BIT) != 0;
    expose(commands, to_host ? exposure::to_host : exposure::to_device);
  }
  vkCmdPipelineBarrier(commands, before, after, flags, count, barriers, buffer_count, buffers, image_count, images);
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
  if (active().failing == fault::submit_loses_device) {
    queues::stop();
    return VK_ERROR_DEVICE_LOST;
  }
  if (active().failing == fault::submit_runs_out_of_memory) return VK_ERROR_OUT_OF_HOST_MEMORY;
  ++active().submissions;
  {
    const std::scoped_lock lock(shared().mutex);
    const contents& held = shared().recorded[batches->pCommandBuffers[0]];
    active().dispatches += held.dispatches;
    active().copies += held.copies;
  }
  EXPECT_EQ(expose(batches->pCommandBuffers[0], exposure::to_host), exposure::to_host) << "no barrier to the host";
  EXPECT_TRUE(count == 1 && fence == VK_NULL_HANDLE) << "only single batches are simulated";
  return queues::submit(queue, *batches);
}

VkResult wait(VkDevice device, const VkSemaphoreWaitInfo* target, std::uint64_t timeout) {
  queues::run_until(target->pSemaphores[0], target->pValues[0]);
  if (queues::is_stopped(device)) return VK_ERROR_DEVICE_LOST;
  if (active().failing != fault::wait_loses_device) return vkWaitSemaphores(device, target, timeout);
  queues::stop();
  return VK_ERROR_DEVICE_LOST;
}

VkResult get_counter(VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
  const VkResult result = vkGetSemaphoreCounterValue(device, semaphore, value);
  if (active().failing == fault::wait_succeeds_on_lost_device) {
    queues::stop();
    *value = UINT64_MAX;
  }
  return result;
}

PFN_vkVoidFunction find_device_function(VkDevice device, const char* name);

PFN_vkVoidFunction stand_in(std::string_view name) {
  static const std::map<std::string_view, PFN_vkVoidFunction> functions{
      {"vkCreateInstance", untyped(create_instance)},
      {"vkGetDeviceProcAddr", untyped(find_device_function)},
      {"vkGetPhysicalDeviceProperties", untyped(get_properties)},
      {"vkGetPhysicalDeviceProperties2", untyped(get_properties_2)},
      {"vkGetPhysicalDeviceFeatures2", untyped(get_features_2)},
      {"vkCreateBuffer", untyped(create_buffer)},
      {"vkCreateComputePipelines", untyped(create_pipelines)},
      {"vkBeginCommandBuffer", untyped(begin)},
      {"vkCmdBindPipeline", untyped(bind_pipeline)},
      {"vkCmdBindDescriptorSets", untyped(bind_set)},
      {"vkCmdPushConstants", untyped(push_constants)},
      {"vkCmdDispatch", untyped(dispatch)},
      {"vkCmdDispatchIndirect", untyped(dispatch_indirect)},
      {"vkCmdCopyBuffer", untyped(copy)},
      {"vkCmdFillBuffer", untyped(fill)},
      {"vkCmdPipelineBarrier", untyped(barrier)},
      {"vkQueueSubmit", untyped(submit)},
      {"vkWaitSemaphores", untyped(wait)},
      {"vkGetSemaphoreCounterValue", untyped(get_counter)},
  };
  const auto found = functions.find(name);
  if (found != functions.end()) return found->second;
  const PFN_vkVoidFunction of_queues = queues::function(name);
  return of_queues != nullptr ? of_queues : simulated_memory_function(active(), name);
}

PFN_vkVoidFunction find_device_function(VkDevice device, const char* name) {
  const PFN_vkVoidFunction found = stand_in(name);
  return found != nullptr ? found : vkGetDeviceProcAddr(device, name);
}

PFN_vkVoidFunction find_function(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction found = stand_in(name);
  return found != nullptr ? found : shared().next(instance, name);
}

}  // namespace
}  // namespace driver

simulated_driver::simulated_driver(driver_options chosen) : options(chosen) {
  EXPECT_EQ(std::exchange(driver::shared().active, this), nullptr) << "only one driver can be simulated at a time";
  driver::shared().next = std::exchange(detail::vulkan::entry_point(), driver::find_function);
  queues::start(*this, driver::shared().next);
}

simulated_driver::~simulated_driver() {
  detail::vulkan::entry_point() = driver::shared().next;
  driver::shared().active = nullptr;
}

}  // namespace sheen::test
