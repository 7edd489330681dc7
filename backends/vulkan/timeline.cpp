#include "vulkan/timeline.hpp"

#include <algorithm>

namespace sheen::detail::vulkan {
namespace {

// A caller that enqueues without ever reading blocks when it is this far ahead, which bounds what it can pile up.
constexpr std::size_t batches_in_flight = 8;
constexpr std::uint32_t commands_in_a_batch = 128;

// How soon a waiter notices a failure that another thread met.
constexpr std::uint64_t wait_slice_nanoseconds = 100'000'000;

vk::raii::Semaphore create_semaphore(const vk::raii::Device& device) {
  const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
  return {device, vk::SemaphoreCreateInfo{.pNext = &type}};
}

}  // namespace

timeline::timeline(const vk::raii::Device& device, queue_address address, vk::PipelineStageFlags stages, health& state)
    : device_(&device),
      health_(&state),
      stages_(stages),
      queue_(device, address.family, address.index),
      semaphore_(create_semaphore(device)) {
  for (std::size_t count = 0; count < batches_in_flight; ++count) {
    vk::raii::CommandPool pool(
        device, {.flags = vk::CommandPoolCreateFlagBits::eTransient, .queueFamilyIndex = address.family});
    auto buffers = device.allocateCommandBuffers({.commandPool = *pool, .commandBufferCount = 1});
    slots_.push_back({.pool = std::move(pool), .commands = std::move(buffers.front())});
  }
}

/// Makes all earlier writes visible to later commands, and to the host if this ends a batch: a semaphore does not.
void timeline::add_barrier(const vk::raii::CommandBuffer& commands, bool to_host) const {
  using access = vk::AccessFlagBits;
  vk::MemoryBarrier barrier{.srcAccessMask = access::eTransferWrite,
                            .dstAccessMask = access::eTransferWrite | access::eTransferRead};
  if (stages_ & vk::PipelineStageFlagBits::eComputeShader) {
    barrier.srcAccessMask |= access::eShaderWrite;
    barrier.dstAccessMask |= access::eShaderWrite | access::eShaderRead;
  }
  if (to_host) barrier.dstAccessMask |= access::eHostRead | access::eHostWrite;
  commands.pipelineBarrier(stages_, to_host ? stages_ | vk::PipelineStageFlagBits::eHost : stages_, {}, barrier, {},
                           {});
}

const vk::raii::CommandBuffer& timeline::begin_command() {
  const slot& open = slots_[open_batch() % slots_.size()];
  health_->guard([&] {
    if (open_commands_ != 0) {
      add_barrier(open.commands, false);
      return;
    }
    if (open_batch() > slots_.size()) wait(open_batch() - slots_.size());
    open.pool.reset();
    open.commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  });
  ++open_commands_;
  return open.commands;
}

void timeline::end_command(std::uint64_t elements) {
  open_elements_ += elements;
  if (open_commands_ >= commands_in_a_batch || open_elements_ >= elements_in_a_batch) submit();
}

void timeline::await(const timeline& other, std::uint64_t batch) {
  const auto known = std::ranges::find(awaited_semaphores_, *other.semaphore_);
  if (known == awaited_semaphores_.end()) {
    awaited_semaphores_.push_back(*other.semaphore_);
    awaited_batches_.push_back(batch);
  } else {
    std::uint64_t& awaited = awaited_batches_[known - awaited_semaphores_.begin()];
    awaited = std::max(awaited, batch);
  }
}

void timeline::submit() {
  if (open_commands_ == 0) return;
  health_->guard([this] {
    const std::uint64_t batch = open_batch();
    const vk::raii::CommandBuffer& commands = slots_[batch % slots_.size()].commands;
    add_barrier(commands, true);
    commands.end();

    const auto waits = static_cast<std::uint32_t>(awaited_batches_.size());
    const std::vector held_back(waits, stages_);
    const vk::TimelineSemaphoreSubmitInfo values{.waitSemaphoreValueCount = waits,
                                                 .pWaitSemaphoreValues = awaited_batches_.data(),
                                                 .signalSemaphoreValueCount = 1,
                                                 .pSignalSemaphoreValues = &batch};
    queue_.submit(vk::SubmitInfo{.pNext = &values,
                                 .waitSemaphoreCount = waits,
                                 .pWaitSemaphores = awaited_semaphores_.data(),
                                 .pWaitDstStageMask = held_back.data(),
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &*commands,
                                 .signalSemaphoreCount = 1,
                                 .pSignalSemaphores = &*semaphore_});
    submitted_ = batch;
    open_commands_ = 0;
    open_elements_ = 0;
    awaited_semaphores_.clear();
    awaited_batches_.clear();
  });
}

void timeline::wait(std::uint64_t batch) {
  const vk::SemaphoreWaitInfo target{.semaphoreCount = 1, .pSemaphores = &*semaphore_, .pValues = &batch};
  while (finished_ < batch) {
    health_->guard([&] {
      // A wait may report success on a lost device, so only the semaphore's value counts.
      static_cast<void>(device_->waitSemaphores(target, wait_slice_nanoseconds));
      poll();
    });
  }
}

void timeline::poll() {
  const std::uint64_t value = semaphore_.getCounterValue();
  // Some drivers release the waiters of a lost device by setting its semaphores to the largest value.
  if (value == UINT64_MAX) throw vk::DeviceLostError("vkGetSemaphoreCounterValue");
  std::uint64_t known = finished_;
  while (!health_->lost() && known < value && !finished_.compare_exchange_weak(known, value)) {
  }
}

bool timeline::released(std::uint64_t batch) noexcept {
  if (batch > finished_ && batch <= submitted_ && !health_->lost()) {
    try {
      poll();
    } catch (const vk::SystemError& failure) {
      health_->note(failure);
    }
  }
  return batch <= finished_ || health_->lost();
}

}  // namespace sheen::detail::vulkan
