#include "vulkan/adoption.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include <sheen/error.hpp>

namespace sheen::detail::vulkan {
namespace {

/// The structure of this type in the chain, or one in which nothing is enabled.
template <class Features> Features enabled_in(const VkDeviceCreateInfo& settings) {
  // The application's structures may be those of C or of Vulkan-Hpp, which do not alias, so they are read as bytes.
  VkBaseInStructure head{};
  Features found;
  for (const void* link = settings.pNext; link != nullptr; link = head.pNext) {
    std::memcpy(&head, link, sizeof head);
    if (vk::StructureType(head.sType) == Features::structureType)
      std::memcpy(static_cast<void*>(&found), link, sizeof found);
  }
  return found;
}

bool enables_extension(const VkDeviceCreateInfo& settings, std::string_view name) {
  return std::ranges::contains(std::span(settings.ppEnabledExtensionNames, settings.enabledExtensionCount), name);
}

/// A feature may be enabled in its version's structure, or in the one of the extension that it came from.
void keep_enabled_features(adapter& found, const VkDeviceCreateInfo& settings) {
  const auto all = enabled_in<vk::PhysicalDeviceVulkan12Features>(settings);
  if ((all.bufferDeviceAddress |
       enabled_in<vk::PhysicalDeviceBufferDeviceAddressFeatures>(settings).bufferDeviceAddress) == 0) {
    throw error("it was made without the feature bufferDeviceAddress");
  }
  if ((all.timelineSemaphore | enabled_in<vk::PhysicalDeviceTimelineSemaphoreFeatures>(settings).timelineSemaphore) ==
      0) {
    throw error("it was made without the feature timelineSemaphore");
  }
  vk::PhysicalDeviceFeatures basic = enabled_in<vk::PhysicalDeviceFeatures2>(settings).features;
  if (settings.pEnabledFeatures != nullptr)
    basic = std::bit_cast<vk::PhysicalDeviceFeatures>(*settings.pEnabledFeatures);
  const auto atomics = enabled_in<vk::PhysicalDeviceShaderAtomicInt64Features>(settings);
  found.int64 = basic.shaderInt64 != 0;
  found.float64 = basic.shaderFloat64 != 0;
  found.int64_atomics = (all.shaderBufferInt64Atomics | atomics.shaderBufferInt64Atomics) != 0;
  found.shared_int64_atomics = (all.shaderSharedInt64Atomics | atomics.shaderSharedInt64Atomics) != 0;
  found.wide_subgroup_operations =
      (all.shaderSubgroupExtendedTypes |
       enabled_in<vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures>(settings).shaderSubgroupExtendedTypes) != 0;
  found.robust_access = basic.robustBufferAccess != 0;
  found.host_query_reset = false;
  found.narrow_subgroup_size = 0;
  const auto fma = enabled_in<vk::PhysicalDeviceShaderFmaFeaturesKHR>(settings);
  found.controls.fuses = {.float32 = fma.shaderFmaFloat32 != 0, .float64 = fma.shaderFmaFloat64 != 0};
  found.controls.uniform_subgroups = enabled_in<vk::PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR>(settings)
                                         .shaderSubgroupUniformControlFlow != 0;
  found.controls.maximal_reconvergence =
      enabled_in<vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR>(settings).shaderMaximalReconvergence != 0;
  if ((enabled_in<vk::PhysicalDeviceVulkan13Features>(settings).computeFullSubgroups |
       enabled_in<vk::PhysicalDeviceSubgroupSizeControlFeatures>(settings).computeFullSubgroups) == 0) {
    found.subgroup_size = 0;
  } else if ((enabled_in<vk::PhysicalDeviceVulkan13Features>(settings).subgroupSizeControl |
              enabled_in<vk::PhysicalDeviceSubgroupSizeControlFeatures>(settings).subgroupSizeControl) == 0) {
    if (found.requires_subgroup_size()) found.subgroup_size = found.lanes;
  }
  found.natives = {
      .narrow_stores = (all.storageBuffer8BitAccess |
                        enabled_in<vk::PhysicalDevice8BitStorageFeatures>(settings).storageBuffer8BitAccess) != 0 &&
                       (enabled_in<vk::PhysicalDeviceVulkan11Features>(settings).storageBuffer16BitAccess |
                        enabled_in<vk::PhysicalDevice16BitStorageFeatures>(settings).storageBuffer16BitAccess) != 0,
      .float_additions =
          enabled_in<vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT>(settings).shaderBufferFloat32AtomicAdd != 0};
  if (!enables_extension(settings, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME)) found.import_alignment = 0;
}

queue_address given_queue(const adapter& found, const sheen::vulkan::context& given) {
  const std::string family = "family " + std::to_string(given.queue_family);
  const bool exists = std::ranges::any_of(
      std::span(given.settings->pQueueCreateInfos, given.settings->queueCreateInfoCount), [&](const auto& made) {
        return made.flags == 0 && made.queueFamilyIndex == given.queue_family && given.queue_index < made.queueCount;
      });
  const auto families = found.physical.getQueueFamilyProperties();
  if (!exists || given.queue_family >= families.size()) {
    throw error("it was made without a queue " + std::to_string(given.queue_index) + " in " + family);
  }
  if (!(families[given.queue_family].queueFlags & vk::QueueFlagBits::eCompute))
    throw error("the queues of " + family + " cannot compute");
  return {.family = given.queue_family,
          .index = given.queue_index,
          .timestamp_bits = families[given.queue_family].timestampValidBits};
}

}  // namespace

adapter adopted_adapter(const instance& vulkan, const sheen::vulkan::context& given) {
  const auto listed = std::ranges::find(vulkan.adapters(), vk::PhysicalDevice(given.physical_device),
                                        [](const adapter& each) { return *each.physical; });
  if (listed == vulkan.adapters().end()) throw error("the physical device is not one of the instance's");
  adapter found = vulkan.choose(listed->info.id);
  keep_enabled_features(found, *given.settings);
  if (vulkan.handle().getDispatcher()->vkGetDeviceProcAddr(given.device, "vkWaitSemaphores") == nullptr) {
    throw error("the instance was made with an apiVersion below 1.2");
  }
  found.queues = {given_queue(found, given)};
  found.families = {given.queue_family};
  found.is_adopted = true;
  found.queue_mutex = given.queue_mutex;
  return found;
}

}  // namespace sheen::detail::vulkan
