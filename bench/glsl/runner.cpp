#include "glsl/runner.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <shaderc/shaderc.hpp>
#include <stdexcept>
#include <string>
#include <utility>

// These parts would only cost compile time.
#define VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL 0
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#include <vulkan/vulkan_raii.hpp>

#include "harness/registry.hpp"

namespace bench::glsl {
namespace {

constexpr auto compute_stage = vk::ShaderStageFlagBits::eCompute;
constexpr auto storage_buffer = vk::DescriptorType::eStorageBuffer;

struct addressed_arguments {
  std::array<std::uint64_t, 4> addresses;
  std::array<std::int32_t, 4> integers;
  std::array<float, 6> floats;
};

vk::raii::Instance make_instance(const vk::raii::Context& loader) {
  const vk::ApplicationInfo application("glsl baseline", 1, nullptr, 0, vk::ApiVersion13);
  return {loader, vk::InstanceCreateInfo({}, &application)};
}

vk::raii::PhysicalDevice find_device(const vk::raii::Instance& instance, const std::string& name) {
  for (const auto& device : instance.enumeratePhysicalDevices()) {
    if (name == device.getProperties().deviceName.data()) return device;
  }
  throw std::runtime_error("there is no Vulkan device named '" + name + "'");
}

std::uint32_t find_compute_family(const vk::raii::PhysicalDevice& device) {
  const auto families = device.getQueueFamilyProperties();
  const auto computes = [](const auto& family) { return bool(family.queueFlags & vk::QueueFlagBits::eCompute); };
  return std::ranges::find_if(families, computes) - families.begin();
}

vk::raii::Device make_device(const vk::raii::PhysicalDevice& physical, std::uint32_t family) {
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, family, 1, &priority);
  vk::PhysicalDeviceVulkan12Features features;
  features.storageBuffer8BitAccess = features.scalarBlockLayout = features.bufferDeviceAddress = vk::True;
  vk::PhysicalDeviceVulkan13Features subgroups;
  subgroups.subgroupSizeControl = subgroups.computeFullSubgroups = vk::True;
  if (physical.getProperties().apiVersion >= vk::ApiVersion13) features.pNext = &subgroups;
  const vk::PhysicalDeviceFeatures offered = physical.getFeatures();
  vk::PhysicalDeviceFeatures core;
  core.shaderInt64 = offered.shaderInt64;
  core.shaderFloat64 = offered.shaderFloat64;
  return {physical, vk::DeviceCreateInfo({}, queue, {}, {}, &core, &features)};
}

device_traits traits_of(const vk::raii::PhysicalDevice& physical) {
  if (physical.getProperties().apiVersion < vk::ApiVersion13) return {0, 0, false};
  const auto all = physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan12Properties,
                                           vk::PhysicalDeviceVulkan13Properties>();
  const auto& sizes = all.get<vk::PhysicalDeviceVulkan13Properties>();
  const std::uint32_t vendor = physical.getProperties().vendorID;
  return {static_cast<int>(std::clamp(16U, sizes.minSubgroupSize, sizes.maxSubgroupSize)),
          static_cast<int>(std::clamp(8U, sizes.minSubgroupSize, sizes.maxSubgroupSize)),
          vendor == 0x10DE || vendor == 0x106B ||
              all.get<vk::PhysicalDeviceVulkan12Properties>().driverID == vk::DriverId::eMesaHoneykrisp};
}

struct connection {
  vk::raii::Context loader{&vkGetInstanceProcAddr};
  vk::raii::Instance instance = make_instance(loader);
  vk::raii::PhysicalDevice physical = find_device(instance, current_settings().vulkan_name);
  std::uint32_t family = find_compute_family(physical);
  vk::PhysicalDeviceLimits limits = physical.getProperties().limits;
  vk::raii::Device device = make_device(physical, family);
  vk::raii::Queue queue{device, family, 0};
  vk::raii::CommandPool pool{device, {{}, family}};

  std::array<vk::DescriptorSetLayoutBinding, 2> bindings{
      {{0, storage_buffer, 1, compute_stage}, {1, storage_buffer, 1, compute_stage}}};
  vk::PushConstantRange constants{compute_stage, 0, sizeof(addressed_arguments)};
  vk::raii::DescriptorSetLayout set_layout{device, vk::DescriptorSetLayoutCreateInfo({}, bindings)};
  vk::raii::PipelineLayout layout{device, vk::PipelineLayoutCreateInfo({}, *set_layout, constants)};
};

// Closed when the last object that uses it goes, and so before the driver is unloaded.
std::shared_ptr<connection> connect() {
  static std::weak_ptr<connection> open;
  auto shared = open.lock();
  if (!shared) open = shared = std::make_shared<connection>();
  return shared;
}

}  // namespace

device_traits traits() { return traits_of(connect()->physical); }

struct allocation {
  std::shared_ptr<connection> link = connect();
  vk::raii::DeviceMemory memory = nullptr;
  vk::raii::Buffer handle = nullptr;
};

struct pipeline {
  std::shared_ptr<connection> link = connect();
  vk::raii::Pipeline handle = nullptr;
};

struct recording {
  std::shared_ptr<connection> link = connect();
  std::vector<command> commands;
  vk::raii::DescriptorPool descriptors = nullptr;
  vk::raii::CommandBuffer handle = nullptr;
  vk::raii::Fence done{link->device, vk::FenceCreateInfo()};

  void record(const copy& c) const {
    if (c.from.storage == c.to.storage) return;
    handle.copyBuffer(c.from.storage->handle, c.to.storage->handle, vk::BufferCopy(0, 0, c.from.size));
    barrier(vk::PipelineStageFlagBits::eTransfer, vk::AccessFlagBits::eTransferWrite);
  }

  void record(const dispatch& d) const {
    if (std::max(d.in.size, d.out.size) > link->limits.maxStorageBufferRange) {
      throw unsupported("a descriptor of this device covers only " +
                        std::to_string(link->limits.maxStorageBufferRange) + " bytes");
    }
    const vk::DescriptorSet set = link->device.allocateDescriptorSets({descriptors, *link->set_layout})[0].release();
    const std::array<vk::DescriptorBufferInfo, 2> buffers{
        {{d.in.storage->handle, 0, vk::WholeSize}, {d.out.storage->handle, 0, vk::WholeSize}}};
    link->device.updateDescriptorSets(vk::WriteDescriptorSet(set, 0, 0, storage_buffer, {}, buffers), {});

    handle.bindDescriptorSets(vk::PipelineBindPoint::eCompute, link->layout, 0, set, {});
    handle.pushConstants<arguments>(link->layout, compute_stage, 0, d.values);
    start(d.program, d.count);
  }

  void record(const addressed_dispatch& d) const {
    addressed_arguments values{{}, d.integers, d.floats};
    for (std::size_t i = 0; i < d.buffers.size(); ++i) values.addresses.at(i) = d.buffers[i].address;
    handle.pushConstants<addressed_arguments>(link->layout, compute_stage, 0, values);
    start(d.program, d.count);
  }

  void start(const shader& program, groups count) const {
    const auto& most = link->limits.maxComputeWorkGroupCount;
    if (count.x > most[0] || count.y > most[1] || count.z > most[2]) {
      throw unsupported("this device cannot dispatch so many groups");
    }
    handle.bindPipeline(vk::PipelineBindPoint::eCompute, program.compiled->handle);
    handle.dispatch(count.x, count.y, count.z);
    barrier(vk::PipelineStageFlagBits::eComputeShader, vk::AccessFlagBits::eShaderWrite);
  }

  void barrier(vk::PipelineStageFlags after, vk::AccessFlags written) const {
    using enum vk::AccessFlagBits;
    const vk::MemoryBarrier visible(written, eShaderRead | eShaderWrite | eTransferRead | eTransferWrite);
    const auto before = vk::PipelineStageFlagBits::eComputeShader | vk::PipelineStageFlagBits::eTransfer;
    handle.pipelineBarrier(after, before, {}, visible, {}, {});
  }
};

buffer::buffer(std::size_t byte_count, memory where) : storage(std::make_shared<allocation>()), size(byte_count) {
  using enum vk::BufferUsageFlagBits;
  using enum vk::MemoryPropertyFlagBits;
  const connection& link = *storage->link;
  storage->handle =
      link.device.createBuffer({{}, size, eStorageBuffer | eShaderDeviceAddress | eTransferSrc | eTransferDst});

  const vk::MemoryRequirements needs = storage->handle.getMemoryRequirements();
  const vk::PhysicalDeviceMemoryProperties offered = link.physical.getMemoryProperties();
  const vk::MemoryPropertyFlags mappable = eHostVisible | eHostCoherent | eHostCached;
  const auto allocate = [&](vk::MemoryPropertyFlags wanted) {
    for (std::uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1) == 0 || (offered.memoryTypes[type].propertyFlags & wanted) != wanted) {
        continue;
      }
      const vk::MemoryAllocateFlagsInfo addressable(vk::MemoryAllocateFlagBits::eDeviceAddress);
      storage->memory = link.device.allocateMemory({needs.size, type, &addressable});
      storage->handle.bindMemory(storage->memory, 0);
      address = link.device.getBufferAddress({*storage->handle});
      if (wanted & eHostVisible) mapped = storage->memory.mapMemory(0, vk::WholeSize);
      return true;
    }
    return false;
  };
  const bool found = where == memory::device ? allocate(eDeviceLocal | mappable) || allocate(eDeviceLocal)
                                             : allocate(mappable) || allocate(eHostVisible | eHostCoherent);
  if (!found) throw std::runtime_error("the device has no memory for a storage buffer");
}

void buffer::upload(const void* bytes) const {
  const buffer twin = mapped_twin();
  std::memcpy(twin.mapped, bytes, size);
  batch({copy{twin, *this}}).run();
}

void buffer::download(void* bytes) const {
  const buffer twin = mapped_twin();
  batch({copy{*this, twin}}).run();
  std::memcpy(bytes, twin.mapped, size);
}

shader::shader(std::string_view source, bool optimised, int subgroup_size) : compiled(std::make_shared<pipeline>()) {
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  if (optimised) options.SetOptimizationLevel(shaderc_optimization_level_performance);
  const auto result =
      shaderc::Compiler().CompileGlslToSpv(source.data(), source.size(), shaderc_compute_shader, "baseline", options);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    throw std::runtime_error(result.GetErrorMessage());
  }

  const connection& link = *compiled->link;
  const std::vector<std::uint32_t> words(result.begin(), result.end());
  constexpr std::array<std::uint32_t, 2> needs_doubles{0x20011, 10};  // OpCapability Float64
  if (std::ranges::contains_subrange(words, needs_doubles) && link.physical.getFeatures().shaderFloat64 == 0)
    throw unsupported("this device has no double");
  const vk::raii::ShaderModule code(link.device, vk::ShaderModuleCreateInfo({}, words));
  vk::PipelineShaderStageCreateInfo stage({}, compute_stage, code, "main");
  const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo lanes(subgroup_size);
  const vk::SpecializationMapEntry entry(0, 0, sizeof lanes.requiredSubgroupSize);
  const vk::SpecializationInfo constants(1, &entry, entry.size, &lanes.requiredSubgroupSize);
  if (source.contains("constant_id = 0")) {
    if (lanes.requiredSubgroupSize == 0) throw unsupported("this device cannot fix the size of its subgroups");
    stage = {
        vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups, compute_stage, code, "main", &constants, &lanes};
  }
  compiled->handle = link.device.createComputePipeline(nullptr, {{}, stage, link.layout});
}

batch::batch(std::vector<command> commands) : recorded_(std::make_shared<recording>()) {
  recording& r = *recorded_;
  const connection& link = *r.link;
  r.commands = std::move(commands);
  const auto count = static_cast<std::uint32_t>(r.commands.size());
  const vk::DescriptorPoolSize descriptors(storage_buffer, 2 * count);
  r.descriptors = link.device.createDescriptorPool({{}, count, descriptors});
  r.handle = std::move(link.device.allocateCommandBuffers({link.pool, vk::CommandBufferLevel::ePrimary, 1})[0]);

  r.handle.begin({});
  for (const command& each : r.commands) std::visit([&](const auto& c) { r.record(c); }, each);
  r.handle.pipelineBarrier(vk::PipelineStageFlagBits::eAllCommands, vk::PipelineStageFlagBits::eHost, {},
                           vk::MemoryBarrier(vk::AccessFlagBits::eMemoryWrite, vk::AccessFlagBits::eHostRead), {}, {});
  r.handle.end();
}

void batch::submit() const {
  recorded_->link->queue.submit(vk::SubmitInfo({}, {}, *recorded_->handle), recorded_->done);
}

void batch::wait() const {
  const vk::raii::Device& device = recorded_->link->device;
  if (device.waitForFences(*recorded_->done, vk::True, std::numeric_limits<std::uint64_t>::max()) !=
      vk::Result::eSuccess) {
    throw std::runtime_error("the device did not finish");
  }
  device.resetFences(*recorded_->done);
}

}  // namespace bench::glsl
