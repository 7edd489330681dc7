#include "runtime/producers.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/invocation_shape.hpp"
#include "runtime/tiles.hpp"

namespace sheen::detail {
namespace {

/// What a device could compute instead, in instructions. A data-centre GPU does about 30 T a second, moves 3 TB, and
/// takes 5 microseconds from one kernel to the next. The software driver's are measured.
struct exchange_rates {
  double for_a_byte, for_a_launch;
};
constexpr exchange_rates gpu_rates{.for_a_byte = 10, .for_a_launch = 1e8};
constexpr exchange_rates software_rates{.for_a_byte = 3, .for_a_launch = 1.5e6};

bool gains_by_recomputing(const backend& device, const stage_call& producer, const stage_call& reader) {
  if (device.info().kind == device_kind::cpu || reader.kernel->recomputing == nullptr) return false;
  // A producer that recomputes its own has other arguments than the reader expects.
  if (producer.kernel->recomputes()) return false;
  const recomputation* other = reader.kernel->recomputing();
  if (other == nullptr) return false;
  const exchange_rates rates = device.is_gpu() ? gpu_rates : software_rates;
  const auto count = static_cast<double>(reader.extents.count());
  const double bytes_saved = 2 * count * static_cast<double>(producer.kernel->element_size);
  const bool has_strips =
      choose_shape(other->kernel.describe(), {.extents = reader.extents, .arguments = {}}, device.is_gpu()).strip > 1;
  return (has_strips ? other->added_cost_in_strips : other->added_cost) * count <=
         (bytes_saved * rates.for_a_byte) + rates.for_a_launch;
}

untyped_array launch_alone(backend& device, const stage_call& call) {
  return exceeds_memory(device, call) ? launch_in_tiles(device, call) : launch_stages(device, call);
}

}  // namespace

producer_fate fate_of(const backend& device, std::span<const stage_call> held_back, const stage_call& reader) {
  // Verification compares each kernel's output.
  if (device.verifies || reader.extents.count() == 0) return producer_fate::stored;
  if (gains_by_recomputing(device, held_back.back(), reader)) return producer_fate::recomputed;
  launch_list list;
  list.add(held_back);
  list.add(reader);
  return device.can_tile(list.launches) ? producer_fate::tiled : producer_fate::stored;
}

stage_call recomputing_call(stage_call producer, stage_call reader) {
  const reading outer = reader.arguments.front().read;
  for (pending_argument& each : producer.arguments) {
    if (each.read.kind == read_kind::window) {
      for (int axis = 0; axis < outer.window.rank; ++axis) each.read.window.radius[axis] += outer.window.radius[axis];
    } else if (each.read.kind == read_kind::element) {
      each.read = outer;
    }
  }
  producer.kernel = &reader.kernel->recomputing()->kernel;
  producer.reads_index = producer.reads_index || reader.reads_index;
  std::move(reader.arguments.begin() + 1, reader.arguments.end(), std::back_inserter(producer.arguments));
  return producer;
}

void hold_back(backend& device, std::vector<stage_call>& held_back, stage_call call) {
  const producer_fate fate = held_back.empty() ? producer_fate::tiled : fate_of(device, held_back, call);
  if (fate == producer_fate::recomputed) {
    held_back.back() = recomputing_call(std::move(held_back.back()), std::move(call));
    return;
  }
  if (fate == producer_fate::stored) supply(call.arguments, release(device, held_back));
  held_back.push_back(std::move(call));
}

untyped_array release(backend& device, std::vector<stage_call>& held_back) {
  untyped_array result = held_back.size() > 1 ? launch_tiled(device, held_back) : untyped_array();
  if (result.count() == 0) {
    for (stage_call& call : held_back) {
      supply(call.arguments, std::exchange(result, {}));
      result = launch_alone(device, call);
      call.arguments.clear();
    }
  }
  held_back.clear();
  return result;
}

void supply(std::span<pending_argument> arguments, untyped_array produced) {
  const auto waiting = std::ranges::find_if(arguments, &pending_argument::is_produced);
  if (waiting != arguments.end()) *waiting = {.read = waiting->read, .array = std::move(produced)};
}

}  // namespace sheen::detail
