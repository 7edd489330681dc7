#include "vulkan/shaders.hpp"

#include <spirv-tools/optimizer.hpp>

#include <string>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/diagnostics/trace.hpp"

namespace sheen::detail::vulkan {

namespace {

/// For a device without `robustBufferAccess`.
std::vector<std::uint32_t> with_clamped_subscripts(const shader_module& module) {
  spvtools::Optimizer tool(SPV_ENV_VULKAN_1_2);
  tool.SetMessageConsumer([](spv_message_level_t, const char*, const spv_position_t&, const char*) {});
  tool.RegisterPass(spvtools::CreateGraphicsRobustAccessPass());
  std::vector<std::uint32_t> words;
  if (!tool.Run(module.words.data(), module.words.size(), &words))
    throw error("sheen: shader '" + module.name + "' needs robustBufferAccess, which the device was made without");
  return words;
}

}  // namespace

struct shaders::compiled {
  vk::raii::DescriptorSetLayout bindings = nullptr;
  vk::raii::PipelineLayout layout = nullptr;
  vk::raii::Pipeline pipeline = nullptr;
};

struct shaders::bound {
  std::shared_ptr<const compiled> program;
  vk::raii::DescriptorPool pool;
};

void shaders::require(const shader_module& module, std::uint64_t wanted, std::uint64_t limit, const char* what) const {
  if (wanted <= limit) return;
  throw error("sheen: shader '" + module.name + "' needs " + std::to_string(wanted) + ' ' + what + ", but device '" +
              adapter_->info.name + "' allows " + std::to_string(limit));
}

void shaders::check_support(const shader_module& module) const {
  const shader_needs& needs = module.interface.needs;
  const auto require_feature = [&](bool is_wanted, bool is_there, const std::string& feature) {
    if (is_wanted && !is_there)
      throw error("sheen: shader '" + module.name + "' needs " + feature + ", which device '" + adapter_->info.name +
                  "' lacks");
  };
  require_feature(needs.int64, adapter_->int64, "shaderInt64");
  require_feature(needs.float64, adapter_->float64, "shaderFloat64");
  require_feature(needs.int64_atomics, adapter_->int64_atomics, "shaderBufferInt64Atomics");
  require_feature(needs.int64_atomics && needs.shared_size != 0, adapter_->shared_int64_atomics,
                  "shaderSharedInt64Atomics");
  require_feature(needs.int64 && needs.subgroup_operations != 0, adapter_->wide_subgroup_operations,
                  "shaderSubgroupExtendedTypes");
  const auto missing = vk::SubgroupFeatureFlags(needs.subgroup_operations) & ~adapter_->subgroup_operations;
  require_feature(true, !missing, "the subgroup operations " + vk::to_string(missing));

  const auto [x, y, z] = module.interface.group;
  require(module, x, adapter_->max_group_extents[0], "invocations along x");
  require(module, y, adapter_->max_group_extents[1], "invocations along y");
  require(module, z, adapter_->max_group_extents[2], "invocations along z");
  require(module, std::uint64_t{x} * y * z, adapter_->max_group_invocations, "invocations in a group");
  require(module, needs.shared_size, adapter_->max_shared_size, "bytes of shared memory");
  require(module, module.interface.buffers.size(), adapter_->max_bindings, "storage buffers");
}

// A dispatch cannot be split behind the back of a shader that may ask for the number of groups.
void shaders::check_launch(const shader_module& module, std::span<const vk::DescriptorBufferInfo> buffers,
                           const group_triple& groups) const {
  require(module, groups[0], adapter_->max_group_count[0], "groups along x");
  require(module, groups[1], adapter_->max_group_count[1], "groups along y");
  require(module, groups[2], adapter_->max_group_count[2], "groups along z");
  for (const vk::DescriptorBufferInfo& each : buffers) {
    require(module, each.range, adapter_->max_binding_size, "bytes in one buffer");
    if (each.offset % adapter_->binding_alignment == 0) continue;
    throw error("sheen: shader '" + module.name + "' is given a buffer at offset " + std::to_string(each.offset) +
                ", but device '" + adapter_->info.name + "' needs a multiple of " +
                std::to_string(adapter_->binding_alignment));
  }
}

std::shared_ptr<const shaders::compiled> shaders::compile(const shader_module& module) const {
  const trace::span compiling("compile", module.name);
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  bindings.reserve(module.interface.buffers.size());
  for (const shader_buffer& each : module.interface.buffers) {
    bindings.push_back({.binding = each.binding,
                        .descriptorType = vk::DescriptorType::eStorageBuffer,
                        .descriptorCount = 1,
                        .stageFlags = vk::ShaderStageFlagBits::eCompute});
  }
  auto made = std::make_shared<compiled>();
  made->bindings = device_->createDescriptorSetLayout(
      {.bindingCount = static_cast<std::uint32_t>(bindings.size()), .pBindings = bindings.data()});
  const vk::PushConstantRange range{.stageFlags = vk::ShaderStageFlagBits::eCompute,
                                    .size = kernel_abi::push_constant_limit};
  made->layout = device_->createPipelineLayout({.setLayoutCount = 1,
                                                .pSetLayouts = &*made->bindings,
                                                .pushConstantRangeCount = 1,
                                                .pPushConstantRanges = &range});
  const std::vector<std::uint32_t> words = adapter_->robust_access ? module.words : with_clamped_subscripts(module);
  const cached_kernel cached = compiler_->cache().load(words).value_or(cached_kernel{});
  made->pipeline = compiler_->compile(
      words, {.stage = {.pName = module.interface.entry_point.c_str()}, .layout = *made->layout}, &cached);
  return made;
}

std::shared_ptr<const shaders::compiled> shaders::get(const std::shared_ptr<const shader_module>& module) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = made_.find(module); found != made_.end()) return found->second;
  }
  check_support(*module);
  std::shared_ptr<const compiled> program = compile(*module);
  const std::scoped_lock lock(mutex_);
  std::erase_if(made_, [](const auto& entry) { return entry.first.expired(); });
  return made_.try_emplace(module, std::move(program)).first->second;
}

dispatch_command shaders::prepare(const shader_launch& shader, std::span<const vk::DescriptorBufferInfo> buffers,
                                  const group_triple& groups) {
  const shader_module& module = *shader.module;
  check_launch(module, buffers, groups);
  const auto make = [&] {
    const vk::DescriptorPoolSize room{.type = vk::DescriptorType::eStorageBuffer,
                                      .descriptorCount = static_cast<std::uint32_t>(buffers.size())};
    const auto own = std::make_shared<bound>(
        get(shader.module), device_->createDescriptorPool({.maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &room}));
    // The set goes with its pool.
    const vk::DescriptorSet set =
        device_
            ->allocateDescriptorSets(
                {.descriptorPool = *own->pool, .descriptorSetCount = 1, .pSetLayouts = &*own->program->bindings})
            .front()
            .release();
    for (std::size_t at = 0; at < buffers.size(); ++at) {
      device_->updateDescriptorSets(vk::WriteDescriptorSet{.dstSet = set,
                                                           .dstBinding = module.interface.buffers[at].binding,
                                                           .descriptorCount = 1,
                                                           .descriptorType = vk::DescriptorType::eStorageBuffer,
                                                           .pBufferInfo = &buffers[at]},
                                    {});
    }
    return dispatch_command{.pipeline = *own->program->pipeline,
                            .layout = *own->program->layout,
                            .groups = groups,
                            .descriptors = set,
                            .resources = own};
  };
  dispatch_command made = health_->attempt(make, [&] { return "sheen: preparing shader '" + module.name + "'"; });
  // All of the range, since the block may end in padding.
  made.set_constants(shader.constants);
  made.constant_size = kernel_abi::push_constant_limit;
  return made;
}

}  // namespace sheen::detail::vulkan
