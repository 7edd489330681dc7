#include "vulkan/vulkan_backend.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include <sheen/error.hpp>

#include "runtime/argument_block.hpp"
#include "runtime/environment.hpp"
#include "vulkan/adapter.hpp"
#include "vulkan/dispatches.hpp"
#include "vulkan/gate.hpp"
#include "vulkan/memory.hpp"
#include "vulkan/pipelines.hpp"
#include "vulkan/process_exit.hpp"
#include "vulkan/queues.hpp"
#include "vulkan/reports.hpp"

namespace sheen::detail::vulkan {
namespace {

class vulkan_buffer;

class vulkan_backend final : public backend {
 public:
  vulkan_backend(std::unique_ptr<const instance> vulkan, const adapter& chosen)
      : backend(chosen.info),
        instance_(std::move(vulkan)),
        adapter_(&chosen),
        budget_(std::min(chosen.memory_budget, environment_size("SHEEN_MEMORY_BUDGET").value_or(UINT64_MAX))),
        device_(create_device(chosen)),
        queues_(device_, chosen),
        memory_(*instance_, chosen, device_, queues_),
        pipelines_(*instance_, chosen, device_),
        reports_(memory_, queues_, working_memory()) {}

  // Unsubmitted work is dropped, since no array is left to read it. This call fails only if the device is lost, and
  // that has stopped it too.
  ~vulkan_backend() override {
    device_.getDispatcher()->vkDeviceWaitIdle(*device_);
    try {
      reports_.collect();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): all that is lost is what kernels printed.
    }
  }

  [[nodiscard]] std::uint64_t memory_budget() const override { return budget_; }
  [[nodiscard]] std::uint64_t largest_array() const override {
    return adapter_->max_buffer_size - generator::buffer_alignment;
  }

  std::shared_ptr<buffer> allocate(std::size_t size) override;
  std::shared_ptr<buffer> allocate_host(std::size_t size) override;
  [[nodiscard]] bool can_read(const buffer& candidate) const override;
  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override;
  std::shared_ptr<buffer> duplicate(buffer& from, std::size_t size) override;
  void check_support(const generator::kernel_description& kernel) const override { pipelines_.check_support(kernel); }
  void dispatch(const launch& work) override;
  void submit() override { queues_.submit(); }
  void finish() override {
    queues_.finish();
    reports_.collect();
  }

 private:
  friend vulkan_buffer;

  [[nodiscard]] placement working_memory() const {
    return adapter_->shares_memory ? placement::host : placement::device;
  }
  [[nodiscard]] const vulkan_buffer* own(const buffer& candidate) const;
  std::shared_ptr<vulkan_buffer> make_buffer(placement where, std::size_t size, std::optional<lane> writer);
  std::shared_ptr<vulkan_buffer> copy(block& from, placement where, std::size_t size, lane route);
  std::shared_ptr<vulkan_buffer> transfer(block& from, placement where, std::size_t size) {
    return copy(from, where, size, queues_.for_copy(where == placement::device ? lane::upload : lane::download, size));
  }
  std::shared_ptr<vulkan_buffer> upload_bytes(std::span<const std::byte> bytes);
  void record_gates(const reports::ticket& report, const dispatch_part& part);

  std::unique_ptr<const instance> instance_;
  const adapter* adapter_;
  std::uint64_t budget_;
  vk::raii::Device device_;
  queues queues_;
  memory memory_;
  pipelines pipelines_;
  reports reports_;
};

/// Keeps its device open, and returns its block to the pool.
class vulkan_buffer final : public buffer {
 public:
  vulkan_buffer(std::shared_ptr<vulkan_backend> owner, placement where, std::size_t size, std::optional<lane> writer)
      : owner_(std::move(owner)), lease_(owner_->memory_.take(where, size, writer)), block_(&lease_.front()) {}
  ~vulkan_buffer() override { owner_->memory_.give_back(lease_); }

  [[nodiscard]] const vulkan_backend* owner() const { return owner_.get(); }
  [[nodiscard]] block& contents() const { return *block_; }

  [[nodiscard]] std::shared_ptr<backend> device() const override { return owner_; }
  [[nodiscard]] bool host_visible() const override { return block_->where() == placement::host; }
  const std::byte* read() override { return block_->read(); }
  std::byte* write() override { return block_->write(); }
  std::shared_ptr<buffer> download(std::size_t size) override {
    owner_->count(&device_counters::bytes_downloaded, size);
    return owner_->transfer(*block_, placement::host, size);
  }

 private:
  std::shared_ptr<vulkan_backend> owner_;
  memory::lease lease_;
  block* block_;
};

std::shared_ptr<vulkan_buffer> vulkan_backend::make_buffer(placement where, std::size_t size,
                                                           std::optional<lane> writer) {
  return std::make_shared<vulkan_buffer>(std::static_pointer_cast<vulkan_backend>(shared_from_this()), where, size,
                                         writer);
}

std::shared_ptr<buffer> vulkan_backend::allocate(std::size_t size) {
  return make_buffer(working_memory(), size, lane::compute);
}

std::shared_ptr<buffer> vulkan_backend::allocate_host(std::size_t size) {
  return make_buffer(placement::host, size, std::nullopt);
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
  count(&device_counters::bytes_uploaded, size);
  if (const vulkan_buffer* staged = own(from)) return transfer(staged->contents(), working_memory(), size);
  return upload_bytes({from.read(), size});
}

std::shared_ptr<vulkan_buffer> vulkan_backend::upload_bytes(std::span<const std::byte> bytes) {
  auto mapped = make_buffer(placement::host, bytes.size(), std::nullopt);
  std::memcpy(mapped->write(), bytes.data(), bytes.size());
  return adapter_->shares_memory ? mapped : transfer(mapped->contents(), placement::device, bytes.size());
}

std::shared_ptr<vulkan_buffer> vulkan_backend::copy(block& from, placement where, std::size_t size, lane route) {
  auto result = make_buffer(where, size, route);
  block& to = result->contents();
  queues_.record(route, to.as_output(), std::array{&from.as_input()}, 0, [&](const vk::raii::CommandBuffer& commands) {
    commands.copyBuffer(from.handle(), to.handle(), vk::BufferCopy{.size = size});
  });
  return result;
}

std::shared_ptr<buffer> vulkan_backend::duplicate(buffer& from, std::size_t size) {
  return copy(own(from)->contents(), working_memory(), size, lane::compute);
}

void vulkan_backend::record_gates(const reports::ticket& report, const dispatch_part& part) {
  for (const auto& each : report.doubted) {
    const vk::Pipeline gate = pipelines_.get(gate_kernel());
    block& own = report.own->on_device.front();
    block& earlier = each->on_device.front();
    const gate_arguments arguments{.earlier = earlier.address(), .own = own.address(), .groups = part.count};
    queues_.record(lane::compute, own.as_output(), std::array{&earlier.as_input()}, 0,
                   [&](const vk::raii::CommandBuffer& commands) {
                     commands.bindPipeline(vk::PipelineBindPoint::eCompute, gate);
                     commands.pushConstants<gate_arguments>(pipelines_.layout(), vk::ShaderStageFlagBits::eCompute, 0,
                                                            arguments);
                     commands.dispatch(1, 1, 1);
                   });
  }
}

void vulkan_backend::dispatch(const launch& work) {
  const generator::kernel_description& kernel = work.kernel->describe();
  const vk::Pipeline pipeline = pipelines_.get(kernel);

  block& output = own(*work.output)->contents();
  std::vector<usage*> inputs;
  std::vector<std::uint64_t> addresses{output.address()};
  for (const launch_argument& argument : work.arguments) {
    block* input = argument.array ? &own(*argument.array)->contents() : nullptr;
    if (input != nullptr) inputs.push_back(&input->as_input());
    addresses.push_back(input != nullptr ? input->address() : 0);
  }
  argument_block arguments(kernel, work, addresses);

  std::optional<reports::ticket> report = reports_.begin(work);
  if (!report) return;
  block* const status = report->own ? &report->own->on_device.front() : nullptr;
  if (status != nullptr) {
    arguments.set_report(kernel, status->address() + sizeof(launch_status));
    inputs.push_back(&status->as_input());
  }
  if (work.start == output_start::kept) inputs.push_back(&output.as_input());
  if (work.start == output_start::zeros) {
    queues_.record(lane::compute, output.as_output(), {}, 0, [&](const vk::raii::CommandBuffer& commands) {
      commands.fillBuffer(output.handle(), 0, ((work.extents.count() * work.kernel->element_size) + 3) / 4 * 4, 0);
    });
  }
  const auto record = [&](std::span<const std::byte> constants, const dispatch_part& part) {
    record_gates(*report, part);
    queues_.record(
        lane::compute, output.as_output(), inputs, part.elements, [&](const vk::raii::CommandBuffer& commands) {
          commands.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
          commands.pushConstants<std::byte>(pipelines_.layout(), vk::ShaderStageFlagBits::eCompute, 0, constants);
          if (report->doubted.empty()) {
            commands.dispatch(part.count[0], part.count[1], part.count[2]);
            return;
          }
          const vk::MemoryBarrier counts{.srcAccessMask = vk::AccessFlagBits::eShaderWrite,
                                         .dstAccessMask = vk::AccessFlagBits::eIndirectCommandRead};
          commands.pipelineBarrier(vk::PipelineStageFlagBits::eComputeShader, vk::PipelineStageFlagBits::eDrawIndirect,
                                   {}, counts, {}, {});
          commands.dispatchIndirect(status->handle(), offsetof(launch_status, groups));
        });
  };

  for (const dispatch_part& part : split_launch(kernel, work, adapter_->max_group_count)) {
    if (kernel.workgroup.is_workgroup_kernel) {
      arguments.set_first_group(part.first);
    } else {
      arguments.set_first_invocation((work.skipped_before / kernel.elements_per_invocation) +
                                     (part.first[0] * kernel.group_size));
    }
    if (kernel.block_in_buffer()) {
      const auto spilled = upload_bytes(arguments.bytes());
      const vk::DeviceAddress address = spilled->contents().address();
      inputs.push_back(&spilled->contents().as_input());
      record(std::as_bytes(std::span(&address, 1)), part);
      inputs.pop_back();
    } else {
      record(arguments.bytes(), part);
    }
  }
  reports_.end(*std::move(report), *work.output);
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
    const std::shared_ptr<backend> device(new vulkan_backend(std::move(vulkan), chosen), [](const backend* closed) {
      if (!exiting()) delete closed;  // NOLINT(cppcoreguidelines-owning-memory)
    });
    drain_at_exit(device);
    return device;
  } catch (const vk::SystemError& failure) {
    throw error("the driver of '" + name + "' failed (" + failure.what() + ")");
  }
}

}  // namespace sheen::detail::vulkan
