#include "engine.hpp"

#include <stdexcept>
#include <string>

namespace examples {
namespace {

void require(VkResult result, const char* call) {
  if (result != VK_SUCCESS) throw std::runtime_error(std::string(call) + " failed with " + std::to_string(result));
}

}  // namespace

engine::engine(PFN_vkGetInstanceProcAddr loader) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo wanted{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  const auto create_instance = reinterpret_cast<PFN_vkCreateInstance>(loader(nullptr, "vkCreateInstance"));
  require(create_instance(&wanted, nullptr, &instance), "vkCreateInstance");
  const auto destroy_instance = reinterpret_cast<PFN_vkDestroyInstance>(loader(instance, "vkDestroyInstance"));
  cleanups_.emplace_back([=, this] { destroy_instance(instance, nullptr); });

  choose_device();
  queue_settings_ = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                     .queueFamilyIndex = queue_family,
                     .queueCount = 1,
                     .pQueuePriorities = &priority_};
  features_ = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
               .timelineSemaphore = VK_TRUE,
               .bufferDeviceAddress = VK_TRUE};
  settings = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
              .pNext = &features_,
              .queueCreateInfoCount = 1,
              .pQueueCreateInfos = &queue_settings_};
  require(vkCreateDevice(physical_device, &settings, nullptr, &device), "vkCreateDevice");
  cleanups_.emplace_back([this] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(device, queue_family, 0, &queue_);

  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = queue_family};
  require(vkCreateCommandPool(device, &pool, nullptr, &pool_), "vkCreateCommandPool");
  cleanups_.emplace_back([this] { vkDestroyCommandPool(device, pool_, nullptr); });
}

/// The first GPU that has Vulkan 1.2 and can compute, or else a software driver.
void engine::choose_device() {
  std::uint32_t count = 0;
  require(vkEnumeratePhysicalDevices(instance, &count, nullptr), "vkEnumeratePhysicalDevices");
  std::vector<VkPhysicalDevice> candidates(count);
  require(vkEnumeratePhysicalDevices(instance, &count, candidates.data()), "vkEnumeratePhysicalDevices");
  for (VkPhysicalDevice each : candidates) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(each, &properties);
    vkGetPhysicalDeviceQueueFamilyProperties(each, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(each, &count, families.data());
    std::uint32_t family = 0;
    while (family < count && (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) ++family;
    if (family == count || properties.apiVersion < VK_API_VERSION_1_2) continue;
    physical_device = each;
    queue_family = family;
    if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) return;
  }
  if (physical_device == VK_NULL_HANDLE) throw std::runtime_error("no device has Vulkan 1.2 and can compute");
}

std::uint32_t engine::mappable_type(std::uint32_t allowed) const {
  constexpr VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties offered{};
  vkGetPhysicalDeviceMemoryProperties(physical_device, &offered);
  // Vulkan promises that there is one.
  std::uint32_t type = 0;
  while ((allowed >> type & 1) == 0 || (offered.memoryTypes[type].propertyFlags & wanted) != wanted) ++type;
  return type;
}

mapped_buffer engine::make_buffer(VkDeviceSize size) {
  mapped_buffer made{.size = size};
  const VkBufferCreateInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = size,
                                  .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  require(vkCreateBuffer(device, &buffer, nullptr, &made.handle), "vkCreateBuffer");
  cleanups_.emplace_back([=, this] { vkDestroyBuffer(device, made.handle, nullptr); });

  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, made.handle, &needs);
  const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .pNext = &addressable,
                                        .allocationSize = needs.size,
                                        .memoryTypeIndex = mappable_type(needs.memoryTypeBits)};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  require(vkAllocateMemory(device, &allocation, nullptr, &memory), "vkAllocateMemory");
  cleanups_.emplace_back([=, this] { vkFreeMemory(device, memory, nullptr); });
  require(vkBindBufferMemory(device, made.handle, memory, 0), "vkBindBufferMemory");
  require(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &made.bytes), "vkMapMemory");

  const VkBufferDeviceAddressInfo which{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = made.handle};
  made.address = vkGetBufferDeviceAddress(device, &which);
  return made;
}

compute_pipeline engine::make_pipeline(std::span<const std::uint32_t> words, std::uint32_t push_constant_size) {
  compute_pipeline made{};
  const VkPushConstantRange constants{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = push_constant_size};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &constants};
  require(vkCreatePipelineLayout(device, &layout, nullptr, &made.layout), "vkCreatePipelineLayout");
  cleanups_.emplace_back([=, this] { vkDestroyPipelineLayout(device, made.layout, nullptr); });

  const VkShaderModuleCreateInfo code{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = words.size_bytes(), .pCode = words.data()};
  VkShaderModule module = VK_NULL_HANDLE;
  require(vkCreateShaderModule(device, &code, nullptr, &module), "vkCreateShaderModule");
  cleanups_.emplace_back([=, this] { vkDestroyShaderModule(device, module, nullptr); });

  const VkComputePipelineCreateInfo pipeline{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                             .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                       .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                       .module = module,
                                                       .pName = "main"},
                                             .layout = made.layout};
  require(vkCreateComputePipelines(device, nullptr, 1, &pipeline, nullptr, &made.handle), "vkCreateComputePipelines");
  cleanups_.emplace_back([=, this] { vkDestroyPipeline(device, made.handle, nullptr); });
  return made;
}

VkCommandBuffer engine::record(const std::function<void(VkCommandBuffer)>& write) {
  const VkCommandBufferAllocateInfo wanted{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  require(vkAllocateCommandBuffers(device, &wanted, &commands), "vkAllocateCommandBuffers");
  const VkCommandBufferBeginInfo usage{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  require(vkBeginCommandBuffer(commands, &usage), "vkBeginCommandBuffer");
  write(commands);
  const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                       nullptr, 0, nullptr);
  require(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
  return commands;
}

void engine::run(VkCommandBuffer commands) const {
  const VkSubmitInfo batch{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  require(vkQueueSubmit(queue_, 1, &batch, VK_NULL_HANDLE), "vkQueueSubmit");
  require(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
}

}  // namespace examples
