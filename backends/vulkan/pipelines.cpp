#include "vulkan/pipelines.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/cores.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/diagnostics/trace.hpp"
#include "runtime/environment.hpp"
#include "vulkan/bit_fields.hpp"
#include "vulkan/clamped_reads.hpp"
#include "vulkan/lavapipe.hpp"
#include "vulkan/module.hpp"
#include "vulkan/opaque_quotients.hpp"
#include "vulkan/padded_tables.hpp"
#include "vulkan/swiftshader.hpp"

namespace sheen::detail::vulkan {
namespace {

vk::raii::PipelineLayout create_layout(const vk::raii::Device& device) {
  const vk::PushConstantRange range{.stageFlags = vk::ShaderStageFlagBits::eCompute,
                                    .size = kernel_abi::push_constant_limit};
  return {device, vk::PipelineLayoutCreateInfo{.pushConstantRangeCount = 1, .pPushConstantRanges = &range}};
}

const char* name_of(kernel_abi::device_feature feature) {
  switch (feature) {
    case kernel_abi::device_feature::int64: return "64-bit integers (shaderInt64)";
    case kernel_abi::device_feature::float64: return "double (shaderFloat64)";
    case kernel_abi::device_feature::subgroups: return "subgroups (computeFullSubgroups, ballots and shuffles)";
    case kernel_abi::device_feature::int64_atomics: return "64-bit atomics (shaderBufferInt64Atomics)";
    case kernel_abi::device_feature::shared_int64_atomics:
      return "64-bit atomics in shared memory (shaderSharedInt64Atomics)";
    case kernel_abi::device_feature::reconvergence:
      return "subgroups that go their own ways (shaderSubgroupUniformControlFlow or shaderMaximalReconvergence)";
  }
  return "an unknown feature";
}

/// What a group takes of a device whose subgroups have so many lanes.
struct group_needs {
  group_needs(const kernel_abi::kernel_description& kernel, std::uint32_t lanes)
      : subgroups(kernel.workgroup.uses_subgroups ? (kernel.group_size + lanes - 1) / lanes : 0),
        invocations(subgroups != 0 ? subgroups * lanes : kernel.group_size),
        shared(kernel.workgroup.shared_size + (std::uint64_t{subgroups} * kernel.workgroup.shared_size_per_subgroup)) {}

  std::uint32_t subgroups, invocations;
  std::uint64_t shared;
};

bool fits_narrow_subgroups(const kernel_abi::kernel_description& kernel, const adapter& device) {
  if (!kernel.workgroup.uses_subgroups || device.narrow_subgroup_size == 0) return false;
  const group_needs needs(kernel, device.narrow_subgroup_size);
  return needs.subgroups <= device.max_subgroups && needs.shared <= device.max_shared_size;
}

/// Each driver has its own names for its statistics.
bool spills_registers(const vk::raii::Device& device, vk::Pipeline pipeline) {
  return std::ranges::any_of(device.getPipelineExecutableStatisticsKHR({.pipeline = pipeline}), [](const auto& each) {
    const std::string_view name = each.name;
    return (name.contains("Spill") || name.contains("spill")) &&
           each.format == vk::PipelineExecutableStatisticFormatKHR::eUint64 && each.value.u64 != 0;
  });
}

/// For stages that are not tuned. A discrete GPU hides its memory's latency behind many threads; the others have too
/// few registers or cores for that to pay.
std::uint32_t usual_group_size(const kernel_abi::kernel_description& kernel, const adapter& device) {
  constexpr std::uint32_t wide = 256;
  return device.info.kind == device_kind::discrete_gpu && device.max_group_size >= wide ? wide : kernel.group_size;
}

std::string about(const kernel_abi::kernel_description& kernel) {
  return "sheen: kernel '" + std::string(kernel.name) + "'";
}

}  // namespace

pipelines::pipelines(const instance& vulkan, const adapter& chosen, const vk::raii::Device& device, health& state)
    : instance_(&vulkan),
      adapter_(&chosen),
      device_(&device),
      health_(&state),
      layout_(create_layout(device)),
      cache_(disk_cache::usual_folder(), chosen.identity),
      tunes_(environment_switch("SHEEN_TUNE", false) && chosen.queues.front().timestamp_bits != 0) {}

kernel_pipeline pipelines::get(const kernel_abi::kernel_description& kernel, invocation_shape shape) {
  const std::pair key(&kernel, shape);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = chosen_.find(key); found != chosen_.end()) return found->second;
  }
  // Compiling can take seconds, so other threads go on meanwhile. If two compile the same kernel, one result is unused.
  const trace::span compiling("compile", kernel.name);
  check_support(kernel);
  const std::vector<std::uint32_t> words = words_of(kernel, shape);
  const cached_kernel cached = cache_.load(words).value_or(cached_kernel{});
  const bool is_free = has_free_group_size(kernel);
  const bool is_tuned = is_free && std::ranges::contains(group_sizes(), cached.tuned_group_size);
  const std::uint32_t size = is_tuned  ? cached.tuned_group_size
                             : is_free ? usual_group_size(kernel, *adapter_)
                                       : kernel.group_size;
  kernel_pipeline made = create(kernel, words, size, &cached);
  made.wants_tuning = tunes_ && is_free && !is_tuned;
  const std::scoped_lock lock(mutex_);
  return chosen_.try_emplace(key, made).first->second;
}

std::vector<std::uint32_t> pipelines::group_sizes() const {
  std::vector<std::uint32_t> sizes;
  for (std::uint32_t size = smallest_group_size; size <= std::min(largest_group_size, adapter_->max_group_size);
       size *= 2)
    sizes.push_back(size);
  return sizes;
}

kernel_pipeline pipelines::tune(const kernel_abi::kernel_description& kernel, invocation_shape shape,
                                const std::function<double(const kernel_pipeline&)>& time_of) {
  constexpr int rounds = 3;
  constexpr double clear_gain = 0.97;
  const std::pair key(&kernel, shape);
  const trace::span tuning("tune", kernel.name);
  std::unique_lock lock(mutex_);
  // Other threads go on with the usual size.
  const kernel_pipeline usual = chosen_.at(key);
  if (!std::exchange(chosen_.at(key).wants_tuning, false)) return usual;
  lock.unlock();

  const std::vector<std::uint32_t> words = words_of(kernel, shape);
  std::vector<kernel_pipeline> rivals{usual};
  for (const std::uint32_t size : group_sizes()) {
    if (size != usual.group_size) rivals.push_back(create(kernel, words, size, nullptr));
  }
  // They take turns, so that a slow spell or a rising clock rate favours none.
  std::vector<double> times(rivals.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t at = 0; at < rivals.size(); ++at) times[at] = std::min(times[at], time_of(rivals[at]));
  }
  times.front() *= clear_gain;
  kernel_pipeline best = rivals[std::ranges::min_element(times) - times.begin()];
  best.wants_tuning = false;
  cache_.store(words, {.tuned_group_size = best.group_size, .driver_data = {}});
  lock.lock();
  return chosen_.at(key) = best;
}

void pipelines::check_support(const kernel_abi::kernel_description& kernel) const {
  if (kernel.convention != kernel_abi::calling_convention && kernel.convention != kernel_abi::extended_convention) {
    throw error(about(kernel) + " follows calling convention " + std::to_string(kernel.convention) +
                ", and this library convention " + std::to_string(kernel_abi::calling_convention) +
                "; compile the program with the headers of the library that it runs with");
  }
  for (const kernel_abi::feature_use& use : kernel.features) {
    if (adapter_->has(use.feature)) continue;
    const std::string need = about(kernel) + " needs " + name_of(use.feature) + " at " + std::string(use.location);
    if (adapter_->is_adopted) throw error(need + ", which the adopted device was made without");
    std::vector<device_info> others;
    for (const adapter& other : instance_->adapters()) {
      if (other.has(use.feature)) others.push_back(other.info);
    }
    others.push_back(processor_info());
    throw error(need + ", which device '" + adapter_->info.name +
                "' lacks; devices that have it: " + to_string(others));
  }
  const auto [subgroups, invocations, shared] = group_needs(kernel, adapter_->subgroup_size);
  if (invocations > adapter_->max_group_size) {
    throw error(about(kernel) + " needs workgroups of " + std::to_string(invocations) + " invocations, but device '" +
                adapter_->info.name + "' allows " + std::to_string(adapter_->max_group_size));
  }
  if (shared > adapter_->max_shared_size) {
    throw error(about(kernel) + " needs " + std::to_string(shared) + " bytes of shared memory, but device '" +
                adapter_->info.name + "' has " + std::to_string(adapter_->max_shared_size));
  }
}

std::vector<std::uint32_t> pipelines::words_of(const kernel_abi::kernel_description& kernel,
                                               invocation_shape shape) const {
  std::vector<std::uint32_t> words = load_module(kernel, adapter_->controls);
  // As defaults, so that each shape has its own entry in the cache.
  set_default(words, kernel_abi::segment_length_constant, shape.segment);
  set_default(words, kernel_abi::strip_length_constant, shape.strip);
  set_default(words, kernel_abi::whole_segments_constant, shape.has_whole_segments ? 1 : 0);
  set_default(words, kernel_abi::alarm_constant, shape.heeds_alarm ? 2 : 1);
  // A software driver's strips are long, and it is slow to compile them.
  if (kernel.shapes.has_strips && (adapter_->is_swiftshader || adapter_->is_lavapipe)) keep_loops(words);
  if (adapter_->is_swiftshader) return adapt_to_swiftshader(words);
  if (adapter_->is_nvk) words = with_padded_tables(words);
  if (adapter_->is_lavapipe || adapter_->runs_on_llvmpipe) words = with_clamped_reads(words, kernel);
  if (adapter_->is_lavapipe) {
    // With 16 lanes, its compiler overruns its own stack on 64-bit words.
    words = adapt_to_lavapipe(with_opaque_quotients(words), adapter_->int64 && adapter_->lanes < 16);
  } else if (adapter_->int64) {
    words = with_bit_fields(with_addresses_as(adapter_->addresses, words));
  }
  return adapter_->int64 && kernel.workgroup.is_workgroup_kernel ? with_native_accesses(adapter_->natives, words)
                                                                 : words;
}

kernel_pipeline pipelines::create(const kernel_abi::kernel_description& kernel, std::span<const std::uint32_t> words,
                                  std::uint32_t group_size, const cached_kernel* cached) {
  const bool has_subgroups = kernel.workgroup.uses_subgroups, may_narrow = fits_narrow_subgroups(kernel, *adapter_);
  const auto with_lanes = [&](std::uint32_t lanes) {
    const std::array values{lanes, has_subgroups ? group_needs(kernel, lanes).invocations : group_size};
    const std::array entries{
        vk::SpecializationMapEntry{.constantID = kernel_abi::invocation_count_constant, .offset = 4, .size = 4},
        vk::SpecializationMapEntry{.constantID = kernel_abi::subgroup_size_constant, .offset = 0, .size = 4}};
    const vk::SpecializationInfo constants{.mapEntryCount = has_subgroups ? 2U : 1U,
                                           .pMapEntries = entries.data(),
                                           .dataSize = sizeof values,
                                           .pData = values.data()};
    vk::ComputePipelineCreateInfo settings{.stage = {.pName = "main", .pSpecializationInfo = &constants},
                                           .layout = *layout_};
    if (may_narrow) settings.flags = vk::PipelineCreateFlagBits::eCaptureStatisticsKHR;
    if (has_subgroups) settings.stage.flags = vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups;
    const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo required{.requiredSubgroupSize = lanes};
    if (has_subgroups && adapter_->requires_subgroup_size()) settings.stage.pNext = &required;
    return compile(words, settings, cached);
  };
  const auto without_spills = [&] {
    vk::raii::Pipeline usual = with_lanes(adapter_->subgroup_size);
    return may_narrow && spills_registers(*device_, *usual) ? with_lanes(adapter_->narrow_subgroup_size)
                                                            : std::move(usual);
  };
  vk::raii::Pipeline made =
      health_->attempt(without_spills, [&] { return "sheen: compiling kernel '" + std::string(kernel.name) + "'"; });
  const std::scoped_lock lock(mutex_);
  return {.handle = *made_.emplace_back(std::move(made)), .group_size = group_size};
}

vk::raii::Pipeline pipelines::compile(std::span<const std::uint32_t> words, vk::ComputePipelineCreateInfo settings,
                                      const cached_kernel* cached) const {
  const vk::raii::ShaderModule module(*device_, {.codeSize = words.size_bytes(), .pCode = words.data()});
  settings.stage.stage = vk::ShaderStageFlagBits::eCompute;
  settings.stage.module = *module;
  if (cached == nullptr || !cache_.is_on()) return {*device_, nullptr, settings};

  const std::string& known = cached->driver_data;
  const vk::raii::PipelineCache store(*device_, {.initialDataSize = known.size(), .pInitialData = known.data()});
  vk::raii::Pipeline made(*device_, store, settings);
  // Some drivers give only the header, and others order the same contents differently each time.
  const std::vector<std::uint8_t> data = store.getData();
  if (data.size() > sizeof(VkPipelineCacheHeaderVersionOne) && data.size() != known.size()) {
    cache_.store(words, {.tuned_group_size = cached->tuned_group_size, .driver_data = {data.begin(), data.end()}});
  }
  return made;
}

}  // namespace sheen::detail::vulkan
