#include "runtime/launching.hpp"

#include <utility>

#include "runtime/planes.hpp"
#include "runtime/verification.hpp"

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

std::shared_ptr<buffer> allocate_output(backend& device, launch& work) {
  if (work.kernel->plane_unit != 0 && device.takes_planes(work)) work.plane_unit = work.kernel->plane_unit;
  return device.allocate(stored_size(work.extents.count(), work.kernel->element_size, work.plane_unit));
}

/// `work` lacks its output and its arguments.
untyped_array enqueue(backend& device, launch work, std::span<const pending_argument> pending, untyped_array contents) {
  const std::size_t size = work.extents.count() * work.kernel->element_size;
  if (size == 0) return {work.extents, work.kernel->element_size, nullptr};
  std::vector<launch_argument> arguments = without_buffers(pending);
  work.arguments = arguments;
  std::shared_ptr<buffer> output =
      work.start == output_start::kept ? std::move(contents).give_up(device) : allocate_output(device, work);
  const std::size_t bytes_read = add_buffers(device, arguments, pending);
  work.output = output.get();
  device.verifies ? dispatch_and_verify(work, output, device) : device.dispatch(work);
  device.count_dispatch(bytes_read, size);
  return {work.extents, work.kernel->element_size, std::move(output), work.plane_unit};
}

launch launch_of(const stage_call& call) {
  return {.kernel = call.kernel, .extents = call.extents, .arguments = {}, .reads_index = call.reads_index};
}

}  // namespace

void launch_list::add(const stage_call& call) {
  launches.push_back(launch_of(call));
  launches.back().arguments = arguments_.emplace_back(without_buffers(call.arguments));
}

void launch_list::add(std::span<const stage_call> calls) {
  for (const stage_call& call : calls) add(call);
}

std::size_t launch_list::resolve(backend& device, std::span<const stage_call> calls) {
  std::size_t bytes = 0;
  for (std::size_t at = 0; at < calls.size(); ++at) bytes += add_buffers(device, arguments_[at], calls[at].arguments);
  return bytes;
}

untyped_array launch_stages(backend& device, const stage_call& call, const tile_bounds& bounds) {
  launch work = launch_of(call);
  work.skipped_before = bounds.skipped_before;
  work.skipped_after = bounds.skipped_after;
  work.origin = bounds.origin;
  return enqueue(device, work, call.arguments, {});
}

untyped_array launch_tiled(backend& device, std::span<const stage_call> calls) {
  launch_list list;
  list.add(calls);
  const std::size_t bytes_read = list.resolve(device, calls);
  launch& last = list.launches.back();
  std::shared_ptr<buffer> output = allocate_output(device, last);
  last.output = output.get();
  if (!device.dispatch_tiled(list.launches)) return {};
  device.count(&device_counters::dispatches, calls.size() - 1);
  device.count_dispatch(bytes_read, last.extents.count() * last.kernel->element_size);
  return {last.extents, last.kernel->element_size, std::move(output), last.plane_unit};
}

untyped_array launch_groups(backend& device, const kernel_entry& kernel, pass_result result, host_position groups,
                            std::span<const pending_argument> arguments) {
  const bool has_groups = groups.x != 0 && groups.y != 0 && groups.z != 0;
  const output_start start = result.start == output_start::unset && !has_groups ? output_start::zeros : result.start;
  return enqueue(device,
                 {.kernel = &kernel, .extents = result.extents, .arguments = {}, .groups = groups, .start = start},
                 arguments, std::move(result.contents));
}

}  // namespace sheen::detail
