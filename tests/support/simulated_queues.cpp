#include "support/simulated_queues.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "support/function_table.hpp"

namespace sheen::test::queues {
namespace {

constexpr std::uint32_t copying_family = 1;

struct held_batch {
  VkCommandBuffer commands;
  std::uint64_t value;
  std::vector<VkSemaphore> semaphores;
  std::vector<std::uint64_t> values;
  std::vector<VkPipelineStageFlags> stages;
};

struct queue_state {
  VkDevice device;
  VkQueue real;
  std::uint32_t number;
  VkSemaphore semaphore;  // The one that its batches signal.
  std::deque<held_batch> held;
};

struct records {
  simulated_driver* driver = nullptr;
  PFN_vkGetInstanceProcAddr next = nullptr;
  std::mutex mutex;
  std::deque<queue_state> queues;
  std::set<VkDevice> lost;
  std::map<VkCommandPool, bool> copying_pools;
  std::map<VkCommandBuffer, bool> copying_buffers;
};

records& shared() {
  static records all;
  return all;
}

std::uint32_t copying_queues() { return static_cast<std::uint32_t>(shared().driver->options.copying_queues); }

void run_first(queue_state& queue);

// NOLINTNEXTLINE(misc-no-recursion): a batch first runs those that it waits for.
void run_locked(VkSemaphore semaphore, std::uint64_t value) {
  for (queue_state& queue : shared().queues) {
    while (queue.semaphore == semaphore && !queue.held.empty() && queue.held.front().value <= value) run_first(queue);
  }
}

// NOLINTNEXTLINE(misc-no-recursion)
void run_first(queue_state& queue) {
  const held_batch batch = std::move(queue.held.front());
  queue.held.pop_front();
  const auto waits = static_cast<std::uint32_t>(batch.values.size());
  for (std::uint32_t at = 0; at < waits; ++at) run_locked(batch.semaphores[at], batch.values[at]);

  const VkTimelineSemaphoreSubmitInfo values{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, waits, batch.values.data(), 1, &batch.value};
  const VkSubmitInfo real{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          &values,
                          waits,
                          batch.semaphores.data(),
                          batch.stages.data(),
                          1,
                          &batch.commands,
                          1,
                          &queue.semaphore};
  EXPECT_EQ(vkQueueSubmit(queue.real, 1, &real, VK_NULL_HANDLE), VK_SUCCESS);
}

void get_families(VkPhysicalDevice physical, std::uint32_t* count, VkQueueFamilyProperties* families) {
  *count = 2;
  if (families == nullptr) return;
  std::uint32_t first_only = 1;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &first_only, families);
  families[copying_family] = {VK_QUEUE_TRANSFER_BIT, copying_queues(), families[0].timestampValidBits, {1, 1, 1}};
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* wanted,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  EXPECT_EQ(wanted->queueCreateInfoCount, 2U);
  EXPECT_EQ(wanted->pQueueCreateInfos[wanted->queueCreateInfoCount - 1].queueCount, std::min(copying_queues(), 2U));
  VkDeviceCreateInfo real = *wanted;
  real.queueCreateInfoCount = 1;
  return typed<PFN_vkCreateDevice>(shared().next(nullptr, "vkCreateDevice"))(physical, &real, allocator, device);
}

void get_queue(VkDevice device, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
  const bool simulated = copying_queues() != 0;
  vkGetDeviceQueue(device, simulated ? 0 : family, simulated ? 0 : index, queue);
  const std::scoped_lock lock(shared().mutex);
  shared().lost.erase(device);
  shared().queues.push_back({device, *queue, family + index, VK_NULL_HANDLE, {}});
  if (simulated) *queue = reinterpret_cast<VkQueue>(&shared().queues.back());
}

VkResult create_pool(VkDevice device, const VkCommandPoolCreateInfo* wanted, const VkAllocationCallbacks* allocator,
                     VkCommandPool* pool) {
  VkCommandPoolCreateInfo real = *wanted;
  real.queueFamilyIndex = 0;
  const VkResult result = vkCreateCommandPool(device, &real, allocator, pool);
  const std::scoped_lock lock(shared().mutex);
  shared().copying_pools[*pool] = wanted->queueFamilyIndex == copying_family;
  return result;
}

VkResult allocate_buffers(VkDevice device, const VkCommandBufferAllocateInfo* wanted, VkCommandBuffer* buffers) {
  const VkResult result = vkAllocateCommandBuffers(device, wanted, buffers);
  const std::scoped_lock lock(shared().mutex);
  for (VkCommandBuffer each : std::span(buffers, wanted->commandBufferCount)) {
    shared().copying_buffers[each] = shared().copying_pools[wanted->commandPool];
  }
  return result;
}

}  // namespace

void start(simulated_driver& driver, PFN_vkGetInstanceProcAddr next) {
  shared().driver = &driver;
  shared().next = next;
  shared().queues.clear();
  shared().copying_buffers.clear();
}

PFN_vkVoidFunction function(std::string_view name) {
  if (name == "vkGetDeviceQueue") return untyped(get_queue);
  if (copying_queues() == 0) return nullptr;
  if (name == "vkGetPhysicalDeviceQueueFamilyProperties") return untyped(get_families);
  if (name == "vkCreateDevice") return untyped(create_device);
  if (name == "vkCreateCommandPool") return untyped(create_pool);
  if (name == "vkAllocateCommandBuffers") return untyped(allocate_buffers);
  return nullptr;
}

bool only_copies(VkCommandBuffer commands) {
  const std::scoped_lock lock(shared().mutex);
  return shared().copying_buffers[commands];
}

VkResult submit(VkQueue queue, const VkSubmitInfo& batch) {
  if (copying_queues() == 0) return vkQueueSubmit(queue, 1, &batch, VK_NULL_HANDLE);
  const std::scoped_lock lock(shared().mutex);
  auto& state = *reinterpret_cast<queue_state*>(queue);
  const auto& values = *static_cast<const VkTimelineSemaphoreSubmitInfo*>(batch.pNext);
  const std::uint32_t waits = batch.waitSemaphoreCount;
  state.semaphore = batch.pSignalSemaphores[0];
  state.held.push_back({batch.pCommandBuffers[0],
                        values.pSignalSemaphoreValues[0],
                        {batch.pWaitSemaphores, batch.pWaitSemaphores + waits},
                        {values.pWaitSemaphoreValues, values.pWaitSemaphoreValues + waits},
                        {batch.pWaitDstStageMask, batch.pWaitDstStageMask + waits}});
  ++shared().driver->batches_of_queue.at(state.number);
  shared().driver->waits_of_queue.at(state.number) += static_cast<int>(waits);
  if (shared().driver->options.eager_copies && state.number != 0) run_first(state);
  return VK_SUCCESS;
}

void run_until(VkSemaphore semaphore, std::uint64_t value) {
  const std::scoped_lock lock(shared().mutex);
  run_locked(semaphore, value);
}

void stop() {
  const std::scoped_lock lock(shared().mutex);
  // Only the device that was opened last is ever lost.
  VkDevice lost = shared().queues.back().device;
  for (queue_state& queue : shared().queues) {
    if (queue.device == lost) queue.held.clear();
  }
  vkDeviceWaitIdle(lost);
  shared().lost.insert(lost);
}

bool is_stopped(VkDevice device) {
  const std::scoped_lock lock(shared().mutex);
  return shared().lost.contains(device);
}

}  // namespace sheen::test::queues
