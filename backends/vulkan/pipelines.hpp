#pragma once

#include <mutex>
#include <unordered_map>

#include <sheen/generator/kernel_description.hpp>

#include "vulkan/adapter.hpp"
#include "vulkan/api.hpp"

namespace sheen::detail::vulkan {

/// A device's compute pipelines, each made when its kernel first runs. They share one layout: push constants alone.
class pipelines {
 public:
  pipelines(const instance& vulkan, const adapter& chosen, const vk::raii::Device& device);

  [[nodiscard]] vk::PipelineLayout layout() const { return *layout_; }

  /// Throws `error` if the device cannot run the kernel. The description must live as long as the device.
  vk::Pipeline get(const generator::kernel_description& kernel);

  /// Throws the same, but asks nothing of the driver.
  void check_support(const generator::kernel_description& kernel) const;

 private:
  [[nodiscard]] vk::raii::Pipeline create(const generator::kernel_description& kernel) const;

  const instance* instance_;
  const adapter* adapter_;
  const vk::raii::Device* device_;
  vk::raii::PipelineLayout layout_;

  std::mutex mutex_;
  std::unordered_map<const generator::kernel_description*, vk::raii::Pipeline> made_;
};

}  // namespace sheen::detail::vulkan
