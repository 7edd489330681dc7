#include "runtime/graph/producers.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/graph/tiles.hpp"

namespace sheen::detail {
namespace {

/// Null if the device runs the two apart.
const kernel_entry* recomputing_kernel(const backend& device, const stage_call& reader) {
  const bool runs_modules = device.info().kind != device_kind::cpu || device.is_gpu();
  return runs_modules && reader.kernel->with_producer != nullptr ? reader.kernel->with_producer() : nullptr;
}

void add_reader(stage_call& producer, stage_call reader, const kernel_entry* whole) {
  std::vector<pending_argument>& arguments = producer.arguments.list;
  const reading outer = reader.arguments.list.front().read;
  for (pending_argument& each : arguments) {
    if (each.read.kind == read_kind::window) {
      for (int axis = 0; axis < outer.window.rank; ++axis) each.read.window.radius[axis] += outer.window.radius[axis];
    } else if (each.read.kind == read_kind::element) {
      each.read = outer;
    }
  }
  producer.recomputed = {.producer = producer.kernel,
                         .reader = reader.kernel,
                         .producer_arguments = arguments.size(),
                         .window = outer.window};
  producer.kernel = whole;
  producer.is_intermediate = reader.is_intermediate;
  producer.arguments.reads_index = reader.arguments.reads_index;
  std::move(reader.arguments.list.begin() + 1, reader.arguments.list.end(), std::back_inserter(arguments));
}

bool gains_by_tiles(const backend& device, std::span<const stage_call> held_back, const stage_call& reader) {
  // Verification compares each kernel's output.
  if (device.verifies || reader.extents.count() == 0) return false;
  launch_list list;
  list.add(held_back);
  list.add(reader);
  return device.can_tile(list.launches);
}

/// Gives a call what the one before it has computed.
void supply(stage_call& call, array_list produced) {
  if (produced.empty()) return;
  pending_argument& waiting = call.arguments.list.front();
  waiting = {.read = waiting.read, .array = std::move(produced.front())};
}

}  // namespace

void hold_back(backend& device, std::vector<stage_call>& held_back, stage_call call) {
  if (!held_back.empty()) {
    if (const kernel_entry* whole = recomputing_kernel(device, call))
      return add_reader(held_back.back(), std::move(call), whole);
    if (!gains_by_tiles(device, held_back, call)) supply(call, launch_held_back(device, held_back));
  }
  held_back.push_back(std::move(call));
}

array_list launch_held_back(backend& device, std::vector<stage_call>& held_back) {
  array_list results = held_back.size() > 1 ? launch_tiled(device, held_back) : array_list();
  if (results.empty()) {
    for (stage_call& call : held_back) {
      supply(call, std::exchange(results, {}));
      results = exceeds_memory(device, call) ? launch_in_tiles(device, call) : launch_stages(device, call);
      call.arguments.list.clear();
    }
  }
  held_back.clear();
  return results;
}

}  // namespace sheen::detail
