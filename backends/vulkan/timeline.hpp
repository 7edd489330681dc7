// One queue. Commands are recorded into batches, which are numbered from 1 in the order in which they run; a timeline
// semaphore counts those that have finished.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "vulkan/adapter.hpp"
#include "vulkan/api.hpp"
#include "vulkan/health.hpp"

namespace sheen::detail::vulkan {

class timeline {
 public:
  /// A batch is submitted when it has computed this many elements, since a desktop resets a device that is busy with
  /// one submission for about two seconds.
  static constexpr std::uint64_t elements_in_a_batch = std::uint64_t{1} << 24;

  /// `stages` are those that its commands use.
  timeline(const vk::raii::Device& device, queue_address address, vk::PipelineStageFlags stages, health& state);

  // Only one thread at a time may call these five.

  /// Where to record one command of the open batch. It sees what all earlier commands of this queue wrote.
  const vk::raii::CommandBuffer& begin_command();
  void end_command(std::uint64_t elements);
  [[nodiscard]] std::uint64_t open_batch() const { return submitted_ + 1; }

  /// Holds back the open batch, and all later ones, until a submitted batch of another queue has finished.
  void await(const timeline& other, std::uint64_t batch);

  void submit();

  [[nodiscard]] std::uint64_t submitted() const { return submitted_; }

  /// Waits until the host can read what a submitted batch wrote.
  void wait(std::uint64_t batch);

  /// Whether the device has stopped using the batch's memory, which a lost device has too.
  [[nodiscard]] bool released(std::uint64_t batch) noexcept;

 private:
  struct slot {
    vk::raii::CommandPool pool;
    vk::raii::CommandBuffer commands;
  };

  void add_barrier(const vk::raii::CommandBuffer& commands, bool to_host) const;
  void poll();

  const vk::raii::Device* device_;
  health* health_;
  vk::PipelineStageFlags stages_;
  vk::raii::Queue queue_;
  vk::raii::Semaphore semaphore_;

  std::vector<slot> slots_;
  std::uint32_t open_commands_ = 0;
  std::uint64_t open_elements_ = 0;
  std::vector<vk::Semaphore> awaited_semaphores_;
  std::vector<std::uint64_t> awaited_batches_;

  std::atomic<std::uint64_t> submitted_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;
};

}  // namespace sheen::detail::vulkan
