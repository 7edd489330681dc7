// Makes the Vulkan device at hand behave like another, so that paths run which it would never take by itself.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

namespace sheen::test {

enum class memory_model : std::uint8_t {
  native,
  shared_non_coherent,  ///< An integrated GPU, whose cached memory needs flushes and invalidations.
  discrete,             ///< The same for the host, beside device memory that cannot be mapped.
};

struct driver_options {
  memory_model memory = memory_model::native;
  std::uint32_t max_group_count = UINT32_MAX;
  std::uint32_t max_group_size = UINT32_MAX;
  std::uint64_t max_allocation_size = UINT64_MAX;
  std::uint64_t memory_size = UINT64_MAX;  ///< Of the heap that kernels work on. Not for the native model.
  int copying_queues = 0;     ///< In a family that can do nothing else. Work then runs as late as its waits allow.
  bool eager_copies = false;  ///< Those queues run theirs as early as they may instead.
  bool hides_driver = false;  ///< Lavapipe then gets the modules that a GPU would.
  std::uint32_t vendor = 0;   ///< If given, the GPU that those are for.
  std::string_view lavapipe_version = {};  ///< If given, the driver claims to be this lavapipe.
  bool buffer_addresses = true;
  bool wide_types = true;  ///< shaderInt64 and shaderFloat64.
};

enum class fault : std::uint8_t {
  none,
  submit_loses_device,
  submit_runs_out_of_memory,
  wait_loses_device,
  wait_succeeds_on_lost_device,
};

/// While one lives, it stands between the driver and each device that is opened. Those must be closed before it ends.
/// Non-coherent memory is a separate copy that only flushes and invalidations connect, so a missing one gives wrong
/// results, and so does a missing barrier. A dispatch past the limit, or a submission without a barrier to the host,
/// fails the test.
class simulated_driver {
 public:
  explicit simulated_driver(driver_options chosen = {});
  simulated_driver(const simulated_driver&) = delete;
  simulated_driver& operator=(const simulated_driver&) = delete;
  ~simulated_driver();

  const driver_options options;
  std::atomic<fault> failing = fault::none;

  std::atomic<int> commands_recorded = 0;  ///< Dispatches and copies. The next two count them at each submission.
  std::atomic<int> dispatches = 0;
  std::atomic<int> copies = 0;
  std::atomic<int> barriers = 0;  ///< These and the fills count as they are recorded.
  std::atomic<int> fills = 0;
  std::atomic<int> submissions = 0;
  std::array<std::atomic<int>, 3> batches_of_queue = {};  ///< Counted if there are copying queues, which are 1 and 2.
  std::array<std::atomic<int>, 3> waits_of_queue = {};
  std::atomic<int> buffers_created = 0;
  std::atomic<int> unmappable_allocations = 0;
  std::atomic<int> uncached_mappings = 0;
  std::atomic<int> pipelines_created = 0;
  std::atomic<bool> enumerates_portability = false;
};

}  // namespace sheen::test
