#include "vulkan/borrowed.hpp"

#include <bit>
#include <utility>

namespace sheen::detail::vulkan {

struct importer::imported {
  imported(std::atomic<std::uint32_t>& all, std::shared_ptr<const void> lent) : count(&all), pages(std::move(lent)) {
    ++*count;
  }
  imported(const imported&) = delete;
  imported& operator=(const imported&) = delete;
  ~imported() { --*count; }

  std::atomic<std::uint32_t>* count;
  std::shared_ptr<const void> pages;
  vk::raii::DeviceMemory memory = nullptr;
  vk::raii::Buffer buffer = nullptr;
};

importer::importer(const adapter& chosen, const vk::raii::Device& device, health& state)
    : adapter_(&chosen), device_(&device), health_(&state) {
  using enum vk::MemoryPropertyFlagBits;
  const vk::PhysicalDeviceMemoryProperties offered = chosen.physical.getMemoryProperties();
  for (std::uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
    // Nothing flushes imported memory. The other flags need features of their own.
    const vk::MemoryPropertyFlags flags = offered.memoryTypes[type].propertyFlags & ~(eDeviceLocal | eHostCached);
    if (flags == (eHostVisible | eHostCoherent)) coherent_types_ |= 1U << type;
  }
}

std::optional<borrowed_memory> importer::import_pages(buffer& from) {
  constexpr auto kind = vk::ExternalMemoryHandleTypeFlagBits::eHostAllocationEXT;
  const std::uint64_t alignment = adapter_->import_alignment;
  // Each import is one of the few thousand allocations that a device may have.
  if (alignment == 0 || count_ >= adapter_->max_allocation_count / 4) return std::nullopt;
  loan pages = from.lend();
  const std::size_t size = pages.bytes.size();
  if (size == 0 || size > adapter_->max_buffer_size || size % alignment != 0 ||
      reinterpret_cast<std::uintptr_t>(pages.bytes.data()) % alignment != 0) {
    return std::nullopt;
  }

  try {
    auto made = std::make_shared<imported>(count_, std::move(pages.owner));
    const vk::ExternalMemoryBufferCreateInfo external{.handleTypes = kind};
    const auto& families = adapter_->families;
    made->buffer = device_->createBuffer(
        {.pNext = &external,
         .size = size,
         .usage = buffer_uses,
         .sharingMode = families.size() > 1 ? vk::SharingMode::eConcurrent : vk::SharingMode::eExclusive,
         .queueFamilyIndexCount = static_cast<std::uint32_t>(families.size()),
         .pQueueFamilyIndices = families.data()});
    const auto demands =
        device_->getBufferMemoryRequirements2<vk::MemoryRequirements2, vk::MemoryDedicatedRequirements>(
            {.buffer = *made->buffer});
    if (demands.get<vk::MemoryDedicatedRequirements>().requiresDedicatedAllocation != 0) return std::nullopt;
    const vk::MemoryRequirements& needs = demands.get<vk::MemoryRequirements2>().memoryRequirements;
    const std::uint32_t types = coherent_types_ & needs.memoryTypeBits &
                                device_->getMemoryHostPointerPropertiesEXT(kind, pages.bytes.data()).memoryTypeBits;
    if (types == 0 || needs.size > size) return std::nullopt;
    const auto type = static_cast<std::uint32_t>(std::countr_zero(types));
    const vk::PhysicalDeviceMemoryProperties offered = adapter_->physical.getMemoryProperties();
    if (size > offered.memoryHeaps[offered.memoryTypes[type].heapIndex].size) return std::nullopt;

    const vk::MemoryAllocateFlagsInfo addressable{.flags = vk::MemoryAllocateFlagBits::eDeviceAddress};
    const vk::ImportMemoryHostPointerInfoEXT source{
        .pNext = &addressable, .handleType = kind, .pHostPointer = pages.bytes.data()};
    made->memory = device_->allocateMemory({.pNext = &source, .allocationSize = size, .memoryTypeIndex = type});
    made->buffer.bindMemory(*made->memory, 0);
    return borrowed_memory{.buffer = *made->buffer,
                           .offset = 0,
                           .size = size,
                           .address = device_->getBufferAddress({.buffer = *made->buffer}),
                           .host = pages.bytes.data(),
                           .owner = made};
  } catch (const vk::SystemError& failure) {
    health_->check_loss(failure);
    return std::nullopt;
  }
}

}  // namespace sheen::detail::vulkan
