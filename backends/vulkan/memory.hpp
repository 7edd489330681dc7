// Vulkan buffers, and the pools that they are reused from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "runtime/memory/pool.hpp"
#include "vulkan/adapter.hpp"
#include "vulkan/allocator.hpp"
#include "vulkan/api.hpp"
#include "vulkan/borrowed.hpp"
#include "vulkan/commands.hpp"
#include "vulkan/process_exit.hpp"
#include "vulkan/queues.hpp"

namespace sheen::detail::vulkan {

enum class placement : std::uint8_t {
  device,    ///< The fastest for kernels.
  host,      ///< Mapped, and cached where there is a choice.
  coherent,  ///< Mapped, and with no need of flushes.
};

/// A buffer with its memory, and the batches that last used it.
class block {
 public:
  /// Throws `vk::SystemError` if there is no memory.
  block(VmaAllocator allocator, const vk::raii::Device& device, queues& work, std::span<const std::uint32_t> families,
        placement where, std::size_t capacity);
  block(queues& work, borrowed_memory lent);
  block(const block&) = delete;
  block& operator=(const block&) = delete;
  ~block();

  [[nodiscard]] const buffer_place& place() const { return place_; }
  [[nodiscard]] bool is_borrowed() const { return allocation_ == nullptr; }
  [[nodiscard]] vk::DeviceAddress address() const { return address_; }
  [[nodiscard]] placement where() const { return where_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] bool busy() const { return exiting() || queues_->state().is_inherited() || !queues_->released(usage_); }
  [[nodiscard]] bool is_written() const { return queues_->released(usage_.writes); }
  [[nodiscard]] bool free_for(lane writer) const { return queues_->free_for(writer, usage_); }

  /// One of these comes before any command that uses the block. Both hand what the host wrote to the device: a line
  /// left in the host's cache could otherwise land on top of a result.
  usage& as_input();
  usage& as_output();
  [[nodiscard]] usage& last_use() { return usage_; }

  /// Of a coherent block, whose parts the host and the device may use at once.
  [[nodiscard]] std::byte* mapped() const { return mapped_; }

  /// Each waits for the commands that conflict with it.
  const std::byte* read();
  std::byte* write();

 private:
  VmaAllocator allocator_ = nullptr;
  queues* queues_;
  placement where_;
  std::size_t capacity_;
  buffer_place place_;
  VmaAllocation allocation_ = nullptr;
  vk::DeviceAddress address_ = 0;
  std::byte* mapped_ = nullptr;
  std::shared_ptr<const void> lender_;

  usage usage_;

  std::mutex cache_mutex_;  // Guards the two flags, and the calls that clear them.
  bool host_wrote_ = false;
  bool device_wrote_ = false;
};

class memory {
 public:
  using lease = pool<block>::lease;

  memory(const instance& vulkan, const adapter& chosen, const vk::raii::Device& device, queues& work);

  /// A block for `size` bytes and the spare ones that kernels may touch. With a `writer`, as opposed to the host, it
  /// may still be busy with commands that run first anyway. Throws `error` past the device's limit, or if it has no
  /// memory left.
  lease take(placement where, std::size_t size, std::optional<lane> writer);

  /// A block that is only ever read.
  lease borrow(borrowed_memory lent);

  void give_back(lease& used) noexcept;

  /// Ends the loans that the device no longer needs.
  void return_borrowed() noexcept { borrowed_blocks_.clear(); }

  void free_idle() noexcept;

 private:
  struct allocator_deleter {
    void operator()(VmaAllocator allocator) const { vmaDestroyAllocator(allocator); }
  };

  pool<block>& idle(placement where) { return where == placement::device ? device_blocks_ : host_blocks_; }

  const adapter* adapter_;
  const vk::raii::Device* device_;
  queues* queues_;
  std::unique_ptr<VmaAllocator_T, allocator_deleter> allocator_;
  pool<block> device_blocks_;
  pool<block> host_blocks_;
  pool<block> borrowed_blocks_{0};  // Only those that are still busy.
};

}  // namespace sheen::detail::vulkan
