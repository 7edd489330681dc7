#include "runtime/launching.hpp"

#include <utility>

#include "runtime/verification.hpp"

namespace sheen::detail {
namespace {

launch_argument resolve(backend& device, const pending_argument& argument) {
  launch_argument resolved;
  resolved.value = argument.value;
  if (!argument.value.empty()) return resolved;
  resolved.read = argument.read;
  resolved.array = argument.array.buffer_on(device);
  resolved.extents = argument.array.extents();
  resolved.element_size = argument.array.element_size();
  return resolved;
}

/// `work` lacks its output and its arguments.
untyped_array enqueue(backend& device, launch work, std::span<const pending_argument> pending, untyped_array contents) {
  const std::size_t size = work.extents.count() * work.kernel->element_size;
  if (size == 0) return {work.extents, work.kernel->element_size, nullptr};
  std::shared_ptr<buffer> output =
      work.start == output_start::kept ? std::move(contents).give_up(device) : device.allocate(size);
  std::vector<launch_argument> arguments;
  arguments.reserve(pending.size());
  std::size_t bytes_read = 0;
  for (const pending_argument& argument : pending) {
    arguments.push_back(resolve(device, argument));
    bytes_read += argument.array.count() * argument.array.element_size();
  }
  work.output = output.get();
  work.arguments = arguments;
  device.verifies ? dispatch_and_verify(work, output, device) : device.dispatch(work);
  device.count(&device_counters::dispatches, 1);
  device.count(&device_counters::bytes_read, bytes_read);
  device.count(&device_counters::bytes_written, size);
  return {work.extents, work.kernel->element_size, std::move(output)};
}

}  // namespace

untyped_array launch_stages(backend& device, const kernel_entry& kernel, const stack_entry& stages) {
  return enqueue(device,
                 {.kernel = &kernel, .extents = stages.extents, .arguments = {}, .reads_index = stages.reads_index},
                 stages.arguments, {});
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
