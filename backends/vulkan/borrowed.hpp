// Memory that is not the allocator's: the host's own, which VK_EXT_external_memory_host lets a device read where it is,
// or an application's buffer.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/backend.hpp"
#include "vulkan/adapter.hpp"
#include "vulkan/api.hpp"
#include "vulkan/health.hpp"

namespace sheen::detail::vulkan {

struct borrowed_memory {
  vk::Buffer buffer;
  vk::DeviceSize offset;
  vk::DeviceSize size;
  vk::DeviceAddress address;
  std::byte* host = nullptr;  ///< If the host can read it.
  std::shared_ptr<const void> owner = nullptr;
};

class importer {
 public:
  importer(const adapter& chosen, const vk::raii::Device& device, health& state);

  /// Gives nothing if the buffer cannot be lent, or if the driver declines, which it may for any reason.
  std::optional<borrowed_memory> import_pages(buffer& from);

 private:
  struct imported;

  const adapter* adapter_;
  const vk::raii::Device* device_;
  health* health_;
  std::uint32_t coherent_types_ = 0;
  std::atomic<std::uint32_t> count_ = 0;
};

}  // namespace sheen::detail::vulkan
