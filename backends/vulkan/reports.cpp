#include "vulkan/reports.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>
#include <span>
#include <utility>

#include "runtime/diagnostics/report.hpp"

namespace sheen::detail::vulkan {
namespace {

constexpr std::size_t smallest_ring = std::size_t{1} << 17;

/// Before this lies the ticket of all launches that have nothing to report, and nothing in doubt.
constexpr std::size_t first_slot = 128;

}  // namespace

// Until it is known, only buffers of its own device hold it, and they keep that open.
class reports::awaited_verdict final : public verdict {
 public:
  awaited_verdict(reports& all, std::size_t own_number) : owner(&all), number(own_number) {}

  reports* owner;
  std::size_t number;
  ancestry ancestors = 1;
  batches done = {};

 private:
  // The wait holds no lock, since another thread may have the next item to enqueue.
  void settle() override {
    owner->queues_->wait(done);
    owner->collect();
  }
};

const reports::awaited_verdict* reports::own(const verdict& each) const {
  const auto* awaited = dynamic_cast<const awaited_verdict*>(&each);
  return awaited != nullptr && awaited->owner == this ? awaited : nullptr;
}

void reports::enqueue(prepared_launch& prepared, const launch& work) {
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  const bool has_report = kernel.report.size() != 0, has_alarm = kernel.report.alarm_offset != 0;
  std::vector<std::shared_ptr<verdict>> origins = origins_of(work);
  if (origins.empty() && !has_report && !has_alarm) return prepared.enqueue({});
  for (const auto& origin : origins) {
    if (own(*origin) == nullptr) origin->await();
  }

  const std::scoped_lock lock(mutex_);
  collect_locked();
  make_room(slot_size(kernel));
  const auto failed =
      std::ranges::find_if(origins, [](const auto& each) { return each->is_known() && each->await() != nullptr; });
  if (failed != origins.end()) return set_origin(work, *failed);
  std::erase_if(origins, [](const auto& each) { return each->is_known(); });

  const bool is_stopped = !origins.empty() && (has_alarm || prepared.needs_gate());
  launch_guard guard{.reports = has_report || has_alarm || is_stopped ? &ring_.front() : nullptr,
                     .alarm = &alarm_.front()};
  if (!has_report && !is_stopped && origins.size() <= 1) {
    set_origin(work, origins.empty() ? nullptr : origins.front());
    return prepared.enqueue(guard);
  }

  const pending& added = add(work, std::move(origins));
  guard.offset = added.offset;
  const auto note_batch = [&] { added.outcome->done[0] = ring_.front().last_use().uses[0].load(); };
  try {
    prepared.enqueue(guard);
  } catch (...) {
    note_batch();  // Some of its dispatches may have been recorded.
    throw;
  }
  note_batch();
  set_origin(work, added.outcome);
}

// All that are under way end first, since they may need the alarm as it is.
void reports::prepare_memory(std::size_t size) {
  const bool is_too_small = ring_.empty() || ring_.front().capacity() < first_slot + (2 * size);
  if (is_alarm_clear_ && !is_too_small) return;
  if (!waiting_.empty()) wait_for(waiting_.back());
  if (is_too_small) {
    memory::lease larger = memory_->take(placement::coherent, std::max(smallest_ring, 4 * size), std::nullopt);
    if (!ring_.empty()) memory_->give_back(ring_);
    ring_.swap(larger);
    write_ticket(0, {});
  }
  if (alarm_.empty()) alarm_ = memory_->take(working_, sizeof(kernel_abi::alarm), lane::compute);
  queues_->record(lane::compute, std::array{&alarm_.front().as_output()}, {},
                  fill_command{.to = alarm_.front().place(), .size = sizeof(kernel_abi::alarm)},
                  {.category = "report", .name = "clear the alarm"});
  is_alarm_clear_ = true;
}

// The numbers and the places start again whenever they can, so that a batch recurs with its command buffer.
void reports::make_room(std::size_t size) {
  prepare_memory(size);
  if (waiting_.empty()) next_number_ = 0;
  if (next_number_ % most_waiting == 0 || next_offset_ + size > ring_.front().capacity()) next_offset_ = first_slot;
  const auto newest_first = waiting_ | std::views::reverse;
  const auto in_the_way = std::ranges::find_if(newest_first, [&](const pending& each) {
    return each.outcome->number + most_waiting == next_number_ ||
           (each.offset < next_offset_ + size && next_offset_ < each.offset + each.size);
  });
  if (in_the_way == newest_first.end()) return;
  wait_for(*in_the_way);
  prepare_memory(size);
}

reports::pending& reports::add(const launch& work, std::vector<std::shared_ptr<verdict>> origins) {
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  const auto outcome = std::make_shared<awaited_verdict>(*this, next_number_);
  ancestry earlier;
  for (const auto& each : origins) earlier |= own(*each)->ancestors << (next_number_ - own(*each)->number);
  outcome->ancestors |= earlier;
  std::memset(ring_.front().mapped() + next_offset_, 0, kernel.report.size());
  write_ticket(next_offset_ + kernel.report.size(), earlier);
  pending& added =
      waiting_.emplace_back(&kernel, work.extents, next_offset_, slot_size(kernel), std::move(origins), outcome);
  next_offset_ += added.size;
  ++next_number_;
  return added;
}

void reports::write_ticket(std::size_t offset, const ancestry& earlier) {
  kernel_abi::launch_ticket ticket{.number = static_cast<std::uint32_t>(next_number_ % most_waiting), .unrelated = {}};
  std::ranges::fill(ticket.unrelated, UINT32_MAX);
  for (std::size_t distance = 1; distance <= waiting_.size(); ++distance) {
    const std::size_t number = (next_number_ - distance) % most_waiting;
    if (earlier[distance]) ticket.unrelated[number / 32] &= ~(1U << (number % 32));
  }
  std::memcpy(ring_.front().mapped() + offset, &ticket, sizeof ticket);
}

void reports::wait_for(const pending& launched) {
  queues_->wait(launched.outcome->done);
  collect_locked();
}

void reports::collect() {
  const std::scoped_lock lock(mutex_);
  collect_locked();
}

void reports::collect_locked() {
  for (; !waiting_.empty() && queues_->released(waiting_.front().outcome->done); waiting_.pop_front()) {
    pending& next = waiting_.front();
    const std::span<const std::byte> report(ring_.front().mapped() + next.offset, next.kernel->report.size());
    std::optional<contract_violation> violation;
    for (const auto& origin : next.origins) {
      if (const contract_violation* inherited = origin->await(); inherited != nullptr && !violation)
        violation = *inherited;
    }
    if (!violation) violation = violation_in(report, *next.kernel, next.extents);
    if (violation) is_alarm_clear_ = false;
    print_messages(report, *next.kernel);
    next.outcome->pronounce(std::move(violation));
  }
}

}  // namespace sheen::detail::vulkan
