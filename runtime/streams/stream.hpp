#pragma once

#include <cstddef>
#include <span>
#include <stop_token>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/graph/evaluator.hpp"

namespace sheen::detail {

/// What follows a stream's source, cut into its stations: each host stage, the sink, and each run of device stages.
std::vector<section> stations_of(bound_graph& graph);

bool runs_on_device(const section& station);

/// One of the threads with which a stream feeds a processor.
struct stream_lane {
  std::size_t station;
  std::size_t slot;  ///< Less than `balancer::slots`.
};

/// What runs the device stages of a stream: a device, or another process that has one.
class stream_processor {
 public:
  stream_processor() = default;
  stream_processor(const stream_processor&) = delete;
  stream_processor& operator=(const stream_processor&) = delete;
  virtual ~stream_processor() = default;

  /// Gives the result, which may still be on its way to the host.
  virtual untyped_array process(stream_lane lane, section steps, untyped_array input) = 0;

  /// Null if that is in another process.
  [[nodiscard]] virtual backend* device() const { return nullptr; }
};

class local_processor final : public stream_processor {
 public:
  explicit local_processor(backend& device) : device_(&device) {}

  untyped_array process(stream_lane lane, section steps, untyped_array input) override;
  [[nodiscard]] backend* device() const override { return device_; }

 private:
  backend* device_;
};

/// Runs a chain from a source to a sink. Returns or throws only when every thread has ended and the devices are
/// drained. False if it was stopped.
bool run_stream(bound_graph& graph, std::span<stream_processor* const> processors, const std::stop_token& stop);

void run_stream(bound_graph& graph, backend& device);

}  // namespace sheen::detail
