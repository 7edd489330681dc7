#include "vulkan/pipelines.hpp"

#include <string>
#include <vector>

#include <sheen/error.hpp>

#include "cpu/cpu_backend.hpp"
#include "runtime/device_choice.hpp"
#include "vulkan/module.hpp"

namespace sheen::detail::vulkan {
namespace {

vk::raii::PipelineLayout create_layout(const vk::raii::Device& device) {
  const vk::PushConstantRange range{.stageFlags = vk::ShaderStageFlagBits::eCompute,
                                    .size = generator::push_constant_limit};
  return {device, vk::PipelineLayoutCreateInfo{.pushConstantRangeCount = 1, .pPushConstantRanges = &range}};
}

const char* name_of(generator::device_feature feature) {
  return feature == generator::device_feature::int64 ? "64-bit integers (shaderInt64)" : "double (shaderFloat64)";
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
  if (kernel.group_size > adapter_->max_group_size) {
    throw error(about(kernel) + " needs workgroups of " + std::to_string(kernel.group_size) +
                " invocations, but device '" + adapter_->info.name + "' allows " +
                std::to_string(adapter_->max_group_size));
  }
}

vk::raii::Pipeline pipelines::create(const generator::kernel_description& kernel) const {
  const std::vector<std::uint32_t> words = load_module(kernel, adapter_->floats);
  try {
    const vk::raii::ShaderModule module(*device_, {.codeSize = words.size() * sizeof(words[0]), .pCode = words.data()});
    return {*device_, nullptr,
            vk::ComputePipelineCreateInfo{
                .stage = {.stage = vk::ShaderStageFlagBits::eCompute, .module = *module, .pName = "main"},
                .layout = *layout_}};
  } catch (const vk::SystemError& failure) {
    throw error(about(kernel) + " was refused by the driver of '" + adapter_->info.name + "' (" + failure.what() + ")");
  }
}

}  // namespace sheen::detail::vulkan
