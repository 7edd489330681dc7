#include "vulkan/queues.hpp"

#include <algorithm>
#include <utility>

namespace sheen::detail::vulkan {
namespace {

// Below this, another submission and a wait between queues take longer than the copy.
constexpr std::size_t smallest_separate_copy = std::size_t{1} << 16;

}  // namespace

queues::queues(const vk::raii::Device& device, const adapter& chosen)
    : health_(chosen.info.name), clock_(chosen.timestamp_period) {
  for (std::size_t number = 0; number < chosen.queues.size(); ++number)
    timelines_.emplace_back(device, chosen, number, health_, clock_);
}

lane queues::for_copy(lane direction, std::size_t size) const {
  const bool exists = static_cast<std::size_t>(direction) < timelines_.size();
  return exists && size >= smallest_separate_copy ? direction : lane::compute;
}

void queues::record(lane where, std::span<usage* const> outputs, std::span<usage* const> inputs, command next,
                    const command_note& note) {
  const std::scoped_lock lock(mutex_);
  health_.check();
  const auto own = static_cast<std::size_t>(where);
  const auto await = [&](const batches& needed) {
    for (std::size_t other = 0; other < timelines_.size(); ++other) {
      const std::uint64_t batch = needed[other];
      if (other == own || batch <= awaited_[own][other]) continue;
      if (batch > timelines_[other].submitted()) timelines_[other].submit();
      at(where).await(timelines_[other], batch);
      awaited_[own][other] = batch;
    }
  };
  for (const usage* input : inputs) await(input->writes);
  for (const usage* output : outputs) {
    if (!free_for(where, *output)) await(output->uses);
  }
  const std::uint64_t batch = at(where).open_batch();
  const std::uint64_t before = at(where).phase();
  const auto is_written = [&](const usage* each) { return each->written_in[own] == before || each->may_be_another; };
  const auto is_used = [&](const usage* each) { return each->used_in[own] == before; };
  const bool waits =
      read_lent_memory_[own] ||
      (!note.is_further_part && (std::ranges::any_of(inputs, is_written) || std::ranges::any_of(outputs, is_used)));
  read_lent_memory_[own] = std::ranges::any_of(inputs, &usage::may_be_another);
  const std::uint64_t phase = waits ? before + 1 : before;
  for (usage* input : inputs) input->uses[own] = batch, input->used_in[own] = phase;
  for (usage* output : outputs) {
    output->uses[own] = output->writes[own] = batch;
    output->used_in[own] = output->written_in[own] = phase;
  }
  at(where).add(std::move(next), waits, note);
}

void queues::hold(std::span<usage* const> buffers, std::shared_ptr<const void> resources) noexcept {
  const std::scoped_lock lock(mutex_);
  at(lane::compute).hold(std::move(resources));
  for (usage* each : buffers) each->uses[static_cast<std::size_t>(lane::compute)] = at(lane::compute).open_batch();
}

void queues::submit() {
  const std::scoped_lock lock(mutex_);
  for (timeline& queue : timelines_) queue.submit();
}

void queues::wait(const batches& needed) {
  for (std::size_t at = 0; at < timelines_.size(); ++at) {
    const std::uint64_t batch = needed[at];
    if (batch > timelines_[at].submitted()) submit();
    timelines_[at].wait(batch);
  }
}

void queues::finish() {
  submit();
  for (timeline& queue : timelines_) queue.wait(queue.submitted());
  health_.check();
  report_times();
}

bool queues::drain() noexcept {
  try {
    if (at(lane::compute).open_batch_holds()) submit();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a failed device has no other way to wait.
  }
  if (!std::ranges::all_of(timelines_, &timeline::drain)) return false;
  try {
    report_times();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): all that is lost is the end of the trace.
  }
  return true;
}

void queues::report_times() {
  if (!trace::is_on()) return;
  const std::scoped_lock lock(mutex_);
  for (timeline& queue : timelines_) queue.report_times();
}

bool queues::released(const batches& commands) noexcept {
  for (std::size_t at = 0; at < timelines_.size(); ++at) {
    if (!timelines_[at].released(commands[at])) return false;
  }
  return true;
}

bool queues::free_for(lane where, const usage& buffer) noexcept {
  const auto own = static_cast<std::size_t>(where);
  for (std::size_t other = 0; other < timelines_.size(); ++other) {
    const std::uint64_t used = buffer.uses[other];
    if (other != own && used > awaited_[own][other] && !timelines_[other].released(used)) return false;
  }
  return true;
}

}  // namespace sheen::detail::vulkan
