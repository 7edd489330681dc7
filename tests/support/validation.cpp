#include "support/validation.hpp"

#include <gtest/gtest.h>
#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/function_table.hpp"
#include "vulkan/entry_point.hpp"

namespace sheen::test {
namespace validation {
namespace {

constexpr const char* layer = "VK_LAYER_KHRONOS_validation";

struct records {
  std::mutex mutex;
  std::map<VkInstance, VkDebugUtilsMessengerEXT> messengers;
  std::set<std::string> announced;
};

// Never destroyed, because a static device closes after it would be.
records& shared() {
  static auto* const all = new records;
  return *all;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? "" : value;
}

VkBool32 report(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/, VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
  // The loader's remarks are about the machine's other drivers, not about how Vulkan is used.
  if (data->pMessageIdName == nullptr || std::string_view(data->pMessageIdName) != "Loader Message") {
    ADD_FAILURE() << "validation: " << data->pMessage;
  }
  return VK_FALSE;
}

VkResult create_instance(const VkInstanceCreateInfo* wanted, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  VkDebugUtilsMessengerCreateInfoEXT listener{};
  listener.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT;
  listener.messageSeverity =
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
  listener.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT;
  listener.pfnUserCallback = report;

  const VkBool32 on = VK_TRUE;
  const std::array settings{VkLayerSettingEXT{layer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on}};
  const VkLayerSettingsCreateInfoEXT configuration{VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, &listener,
                                                   settings.size(), settings.data()};

  std::vector<const char*> extensions(wanted->ppEnabledExtensionNames,
                                      wanted->ppEnabledExtensionNames + wanted->enabledExtensionCount);
  extensions.insert(extensions.end(), {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_LAYER_SETTINGS_EXTENSION_NAME});
  VkInstanceCreateInfo changed = *wanted;
  changed.pNext = &configuration;
  changed.enabledLayerCount = 1;
  changed.ppEnabledLayerNames = &layer;
  changed.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  changed.ppEnabledExtensionNames = extensions.data();

  const VkResult result = vkCreateInstance(&changed, allocator, instance);
  EXPECT_NE(result, VK_ERROR_LAYER_NOT_PRESENT) << layer << " is missing; install it, or set SHEEN_TEST_VALIDATION=0";
  if (result != VK_SUCCESS) return result;
  const auto listen =
      typed<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(*instance, "vkCreateDebugUtilsMessengerEXT"));
  const std::scoped_lock lock(shared().mutex);
  return listen(*instance, &listener, nullptr, &shared().messengers[*instance]);
}

void destroy_instance(VkInstance instance, const VkAllocationCallbacks* allocator) {
  const auto stop_listening =
      typed<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
  const std::scoped_lock lock(shared().mutex);
  stop_listening(instance, shared().messengers.extract(instance).mapped(), nullptr);
  vkDestroyInstance(instance, allocator);
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* wanted,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(physical, &properties);
  const std::string name = properties.deviceName;
  EXPECT_TRUE(name.contains(environment("SHEEN_TEST_DEVICE_NAME"))) << "the tests were not meant for " << name;
  if (const std::scoped_lock lock(shared().mutex); shared().announced.insert(name).second) {
    std::cout << "Vulkan device: " << name << (validating() ? ", under validation\n" : ", NOT under validation\n");
  }
  return vkCreateDevice(physical, wanted, allocator, device);
}

PFN_vkVoidFunction find_function(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkCreateDevice") return untyped(create_device);
  if (validating() && wanted == "vkCreateInstance") return untyped(create_instance);
  if (validating() && wanted == "vkDestroyInstance") return untyped(destroy_instance);
  return vkGetInstanceProcAddr(instance, name);
}

}  // namespace
}  // namespace validation

bool validating() { return validation::environment("SHEEN_TEST_VALIDATION") != "0"; }

void enable_validation() { detail::vulkan::entry_point() = validation::find_function; }

}  // namespace sheen::test
