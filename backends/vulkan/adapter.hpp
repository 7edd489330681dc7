// The Vulkan instance, and what each of its physical devices can do.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <sheen/device.hpp>
#include <sheen/generator/kernel_description.hpp>

#include "vulkan/api.hpp"
#include "vulkan/module.hpp"

namespace sheen::detail::vulkan {

inline constexpr std::size_t most_queues = 3;

struct queue_address {
  std::uint32_t family;
  std::uint32_t index;
};

struct adapter {
  vk::raii::PhysicalDevice physical;
  device_info info;
  std::string lacks;  ///< Why it cannot run any kernel. If this is not empty, what follows is not filled in.

  std::vector<queue_address> queues;    ///< For kernels, and then for uploads and for downloads if there are more.
  std::vector<std::uint32_t> families;  ///< Of those queues, each once.
  bool portability_subset = false;
  bool int64 = false;
  bool float64 = false;
  bool int64_atomics = false;
  bool shared_int64_atomics = false;
  std::uint32_t subgroup_size = 0;  ///< Zero unless kernels can have full subgroups, with ballots and shuffles.
  bool is_lavapipe = false;
  float_controls floats;

  std::array<std::uint32_t, 3> max_group_count = {};
  std::uint32_t max_shared_size = 0;
  std::uint32_t max_group_size = 0;
  std::uint64_t max_buffer_size = 0;
  std::uint64_t device_heap_size = 0;
  std::uint64_t memory_budget = 0;  ///< What this process can expect to have of the heap that kernels work on.

  /// Whether the host and the device can both work on the same memory at full speed, so that nothing is staged.
  bool shares_memory = false;

  [[nodiscard]] bool has(generator::device_feature feature) const;
};

class instance {
 public:
  /// Throws `error` if there is no driver.
  instance();

  [[nodiscard]] const vk::raii::Instance& handle() const { return instance_; }
  [[nodiscard]] const std::vector<adapter>& adapters() const { return adapters_; }

  /// The adapter that "vulkan" or "vulkan:N" means. Throws `error` unless there is one that can run kernels.
  [[nodiscard]] const adapter& choose(std::string_view id) const;

 private:
  vk::raii::Context context_;
  vk::raii::Instance instance_ = nullptr;
  std::vector<adapter> adapters_;
};

/// A logical device with the adapter's queues, and every optional feature that a kernel might use.
vk::raii::Device create_device(const adapter& chosen);

}  // namespace sheen::detail::vulkan
