// All simulated memory types are backed by one real type that is mapped and coherent.
#include "support/simulated_memory.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "runtime/memory/host_memory.hpp"
#include "support/function_table.hpp"

namespace sheen::test {
namespace memory {
namespace {

// The trap comes before the cached type, as on real devices.
enum type : std::uint8_t { device_only, uncached, cached, type_count };

struct allocation {
  std::uint32_t type = 0;
  VkDeviceSize size = 0;
  std::byte* real = nullptr;
  std::unique_ptr<detail::host_block> cache;
};

struct records {
  std::mutex mutex;
  simulated_driver* driver = nullptr;
  std::uint32_t real_type = 0;
  VkDeviceSize allocated = 0;
  std::map<VkDeviceMemory, allocation> allocations;
};

records& shared() {
  static records all;
  return all;
}

/// How much of the heap that has the limit an allocation takes.
VkDeviceSize charge_for(std::uint32_t type, VkDeviceSize size) {
  return type == device_only || shared().driver->options.memory != memory_model::discrete ? size : 0;
}

void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties* properties) {
  constexpr VkMemoryPropertyFlags coherent = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  vkGetPhysicalDeviceMemoryProperties(physical, properties);
  std::uint32_t real = 0;
  while ((properties->memoryTypes[real].propertyFlags & coherent) != coherent) ++real;

  const std::scoped_lock lock(shared().mutex);
  shared().real_type = real;
  const VkDeviceSize size = properties->memoryHeaps[properties->memoryTypes[real].heapIndex].size;
  const std::uint32_t host_heap = shared().driver->options.memory == memory_model::discrete ? 1 : 0;
  properties->memoryHeapCount = host_heap + 1;
  properties->memoryHeaps[host_heap] = {size, 0};
  properties->memoryHeaps[0] = {std::min(size, shared().driver->options.memory_size), VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
  properties->memoryTypeCount = type_count;
  properties->memoryTypes[device_only] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  properties->memoryTypes[uncached] = {coherent, host_heap};
  properties->memoryTypes[cached] = {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                                     host_heap};
}

void get_requirements(VkDevice device, const VkBufferMemoryRequirementsInfo2* buffer, VkMemoryRequirements2* needs) {
  vkGetBufferMemoryRequirements2(device, buffer, needs);
  needs->memoryRequirements.memoryTypeBits = (1U << type_count) - 1;
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* wanted, const VkAllocationCallbacks* allocator,
                  VkDeviceMemory* memory) {
  const std::scoped_lock lock(shared().mutex);
  const VkDeviceSize charge = charge_for(wanted->memoryTypeIndex, wanted->allocationSize);
  if (charge > shared().driver->options.memory_size - shared().allocated) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkMemoryAllocateInfo real = *wanted;
  real.memoryTypeIndex = shared().real_type;
  if (wanted->memoryTypeIndex == device_only) ++shared().driver->unmappable_allocations;
  const VkResult result = vkAllocateMemory(device, &real, allocator, memory);
  if (result == VK_SUCCESS) {
    shared().allocated += charge;
    shared().allocations[*memory] = {wanted->memoryTypeIndex, wanted->allocationSize, nullptr, nullptr};
  }
  return result;
}

void release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(shared().mutex);
  const auto freed = shared().allocations.extract(memory);
  shared().allocated -= charge_for(freed.mapped().type, freed.mapped().size);
  vkFreeMemory(device, memory, allocator);
}

VkResult map(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize /*size*/, VkMemoryMapFlags flags,
             void** data) {
  const std::scoped_lock lock(shared().mutex);
  allocation& mapped = shared().allocations.at(memory);
  EXPECT_NE(mapped.type, device_only) << "the host maps memory that it cannot read";
  if (mapped.type == uncached) {
    ++shared().driver->uncached_mappings;
    return vkMapMemory(device, memory, offset, VK_WHOLE_SIZE, flags, data);
  }
  const VkResult result = vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, flags, data);
  mapped.real = static_cast<std::byte*>(*data);
  mapped.cache = std::make_unique<detail::host_block>(mapped.size);
  *data = mapped.cache->data() + offset;
  return result;
}

template <bool ToDevice> VkResult transfer(VkDevice device, std::uint32_t count, const VkMappedMemoryRange* ranges) {
  const std::scoped_lock lock(shared().mutex);
  for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
    const allocation& mapped = shared().allocations.at(range.memory);
    std::byte* cache = mapped.cache->data() + range.offset;
    std::byte* real = mapped.real + range.offset;
    std::memcpy(ToDevice ? real : cache, ToDevice ? cache : real, std::min(range.size, mapped.size - range.offset));
  }
  // Lets the validation layer see the ranges.
  return (ToDevice ? vkFlushMappedMemoryRanges : vkInvalidateMappedMemoryRanges)(device, count, ranges);
}

}  // namespace
}  // namespace memory

PFN_vkVoidFunction simulated_memory_function(simulated_driver& driver, std::string_view name) {
  if (driver.options.memory == memory_model::native) return nullptr;
  const std::scoped_lock lock(memory::shared().mutex);
  memory::shared().driver = &driver;
  if (name == "vkGetPhysicalDeviceMemoryProperties") return untyped(memory::get_properties);
  if (name == "vkGetBufferMemoryRequirements2") return untyped(memory::get_requirements);
  if (name == "vkAllocateMemory") return untyped(memory::allocate);
  if (name == "vkFreeMemory") return untyped(memory::release);
  if (name == "vkMapMemory") return untyped(memory::map);
  if (name == "vkFlushMappedMemoryRanges") return untyped(&memory::transfer<true>);
  if (name == "vkInvalidateMappedMemoryRanges") return untyped(&memory::transfer<false>);
  return nullptr;
}

}  // namespace sheen::test
