// One queue. Commands are gathered into batches, which are numbered from 1 in the order in which they run; a timeline
// semaphore counts those that have finished.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/diagnostics/trace.hpp"
#include "vulkan/adapter.hpp"
#include "vulkan/api.hpp"
#include "vulkan/commands.hpp"
#include "vulkan/health.hpp"
#include "vulkan/timestamps.hpp"

namespace sheen::detail::vulkan {

/// What there is to say of a command.
struct command_note {
  const char* category;
  std::string_view name;
  std::uint64_t elements = 0;  ///< Or threads.
  std::uint64_t bytes = 0;
  double load = 0;               ///< The part of a batch that a dispatch fills.
  bool is_further_part = false;  ///< Of the launch that the command before belongs to.
};

class timeline {
 public:
  /// Of the adapter's queue with this number. The first runs kernels, and the others only copy.
  timeline(const vk::raii::Device& device, const adapter& chosen, std::size_t number, health& state,
           device_clock& clock);

  // Only one thread at a time may call these eight.

  /// Adds a command to the open batch, which it may end. If it `waits`, it sees what all earlier ones of this queue
  /// wrote.
  void add(command next, bool waits, const command_note& note);

  /// Commands that have the same phase may run at once. A barrier ends one.
  [[nodiscard]] std::uint64_t phase() const { return phase_; }
  [[nodiscard]] std::uint64_t open_batch() const { return submitted_ + 1; }

  /// Holds back the open batch, and all later ones, until a submitted batch of another queue has finished.
  void await(const timeline& other, std::uint64_t batch);

  /// Keeps something until all that anyone has submitted to the queue has finished, which is when the open batch has.
  /// It does not submit, since the application may be using the queue.
  void hold(std::shared_ptr<const void> resources);
  [[nodiscard]] bool open_batch_holds() const { return !held_.empty() && held_.back().batch == open_batch(); }

  void submit();

  /// Adds the finished batches to the trace.
  void report_times();

  [[nodiscard]] std::uint64_t submitted() const { return submitted_; }

  /// Waits until the host can read what a submitted batch wrote.
  void wait(std::uint64_t batch);

  /// Waits for the submitted batches, also after a failure. False if the driver will not say that they have ended.
  [[nodiscard]] bool drain() noexcept;

  /// Whether the device is known to have stopped using the batch's memory.
  [[nodiscard]] bool released(std::uint64_t batch) noexcept;

 private:
  struct slot {
    vk::raii::CommandPool pool;
    vk::raii::CommandBuffer buffer;
    std::optional<batch_timer> timer;
    std::vector<ordered_command> holds = {};
    std::uint64_t batch = 0;  ///< The last that was submitted from it.
  };

  struct held {
    std::uint64_t batch;
    std::shared_ptr<const void> resources;
  };

  slot& free_slot();
  void fill(slot& target);
  void poll();

  const vk::raii::Device* device_;
  health* health_;
  device_clock* clock_;
  queue_address address_;
  batch_style style_;
  std::mutex* queue_mutex_;
  std::optional<int> track_;  // If its commands are traced.
  vk::raii::Queue queue_;
  vk::raii::Semaphore semaphore_;

  std::deque<slot> slots_;
  std::deque<held> held_;
  std::vector<ordered_command> open_;
  std::vector<trace::label> open_labels_;
  double open_load_ = 0;
  std::uint64_t phase_ = 1;
  std::vector<vk::Semaphore> awaited_semaphores_;
  std::vector<std::uint64_t> awaited_batches_;

  std::atomic<std::uint64_t> submitted_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;
};

}  // namespace sheen::detail::vulkan
