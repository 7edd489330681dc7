#include "runtime/graph/launching.hpp"

#include <utility>

#include "runtime/diagnostics/verification.hpp"
#include "runtime/memory/planes.hpp"

namespace sheen::detail {
namespace {

std::vector<launch_argument> without_buffers(std::span<const pending_argument> pending) {
  std::vector<launch_argument> arguments;
  arguments.reserve(pending.size());
  for (const pending_argument& each : pending) {
    launch_argument& made = arguments.emplace_back();
    made.value = each.value;
    if (!each.value.empty()) continue;
    made.read = each.read;
    made.extents = each.array.extents();
    made.element_size = each.array.element_size();
    made.plane_unit = each.array.plane_unit();
    made.is_produced = each.is_produced;
  }
  return arguments;
}

/// Tells how many bytes they have.
std::size_t add_buffers(backend& device, std::span<launch_argument> arguments,
                        std::span<const pending_argument> pending) {
  std::size_t bytes = 0;
  for (std::size_t at = 0; at < pending.size(); ++at) {
    if (!pending[at].value.empty() || pending[at].is_produced) continue;
    arguments[at].array = pending[at].array.buffer_on(device);
    bytes += pending[at].array.count() * pending[at].array.element_size();
  }
  return bytes;
}

void allocate_outputs(backend& device, launch& work) {
  for (launch_output& each : work.outputs) {
    if (work.kernel->plane_unit != 0 && device.takes_planes(work)) each.plane_unit = work.kernel->plane_unit;
    const std::size_t size = stored_size(each.extents.count(), each.element.size, each.plane_unit);
    if (!each.array) each.array = each.is_intermediate ? device.allocate_intermediate(size) : device.allocate(size);
  }
}

std::size_t bytes_written(const launch& work) {
  std::size_t all = 0;
  for (const launch_output& each : work.outputs) all += each.size();
  return all;
}

array_list results_of(backend& device, launch& work) {
  array_list results;
  results.reserve(work.outputs.size());
  for (launch_output& each : work.outputs) {
    results.emplace_back(each.extents, each.element.size, each.size() == 0 ? nullptr : std::move(each.array),
                         each.plane_unit);
    if (device.info().kind == device_kind::cpu) results.back().set_maker(device.shared_from_this());
  }
  return results;
}

/// `work` lacks its arguments, and the buffers of the outputs that are fresh.
array_list enqueue(backend& device, launch work, std::span<const pending_argument> pending) {
  if (bytes_written(work) == 0) return results_of(device, work);
  std::vector<launch_argument> arguments = without_buffers(pending);
  work.arguments = arguments;
  allocate_outputs(device, work);
  const std::size_t bytes_read = add_buffers(device, arguments, pending);
  device.verifies ? dispatch_and_verify(work, device) : device.dispatch(work);
  device.count_dispatch(bytes_read, bytes_written(work));
  return results_of(device, work);
}

launch launch_of(const stage_call& call) {
  launch made{.kernel = call.kernel,
              .extents = call.extents,
              .reads_index = call.arguments.reads_index,
              .recomputed = call.recomputed};
  for (const element_type& each : call.kernel->outputs)
    made.outputs.push_back({.extents = call.extents, .element = each, .is_intermediate = call.is_intermediate});
  return made;
}

}  // namespace

void launch_list::add(const stage_call& call) {
  launches.push_back(launch_of(call));
  launches.back().arguments = arguments_.emplace_back(without_buffers(call.arguments.list));
}

void launch_list::add(std::span<const stage_call> calls) {
  for (const stage_call& call : calls) add(call);
}

std::size_t launch_list::resolve(backend& device, std::span<const stage_call> calls) {
  std::size_t bytes = 0;
  for (std::size_t at = 0; at < calls.size(); ++at)
    bytes += add_buffers(device, arguments_[at], calls[at].arguments.list);
  return bytes;
}

array_list launch_stages(backend& device, const stage_call& call, const tile_bounds& bounds) {
  launch work = launch_of(call);
  work.skipped_before = bounds.skipped_before;
  work.skipped_after = bounds.skipped_after;
  work.origin = bounds.origin;
  return enqueue(device, std::move(work), call.arguments.list);
}

array_list launch_tiled(backend& device, std::span<const stage_call> calls) {
  launch_list list;
  list.add(calls);
  const std::size_t bytes_read = list.resolve(device, calls);
  launch& last = list.launches.back();
  allocate_outputs(device, last);
  if (!device.dispatch_tiled(list.launches)) return {};
  device.count(&device_counters::dispatches, calls.size() - 1);
  device.count_dispatch(bytes_read, bytes_written(last));
  return results_of(device, last);
}

array_list launch_groups(backend& device, const kernel_entry& kernel, std::span<pass_result> outputs,
                         host_position groups, std::span<const pending_argument> arguments) {
  const bool has_groups = groups.x != 0 && groups.y != 0 && groups.z != 0;
  launch work{.kernel = &kernel, .extents = outputs.front().extents, .groups = groups};
  for (auto type = kernel.outputs.begin(); pass_result& each : outputs) {
    const bool is_kept = each.start == output_start::kept && each.extents.count() > 0;
    work.outputs.push_back(
        {.array = is_kept ? std::move(each.contents).give_up(device) : nullptr,
         .extents = each.extents,
         .element = *type++,
         .start = is_kept || (each.start == output_start::unset && has_groups) ? each.start : output_start::zeros,
         .is_intermediate = each.is_intermediate});
  }
  return enqueue(device, std::move(work), arguments);
}

}  // namespace sheen::detail
