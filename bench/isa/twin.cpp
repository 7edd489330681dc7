// Preloaded, this gives a program one Vulkan device that is two. A GPU's driver says what it is and what it can do, so
// the program makes the pipelines that it would for that GPU. Lavapipe runs them, and counts.
//
// SHEEN_ISA_GPU names one of `gpus`, and SHEEN_ISA_FOLDER is where the results go, whenever a device is closed.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <list>
#include <map>
#include <mutex>
#include <span>
#include <string_view>

#include "isa/kernel.hpp"

namespace bench::isa {
namespace {

class twin {
 public:
  /// It outlives the program's static objects, which may hold devices.
  static twin& get() {
    static twin& only = *new twin;
    return only;
  }

  void report(VkDevice device) {
    const std::scoped_lock lock(mutex);
    for (const kernel& each : kernels[device]) each.report(compiler, model, folder);
    kernels.erase(device);
  }

  const driver compiler;
  const gpu& model = *std::ranges::find(gpus, setting("SHEEN_ISA_GPU"), &gpu::name);
  const std::filesystem::path folder = setting("SHEEN_ISA_FOLDER");

  std::mutex mutex;
  int lavapipe_lanes = 0;
  std::map<VkShaderModule, words> modules;
  std::map<VkDevice, std::list<kernel>> kernels;

 private:
  twin() {
    std::atexit([] {
      while (!get().kernels.empty()) get().report(get().kernels.begin()->first);
    });
  }

  static std::string_view setting(const char* name) { return std::getenv(name); }
};

template <class Item> VkResult give(std::span<const Item> all, std::uint32_t* count, Item* items) {
  if (items != nullptr) std::copy_n(all.begin(), std::min<std::size_t>(*count, all.size()), items);
  *count = static_cast<std::uint32_t>(all.size());
  return VK_SUCCESS;
}

std::vector<VkExtensionProperties> extensions_of(VkPhysicalDevice physical) {
  std::uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> all(count);
  vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, all.data());
  return all;
}

std::string_view name_of(const VkExtensionProperties& extension) { return extension.extensionName; }

VkResult list_devices(VkInstance instance, std::uint32_t* count, VkPhysicalDevice* devices) {
  VkPhysicalDevice lavapipe = std::ranges::max(devices_of(instance), {}, is_lavapipe);
  return give<VkPhysicalDevice>({&lavapipe, 1}, count, devices);
}

VkResult list_extensions(VkPhysicalDevice /*lavapipe*/, const char* /*layer*/, std::uint32_t* count,
                         VkExtensionProperties* extensions) {
  std::vector<VkExtensionProperties> all = extensions_of(twin::get().compiler.physical);
  // The memory is lavapipe's.
  std::erase_if(all, [](const auto& each) { return name_of(each).contains("memory"); });
  return give<VkExtensionProperties>(all, count, extensions);
}

template <auto Question, class Answer> void ask_gpu(VkPhysicalDevice /*lavapipe*/, Answer* answer) {
  Question(twin::get().compiler.physical, answer);
}

VkResult open_device(VkPhysicalDevice lavapipe, const VkDeviceCreateInfo* wanted,
                     const VkAllocationCallbacks* /*allocator*/, VkDevice* device) {
  const std::vector<VkExtensionProperties> offered = extensions_of(lavapipe);
  std::vector<const char*> extensions;
  for (const char* each : std::span(wanted->ppEnabledExtensionNames, wanted->enabledExtensionCount)) {
    if (std::ranges::contains(offered, each, name_of)) extensions.push_back(each);
  }
  VkDeviceCreateInfo settings = *wanted;
  settings.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  settings.ppEnabledExtensionNames = extensions.data();
  *device = create_device(lavapipe, settings, nullptr);

  VkPhysicalDeviceSubgroupProperties subgroups{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
  vkGetPhysicalDeviceProperties2(lavapipe, &properties);
  twin::get().lavapipe_lanes = static_cast<int>(subgroups.subgroupSize);
  return VK_SUCCESS;
}

void close_device(VkDevice device, const VkAllocationCallbacks* allocator) {
  vkDestroyDevice(device, allocator);
  twin::get().report(device);
}

VkResult add_module(VkDevice device, const VkShaderModuleCreateInfo* source, const VkAllocationCallbacks* allocator,
                    VkShaderModule* made) {
  const VkResult result = vkCreateShaderModule(device, source, allocator, made);
  const std::scoped_lock lock(twin::get().mutex);
  twin::get().modules[*made].assign_range(std::span(source->pCode, source->codeSize / 4));
  return result;
}

pipeline_settings settings_of(const VkPipelineShaderStageCreateInfo& stage) {
  pipeline_settings found{.flags = stage.flags};
  const auto* lanes = static_cast<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo*>(stage.pNext);
  if (lanes != nullptr) found.subgroup_size = lanes->requiredSubgroupSize;
  const VkSpecializationInfo given =
      stage.pSpecializationInfo != nullptr ? *stage.pSpecializationInfo : VkSpecializationInfo();
  for (const VkSpecializationMapEntry& each : std::span(given.pMapEntries, given.mapEntryCount))
    std::memcpy(&found.constants[each.constantID], static_cast<const char*>(given.pData) + each.offset, 4);
  return found;
}

VkResult add_pipelines(VkDevice device, VkPipelineCache /*cache*/, std::uint32_t count,
                       const VkComputePipelineCreateInfo* wanted, const VkAllocationCallbacks* /*allocator*/,
                       VkPipeline* made) {
  twin& both = twin::get();
  const std::scoped_lock lock(both.mutex);
  for (const VkComputePipelineCreateInfo& each : std::span(wanted, count)) {
    kernel& added = both.kernels[device].emplace_back(both.modules.at(each.stage.module), settings_of(each.stage),
                                                      both.lavapipe_lanes);
    *made++ = added.counting = added.create_counting(device, each.layout);
  }
  return VK_SUCCESS;
}

VkResult give_statistics(VkDevice device, const VkPipelineExecutableInfoKHR* wanted, std::uint32_t* count,
                         VkPipelineExecutableStatisticKHR* statistics) {
  twin& both = twin::get();
  const std::scoped_lock lock(both.mutex);
  // A handle may have been that of an earlier pipeline too.
  const kernel& asked = *std::ranges::find_last(both.kernels[device], wanted->pipeline, &kernel::counting).begin();
  std::vector<VkPipelineExecutableStatisticKHR> all;
  for (const auto& [name, value] : asked.compile(both.compiler).statistics) {
    all.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR,
                   .format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR,
                   .value = {.u64 = static_cast<std::uint64_t>(value)}});
    name.copy(all.back().name, sizeof all.back().name - 1);
  }
  return give<VkPipelineExecutableStatisticKHR>(all, count, statistics);
}

PFN_vkVoidFunction replaced(std::string_view name, PFN_vkVoidFunction original);

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  return replaced(name, vkGetDeviceProcAddr(device, name));
}

PFN_vkVoidFunction replaced(std::string_view name, PFN_vkVoidFunction original) {
  const auto any = [](auto* function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
  static const std::map<std::string_view, PFN_vkVoidFunction> own{
      {"vkEnumeratePhysicalDevices", any(list_devices)},
      {"vkEnumerateDeviceExtensionProperties", any(list_extensions)},
      {"vkGetPhysicalDeviceProperties", any(ask_gpu<vkGetPhysicalDeviceProperties, VkPhysicalDeviceProperties>)},
      {"vkGetPhysicalDeviceProperties2", any(ask_gpu<vkGetPhysicalDeviceProperties2, VkPhysicalDeviceProperties2>)},
      {"vkGetPhysicalDeviceFeatures", any(ask_gpu<vkGetPhysicalDeviceFeatures, VkPhysicalDeviceFeatures>)},
      {"vkGetPhysicalDeviceFeatures2", any(ask_gpu<vkGetPhysicalDeviceFeatures2, VkPhysicalDeviceFeatures2>)},
      {"vkCreateDevice", any(open_device)},
      {"vkDestroyDevice", any(close_device)},
      {"vkCreateShaderModule", any(add_module)},
      {"vkCreateComputePipelines", any(add_pipelines)},
      {"vkGetPipelineExecutableStatisticsKHR", any(give_statistics)},
      {"vkGetDeviceProcAddr", any(device_function)},
      {"vkGetInstanceProcAddr", any(vkGetInstanceProcAddr)}};
  const auto found = own.find(name);
  return found != own.end() && (original != nullptr || name.contains("Statistics")) ? found->second : original;
}

}  // namespace
}  // namespace bench::isa

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  static const auto loader = reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(RTLD_NEXT, "vkGetInstanceProcAddr"));
  return bench::isa::replaced(name, loader(instance, name));
}

// Lavapipe closes descriptor 0 with each instance. The next file would get that number, and be closed in its turn.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int close(int file) {
  static const auto original = reinterpret_cast<decltype(&close)>(dlsym(RTLD_NEXT, "close"));
  return file == 0 ? 0 : original(file);
}
