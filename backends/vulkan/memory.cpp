#include "vulkan/memory.hpp"

#include <algorithm>
#include <atomic>
#include <string>
#include <utility>

#include <sheen/detail/runtime/untyped_array.hpp>
#include <sheen/error.hpp>

#include "runtime/memory/idle_memory.hpp"

namespace sheen::detail::vulkan {
namespace {

static_assert(host_alignment % kernel_abi::buffer_alignment == 0);

constexpr std::uint64_t idle_host_memory_limit = std::uint64_t{1} << 30;

void require(VkResult result, const char* call) {
  if (result != VK_SUCCESS) throw vk::SystemError(vk::make_error_code(static_cast<vk::Result>(result)), call);
}

void require_cache_operation(queues& work, VkResult result, const char* call) {
  work.state().attempt([&] { require(result, call); },
                       [] { return std::string("sheen: passing memory to or from the host"); });
}

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

VmaAllocator create_allocator(const instance& vulkan, const adapter& chosen, const vk::raii::Device& device) {
  VmaVulkanFunctions functions{};
  functions.vkGetInstanceProcAddr = vulkan.handle().getDispatcher()->vkGetInstanceProcAddr;
  functions.vkGetDeviceProcAddr = vulkan.handle().getDispatcher()->vkGetDeviceProcAddr;
  VmaAllocatorCreateInfo settings{};
  settings.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT;
  settings.physicalDevice = *chosen.physical;
  settings.device = *device;
  settings.pVulkanFunctions = &functions;
  settings.instance = *vulkan.handle();
  settings.vulkanApiVersion = api_version;
  VmaAllocator allocator = nullptr;
  require(vmaCreateAllocator(&settings, &allocator), "vmaCreateAllocator");
  return allocator;
}

}  // namespace

block::block(VmaAllocator allocator, const vk::raii::Device& device, queues& work,
             std::span<const std::uint32_t> families, placement where, std::size_t capacity)
    : allocator_(allocator), queues_(&work), where_(where), capacity_(capacity) {
  // Unlike an image, a buffer is no slower for being shared, and it then needs no transfers of ownership.
  const vk::BufferCreateInfo buffer{
      .size = capacity,
      .usage = buffer_uses,
      .sharingMode = families.size() > 1 ? vk::SharingMode::eConcurrent : vk::SharingMode::eExclusive,
      .queueFamilyIndexCount = static_cast<std::uint32_t>(families.size()),
      .pQueueFamilyIndices = families.data()};
  VmaAllocationCreateInfo request{};
  // A mere preference would let the allocator fall back on the host's memory.
  request.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  if (where != placement::device) {
    request.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT;
    request.requiredFlags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    if (where == placement::coherent) request.requiredFlags |= VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    request.preferredFlags = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  }
  VmaAllocationInfo granted{};
  VkBuffer made = VK_NULL_HANDLE;
  require(vmaCreateBufferWithAlignment(allocator, &static_cast<const VkBufferCreateInfo&>(buffer), &request,
                                       host_alignment, &made, &allocation_, &granted),
          "vmaCreateBuffer");
  mapped_ = static_cast<std::byte*>(granted.pMappedData);
  place_ = {.handle = made, .serial = next_serial()};
  address_ = device.getBufferAddress({.buffer = made});
}

block::block(queues& work, borrowed_memory lent)
    : queues_(&work),
      where_(lent.host != nullptr ? placement::host : placement::device),
      capacity_(lent.size),
      place_{.handle = lent.buffer, .offset = lent.offset, .serial = next_serial()},
      address_(lent.address),
      mapped_(lent.host),
      lender_(std::move(lent.owner)) {
  usage_.may_be_another = lent.host == nullptr;
}

block::~block() {
  if (is_borrowed()) return;
  // Other blocks may take over this memory. There is no one to tell if the flush fails.
  if (host_wrote_) vmaFlushAllocation(allocator_, allocation_, 0, VK_WHOLE_SIZE);
  vmaDestroyBuffer(allocator_, place_.handle, allocation_);
}

usage& block::as_input() {
  const std::scoped_lock lock(cache_mutex_);
  if (host_wrote_)
    require_cache_operation(*queues_, vmaFlushAllocation(allocator_, allocation_, 0, VK_WHOLE_SIZE),
                            "vmaFlushAllocation");
  host_wrote_ = false;
  return usage_;
}

usage& block::as_output() {
  as_input();
  const std::scoped_lock lock(cache_mutex_);
  device_wrote_ = true;
  return usage_;
}

const std::byte* block::read() {
  queues_->wait(usage_.writes);
  const std::scoped_lock lock(cache_mutex_);
  if (device_wrote_)
    require_cache_operation(*queues_, vmaInvalidateAllocation(allocator_, allocation_, 0, VK_WHOLE_SIZE),
                            "vmaInvalidateAllocation");
  device_wrote_ = false;
  return mapped_;
}

std::byte* block::write() {
  queues_->wait(usage_.uses);
  read();
  const std::scoped_lock lock(cache_mutex_);
  host_wrote_ = true;
  return mapped_;
}

memory::memory(const instance& vulkan, const adapter& chosen, const vk::raii::Device& device, queues& work)
    : adapter_(&chosen),
      device_(&device),
      queues_(&work),
      allocator_(create_allocator(vulkan, chosen, device)),
      device_blocks_(chosen.device_heap_size / 4),
      host_blocks_(std::min(chosen.device_heap_size / 4, idle_host_memory_limit)) {}

memory::lease memory::take(placement where, std::size_t size, std::optional<lane> writer) {
  const std::uint64_t limit = adapter_->max_buffer_size;
  if (size > limit - kernel_abi::buffer_alignment) {
    throw error("sheen: an array of " + std::to_string(size) + " bytes is past the limit of " +
                std::to_string(limit - kernel_abi::buffer_alignment) + " on device '" + adapter_->info.name + "'");
  }
  const std::size_t capacity = std::min<std::uint64_t>(pooled_capacity(size + kernel_abi::buffer_alignment), limit);
  lease taken = idle(where).take(capacity, [&](const block& each) {
    return each.where() == where && (writer ? each.free_for(*writer) : !each.busy());
  });
  for (bool reclaimed = false; taken.empty(); reclaimed = true) {
    if (reclaimed) {
      queues_->finish();
      free_all_idle_memory();
    }
    try {
      taken.emplace_back(allocator_.get(), *device_, *queues_, adapter_->families, where, capacity);
    } catch (const vk::SystemError& failure) {
      queues_->state().check_loss(failure);
      if (!reclaimed) continue;
      throw error("sheen: device '" + adapter_->info.name + "' has no memory for an array of " + std::to_string(size) +
                  " bytes (" + failure.what() + ")");
    }
  }
  return taken;
}

memory::lease memory::borrow(borrowed_memory lent) {
  lease taken;
  taken.emplace_back(*queues_, std::move(lent));
  return taken;
}

void memory::give_back(lease& used) noexcept {
  (used.front().is_borrowed() ? borrowed_blocks_ : idle(used.front().where())).give_back(used);
  return_borrowed();
}

void memory::free_idle() noexcept {
  device_blocks_.clear();
  host_blocks_.clear();
  return_borrowed();
}

}  // namespace sheen::detail::vulkan
