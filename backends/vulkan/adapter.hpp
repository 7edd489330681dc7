// The Vulkan instance, and what each of its physical devices can do.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <sheen/abi/kernel_description.hpp>
#include <sheen/device.hpp>

#include "vulkan/addresses.hpp"
#include "vulkan/api.hpp"
#include "vulkan/module.hpp"
#include "vulkan/native_accesses.hpp"

namespace sheen::detail::vulkan {

inline constexpr std::size_t most_queues = 3;

/// Of every buffer that Sheen makes.
inline constexpr vk::BufferUsageFlags buffer_uses =
    vk::BufferUsageFlagBits::eStorageBuffer | vk::BufferUsageFlagBits::eShaderDeviceAddress |
    vk::BufferUsageFlagBits::eTransferSrc | vk::BufferUsageFlagBits::eTransferDst |
    vk::BufferUsageFlagBits::eIndirectBuffer;

struct queue_address {
  std::uint32_t family;
  std::uint32_t index;
  std::uint32_t timestamp_bits = 0;  ///< Zero if it takes none.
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
  std::uint32_t subgroup_size = 0;         ///< Zero unless kernels can have full subgroups, with ballots and shuffles.
  std::uint32_t narrow_subgroup_size = 0;  ///< If not zero, for a kernel that the driver says would spill registers.
  std::uint32_t lanes = 0;                 ///< The size that they have unless another is required.
  std::uint32_t max_subgroups = 0;         ///< In a group, if their size is required.
  vk::SubgroupFeatureFlags subgroup_operations = {};
  bool wide_subgroup_operations = false;  ///< On 64-bit integers.
  bool robust_access = false;
  bool host_query_reset = false;
  bool is_lavapipe = false, is_swiftshader = false, is_nvk = false;
  bool runs_on_llvmpipe = false;  ///< Also behind another driver, such as a virtual machine's.
  module_controls controls;
  address_form addresses = address_form::byte_offset;
  native_accesses natives = {};
  float timestamp_period = 0;
  std::string identity = {};  ///< Of the model and the driver's build, which what the driver compiles depends on.

  /// Whether the logical device is an application's. The features above are then those that it has enabled.
  bool is_adopted = false;
  std::mutex* queue_mutex = nullptr;

  std::array<std::uint32_t, 3> max_group_count = {};
  std::uint32_t max_shared_size = 0;
  std::uint32_t max_group_size = 0;  ///< Along x alone.
  std::array<std::uint32_t, 3> max_group_extents = {};
  std::uint32_t max_group_invocations = 0;
  std::uint32_t max_bindings = 0;  ///< Of storage buffers, like the next two.
  std::uint64_t max_binding_size = 0;
  std::uint64_t binding_alignment = 0;
  std::uint32_t max_allocation_count = 0;
  std::uint64_t import_alignment = 0;  ///< Zero unless the host's own memory can be imported.
  std::uint64_t max_buffer_size = 0;
  std::uint64_t device_heap_size = 0;
  std::uint64_t memory_budget = 0;  ///< What this process can expect to have of the heap that kernels work on.

  /// Whether the host and the device can both work on the same memory at full speed, so that nothing is staged.
  bool shares_memory = false;

  /// Whether it shares memory, but has as much again that the host does not cache, and which is quicker for kernels.
  bool has_private_memory = false;

  [[nodiscard]] bool requires_subgroup_size() const { return subgroup_size != 0 && subgroup_size != lanes; }
  [[nodiscard]] bool has(kernel_abi::device_feature feature) const;
};

class instance {
 public:
  /// Throws `error` if there is no driver.
  instance();

  /// An application's, which stays its own.
  instance(PFN_vkGetInstanceProcAddr functions, VkInstance handle);

  [[nodiscard]] const vk::raii::Instance& handle() const { return instance_; }
  [[nodiscard]] const std::vector<adapter>& adapters() const { return adapters_; }

  /// The adapter that "vulkan" or "vulkan:N" means. Throws `error` unless there is one that can run kernels.
  [[nodiscard]] const adapter& choose(std::string_view id) const;

 private:
  void examine_devices();

  vk::raii::Context context_;
  maybe_owned<vk::raii::Instance> instance_;
  std::vector<adapter> adapters_;
};

/// A logical device with the adapter's queues, and every optional feature that a kernel might use.
vk::raii::Device create_device(const adapter& chosen);

}  // namespace sheen::detail::vulkan
