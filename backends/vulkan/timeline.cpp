#include "vulkan/timeline.hpp"

#include <sheen/error.hpp>

namespace sheen::detail::vulkan {
namespace {

// A caller that enqueues without ever reading blocks when it is this far ahead, which bounds what it can pile up.
constexpr std::size_t batches_in_flight = 8;
constexpr std::uint32_t commands_in_a_batch = 128;

// How soon a waiter notices a failure that another thread met.
constexpr std::uint64_t wait_slice_nanoseconds = 100'000'000;

/// Makes all earlier writes visible to later commands, and to the host if this ends a batch: a semaphore does not.
void add_barrier(const vk::raii::CommandBuffer& commands, bool to_host) {
  using access = vk::AccessFlagBits;
  using stage = vk::PipelineStageFlagBits;
  const vk::PipelineStageFlags stages = stage::eComputeShader | stage::eTransfer;
  const vk::AccessFlags writes = access::eShaderWrite | access::eTransferWrite;
  vk::MemoryBarrier barrier{.srcAccessMask = writes,
                            .dstAccessMask = writes | access::eShaderRead | access::eTransferRead};
  if (to_host) barrier.dstAccessMask |= access::eHostRead | access::eHostWrite;
  commands.pipelineBarrier(stages, to_host ? stages | stage::eHost : stages, {}, barrier, {}, {});
}

vk::raii::Semaphore create_semaphore(const vk::raii::Device& device) {
  const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
  return {device, vk::SemaphoreCreateInfo{.pNext = &type}};
}

}  // namespace

timeline::timeline(const vk::raii::Device& device, const adapter& chosen)
    : device_(&device),
      name_(chosen.info.name),
      queue_(device, chosen.queue_family, 0),
      semaphore_(create_semaphore(device)) {
  for (std::size_t count = 0; count < batches_in_flight; ++count) {
    vk::raii::CommandPool pool(
        device, {.flags = vk::CommandPoolCreateFlagBits::eTransient, .queueFamilyIndex = chosen.queue_family});
    auto buffers = device.allocateCommandBuffers({.commandPool = *pool, .commandBufferCount = 1});
    slots_.push_back({.pool = std::move(pool), .commands = std::move(buffers.front())});
  }
}

template <class Action> void timeline::guarded(Action action) {
  check();
  try {
    action();
  } catch (const vk::SystemError& failure) {
    note_failure(failure);
    check();
  }
}

void timeline::note_failure(const vk::SystemError& failure) noexcept {
  const auto result = static_cast<vk::Result>(failure.code().value());
  vk::Result none = vk::Result::eSuccess;
  failure_.compare_exchange_strong(none, result);
  if (result == vk::Result::eErrorDeviceLost) lost_ = true;
}

void timeline::check() const {
  if (const vk::Result failure = failure_; failure != vk::Result::eSuccess) {
    throw error("sheen: device '" + name_ + "' failed with " + vk::to_string(failure) +
                ", and its unfinished work is lost; open it again to go on");
  }
}

const vk::raii::CommandBuffer& timeline::prepare() {
  const std::uint64_t batch = submitted_ + 1;
  const slot& open = slots_[batch % slots_.size()];
  guarded([&] {
    if (open_commands_ != 0) {
      add_barrier(open.commands, false);
      return;
    }
    if (batch > slots_.size()) wait_for_submitted(batch - slots_.size());
    open.pool.reset();
    open.commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  });
  ++open_commands_;
  return open.commands;
}

void timeline::recorded(std::uint64_t elements) {
  open_elements_ += elements;
  if (open_commands_ >= commands_in_a_batch || open_elements_ >= elements_in_a_batch) submit_locked();
}

void timeline::submit() {
  const std::scoped_lock lock(mutex_);
  submit_locked();
}

void timeline::submit_locked() {
  if (open_commands_ == 0) return;
  guarded([this] {
    const std::uint64_t batch = submitted_ + 1;
    const vk::raii::CommandBuffer& commands = slots_[batch % slots_.size()].commands;
    add_barrier(commands, true);
    commands.end();
    const vk::TimelineSemaphoreSubmitInfo signal{.signalSemaphoreValueCount = 1, .pSignalSemaphoreValues = &batch};
    queue_.submit(vk::SubmitInfo{.pNext = &signal,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &*commands,
                                 .signalSemaphoreCount = 1,
                                 .pSignalSemaphores = &*semaphore_});
    submitted_ = batch;
    open_commands_ = 0;
    open_elements_ = 0;
  });
}

void timeline::wait(std::uint64_t batch) {
  if (batch > submitted_) submit();
  wait_for_submitted(batch);
}

void timeline::finish() {
  submit();
  wait_for_submitted(submitted_);
  check();
}

void timeline::wait_for_submitted(std::uint64_t batch) {
  const vk::SemaphoreWaitInfo target{.semaphoreCount = 1, .pSemaphores = &*semaphore_, .pValues = &batch};
  while (finished_ < batch) {
    guarded([&] {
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
  while (!lost_ && known < value && !finished_.compare_exchange_weak(known, value)) {
  }
}

bool timeline::finished(std::uint64_t batch) noexcept {
  if (batch <= finished_) return true;
  if (batch > submitted_ || lost_) return false;
  try {
    poll();
  } catch (const vk::SystemError& failure) {
    note_failure(failure);
  }
  return batch <= finished_;
}

}  // namespace sheen::detail::vulkan
