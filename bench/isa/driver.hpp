// A driver whose GPU is absent. It answers questions and compiles, but runs nothing.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "isa/module.hpp"

namespace bench::isa {

/// What an application asks of a pipeline, besides its module.
struct pipeline_settings {
  VkPipelineShaderStageCreateFlags flags = 0;
  std::uint32_t subgroup_size = 0;                   ///< If it requires one.
  std::map<std::uint32_t, std::uint32_t> constants;  ///< Of 32 bits.
};

struct compiled {
  std::map<std::string, double, std::less<>> statistics;
  std::string text;
  int lanes = 0;
};

/// With the only driver of Vulkan's loader that is not lavapipe. It is never closed, which it need not survive.
class driver {
 public:
  driver();

  [[nodiscard]] compiled compile(const words& code, const pipeline_settings& settings) const;

  VkPhysicalDevice physical = nullptr;
  std::string name;

 private:
  VkDevice device_ = nullptr;
  VkPipelineLayout layout_ = nullptr;
};

/// Throws unless the call has succeeded.
void require(VkResult result, const char* call);

bool is_lavapipe(VkPhysicalDevice physical);
std::vector<VkPhysicalDevice> devices_of(VkInstance instance);

/// With every feature of Vulkan 1.3 that it has, but for robustness.
VkDevice create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo& queues_and_extensions, void* more_features);

VkPipeline create_pipeline(VkDevice device, VkPipelineLayout layout, const words& code,
                           const pipeline_settings& settings, VkPipelineCreateFlags flags);

}  // namespace bench::isa
