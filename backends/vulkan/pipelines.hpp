#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include <sheen/abi/kernel_description.hpp>

#include "runtime/kernels/invocation_shape.hpp"
#include "vulkan/adapter.hpp"
#include "vulkan/api.hpp"
#include "vulkan/disk_cache.hpp"
#include "vulkan/health.hpp"

namespace sheen::detail::vulkan {

/// Lasts as long as its device.
struct kernel_pipeline {
  vk::Pipeline handle;
  std::uint32_t group_size;
  bool wants_tuning = false;
};

/// A device's compute pipelines, each made when its kernel first runs. They share one layout: push constants alone.
class pipelines {
 public:
  /// Tuning tries the powers of two from one to the other.
  static constexpr std::uint32_t smallest_group_size = 32, largest_group_size = 1024;

  pipelines(const instance& vulkan, const adapter& chosen, const vk::raii::Device& device, health& state);

  [[nodiscard]] vk::PipelineLayout layout() const { return *layout_; }

  /// Throws `error` if the device cannot run the kernel.
  void check_support(const kernel_abi::kernel_description& kernel) const;

  /// Throws likewise. The description must live as long as the device.
  kernel_pipeline get(const kernel_abi::kernel_description& kernel, invocation_shape shape);

  /// Tries a kernel with each size of group, and keeps the one that takes least time, for later runs too.
  kernel_pipeline tune(const kernel_abi::kernel_description& kernel, invocation_shape shape,
                       const std::function<double(const kernel_pipeline&)>& time_of);

  /// Has the driver compile a valid module, or take it from `cached`, which is brought up to date on disk. Throws
  /// `vk::SystemError`.
  [[nodiscard]] vk::raii::Pipeline compile(std::span<const std::uint32_t> words, vk::ComputePipelineCreateInfo settings,
                                           const cached_kernel* cached) const;
  [[nodiscard]] const disk_cache& cache() const { return cache_; }

 private:
  [[nodiscard]] std::vector<std::uint32_t> words_of(const kernel_abi::kernel_description& kernel,
                                                    invocation_shape shape) const;
  [[nodiscard]] std::vector<std::uint32_t> group_sizes() const;
  kernel_pipeline create(const kernel_abi::kernel_description& kernel, std::span<const std::uint32_t> words,
                         std::uint32_t group_size, const cached_kernel* cached);

  const instance* instance_;
  const adapter* adapter_;
  const vk::raii::Device* device_;
  health* health_;
  vk::raii::PipelineLayout layout_;
  disk_cache cache_;
  bool tunes_;

  std::mutex mutex_;
  std::deque<vk::raii::Pipeline> made_;
  std::map<std::pair<const kernel_abi::kernel_description*, invocation_shape>, kernel_pipeline> chosen_;
};

}  // namespace sheen::detail::vulkan
