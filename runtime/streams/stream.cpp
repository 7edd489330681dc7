// A stream is a row of stations: each host stage, the sink, and each run of device stages between them. The source and
// every worker have a thread of their own. They are not oneTBB tasks, because they block on files and on the device,
// and would stall a pool that has one thread for each core.
//
// Only so many items are between the source and the end of the sink at once. That bounds the stream's memory, and
// since a station's inbox has no bound of its own, putting items back in order cannot deadlock.
//
// With one processor, a station of device stages only enqueues. With several, it has a thread for each of their slots,
// which waits for its item, so that the station's balancer learns how long that took.
//
// A failure ends the stream as it would end a plain loop: the items before the failed one still reach the sink, and the
// exception that counts is that of the earliest item, whichever thread was quicker. A stop drops every item.
#include "runtime/streams/stream.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include <sheen/array.hpp>
#include <sheen/error.hpp>

#include "runtime/diagnostics/trace.hpp"
#include "runtime/memory/host_memory.hpp"
#include "runtime/streams/balancer.hpp"

namespace sheen::detail {
namespace {

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

struct station {
  struct parcel {
    item contents;
    std::size_t bytes;
    std::optional<std::size_t> taker;  ///< The processor that the balancer has given it to.
  };
  using parcels = std::map<std::uint64_t, parcel>;  // By place in the source's order.

  section steps;
  bool on_device = false;
  std::size_t workers = 1;
  bool in_order = false;
  std::optional<balancer> shares;

  parcels inbox;
  std::uint64_t taken = 0;
  std::condition_variable changed;

  [[nodiscard]] static std::size_t processor_of(std::size_t worker) { return worker / balancer::slots; }

  parcels::iterator next_for(std::size_t worker) {
    if (shares) {
      return std::ranges::find_if(inbox, [&](const auto& entry) { return entry.second.taker == processor_of(worker); });
    }
    return !inbox.empty() && in_order && inbox.begin()->first != taken ? inbox.end() : inbox.begin();
  }

  void share_out() {
    std::vector<std::size_t> waiting;
    for (const auto& [place, each] : inbox) {
      if (!each.taker) waiting.push_back(each.bytes);
    }
    const std::vector<std::optional<std::size_t>> takers = shares->assign(waiting, steady_seconds());
    if (std::ranges::none_of(takers, &std::optional<std::size_t>::has_value)) return;
    for (auto taker = takers.begin(); auto& [place, each] : inbox) {
      if (!each.taker) each.taker = *taker++;
    }
    changed.notify_all();
  }
};

class stream {
 public:
  stream(bound_graph& graph, std::span<stream_processor* const> processors)
      : source_(&graph.state(1)), processors_(processors) {
    for (const section& part : stations_of(graph)) {
      station& added = stations_.emplace_back();
      added.steps = part;
      added.on_device = runs_on_device(part);
      if (!added.on_device) {
        added.workers = graph[part.first].workers;
        added.in_order = !graph[part.first].unordered;
        capacity_ += added.workers;
      } else if (processors.size() == 1) {
        capacity_ += balancer::slots;
      } else {
        added.shares.emplace(processors.size());
        added.workers = balancer::slots * processors.size();
        capacity_ += balancer::window * processors.size();
      }
    }
  }

  bool run(const std::stop_token& stop) {
    {
      const std::stop_callback on_stop(stop, [this] {
        const std::scoped_lock lock(mutex_);
        drop_from(0);
      });
      std::vector<std::jthread> threads;
      try {
        for (std::size_t at = 0; at < stations_.size(); ++at) {
          // This thread is one of the sink's workers.
          for (std::size_t worker = at + 1 == stations_.size() ? 1 : 0; worker < stations_[at].workers; ++worker) {
            threads.emplace_back([this, at, worker] { work(at, worker); });
          }
        }
        threads.emplace_back([this] { produce(); });
      } catch (...) {
        end_source(std::current_exception());
      }
      work(stations_.size() - 1, 0);
    }
    if (!is_cut_short()) return true;
    drain();
    if (failure_) std::rethrow_exception(failure_);
    return false;
  }

  bool emit(item next) {
    std::unique_lock lock(mutex_);
    if (is_cut_short()) return false;
    deliver(0, emitted_, std::move(next));
    ++emitted_;
    balance(stations_.front());
    room_.wait(lock, [this] { return is_cut_short() || emitted_ - retired_ < capacity_; });
    return !is_cut_short();
  }

 private:
  // The caller of these holds the lock.

  void drop_from(std::uint64_t place) noexcept {
    first_dropped_ = std::min(first_dropped_, place);
    for (station& each : stations_) {
      // A balancer expects to hear of those that it has given out, so their workers drop them.
      retired_ +=
          std::erase_if(each.inbox, [&](const auto& entry) { return entry.first >= place && !entry.second.taker; });
    }
    wake_all();
  }

  void fail(std::uint64_t place, std::exception_ptr cause) noexcept {
    if (place >= failed_place_) return;
    failed_place_ = place;
    failure_ = std::move(cause);
    drop_from(place);
  }

  [[nodiscard]] bool is_cut_short() const { return first_dropped_ != no_place; }
  [[nodiscard]] bool ended() const { return source_ended_ && retired_ == emitted_; }

  void wake_all() {
    room_.notify_all();
    for (station& each : stations_) each.changed.notify_all();
  }

  void deliver(std::size_t at, std::uint64_t place, item next) {
    const std::size_t bytes = next.data.count() * next.data.element_size();
    stations_[at].inbox.emplace(place, station::parcel{.contents = std::move(next), .bytes = bytes, .taker = {}});
    if (!stations_[at].shares) stations_[at].changed.notify_one();
  }

  void balance(station& here) noexcept try {
    if (here.shares) here.share_out();
  } catch (...) {
    fail(0, std::current_exception());
  }

  // The rest take it themselves.

  /// The device whose memory suits the items that enter this station, if any. Of several, it is the first.
  backend* destination(std::size_t at) {
    return at < stations_.size() && stations_[at].on_device ? processors_.front()->device() : nullptr;
  }

  void produce() noexcept {
    try {
      const allocation_scope scope(destination(0));
      if (!is_dropped(0)) source_->produce(source_->function->get(), *this);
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

  bool is_dropped(std::uint64_t place) {
    const std::scoped_lock lock(mutex_);
    return place >= first_dropped_;
  }

  void work(std::size_t at, std::size_t worker) noexcept {
    const allocation_scope scope(destination(at + 1));
    station& here = stations_[at];
    const bool is_sink = at + 1 == stations_.size();
    while (auto next = take(here, worker)) {
      const std::uint64_t place = next.key();
      item& current = next.mapped().contents;
      bool goes_on = false;
      std::unique_lock lock(mutex_, std::defer_lock);
      try {
        if (!here.shares || !is_dropped(place)) process(at, worker, current);
        if (is_sink) current = {};  // Frees the item before the source may make another.
        lock.lock();
        if (!is_sink && place < first_dropped_) {
          deliver(at + 1, place, std::move(current));
          goes_on = true;
        }
      } catch (...) {
        if (!lock) lock.lock();
        fail(place, std::current_exception());
      }
      if (here.shares) here.shares->finished(station::processor_of(worker), next.mapped().bytes, steady_seconds());
      balance(here);
      if (goes_on) {
        balance(stations_[at + 1]);
        continue;
      }
      ++retired_;
      room_.notify_one();
      if (ended()) wake_all();
    }
  }

  void process(std::size_t at, std::size_t worker, item& current) const {
    const station& here = stations_[at];
    if (here.on_device) {
      current.data = processors_[station::processor_of(worker)]->process(
          {.station = at, .slot = worker % balancer::slots}, here.steps, std::exchange(current.data, {}));
      if (here.shares) static_cast<void>(current.data.read());
      return;
    }
    // Waiting here, even for a function that ignores the elements, keeps the device from falling behind without bound.
    static_cast<void>(current.data.read());
    const step_state& state = here.steps.graph->state(here.steps.first);
    const trace::span calling("host", (*here.steps.graph)[here.steps.first].name, current.data.count());
    state.process(state.function->get(), current);
  }

  /// Waits for a worker's next item. Gives nothing at the end of the stream.
  station::parcels::node_type take(station& here, std::size_t worker) {
    std::unique_lock lock(mutex_);
    const auto has_next = [&] { return here.next_for(worker) != here.inbox.end(); };
    here.changed.wait(lock, [&] { return has_next() || ended(); });
    if (!has_next()) return {};
    auto entry = here.inbox.extract(here.next_for(worker));
    ++here.taken;
    if (!here.shares && has_next()) here.changed.notify_one();
    return entry;
  }

  void drain() const {
    for (const stream_processor* each : processors_) {
      try {
        if (backend* device = each->device()) device->finish();
      } catch (const error&) {  // NOLINT(bugprone-empty-catch): it comes again when the device is next used.
      }
    }
  }

  static constexpr std::uint64_t no_place = UINT64_MAX;

  const step_state* source_;
  std::span<stream_processor* const> processors_;
  std::deque<station> stations_;
  std::uint64_t capacity_ = 1;  // Counts the item that the source is making.

  std::mutex mutex_;  // Guards what follows, and each station's inbox, count and balancer.
  std::condition_variable room_;
  std::uint64_t emitted_ = 0;
  std::uint64_t retired_ = 0;  // Items that the sink has finished with, or that were dropped.
  bool source_ended_ = false;
  std::uint64_t first_dropped_ = no_place;
  std::exception_ptr failure_;
  std::uint64_t failed_place_ = no_place;
};

bool emit(stream& destination, item next) { return destination.emit(std::move(next)); }

bool runs_on_device(const section& station) { return !station.graph->node(station.first).is_station; }

std::vector<section> stations_of(bound_graph& graph) {
  std::vector<section> stations;
  for (int first = 2; first < graph.size(); first = stations.back().last) {
    int last = first + 1;
    while (!graph.node(first).is_station && !graph.node(last).is_station) ++last;
    stations.push_back({.graph = &graph, .first = first, .last = last});
  }
  return stations;
}

untyped_array local_processor::process(stream_lane /*lane*/, section steps, untyped_array input) {
  input = input.uploaded(*device_);
  untyped_array result = evaluate(steps, *device_, std::move(input)).downloaded();
  device_->submit();
  return result;
}

bool run_stream(bound_graph& graph, std::span<stream_processor* const> processors, const std::stop_token& stop) {
  return stream(graph, processors).run(stop);
}

void run_stream(bound_graph& graph, backend& device) {
  local_processor only(device);
  run_stream(graph, std::array<stream_processor*, 1>{&only}, {});
}

bool run_stream(const recipe& steps, const chain_plan& plan, std::span<const device> devices,
                const std::stop_token& stop) {
  if (devices.empty()) throw error("sheen: a stream needs at least one device, and the list is empty");
  std::deque<local_processor> owned;
  std::vector<stream_processor*> processors;
  for (const device& each : devices) processors.push_back(&owned.emplace_back(*access::unwrap(each)));
  bound_graph graph(plan, steps);
  return run_stream(graph, processors, stop);
}

}  // namespace sheen::detail
