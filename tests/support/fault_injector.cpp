#include "support/fault_injector.hpp"

#include "support/simulated_queues.hpp"

namespace sheen::test {

template <class Pointer, class Unique> void fault_injector::add(std::string_view name) {
  spared_.insert(name);
  calls_.replace<Pointer>(name, [this, name](Pointer next, auto... arguments) {
    VkResult result = outcome_of(name);
    if (result == VK_SUCCESS) result = next(arguments...);
    if (result == VK_SUCCESS && (name == "vkCreateInstance" || name == "vkCreateDevice")) ++open_objects_;
    return result;
  });
}

fault_injector::fault_injector() {
#define SHEEN_MAY_FAIL(function) add<PFN_##function>(#function)
  SHEEN_MAY_FAIL(vkEnumerateInstanceExtensionProperties);
  SHEEN_MAY_FAIL(vkCreateInstance);
  SHEEN_MAY_FAIL(vkEnumeratePhysicalDevices);
  SHEEN_MAY_FAIL(vkEnumerateDeviceExtensionProperties);
  SHEEN_MAY_FAIL(vkCreateDevice);
  SHEEN_MAY_FAIL(vkCreateSemaphore);
  SHEEN_MAY_FAIL(vkCreatePipelineLayout);
  SHEEN_MAY_FAIL(vkCreateShaderModule);
  SHEEN_MAY_FAIL(vkCreatePipelineCache);
  SHEEN_MAY_FAIL(vkGetPipelineCacheData);
  SHEEN_MAY_FAIL(vkCreateComputePipelines);
  SHEEN_MAY_FAIL(vkCreateDescriptorSetLayout);
  SHEEN_MAY_FAIL(vkCreateDescriptorPool);
  SHEEN_MAY_FAIL(vkAllocateDescriptorSets);
  SHEEN_MAY_FAIL(vkCreateBuffer);
  SHEEN_MAY_FAIL(vkGetMemoryHostPointerPropertiesEXT);
  SHEEN_MAY_FAIL(vkAllocateMemory);
  SHEEN_MAY_FAIL(vkBindBufferMemory);
  SHEEN_MAY_FAIL(vkMapMemory);
  SHEEN_MAY_FAIL(vkFlushMappedMemoryRanges);
  SHEEN_MAY_FAIL(vkInvalidateMappedMemoryRanges);
  SHEEN_MAY_FAIL(vkCreateCommandPool);
  SHEEN_MAY_FAIL(vkResetCommandPool);
  SHEEN_MAY_FAIL(vkAllocateCommandBuffers);
  SHEEN_MAY_FAIL(vkBeginCommandBuffer);
  SHEEN_MAY_FAIL(vkEndCommandBuffer);
  SHEEN_MAY_FAIL(vkQueueSubmit);
  SHEEN_MAY_FAIL(vkWaitSemaphores);
  SHEEN_MAY_FAIL(vkGetSemaphoreCounterValue);
  SHEEN_MAY_FAIL(vkCreateQueryPool);
  SHEEN_MAY_FAIL(vkGetQueryPoolResults);
#undef SHEEN_MAY_FAIL

  calls_.replace<PFN_vkDestroyInstance>("vkDestroyInstance", [this](auto next, auto... arguments) {
    --open_objects_;
    next(arguments...);
  });
  calls_.replace<PFN_vkDestroyDevice>("vkDestroyDevice", [this](auto next, auto... arguments) {
    --open_objects_;
    next(arguments...);
  });
}

void fault_injector::arm(VkResult failure, int calls_before) {
  const std::scoped_lock lock(mutex_);
  failure_ = failure;
  calls_left_ = calls_before;
  struck_ = {};
}

std::string_view fault_injector::struck() const {
  const std::scoped_lock lock(mutex_);
  return struck_;
}

std::set<std::string_view> fault_injector::spared() const {
  const std::scoped_lock lock(mutex_);
  return spared_;
}

VkResult fault_injector::outcome_of(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  const bool strikes = struck_.empty() && calls_left_-- == 0;
  if (strikes) spared_.erase(struck_ = name);
  const bool shows_loss = name == "vkQueueSubmit" || name == "vkWaitSemaphores" ||
                          name == "vkGetSemaphoreCounterValue" || name == "vkGetQueryPoolResults";
  if (failure_ == VK_ERROR_DEVICE_LOST && !struck_.empty() && shows_loss) {
    queues::stop();
    return failure_;
  }
  return strikes ? failure_ : VK_SUCCESS;
}

}  // namespace sheen::test
