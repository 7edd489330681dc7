// A stream is a row of stations: each host stage, the sink, and each run of device stages between them. The source and
// every worker have a thread of their own. They are not oneTBB tasks, because they block on files and on the device,
// and would stall a pool that has one thread for each core.
//
// Only so many items are between the source and the end of the sink at once. That bounds the stream's memory, and
// since a station's inbox has no bound of its own, putting items back in order cannot deadlock.
//
// A failure ends the stream as it would end a plain loop: the items before the failed one still reach the sink, and the
// exception that counts is that of the earliest item, whichever thread was quicker.
#include "runtime/stream.hpp"

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/host_memory.hpp"

namespace sheen::detail {
namespace {

bool runs_on_host(const operation& step) { return step.kind == step_kind::host_stage || step.kind == step_kind::sink; }

}  // namespace

struct station {
  section steps;
  bool on_device = false;
  int workers = 1;
  bool in_order = false;

  std::map<std::uint64_t, item> inbox;  // By place in the source's order.
  std::uint64_t taken = 0;
  std::condition_variable changed;

  [[nodiscard]] bool has_next() const { return !inbox.empty() && (!in_order || inbox.begin()->first == taken); }
};

class stream {
 public:
  stream(section steps, backend& device) : source_(&steps.states.front()), device_(&device) {
    for (std::size_t first = 1; first < steps.size();) {
      const operation& step = steps.operations[first];
      std::size_t last = first + 1;
      station& added = stations_.emplace_back();
      added.on_device = !runs_on_host(step);
      while (added.on_device && !runs_on_host(steps.operations[last])) ++last;
      added.steps = steps.part(first, last - first);
      added.workers = step.workers;
      added.in_order = !added.on_device && !step.unordered;
      // The device gets one item to work on and one that waits, so that it need not idle while the host catches up.
      capacity_ += added.on_device ? 2 : step.workers;
      first = last;
    }
  }

  void run() {
    {
      std::vector<std::jthread> threads;
      try {
        for (std::size_t at = 0; at < stations_.size(); ++at) {
          // This thread is one of the sink's workers.
          for (int worker = at + 1 == stations_.size() ? 1 : 0; worker < stations_[at].workers; ++worker) {
            threads.emplace_back([this, at] { work(at); });
          }
        }
        threads.emplace_back([this] { produce(); });
      } catch (...) {
        end_source(std::current_exception());
      }
      work(stations_.size() - 1);
    }
    if (!failure_) return;
    try {
      device_->finish();
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): it comes again when the device is next used.
    }
    std::rethrow_exception(failure_);
  }

  bool emit(item next) {
    std::unique_lock lock(mutex_);
    if (failure_) return false;
    deliver(0, emitted_, std::move(next));
    ++emitted_;
    room_.wait(lock, [this] { return failure_ || emitted_ - retired_ < capacity_; });
    return !failure_;
  }

 private:
  /// Drops the items from `place` on. The caller holds the lock.
  void fail(std::uint64_t place, std::exception_ptr cause) noexcept {
    if (place >= failed_place_) return;
    failed_place_ = place;
    failure_ = std::move(cause);
    for (station& each : stations_) {
      retired_ += std::erase_if(each.inbox, [&](const auto& entry) { return entry.first >= place; });
    }
    wake_all();
  }

  [[nodiscard]] bool ended() const { return source_ended_ && retired_ == emitted_; }

  void wake_all() {
    room_.notify_all();
    for (station& each : stations_) each.changed.notify_all();
  }

  /// The device, if that is where items go that enter this station.
  backend* destination(std::size_t at) { return at < stations_.size() && stations_[at].on_device ? device_ : nullptr; }

  void produce() noexcept {
    try {
      const allocation_scope scope(destination(0));
      source_->produce(source_->function->get(), *this);
      end_source(nullptr);
    } catch (...) {
      end_source(std::current_exception());
    }
  }

  void end_source(std::exception_ptr cause) noexcept {
    const std::scoped_lock lock(mutex_);
    if (cause) fail(emitted_, std::move(cause));
    source_ended_ = true;
    wake_all();
  }

  void work(std::size_t at) noexcept {
    const allocation_scope scope(destination(at + 1));
    while (auto next = take(stations_[at])) {
      auto& [place, current] = *next;
      std::unique_lock lock(mutex_, std::defer_lock);
      try {
        process(stations_[at], current);
        const bool is_sink = at + 1 == stations_.size();
        if (is_sink) current = {};  // Frees the item before the source may make another.
        lock.lock();
        if (!is_sink && place < failed_place_) {
          deliver(at + 1, place, std::move(current));
          continue;
        }
      } catch (...) {
        if (!lock) lock.lock();
        fail(place, std::current_exception());
      }
      ++retired_;
      room_.notify_one();
      if (ended()) wake_all();
    }
  }

  void process(const station& here, item& current) const {
    if (here.on_device) {
      untyped_array input = std::exchange(current.data, {}).uploaded(*device_);
      current.data = evaluate(here.steps, *device_, std::move(input)).downloaded();
      device_->submit();
      return;
    }
    // Waiting here, even for a function that ignores the elements, keeps the device from falling behind without bound.
    static_cast<void>(current.data.read());
    const step_state& state = here.steps.states.front();
    state.process(state.function->get(), current);
  }

  /// Waits for the station's next item. Gives nothing at the end of the stream.
  std::optional<std::pair<std::uint64_t, item>> take(station& here) {
    std::unique_lock lock(mutex_);
    here.changed.wait(lock, [&] { return here.has_next() || ended(); });
    if (!here.has_next()) return std::nullopt;
    auto entry = here.inbox.extract(here.inbox.begin());
    ++here.taken;
    if (here.has_next()) here.changed.notify_one();
    return std::pair(entry.key(), std::move(entry.mapped()));
  }

  void deliver(std::size_t at, std::uint64_t place, item next) {
    stations_[at].inbox.emplace(place, std::move(next));
    stations_[at].changed.notify_one();
  }

  const step_state* source_;
  backend* device_;
  std::deque<station> stations_;
  std::uint64_t capacity_ = 1;  // Counts the item that the source is making.

  std::mutex mutex_;  // Guards what follows, and each station's inbox and count.
  std::condition_variable room_;
  std::uint64_t emitted_ = 0;
  std::uint64_t retired_ = 0;  // Items that the sink has finished with, or that were dropped.
  bool source_ended_ = false;
  std::exception_ptr failure_;
  std::uint64_t failed_place_ = UINT64_MAX;
};

bool emit(stream& destination, item next) { return destination.emit(std::move(next)); }

void run_stream(section steps, backend& device) { stream(steps, device).run(); }

}  // namespace sheen::detail
