// The least Vulkan application that can compute. It stands for yours, and knows nothing of Sheen.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace examples {

struct mapped_buffer {
  VkBuffer handle;
  VkDeviceSize size;
  VkDeviceAddress address;
  void* bytes;
};

struct compute_pipeline {
  VkPipeline handle;
  VkPipelineLayout layout;
};

/// All that it makes lasts as long as it does. A failed call throws `std::runtime_error`.
class engine {
 public:
  explicit engine(PFN_vkGetInstanceProcAddr loader = vkGetInstanceProcAddr);
  engine(const engine&) = delete;
  engine& operator=(const engine&) = delete;

  mapped_buffer make_buffer(VkDeviceSize size);
  compute_pipeline make_pipeline(std::span<const std::uint32_t> words, std::uint32_t push_constant_size);

  /// A command buffer with what `write` records in it, whose results the host can read.
  VkCommandBuffer record(const std::function<void(VkCommandBuffer)>& write);

  /// Submits it, and waits for the queue.
  void run(VkCommandBuffer commands) const;

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;
  VkDeviceCreateInfo settings{};

 private:
  struct cleanups : std::vector<std::function<void()>> {
    ~cleanups() {
      for (; !empty(); pop_back()) back()();
    }
  };

  void choose_device();
  [[nodiscard]] std::uint32_t mappable_type(std::uint32_t allowed) const;

  // What `settings` points to.
  float priority_ = 1;
  VkDeviceQueueCreateInfo queue_settings_{};
  VkPhysicalDeviceVulkan12Features features_{};

  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  cleanups cleanups_;
};

}  // namespace examples
