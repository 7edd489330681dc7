// A device's queues, and the order between them. Kernels run on one. A discrete GPU's large uploads and downloads run
// on others, so that its copy engines work on the neighbours of the item that is being computed.
//
// A queue only ever waits for a batch that is already submitted, so waits cannot form a cycle.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>

#include "vulkan/adapter.hpp"
#include "vulkan/api.hpp"
#include "vulkan/health.hpp"
#include "vulkan/timeline.hpp"

namespace sheen::detail::vulkan {

/// Which queue. One that the device lacks is stood in for by `compute`.
enum class lane : std::uint8_t { compute, upload, download };

/// A batch of each queue, or 0 for none.
using batches = std::array<std::atomic<std::uint64_t>, most_queues>;

/// The commands that last touched a buffer.
struct usage {
  batches uses = {};
  batches writes = {};
  std::array<std::uint64_t, most_queues> used_in = {}, written_in = {};  ///< Phases of each queue.
  bool may_be_another = false;  ///< An application may have lent the memory of another buffer.
};

class queues {
 public:
  queues(const vk::raii::Device& device, const adapter& chosen);

  /// The lane that a copy of this size should take, given the one that is meant for its direction.
  [[nodiscard]] lane for_copy(lane direction, std::size_t size) const;

  /// The command sees all that was recorded for its inputs, on any queue, and waits for what is still to be done with
  /// its outputs. It may overlap any other.
  void record(lane where, std::span<usage* const> outputs, std::span<usage* const> inputs, command next,
              const command_note& note);

  /// For buffers and objects that an application's commands use: they stay busy, or alive, until all that it has
  /// submitted so far has finished.
  void hold(std::span<usage* const> buffers, std::shared_ptr<const void> resources) noexcept;

  void submit();

  /// Submits these batches if need be, and waits until the host can read what they wrote.
  void wait(const batches& needed);

  /// Submits and waits for everything.
  void finish();

  /// Waits for what was submitted, before the device is closed. False if it may still be running.
  [[nodiscard]] bool drain() noexcept;

  [[nodiscard]] health& state() { return health_; }
  [[nodiscard]] const health& state() const { return health_; }

  /// Whether the device has stopped using a buffer.
  [[nodiscard]] bool released(const usage& buffer) noexcept { return released(buffer.uses); }
  [[nodiscard]] bool released(const batches& commands) noexcept;

  /// Whether a command on this lane could overwrite a buffer without having to wait for anything more.
  [[nodiscard]] bool free_for(lane where, const usage& buffer) noexcept;

 private:
  timeline& at(lane where) { return timelines_[static_cast<std::size_t>(where)]; }
  void report_times();

  health health_;
  device_clock clock_;
  std::deque<timeline> timelines_;
  std::mutex mutex_;  // Guards recording and submission: values must be signalled in the order of their choice.
  std::array<batches, most_queues> awaited_ = {};        // For each queue, what its next command runs after.
  std::array<bool, most_queues> read_lent_memory_ = {};  // Whether its last command did.
};

}  // namespace sheen::detail::vulkan
