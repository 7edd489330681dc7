#include "vulkan/adapter.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include <sheen/error.hpp>

#include "vulkan/entry_point.hpp"

namespace sheen::detail::vulkan {
namespace {

// Vulkan's headers name it only among the beta extensions.
constexpr const char* portability_subset = "VK_KHR_portability_subset";

constexpr std::uint32_t nvidia = 0x10DE, apple = 0x106B;

using extension_list = std::vector<vk::ExtensionProperties>;

bool lists(const extension_list& extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const auto& each) { return each.extensionName.data() == name; });
}

[[noreturn]] void throw_no_start(const vk::SystemError& failure) {
  if (failure.code() == vk::Result::eErrorIncompatibleDriver) throw error("no Vulkan driver is installed");
  throw error(std::string("Vulkan could not start (") + failure.what() + ")");
}

vk::raii::Instance create_instance(const vk::raii::Context& context) {
  if (context.getDispatcher()->vkEnumerateInstanceVersion == nullptr) {
    throw error("the Vulkan loader is of version 1.0, and Sheen needs 1.2");
  }
  const vk::ApplicationInfo application{.pEngineName = "Sheen", .apiVersion = api_version};
  vk::InstanceCreateInfo settings{.pApplicationInfo = &application};
  // Without this, the loader hides drivers such as MoltenVK.
  const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  if (lists(context.enumerateInstanceExtensionProperties(), portability)) {
    settings.flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
    settings.enabledExtensionCount = 1;
    settings.ppEnabledExtensionNames = &portability;
  }
  return {context, settings};
}

device_kind kind_of(vk::PhysicalDeviceType type) {
  switch (type) {
    case vk::PhysicalDeviceType::eDiscreteGpu: return device_kind::discrete_gpu;
    case vk::PhysicalDeviceType::eIntegratedGpu: return device_kind::integrated_gpu;
    case vk::PhysicalDeviceType::eCpu: return device_kind::software;
    default: return device_kind::other_gpu;
  }
}

std::optional<queue_address> compute_queue(const vk::raii::PhysicalDevice& physical) {
  const auto families = physical.getQueueFamilyProperties();
  for (std::uint32_t family = 0; family < families.size(); ++family) {
    if (families[family].queueFlags & vk::QueueFlagBits::eCompute)
      return queue_address{.family = family, .index = 0, .timestamp_bits = families[family].timestampValidBits};
  }
  return std::nullopt;
}

/// Prefers the families that can do nothing but copy, which stand for a GPU's copy engines.
void add_copying_queues(adapter& found) {
  using enum vk::QueueFlagBits;
  const auto families = found.physical.getQueueFamilyProperties();
  for (const bool computes : {false, true}) {
    for (std::uint32_t family = 0; family < families.size(); ++family) {
      const vk::QueueFlags flags = families[family].queueFlags & ~(eSparseBinding | eProtected);
      const bool suits = computes ? (flags & eCompute) && !(flags & eGraphics) : flags == eTransfer;
      if (!suits || family == found.families.front() || found.queues.size() == most_queues) continue;
      found.families.push_back(family);
      for (std::uint32_t index = 0; index < families[family].queueCount && found.queues.size() < most_queues; ++index) {
        found.queues.push_back(
            {.family = family, .index = index, .timestamp_bits = families[family].timestampValidBits});
      }
    }
  }
}

void read_properties(adapter& found) {
  const auto chain = found.physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties,
                                                   vk::PhysicalDeviceVulkan12Properties>();
  const vk::PhysicalDeviceProperties& basic = chain.get<vk::PhysicalDeviceProperties2>().properties;
  const vk::PhysicalDeviceLimits& limits = basic.limits;
  for (const std::uint32_t number : {basic.vendorID, basic.deviceID, basic.driverVersion})
    found.identity += std::to_string(number) + ' ';
  found.identity.append(basic.pipelineCacheUUID.begin(), basic.pipelineCacheUUID.end());
  found.timestamp_period = limits.timestampPeriod;
  found.subgroup_operations = chain.get<vk::PhysicalDeviceVulkan11Properties>().subgroupSupportedOperations;
  found.lanes = chain.get<vk::PhysicalDeviceVulkan11Properties>().subgroupSize;
  found.max_group_extents = limits.maxComputeWorkGroupSize;
  found.max_group_invocations = limits.maxComputeWorkGroupInvocations;
  found.max_bindings = std::min(
      {limits.maxPerStageDescriptorStorageBuffers, limits.maxDescriptorSetStorageBuffers, limits.maxPerStageResources});
  found.max_binding_size = limits.maxStorageBufferRange;
  found.binding_alignment = limits.minStorageBufferOffsetAlignment;
  found.max_allocation_count = limits.maxMemoryAllocationCount;
  const vk::DriverId driver = chain.get<vk::PhysicalDeviceVulkan12Properties>().driverID;
  found.is_lavapipe = driver == vk::DriverId::eMesaLlvmpipe;
  found.runs_on_llvmpipe =
      std::string_view(chain.get<vk::PhysicalDeviceProperties2>().properties.deviceName).contains("llvmpipe");
  found.is_nvk = driver == vk::DriverId::eMesaNvk;
  found.is_swiftshader = driver == vk::DriverId::eGoogleSwiftshader;
  if (basic.vendorID == nvidia || basic.vendorID == apple || driver == vk::DriverId::eMesaHoneykrisp)
    found.addresses = address_form::unsigned_index;
  found.max_group_count = limits.maxComputeWorkGroupCount;
  found.max_shared_size = limits.maxComputeSharedMemorySize;
  found.max_group_size = std::min(limits.maxComputeWorkGroupSize[0], limits.maxComputeWorkGroupInvocations);
  found.max_buffer_size = std::min<std::uint64_t>(
      chain.get<vk::PhysicalDeviceVulkan11Properties>().maxMemoryAllocationSize, kernel_abi::buffer_size_limit);

  const auto& floats = chain.get<vk::PhysicalDeviceVulkan12Properties>();
  found.controls = {
      .preserves_specials = {floats.shaderSignedZeroInfNanPreserveFloat32 != 0,
                             floats.shaderSignedZeroInfNanPreserveFloat64 != 0},
      .rounds_to_even = {floats.shaderRoundingModeRTEFloat32 != 0, floats.shaderRoundingModeRTEFloat64 != 0},
      .keeps_subnormals = {floats.shaderDenormPreserveFloat32 != 0, floats.shaderDenormPreserveFloat64 != 0},
      .widths_round_alike = floats.roundingModeIndependence == vk::ShaderFloatControlsIndependence::eNone,
      .prefers_modes = found.is_lavapipe,
      .is_exact = found.is_lavapipe || found.is_swiftshader};
  found.info.keeps_float_subnormals = found.controls.keeps_subnormals.float32;
  found.info.keeps_double_subnormals = found.controls.keeps_subnormals.float64;
}

template <class Properties> Properties properties_of(const adapter& found) {
  return found.physical.getProperties2<vk::PhysicalDeviceProperties2, Properties>().template get<Properties>();
}

/// None is set if the extension is missing.
template <class Features>
Features features_of(const adapter& found, const extension_list& extensions, const char* name) {
  if (!lists(extensions, name)) return {};
  return found.physical.getFeatures2<vk::PhysicalDeviceFeatures2, Features>().template get<Features>();
}

void read_promises(adapter& found, const extension_list& extensions) {
  const auto fma =
      features_of<vk::PhysicalDeviceShaderFmaFeaturesKHR>(found, extensions, VK_KHR_SHADER_FMA_EXTENSION_NAME);
  found.controls.fuses = {.float32 = fma.shaderFmaFloat32 != 0, .float64 = fma.shaderFmaFloat64 != 0};
  found.controls.uniform_subgroups = features_of<vk::PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR>(
                                         found, extensions, VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME)
                                         .shaderSubgroupUniformControlFlow != 0;
  found.controls.maximal_reconvergence = features_of<vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR>(
                                             found, extensions, VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME)
                                             .shaderMaximalReconvergence != 0;
}

/// Narrower subgroups leave each lane more registers on Intel's GPUs, and shuffle in one step on AMD's.
void choose_subgroup_size(adapter& found, const extension_list& extensions) {
  constexpr std::uint32_t narrowest_wanted = 16;
  const auto sizes = properties_of<vk::PhysicalDeviceSubgroupSizeControlProperties>(found);
  const std::uint32_t wanted = std::max(sizes.minSubgroupSize, narrowest_wanted);
  if (!(sizes.requiredSubgroupSizeStages & vk::ShaderStageFlagBits::eCompute) || wanted >= found.lanes ||
      std::uint64_t{wanted} * sizes.maxComputeWorkgroupSubgroups < found.max_group_invocations)
    return;
  found.subgroup_size = wanted;
  const auto statistics = features_of<vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(
      found, extensions, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  if (sizes.minSubgroupSize < wanted && statistics.pipelineExecutableInfo != 0) found.narrow_subgroup_size = wanted / 2;
  found.max_subgroups = sizes.maxComputeWorkgroupSubgroups;
}

void read_extensions(adapter& found, const extension_list& extensions) {
  found.portability_subset = lists(extensions, portability_subset);
  // A buffer may have a lower limit than an allocation.
  if (lists(extensions, VK_KHR_MAINTENANCE_4_EXTENSION_NAME)) {
    found.max_buffer_size =
        std::min(found.max_buffer_size, properties_of<vk::PhysicalDeviceMaintenance4Properties>(found).maxBufferSize);
  }
  if (lists(extensions, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME)) {
    const vk::ExternalBufferProperties buffers = found.physical.getExternalBufferProperties(
        {.usage = buffer_uses, .handleType = vk::ExternalMemoryHandleTypeFlagBits::eHostAllocationEXT});
    using enum vk::ExternalMemoryFeatureFlagBits;
    // The host's memory can never be a dedicated allocation.
    if ((buffers.externalMemoryProperties.externalMemoryFeatures & (eImportable | eDedicatedOnly)) == eImportable) {
      found.import_alignment =
          properties_of<vk::PhysicalDeviceExternalMemoryHostPropertiesEXT>(found).minImportedHostPointerAlignment;
    }
  }
  const auto control = features_of<vk::PhysicalDeviceSubgroupSizeControlFeatures>(
      found, extensions, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
  const vk::SubgroupFeatureFlags needed = vk::SubgroupFeatureFlagBits::eBallot | vk::SubgroupFeatureFlagBits::eShuffle;
  if (control.computeFullSubgroups != 0 && (found.subgroup_operations & needed) == needed) {
    found.subgroup_size = found.lanes;
    if (control.subgroupSizeControl != 0) choose_subgroup_size(found, extensions);
  }
  found.natives.float_additions = features_of<vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT>(
                                      found, extensions, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME)
                                      .shaderBufferFloat32AtomicAdd != 0;
}

/// What is left for this process of a heap, less a fifth for the driver, the desktop and fragmentation.
std::uint64_t budget_of(const vk::raii::PhysicalDevice& physical, const extension_list& extensions,
                        std::uint32_t heap) {
  std::uint64_t size = physical.getMemoryProperties().memoryHeaps[heap].size;
  if (lists(extensions, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) {
    using budgets = vk::PhysicalDeviceMemoryBudgetPropertiesEXT;
    const auto chain = physical.getMemoryProperties2<vk::PhysicalDeviceMemoryProperties2, budgets>();
    size = std::min(size, chain.get<budgets>().heapBudget[heap]);
  }
  return size - (size / 5);
}

void read_memory(adapter& found, const extension_list& extensions) {
  using enum vk::MemoryPropertyFlagBits;
  const vk::PhysicalDeviceMemoryProperties memory = found.physical.getMemoryProperties();
  const bool on_board = found.info.kind == device_kind::integrated_gpu || found.info.kind == device_kind::software;
  std::uint32_t device_heap = 0;
  std::optional<std::uint32_t> shared_heap;
  for (const vk::MemoryType& type : std::span(memory.memoryTypes).first(memory.memoryTypeCount)) {
    if ((type.propertyFlags & eDeviceLocal) && memory.memoryHeaps[type.heapIndex].size > found.device_heap_size) {
      device_heap = type.heapIndex;
      found.device_heap_size = memory.memoryHeaps[device_heap].size;
    }
    // The host reads uncached memory so slowly that a copy on the device is cheaper.
    if (on_board && !shared_heap && (type.propertyFlags & eHostVisible) && (type.propertyFlags & eHostCached)) {
      shared_heap = type.heapIndex;
    }
  }
  found.shares_memory = shared_heap.has_value();
  found.memory_budget = budget_of(found.physical, extensions, shared_heap.value_or(device_heap));
  found.has_private_memory = found.shares_memory && found.info.kind == device_kind::integrated_gpu &&
                             found.device_heap_size >= found.memory_budget;
}

/// Lavapipe 22.3 does, and 25.0 does not. Neither has its version anywhere but in its description.
bool ends_loops_early(const vk::raii::PhysicalDevice& physical) {
  const auto chain = physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan12Properties>();
  const auto& driver = chain.get<vk::PhysicalDeviceVulkan12Properties>();
  const std::string_view description = driver.driverInfo.data();
  return driver.driverID == vk::DriverId::eMesaLlvmpipe && description.starts_with("Mesa ") && description < "Mesa 25";
}

adapter examine(vk::raii::PhysicalDevice physical, std::size_t number) {
  const vk::PhysicalDeviceProperties properties = physical.getProperties();
  adapter found{.physical = std::move(physical),
                .info = {.id = "vulkan:" + std::to_string(number),
                         .name = properties.deviceName.data(),
                         .kind = kind_of(properties.deviceType)},
                .lacks = {},
                .queues = {},
                .families = {},
                .controls = {}};
  if (properties.apiVersion < api_version) {
    found.lacks = "Vulkan 1.2";
    return found;
  }
  const auto chain = found.physical.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                                                 vk::PhysicalDeviceVulkan12Features>();
  const auto queue = compute_queue(found.physical);
  if (!queue) {
    found.lacks = "a compute queue";
  } else if (chain.get<vk::PhysicalDeviceVulkan12Features>().bufferDeviceAddress == 0) {
    found.lacks = "the feature bufferDeviceAddress";
  } else if (chain.get<vk::PhysicalDeviceVulkan12Features>().timelineSemaphore == 0) {
    found.lacks = "the feature timelineSemaphore";
  } else if (ends_loops_early(found.physical)) {
    found.lacks = "loops of more than 65535 trips, which it may silently end early; use Mesa 25 or later";
  } else {
    found.queues = {*queue};
    found.families = {queue->family};
    found.int64 = chain.get<vk::PhysicalDeviceFeatures2>().features.shaderInt64 != 0;
    found.float64 = chain.get<vk::PhysicalDeviceFeatures2>().features.shaderFloat64 != 0;
    found.robust_access = chain.get<vk::PhysicalDeviceFeatures2>().features.robustBufferAccess != 0;
    found.int64_atomics = chain.get<vk::PhysicalDeviceVulkan12Features>().shaderBufferInt64Atomics != 0;
    found.shared_int64_atomics = chain.get<vk::PhysicalDeviceVulkan12Features>().shaderSharedInt64Atomics != 0;
    found.wide_subgroup_operations = chain.get<vk::PhysicalDeviceVulkan12Features>().shaderSubgroupExtendedTypes != 0;
    found.host_query_reset = chain.get<vk::PhysicalDeviceVulkan12Features>().hostQueryReset != 0;
    found.natives.narrow_stores = chain.get<vk::PhysicalDeviceVulkan11Features>().storageBuffer16BitAccess != 0 &&
                                  chain.get<vk::PhysicalDeviceVulkan12Features>().storageBuffer8BitAccess != 0;
    const extension_list extensions = found.physical.enumerateDeviceExtensionProperties();
    read_properties(found);
    read_extensions(found, extensions);
    read_promises(found, extensions);
    read_memory(found, extensions);
    if (!found.shares_memory) add_copying_queues(found);
  }
  return found;
}

}  // namespace

bool adapter::has(kernel_abi::device_feature feature) const {
  switch (feature) {
    case kernel_abi::device_feature::int64: return int64;
    case kernel_abi::device_feature::float64: return float64;
    case kernel_abi::device_feature::subgroups: return subgroup_size != 0;
    case kernel_abi::device_feature::int64_atomics: return int64_atomics;
    case kernel_abi::device_feature::shared_int64_atomics: return shared_int64_atomics;
    case kernel_abi::device_feature::reconvergence: return controls.uniform_subgroups || controls.maximal_reconvergence;
  }
  return false;
}

PFN_vkGetInstanceProcAddr& entry_point() {
  static PFN_vkGetInstanceProcAddr current = &vkGetInstanceProcAddr;
  return current;
}

instance::instance() try : context_(entry_point()), instance_(create_instance(context_), true) {
  examine_devices();
} catch (const vk::SystemError& failure) {
  throw_no_start(failure);
}

instance::instance(PFN_vkGetInstanceProcAddr functions, VkInstance handle) try
    : context_(functions), instance_({context_, handle}, false) {
  examine_devices();
} catch (const vk::SystemError& failure) {
  throw_no_start(failure);
}

void instance::examine_devices() {
  if (instance_.getDispatcher()->vkGetPhysicalDeviceFeatures2 == nullptr)
    throw error("the instance is of version 1.0, and Sheen needs 1.2");
  for (vk::raii::PhysicalDevice& physical : instance_.enumeratePhysicalDevices()) {
    adapters_.push_back(examine(std::move(physical), adapters_.size()));
  }
}

const adapter& instance::choose(std::string_view id) const {
  const auto chosen =
      id == "vulkan"
          ? std::ranges::min_element(adapters_, {},
                                     [](const adapter& each) { return std::pair(!each.lacks.empty(), each.info.kind); })
          : std::ranges::find_if(adapters_, [&](const adapter& each) { return each.info.id == id; });
  if (chosen == adapters_.end()) {
    throw error(adapters_.empty() ? "no Vulkan driver has a device" : "there is no such Vulkan device");
  }
  if (!chosen->lacks.empty()) throw error(chosen->info.name + " lacks " + chosen->lacks);
  return *chosen;
}

vk::raii::Device create_device(const adapter& chosen) {
  const std::array<float, most_queues> priorities{1, 1, 1};
  std::vector<vk::DeviceQueueCreateInfo> queues;
  for (const std::uint32_t family : chosen.families) {
    const auto count = static_cast<std::uint32_t>(std::ranges::count(chosen.queues, family, &queue_address::family));
    queues.push_back({.queueFamilyIndex = family, .queueCount = count, .pQueuePriorities = priorities.data()});
  }
  std::vector<const char*> extensions;
  if (chosen.portability_subset) extensions.push_back(portability_subset);
  if (chosen.import_alignment != 0) extensions.push_back(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
  const module_controls& controls = chosen.controls;
  vk::PhysicalDeviceSubgroupSizeControlFeatures subgroups{
      .subgroupSizeControl = chosen.requires_subgroup_size() ? vk::True : vk::False, .computeFullSubgroups = vk::True};
  vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT floats{.shaderBufferFloat32AtomicAdd = vk::True};
  vk::PhysicalDeviceShaderFmaFeaturesKHR fma{.shaderFmaFloat32 = controls.fuses.float32 ? vk::True : vk::False,
                                             .shaderFmaFloat64 = controls.fuses.float64 ? vk::True : vk::False};
  vk::PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR uniform{.shaderSubgroupUniformControlFlow = vk::True};
  vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR maximal{.shaderMaximalReconvergence = vk::True};
  vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{.pipelineExecutableInfo = vk::True};
  const vk::Bool32 narrow_stores = chosen.natives.narrow_stores ? vk::True : vk::False;
  vk::PhysicalDeviceVulkan11Features halves{.storageBuffer16BitAccess = narrow_stores};
  void* chain = &halves;
  const auto enable = [&](bool is_there, auto& features, const char* extension) {
    if (!is_there) return;
    features.pNext = std::exchange(chain, &features);
    extensions.push_back(extension);
  };
  enable(chosen.subgroup_size != 0, subgroups, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
  enable(chosen.narrow_subgroup_size != 0, statistics, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  enable(controls.fuses.float32 || controls.fuses.float64, fma, VK_KHR_SHADER_FMA_EXTENSION_NAME);
  enable(chosen.natives.float_additions, floats, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
  enable(controls.uniform_subgroups, uniform, VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME);
  enable(controls.maximal_reconvergence, maximal, VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME);
  const vk::PhysicalDeviceVulkan12Features required{
      .pNext = chain,
      .storageBuffer8BitAccess = narrow_stores,
      .shaderBufferInt64Atomics = chosen.int64_atomics ? vk::True : vk::False,
      .shaderSharedInt64Atomics = chosen.shared_int64_atomics ? vk::True : vk::False,
      .shaderSubgroupExtendedTypes = chosen.wide_subgroup_operations ? vk::True : vk::False,
      .hostQueryReset = chosen.host_query_reset ? vk::True : vk::False,
      .timelineSemaphore = vk::True,
      .bufferDeviceAddress = vk::True};
  const vk::PhysicalDeviceFeatures optional{.robustBufferAccess = chosen.robust_access ? vk::True : vk::False,
                                            .shaderFloat64 = chosen.float64 ? vk::True : vk::False,
                                            .shaderInt64 = chosen.int64 ? vk::True : vk::False};
  return {chosen.physical, vk::DeviceCreateInfo{.pNext = &required,
                                                .queueCreateInfoCount = static_cast<std::uint32_t>(queues.size()),
                                                .pQueueCreateInfos = queues.data(),
                                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                                .ppEnabledExtensionNames = extensions.data(),
                                                .pEnabledFeatures = &optional}};
}

}  // namespace sheen::detail::vulkan
