// The launches of a device whose verdicts are not known yet. They are read in the order in which they ran, so a skipped
// one finds those of its arguments pronounced, and what kernels print comes out in order.
//
// Their reports lie in a ring in the host's memory, which a kernel touches only if it prints or if one has failed. So a
// check adds no command.
#pragma once

#include <bitset>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/diagnostics/verdict.hpp"
#include "vulkan/launches.hpp"
#include "vulkan/memory.hpp"

namespace sheen::detail::vulkan {

class reports {
 public:
  reports(memory& pool, queues& work, placement working) : memory_(&pool), queues_(&work), working_(working) {}

  /// Gives the outputs their verdict. The launch does not run if an argument is known to have failed.
  void enqueue(prepared_launch& prepared, const launch& work);

  /// Reads those that have arrived.
  void collect();

 private:
  class awaited_verdict;

  /// Each has a bit of the alarm.
  static constexpr std::size_t most_waiting = std::size_t{32} * kernel_abi::alarm_words;

  /// Bit `n` stands for the launch that came `n` before some other.
  using ancestry = std::bitset<most_waiting>;

  struct pending {
    const kernel_abi::kernel_description* kernel;
    shape extents;
    std::size_t offset, size;  ///< In the ring.
    std::vector<std::shared_ptr<verdict>> origins;
    std::shared_ptr<awaited_verdict> outcome;
  };

  [[nodiscard]] const awaited_verdict* own(const verdict& each) const;
  void prepare_memory(std::size_t size);
  void make_room(std::size_t size);
  pending& add(const launch& work, std::vector<std::shared_ptr<verdict>> origins);
  void write_ticket(std::size_t offset, const ancestry& earlier);
  void wait_for(const pending& launched);
  void collect_locked();

  memory* memory_;
  queues* queues_;
  placement working_;

  std::mutex mutex_;  // No two launches that have reports are recorded at once, so their order is that of the queue.
  std::deque<pending> waiting_;
  memory::lease ring_, alarm_;
  std::size_t next_offset_ = 0, next_number_ = 0;
  bool is_alarm_clear_ = false;
};

}  // namespace sheen::detail::vulkan
