// The pipelines and descriptors of shaders that Sheen did not generate.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "runtime/shaders/module.hpp"
#include "vulkan/adapter.hpp"
#include "vulkan/commands.hpp"
#include "vulkan/health.hpp"
#include "vulkan/pipelines.hpp"

namespace sheen::detail::vulkan {

class shaders {
 public:
  shaders(const adapter& chosen, const vk::raii::Device& device, const pipelines& compiler, health& state)
      : adapter_(&chosen), device_(&device), compiler_(&compiler), health_(&state) {}

  /// `buffers` are in the order of the bindings. Throws `error` if the device cannot run it.
  dispatch_command prepare(const shader_launch& shader, std::span<const vk::DescriptorBufferInfo> buffers,
                           const group_triple& groups);

 private:
  struct compiled;
  struct bound;

  void check_support(const shader_module& module) const;
  void check_launch(const shader_module& module, std::span<const vk::DescriptorBufferInfo> buffers,
                    const group_triple& groups) const;
  void require(const shader_module& module, std::uint64_t wanted, std::uint64_t limit, const char* what) const;
  std::shared_ptr<const compiled> get(const std::shared_ptr<const shader_module>& module);
  [[nodiscard]] std::shared_ptr<const compiled> compile(const shader_module& module) const;

  const adapter* adapter_;
  const vk::raii::Device* device_;
  const pipelines* compiler_;
  health* health_;

  std::mutex mutex_;
  std::map<std::weak_ptr<const shader_module>, std::shared_ptr<const compiled>, std::owner_less<>> made_;
};

}  // namespace sheen::detail::vulkan
