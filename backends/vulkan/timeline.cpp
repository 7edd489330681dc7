#include "vulkan/timeline.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>
#include <thread>
#include <utility>

namespace sheen::detail::vulkan {
namespace {

// A caller that enqueues without ever reading blocks when it is this far ahead, which bounds what it can pile up.
constexpr std::size_t batches_in_flight = 8;

// A loop of some thousands of steps finds all its batches recorded when it runs again.
constexpr std::size_t batches_kept = 64;
constexpr std::uint32_t commands_in_a_batch = 128;

// How soon a waiter notices a failure that another thread met.
constexpr std::uint64_t wait_slice_nanoseconds = 100'000'000;

vk::raii::Semaphore create_semaphore(const vk::raii::Device& device) {
  const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
  return {device, vk::SemaphoreCreateInfo{.pNext = &type}};
}

}  // namespace

timeline::timeline(const vk::raii::Device& device, const adapter& chosen, std::size_t number, health& state,
                   device_clock& clock)
    : device_(&device),
      health_(&state),
      clock_(&clock),
      address_(chosen.queues[number]),
      style_{.stages = vk::PipelineStageFlagBits::eTransfer, .shares_queue = chosen.is_adopted},
      queue_mutex_(chosen.queue_mutex),
      queue_(device, address_.family, address_.index),
      semaphore_(create_semaphore(device)) {
  if (number == 0) style_.stages |= vk::PipelineStageFlagBits::eComputeShader;
  if (trace::is_on() && address_.timestamp_bits != 0 && (number == 0 || chosen.host_query_reset)) {
    constexpr std::array<const char*, most_queues> names{"kernels", "uploads", "downloads"};
    track_ = trace::add_track(chosen.info.id + " (" + chosen.info.name + "): " + names.at(number));
  }
}

void timeline::add(command next, bool waits, const command_note& note) {
  if (waits) ++phase_;
  open_.push_back({.what = std::move(next), .waits = waits});
  if (track_) open_labels_.push_back({note.category, std::string(note.name), note.elements, note.bytes});
  open_load_ += note.load;
  if (open_.size() >= commands_in_a_batch || open_load_ >= 1) submit();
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

void timeline::hold(std::shared_ptr<const void> resources) {
  if (open_.empty()) add(empty_command{}, false, {.category = "wait", .name = "follow the application"});
  held_.push_back({open_batch(), std::move(resources)});
}

/// One that holds the open batch already, as in a loop or a stream whose buffers come round again, or else a new one,
/// or the oldest.
timeline::slot& timeline::free_slot() {
  if (open_batch() > batches_in_flight) wait(open_batch() - batches_in_flight);
  for (slot& each : slots_) {
    if (each.batch <= finished_ && each.holds == open_) return each;
  }
  if (slots_.size() == batches_kept) return *std::ranges::min_element(slots_, {}, &slot::batch);
  vk::raii::CommandPool pool(*device_, {.queueFamilyIndex = address_.family});
  auto buffers = device_->allocateCommandBuffers({.commandPool = *pool, .commandBufferCount = 1});
  std::optional<batch_timer> timer;
  if (track_) timer.emplace(*device_, commands_in_a_batch);
  return slots_.emplace_back(std::move(pool), std::move(buffers.front()), std::move(timer));
}

void timeline::fill(slot& target) {
  const auto queries = static_cast<std::uint32_t>(2 * open_.size());
  // A queue that only copies cannot reset queries itself.
  const bool resets = static_cast<bool>(style_.stages & vk::PipelineStageFlagBits::eComputeShader);
  if (target.timer && !resets) target.timer->pool().reset(0, queries);
  if (target.holds == open_) return;

  target.pool.reset();
  target.buffer.begin({});
  batch_style style = style_;
  if (target.timer) style.timestamps = *target.timer->pool();
  if (target.timer && resets) target.buffer.resetQueryPool(style.timestamps, 0, queries);
  write_batch(target.buffer, open_, style);
  target.buffer.end();
  target.holds.swap(open_);
}

void timeline::submit() {
  while (!held_.empty() && released(held_.front().batch)) held_.pop_front();
  if (open_.empty()) return;
  health_->guard([this] {
    slot& chosen = free_slot();
    report_times();
    fill(chosen);

    const std::uint64_t batch = open_batch();
    const auto waits = static_cast<std::uint32_t>(awaited_batches_.size());
    const std::vector held_back(waits, style_.stages);
    const vk::TimelineSemaphoreSubmitInfo values{.waitSemaphoreValueCount = waits,
                                                 .pWaitSemaphoreValues = awaited_batches_.data(),
                                                 .signalSemaphoreValueCount = 1,
                                                 .pSignalSemaphoreValues = &batch};
    const auto lock = queue_mutex_ != nullptr ? std::unique_lock(*queue_mutex_) : std::unique_lock<std::mutex>();
    if (chosen.timer) chosen.timer->start(std::exchange(open_labels_, {}));
    chosen.batch = batch;
    queue_.submit(vk::SubmitInfo{.pNext = &values,
                                 .waitSemaphoreCount = waits,
                                 .pWaitSemaphores = awaited_semaphores_.data(),
                                 .pWaitDstStageMask = held_back.data(),
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &*chosen.buffer,
                                 .signalSemaphoreCount = 1,
                                 .pSignalSemaphores = &*semaphore_});
    submitted_ = batch;
    ++phase_;
    open_.clear();
    open_load_ = 0;
    awaited_semaphores_.clear();
    awaited_batches_.clear();
  });
}

void timeline::report_times() {
  if (!track_) return;
  // In the order in which they ran, since each may move the device's clock forward.
  std::vector<slot*> ended;
  for (slot& each : slots_) {
    if (each.batch <= finished_) ended.push_back(&each);
  }
  std::ranges::sort(ended, {}, &slot::batch);
  health_->guard([&] {
    for (slot* each : ended) each->timer->report(*clock_, address_.timestamp_bits, *track_);
  });
}

void timeline::wait(std::uint64_t batch) {
  if (finished_ >= batch) return;
  const trace::span waiting("wait", "wait for the device");
  const vk::SemaphoreWaitInfo target{.semaphoreCount = 1, .pSemaphores = &*semaphore_, .pValues = &batch};
  while (finished_ < batch) {
    health_->guard([&] {
      // A wait may report success on a lost device, so only the semaphore's value counts.
      static_cast<void>(device_->waitSemaphores(target, wait_slice_nanoseconds));
      poll();
    });
  }
}

bool timeline::drain() noexcept {
  constexpr int most_failures = 10;
  const std::uint64_t batch = submitted_;
  const vk::SemaphoreWaitInfo target{.semaphoreCount = 1, .pSemaphores = &*semaphore_, .pValues = &batch};
  for (int failures = 0; failures < most_failures;) {
    // Even on a lost device, nothing may be destroyed until a wait has returned one of these two.
    const VkResult result = device_->getDispatcher()->vkWaitSemaphores(
        **device_, &static_cast<const VkSemaphoreWaitInfo&>(target), wait_slice_nanoseconds);
    if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST) {
      static_cast<void>(released(batch));
      return true;
    }
    // Work may take any time, but a lost device that does not end its waits must not hang the program.
    if (result != VK_TIMEOUT || health_->lost()) ++failures;
    if (result != VK_TIMEOUT) std::this_thread::sleep_for(std::chrono::nanoseconds(wait_slice_nanoseconds / 10));
  }
  return false;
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
  return batch <= finished_;
}

}  // namespace sheen::detail::vulkan
