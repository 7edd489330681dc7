#include "vulkan/pipelines.hpp"

#include <array>
#include <string>
#include <vector>

#include <sheen/error.hpp>

#include "cpu/cpu_backend.hpp"
#include "runtime/device_choice.hpp"
#include "vulkan/lavapipe.hpp"
#include "vulkan/module.hpp"

namespace sheen::detail::vulkan {
namespace {

vk::raii::PipelineLayout create_layout(const vk::raii::Device& device) {
  const vk::PushConstantRange range{.stageFlags = vk::ShaderStageFlagBits::eCompute,
                                    .size = generator::push_constant_limit};
  return {device, vk::PipelineLayoutCreateInfo{.pushConstantRangeCount = 1, .pPushConstantRanges = &range}};
}

const char* name_of(generator::device_feature feature) {
  switch (feature) {
    case generator::device_feature::int64: return "64-bit integers (shaderInt64)";
    case generator::device_feature::float64: return "double (shaderFloat64)";
    case generator::device_feature::subgroups: return "subgroups (computeFullSubgroups, ballots and shuffles)";
    case generator::device_feature::int64_atomics: return "64-bit atomics (shaderBufferInt64Atomics)";
    case generator::device_feature::shared_int64_atomics:
      return "64-bit atomics in shared memory (shaderSharedInt64Atomics)";
  }
  return "an unknown feature";
}

/// The group's size, in whole subgroups if it uses them.
std::uint32_t invocations_of(const generator::kernel_description& kernel, const adapter& device) {
  const std::uint32_t unit = kernel.workgroup.uses_subgroups ? device.subgroup_size : 1;
  return (kernel.group_size + unit - 1) / unit * unit;
}

std::string about(const generator::kernel_description& kernel) {
  return "sheen: kernel '" + std::string(kernel.name) + "'";
}

}  // namespace

pipelines::pipelines(const instance& vulkan, const adapter& chosen, const vk::raii::Device& device)
    : instance_(&vulkan), adapter_(&chosen), device_(&device), layout_(create_layout(device)) {}

vk::Pipeline pipelines::get(const generator::kernel_description& kernel) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = made_.find(&kernel); found != made_.end()) return *found->second;
  }
  // Compiling can take seconds, so other threads go on meanwhile. If two compile the same kernel, one result is
  // dropped.
  check_support(kernel);
  vk::raii::Pipeline pipeline = create(kernel);
  const std::scoped_lock lock(mutex_);
  return *made_.try_emplace(&kernel, std::move(pipeline)).first->second;
}

void pipelines::check_support(const generator::kernel_description& kernel) const {
  if (kernel.convention != generator::calling_convention) {
    throw error(about(kernel) + " follows calling convention " + std::to_string(kernel.convention) +
                ", and this library convention " + std::to_string(generator::calling_convention) +
                "; compile the program with the headers of the library that it runs with");
  }
  for (const generator::feature_use& use : kernel.features) {
    if (adapter_->has(use.feature)) continue;
    std::vector<device_info> others;
    for (const adapter& other : instance_->adapters()) {
      if (other.has(use.feature)) others.push_back(other.info);
    }
    others.push_back(cpu::info());
    throw error(about(kernel) + " needs " + name_of(use.feature) + " at " + std::string(use.location) +
                ", which device '" + adapter_->info.name + "' lacks; devices that have it: " + to_string(others));
  }
  const std::uint32_t invocations = invocations_of(kernel, *adapter_);
  if (invocations > adapter_->max_group_size) {
    throw error(about(kernel) + " needs workgroups of " + std::to_string(invocations) + " invocations, but device '" +
                adapter_->info.name + "' allows " + std::to_string(adapter_->max_group_size));
  }
  const std::uint64_t subgroups = kernel.workgroup.uses_subgroups ? invocations / adapter_->subgroup_size : 0;
  const std::uint64_t shared = kernel.workgroup.shared_size + (subgroups * kernel.workgroup.shared_size_per_subgroup);
  if (shared > adapter_->max_shared_size) {
    throw error(about(kernel) + " needs " + std::to_string(shared) + " bytes of shared memory, but device '" +
                adapter_->info.name + "' has " + std::to_string(adapter_->max_shared_size));
  }
}

vk::raii::Pipeline pipelines::create(const generator::kernel_description& kernel) const {
  std::vector<std::uint32_t> words = load_module(kernel, adapter_->floats);
  // With 16 lanes, its compiler overruns its own stack on 64-bit words.
  if (adapter_->is_lavapipe) words = adapt_to_lavapipe(words, adapter_->int64 && adapter_->subgroup_size < 16);
  try {
    const vk::raii::ShaderModule module(*device_, {.codeSize = words.size() * sizeof(words[0]), .pCode = words.data()});
    vk::PipelineShaderStageCreateInfo stage{
        .stage = vk::ShaderStageFlagBits::eCompute, .module = *module, .pName = "main"};
    const std::array values{adapter_->subgroup_size, invocations_of(kernel, *adapter_)};
    const std::array entries{
        vk::SpecializationMapEntry{.constantID = generator::subgroup_size_constant, .offset = 0, .size = 4},
        vk::SpecializationMapEntry{.constantID = generator::invocation_count_constant, .offset = 4, .size = 4}};
    const vk::SpecializationInfo constants{.mapEntryCount = entries.size(),
                                           .pMapEntries = entries.data(),
                                           .dataSize = sizeof values,
                                           .pData = values.data()};
    if (kernel.workgroup.uses_subgroups) {
      stage.flags = vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups;
      stage.pSpecializationInfo = &constants;
    }
    return {*device_, nullptr, vk::ComputePipelineCreateInfo{.stage = stage, .layout = *layout_}};
  } catch (const vk::SystemError& failure) {
    throw error(about(kernel) + " was refused by the driver of '" + adapter_->info.name + "' (" + failure.what() + ")");
  }
}

}  // namespace sheen::detail::vulkan
