// Plays a device with copying queues on one real queue. Batches are held back, and run in the least helpful order that
// their semaphores allow, so a missing wait gives wrong results.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string_view>

#include "support/simulated_driver.hpp"

namespace sheen::test::queues {

void start(simulated_driver& driver, PFN_vkGetInstanceProcAddr next);

/// The stand-in for a Vulkan function, or null if the driver's own will do.
PFN_vkVoidFunction function(std::string_view name);

bool only_copies(VkCommandBuffer commands);

VkResult submit(VkQueue queue, const VkSubmitInfo& batch);

/// Runs what must run before a semaphore can have this value.
void run_until(VkSemaphore semaphore, std::uint64_t value);

/// As for a lost device: what is held back never runs, and the rest has ended.
void stop();
bool is_stopped(VkDevice device);

}  // namespace sheen::test::queues
