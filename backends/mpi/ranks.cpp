// Rank 0 runs an ordinary stream over several processors, of which all but its own are other ranks. Each of the
// stream's lanes has a link to a thread there, which runs that station's stages on whatever it is sent.
//
// A rank reports a failure as the answer to an item, so it takes its place in the stream's order like any other.
// Whatever happens, rank 0 then ends every link, and all ranks agree on the outcome before any returns.
#include <sheen/detail/runtime/ranks.hpp>

#include <deque>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "mpi/arguments.hpp"
#include "mpi/communicator.hpp"
#include "runtime/memory/host_memory.hpp"
#include "runtime/streams/balancer.hpp"
#include "runtime/streams/stream.hpp"

namespace sheen::detail::mpi {
namespace {

int tag_of(stream_lane lane) { return static_cast<int>((lane.station * balancer::slots) + lane.slot); }

std::vector<stream_lane> lanes_of(const std::vector<section>& stations) {
  std::vector<stream_lane> lanes;
  for (std::size_t at = 0; at < stations.size(); ++at) {
    for (std::size_t slot = 0; slot < balancer::slots && runs_on_device(stations[at]); ++slot) {
      lanes.push_back({.station = at, .slot = slot});
    }
  }
  return lanes;
}

/// What the other ranks are told.
std::string message_for(const std::exception_ptr& failure, int rank) {
  const std::string start = "sheen: rank " + std::to_string(rank) + " failed: ";
  try {
    std::rethrow_exception(failure);
  } catch (const rank_failure& passed_on) {
    return passed_on.what();
  } catch (const std::exception& thrown) {
    constexpr std::string_view prefix = "sheen: ";
    const std::string_view cause = thrown.what();
    return start + std::string(cause.substr(cause.starts_with(prefix) ? prefix.size() : 0));
  } catch (...) {
    return start + "it threw something that is not a std::exception";
  }
}

/// Does this rank's part, and throws on every rank if it has thrown on any. The first of those keeps its own exception.
void together(const communicator& ranks, const std::function<void()>& part) {
  std::exception_ptr failure;
  try {
    part();
  } catch (...) {
    failure = std::current_exception();
  }
  const std::optional<int> first = ranks.first_with(failure != nullptr);
  if (!first) return;
  const bool is_own = *first == ranks.rank();
  const std::string message = ranks.broadcast(is_own ? message_for(failure, *first) : "", *first);
  if (is_own) std::rethrow_exception(failure);
  throw error(message);
}

std::string names_in(const chain_plan* plan) {
  std::string names;
  for (const operation& step : plan->usual.operations) {
    if (step.name != nullptr && step.node.kind != node_kind::output)
      names += (names.empty() ? "" : " | ") + std::string(step.name);
  }
  return names;
}

// Another chain would read an item as elements of another type.
void require_one_chain(const communicator& ranks, const untyped_stream& stream) {
  const std::string type = ranks.broadcast(std::string(stream.type), 0);
  const std::string names = ranks.broadcast(names_in(stream.plan), 0);
  if (type == stream.type) return;
  throw error("sheen: every rank must run the same chain, but this one has '" + names_in(stream.plan) +
              "' and rank 0 has another, '" + names + "'");
}

class remote_processor final : public stream_processor {
 public:
  remote_processor(const communicator& ranks, int rank) : ranks_(&ranks), rank_(rank) {}

  untyped_array process(stream_lane lane, section /*steps*/, untyped_array input) override {
    const link worker = ranks_->to(rank_, tag_of(lane));
    worker.send(std::exchange(input, {}));
    return worker.receive().value();
  }

 private:
  const communicator* ranks_;
  int rank_;
};

bool lead(const communicator& ranks, bound_graph& graph, backend& device, const std::stop_token& stop) {
  local_processor own(device);
  std::deque<remote_processor> others;
  std::vector<stream_processor*> processors{&own};
  for (int rank = 1; rank < ranks.size(); ++rank) processors.push_back(&others.emplace_back(ranks, rank));
  return run_stream(graph, processors, stop);
}

void serve_lane(const communicator& ranks, stream_lane lane, section steps, backend& device) {
  const link leader = ranks.to(0, tag_of(lane));
  const allocation_scope scope(&device);
  local_processor own(device);
  while (true) {
    try {
      std::optional<untyped_array> input = leader.receive();
      if (!input) return;
      leader.send(own.process(lane, steps, *std::move(input)));
    } catch (...) {
      leader.send_failure(message_for(std::current_exception(), ranks.rank()));
    }
  }
}

}  // namespace

bool run(const untyped_stream& stream, backend& device, MPI_Comm members, const std::stop_token& stop) {
  const communicator ranks(members);
  std::optional<bound_graph> graph;
  std::vector<section> stations;
  std::vector<stream_lane> lanes;
  std::vector<bound_bytes> arguments;
  together(ranks, [&] {
    require_one_chain(ranks, stream);
    stations = stations_of(graph.emplace(*stream.plan, *stream.steps));
    lanes = lanes_of(stations);
    if (ranks.size() > 1) arguments = bound_to(stations);
  });
  together(ranks, [&] { require_same(ranks, arguments); });

  bool completed = false;
  // A rank that cannot start its threads could not answer rank 0, so it ends the job as an uncaught exception does.
  const auto serve = [&]() noexcept {
    std::vector<std::jthread> threads;
    threads.reserve(lanes.size());
    for (const stream_lane lane : lanes) {
      threads.emplace_back(serve_lane, std::cref(ranks), lane, stations[lane.station], std::ref(device));
    }
  };
  const auto end_links = [&] {
    for (int rank = 1; rank < ranks.size(); ++rank) {
      for (const stream_lane lane : lanes) ranks.to(rank, tag_of(lane)).send_end();
    }
  };
  together(ranks, [&] {
    if (ranks.rank() != 0) return serve();
    try {
      completed = lead(ranks, *stations.front().graph, device, stop);
    } catch (...) {
      end_links();
      throw;
    }
    end_links();
  });
  return ranks.first_with(completed).has_value();
}

}  // namespace sheen::detail::mpi
