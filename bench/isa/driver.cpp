#include "isa/driver.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace bench::isa {
namespace {

/// Calls one of Vulkan's functions that fill an array of structures.
template <class Item, class Function, class... Arguments>
std::vector<Item> listed(VkStructureType type, Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  require(function(arguments..., &count, nullptr), "listing");
  std::vector<Item> items(count, Item{.sType = type});
  require(function(arguments..., &count, items.data()), "listing");
  return items;
}

double number_of(const VkPipelineExecutableStatisticKHR& it) {
  if (it.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR) return it.value.f64;
  return it.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR ? it.value.b32
                                                                         : static_cast<double>(it.value.i64);
}

}  // namespace

void require(VkResult result, const char* call) {
  if (result < 0) throw std::runtime_error(std::string(call) + " failed with VkResult " + std::to_string(result));
}

bool is_lavapipe(VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical, &properties);
  return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

std::vector<VkPhysicalDevice> devices_of(VkInstance instance) {
  std::uint32_t count = 2;
  std::vector<VkPhysicalDevice> devices(count);
  require(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "vkEnumeratePhysicalDevices");
  if (count != 2) throw std::runtime_error("the loader must find lavapipe and one other device");
  return devices;
}

VkDevice create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo& queues_and_extensions,
                       void* more_features) {
  VkPhysicalDeviceVulkan13Features third{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                         .pNext = more_features};
  VkPhysicalDeviceVulkan12Features second{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                          .pNext = &third};
  VkPhysicalDeviceFeatures2 first{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &second};
  vkGetPhysicalDeviceFeatures2(physical, &first);
  first.features.robustBufferAccess = third.robustImageAccess = VK_FALSE;
  VkDeviceCreateInfo settings = queues_and_extensions;
  settings.pNext = &first;
  settings.pEnabledFeatures = nullptr;
  VkDevice made = nullptr;
  require(vkCreateDevice(physical, &settings, nullptr, &made), "vkCreateDevice");
  return made;
}

VkPipeline create_pipeline(VkDevice device, VkPipelineLayout layout, const words& code,
                           const pipeline_settings& settings, VkPipelineCreateFlags flags) {
  const VkShaderModuleCreateInfo source{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = 4 * code.size(), .pCode = code.data()};
  VkShaderModule shader = nullptr;
  require(vkCreateShaderModule(device, &source, nullptr, &shader), "vkCreateShaderModule");
  std::vector<VkSpecializationMapEntry> entries;
  words values;
  for (const auto& [number, value] : settings.constants) {
    entries.push_back({number, static_cast<std::uint32_t>(4 * values.size()), 4});
    values.push_back(value);
  }
  const VkSpecializationInfo constants{static_cast<std::uint32_t>(entries.size()), entries.data(), 4 * values.size(),
                                       values.data()};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo lanes{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = settings.subgroup_size};
  const VkComputePipelineCreateInfo wanted{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .flags = flags,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .pNext = settings.subgroup_size != 0 ? &lanes : nullptr,
                                                     .flags = settings.flags,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = shader,
                                                     .pName = "main",
                                                     .pSpecializationInfo = &constants},
                                           .layout = layout};
  VkPipeline made = nullptr;
  require(vkCreateComputePipelines(device, nullptr, 1, &wanted, nullptr, &made), "vkCreateComputePipelines");
  vkDestroyShaderModule(device, shader, nullptr);
  return made;
}

driver::driver() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo wanted{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = nullptr;
  require(vkCreateInstance(&wanted, nullptr, &instance), "vkCreateInstance");
  physical = std::ranges::min(devices_of(instance), {}, is_lavapipe);

  VkPhysicalDeviceDriverProperties version{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                           .driverID = VK_DRIVER_ID_MAX_ENUM};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &version};
  vkGetPhysicalDeviceProperties2(physical, &properties);
  name = std::string(properties.properties.deviceName) + ", " + version.driverInfo;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const char* const extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  device_ = create_device(physical,
                          {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                           .queueCreateInfoCount = 1,
                           .pQueueCreateInfos = &queue,
                           .enabledExtensionCount = 1,
                           .ppEnabledExtensionNames = &extension},
                          &executables);

  const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &constants};
  require(vkCreatePipelineLayout(device_, &layout, nullptr, &layout_), "vkCreatePipelineLayout");
}

compiled driver::compile(const words& code, const pipeline_settings& settings) const {
  VkPipeline pipeline = create_pipeline(
      device_, layout_, code, settings,
      VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR | VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR);
  const auto function = [&]<class Pointer>(Pointer /*type*/, const char* called) {
    return reinterpret_cast<Pointer>(vkGetDeviceProcAddr(device_, called));
  };
  const auto describe = function(PFN_vkGetPipelineExecutablePropertiesKHR(), "vkGetPipelineExecutablePropertiesKHR");
  const auto count = function(PFN_vkGetPipelineExecutableStatisticsKHR(), "vkGetPipelineExecutableStatisticsKHR");
  const auto print = function(PFN_vkGetPipelineExecutableInternalRepresentationsKHR(),
                              "vkGetPipelineExecutableInternalRepresentationsKHR");
  const VkPipelineInfoKHR whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  const VkPipelineExecutableInfoKHR first{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                          .pipeline = pipeline};

  compiled result;
  const auto executables = listed<VkPipelineExecutablePropertiesKHR>(
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR, describe, device_, &whole);
  result.lanes = static_cast<int>(executables.at(0).subgroupSize);
  for (const auto& each : listed<VkPipelineExecutableStatisticKHR>(VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR,
                                                                   count, device_, &first))
    result.statistics[each.name] = number_of(each);

  // The machine code comes last.
  auto forms = listed<VkPipelineExecutableInternalRepresentationKHR>(
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR, print, device_, &first);
  if (!forms.empty()) {
    std::string text(forms.back().dataSize, '\0');
    forms.back().pData = text.data();
    auto size = static_cast<std::uint32_t>(forms.size());
    require(print(device_, &first, &size, forms.data()), "vkGetPipelineExecutableInternalRepresentationsKHR");
    result.text = text.substr(0, text.find('\0'));
  }
  vkDestroyPipeline(device_, pipeline, nullptr);
  return result;
}

}  // namespace bench::isa
