#include "vulkan/vulkan_backend.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include <sheen/error.hpp>

#include "vulkan/adapter.hpp"
#include "vulkan/argument_block.hpp"
#include "vulkan/memory.hpp"
#include "vulkan/pipelines.hpp"
#include "vulkan/timeline.hpp"

namespace sheen::detail::vulkan {
namespace {

class vulkan_buffer;

class vulkan_backend final : public backend {
 public:
  vulkan_backend(std::unique_ptr<const instance> vulkan, const adapter& chosen)
      : backend(chosen.info),
        instance_(std::move(vulkan)),
        adapter_(&chosen),
        device_(create_device(chosen)),
        queue_(device_, chosen),
        memory_(*instance_, chosen, device_, queue_),
        pipelines_(*instance_, chosen, device_) {}

  // Unsubmitted work is dropped, since no array is left to read it. This call fails only if the device is lost, and
  // that has stopped it too.
  ~vulkan_backend() override { device_.getDispatcher()->vkDeviceWaitIdle(*device_); }

  std::shared_ptr<buffer> allocate(std::size_t size) override;
  std::shared_ptr<buffer> allocate_host(std::size_t size) override;
  [[nodiscard]] bool can_read(const buffer& candidate) const override;
  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override;
  void dispatch(const launch& work) override;
  void submit() override { queue_.submit(); }
  void finish() override { queue_.finish(); }

 private:
  friend vulkan_buffer;

  [[nodiscard]] placement working_memory() const {
    return adapter_->shares_memory ? placement::host : placement::device;
  }
  [[nodiscard]] const vulkan_buffer* own(const buffer& candidate) const;
  std::shared_ptr<vulkan_buffer> make_buffer(placement where, std::size_t size, bool may_be_busy);
  std::shared_ptr<vulkan_buffer> copy(block& from, placement where, std::size_t size);
  std::shared_ptr<vulkan_buffer> upload_bytes(std::span<const std::byte> bytes);
  void record_groups(vk::Pipeline pipeline, std::span<const std::byte> constants, std::uint32_t groups,
                     std::uint64_t elements, std::span<block* const> used);

  std::unique_ptr<const instance> instance_;
  const adapter* adapter_;
  vk::raii::Device device_;
  timeline queue_;
  memory memory_;
  pipelines pipelines_;
};

/// Keeps its device open, and returns its block to the pool.
class vulkan_buffer final : public buffer {
 public:
  vulkan_buffer(std::shared_ptr<vulkan_backend> owner, placement where, std::size_t size, bool may_be_busy)
      : owner_(std::move(owner)), lease_(owner_->memory_.take(where, size, may_be_busy)), block_(&lease_.front()) {}
  ~vulkan_buffer() override { owner_->memory_.give_back(lease_); }

  [[nodiscard]] const vulkan_backend* owner() const { return owner_.get(); }
  [[nodiscard]] block& contents() const { return *block_; }

  [[nodiscard]] bool host_visible() const override { return block_->where() == placement::host; }
  const std::byte* read() override { return block_->read(); }
  std::byte* write() override { return block_->write(); }
  std::shared_ptr<buffer> download(std::size_t size) override { return owner_->copy(*block_, placement::host, size); }

 private:
  std::shared_ptr<vulkan_backend> owner_;
  memory::lease lease_;
  block* block_;
};

std::shared_ptr<vulkan_buffer> vulkan_backend::make_buffer(placement where, std::size_t size, bool may_be_busy) {
  return std::make_shared<vulkan_buffer>(std::static_pointer_cast<vulkan_backend>(shared_from_this()), where, size,
                                         may_be_busy);
}

std::shared_ptr<buffer> vulkan_backend::allocate(std::size_t size) { return make_buffer(working_memory(), size, true); }

std::shared_ptr<buffer> vulkan_backend::allocate_host(std::size_t size) {
  return make_buffer(placement::host, size, false);
}

const vulkan_buffer* vulkan_backend::own(const buffer& candidate) const {
  const auto* found = dynamic_cast<const vulkan_buffer*>(&candidate);
  return found != nullptr && found->owner() == this ? found : nullptr;
}

bool vulkan_backend::can_read(const buffer& candidate) const {
  const vulkan_buffer* found = own(candidate);
  return found != nullptr && found->contents().where() == working_memory();
}

std::shared_ptr<buffer> vulkan_backend::upload(buffer& from, std::size_t size) {
  if (const vulkan_buffer* staged = own(from)) return copy(staged->contents(), working_memory(), size);
  return upload_bytes({from.read(), size});
}

std::shared_ptr<vulkan_buffer> vulkan_backend::upload_bytes(std::span<const std::byte> bytes) {
  auto mapped = make_buffer(placement::host, bytes.size(), false);
  std::memcpy(mapped->write(), bytes.data(), bytes.size());
  return adapter_->shares_memory ? mapped : copy(mapped->contents(), placement::device, bytes.size());
}

std::shared_ptr<vulkan_buffer> vulkan_backend::copy(block& from, placement where, std::size_t size) {
  auto result = make_buffer(where, size, true);
  block& to = result->contents();
  from.flush();
  to.flush();
  queue_.record(0, [&](const vk::raii::CommandBuffer& commands, std::uint64_t batch) {
    commands.copyBuffer(from.handle(), to.handle(), vk::BufferCopy{.size = size});
    from.read_in(batch);
    to.written_in(batch);
  });
  return result;
}

void vulkan_backend::dispatch(const launch& work) {
  const generator::kernel_description& kernel = work.kernel->describe();
  const vk::Pipeline pipeline = pipelines_.get(kernel);

  std::vector<block*> used{&own(*work.output)->contents()};
  std::vector<std::uint64_t> addresses{used.front()->address()};
  for (const launch_argument& argument : work.arguments) {
    if (argument.array) used.push_back(&own(*argument.array)->contents());
    addresses.push_back(argument.array ? used.back()->address() : 0);
  }
  argument_block arguments(kernel, work, addresses);

  const std::uint64_t group_elements = std::uint64_t{kernel.group_size} * kernel.elements_per_invocation;
  const std::uint64_t groups = (work.extents.count() + group_elements - 1) / group_elements;
  const std::uint64_t most_groups =
      std::clamp<std::uint64_t>(timeline::elements_in_a_batch / group_elements, 1, adapter_->max_group_count);
  for (std::uint64_t first = 0; first < groups; first += most_groups) {
    const auto count = static_cast<std::uint32_t>(std::min(most_groups, groups - first));
    arguments.set_first_invocation(static_cast<std::uint32_t>(first * kernel.group_size));
    if (kernel.block_in_buffer()) {
      const auto spilled = upload_bytes(arguments.bytes());
      const vk::DeviceAddress address = spilled->contents().address();
      used.push_back(&spilled->contents());
      record_groups(pipeline, std::as_bytes(std::span(&address, 1)), count, count * group_elements, used);
      used.pop_back();
    } else {
      record_groups(pipeline, arguments.bytes(), count, count * group_elements, used);
    }
  }
}

/// The first of `used` is the output.
void vulkan_backend::record_groups(vk::Pipeline pipeline, std::span<const std::byte> constants, std::uint32_t groups,
                                   std::uint64_t elements, std::span<block* const> used) {
  for (block* each : used) each->flush();
  queue_.record(elements, [&](const vk::raii::CommandBuffer& commands, std::uint64_t batch) {
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
    commands.pushConstants<std::byte>(pipelines_.layout(), vk::ShaderStageFlagBits::eCompute, 0, constants);
    commands.dispatch(groups, 1, 1);
    for (block* each : used) each->read_in(batch);
    used.front()->written_in(batch);
  });
}

}  // namespace

std::vector<device_info> list() {
  std::vector<device_info> devices;
  try {
    const instance vulkan;
    for (const adapter& each : vulkan.adapters()) {
      if (each.lacks.empty()) devices.push_back(each.info);
    }
  } catch (const error&) {
    return {};
  }
  return devices;
}

std::shared_ptr<backend> open(std::string_view id) {
  auto vulkan = std::make_unique<const instance>();
  const adapter& chosen = vulkan->choose(id);
  const std::string name = chosen.info.name;
  try {
    return std::make_shared<vulkan_backend>(std::move(vulkan), chosen);
  } catch (const vk::SystemError& failure) {
    throw error("the driver of '" + name + "' failed (" + failure.what() + ")");
  }
}

}  // namespace sheen::detail::vulkan
