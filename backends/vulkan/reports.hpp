// The launches of a device whose verdicts are not known yet. They are read in the order in which they ran, so a skipped
// one finds those of its arguments pronounced, and what kernels print comes out in order.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "vulkan/memory.hpp"

namespace sheen::detail::vulkan {

class reports {
 public:
  /// A launch's status and report: where kernels reach them, and the copy for the host.
  struct pending {
    pending(memory& pool, placement working, std::size_t bytes);
    pending(const pending&) = delete;
    pending& operator=(const pending&) = delete;
    ~pending();

    memory* owner;
    std::size_t size;
    memory::lease on_device, on_host;
    const kernel_abi::kernel_description* kernel = nullptr;
    shape extents;
    std::vector<std::shared_ptr<verdict>> origins;
    std::shared_ptr<verdict> outcome;
  };

  /// A launch that is being recorded. No other that has a report can be, so that their order is that of the queue.
  struct ticket {
    std::unique_lock<std::mutex> lock;
    std::shared_ptr<pending> own;                   ///< Null if it has nothing to report, and nothing in doubt.
    std::vector<std::shared_ptr<pending>> doubted;  ///< The launches whose failure must stop it.
  };

  reports(memory& pool, queues& work, placement working) : memory_(&pool), queues_(&work), working_(working) {}

  /// Gives nothing if an argument is known to have failed, and then the outputs have that verdict.
  std::optional<ticket> begin(const launch& work);

  /// After the launch's last command.
  void end(ticket used, const launch& work);

  /// Reads those that have arrived.
  void collect();

 private:
  class awaited_verdict;

  void collect_locked();

  memory* memory_;
  queues* queues_;
  placement working_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<pending>> waiting_;
};

}  // namespace sheen::detail::vulkan
