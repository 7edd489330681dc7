// From a shader's step and its input to a launch.
#include <cstring>
#include <string>
#include <utility>

#include <sheen/error.hpp>

#include "runtime/memory/shape.hpp"
#include "runtime/shaders/module.hpp"

namespace sheen::detail {
namespace {

/// A group that is one row sees the result as one row.
host_position groups_to_cover(const shape& result, const std::array<std::uint32_t, 3>& group) {
  const bool is_row = group[1] == 1 && group[2] == 1;
  const host_position all = is_row ? host_position{.z = 1, .y = 1, .x = static_cast<int>(result.count())}
                                   : three_axes(result.extents, result.rank, 1);
  const auto parts = [](std::int64_t length, std::int64_t each) {
    return static_cast<int>((length + each - 1) / each);
  };
  return {.z = parts(all.z, group[2]), .y = parts(all.y, group[1]), .x = parts(all.x, group[0])};
}

std::vector<std::byte> constants_of(const shader_call& call, const shape& input) {
  std::vector<std::byte> constants(call.module->constant_size);
  for (const constant_piece& piece : call.module->pieces) {
    const shader_argument& argument = call.arguments[piece.parameter];
    if (!argument.input_axis) {
      std::memcpy(&constants[piece.to], &argument.value[piece.from], piece.size);
      continue;
    }
    const int axis = *argument.input_axis;
    if (axis >= input.rank) {
      throw error("sheen: shader '" + call.module->name +
                  "' is given the input's extent along an axis that an array of " + to_string(input) + " lacks");
    }
    const int length = axis == shader_argument::all_axes ? static_cast<int>(input.count()) : input.extents[axis];
    std::memcpy(&constants[piece.to], &length, sizeof length);
  }
  return constants;
}

}  // namespace

untyped_array run_shader(const shader_call& call, backend& device, untyped_array input) {
  const shader_module& module = *call.module;
  auto* const runner = dynamic_cast<shader_backend*>(&device);
  const bool is_dry_run = !device.computes() && device.info().kind != device_kind::cpu;
  if (runner == nullptr && !is_dry_run) {
    throw error("sheen: shader '" + module.name + "' runs only on Vulkan, not on device '" + device.info().id +
                R"('; open "vulkan" for this chain)");
  }
  const shape extents = call.extents.value_or(input.extents());
  const kernel_entry& entry = module.entry;
  shader_launch shader{.module = call.module, .constants = constants_of(call, input.extents())};
  const std::size_t size = extents.count() * module.result.size;
  if (size == 0) return {extents, module.result.size, nullptr};

  std::vector<launch_argument> arguments;
  std::size_t bytes_read = 0;
  for (std::size_t at = 0; at < module.parameters.size(); ++at) {
    const shader_role role = module.parameters[at].role;
    if (role == shader_role::result) shader.result_place = arguments.size();
    if (role == shader_role::result || role == shader_role::value) continue;
    const untyped_array& given = role == shader_role::input ? input : call.arguments[at].array;
    arguments.push_back({.array = given.buffer_on(device),
                         .extents = given.extents(),
                         .element_size = module.parameters[at].size,
                         .value = {}});
    bytes_read += given.count() * given.element_size();
  }
  const bool updates_input = arguments.empty();
  std::shared_ptr<buffer> output = updates_input ? std::move(input).give_up(device) : device.allocate(size);
  const launch work{.kernel = &entry,
                    .extents = extents,
                    .outputs = {{.array = output,
                                 .extents = extents,
                                 .element = module.result,
                                 .start = updates_input ? output_start::kept : output_start::zeros}},
                    .arguments = arguments,
                    .groups = call.groups ? three_axes(call.groups->extents, call.groups->rank, 1)
                                          : groups_to_cover(extents, module.interface.group)};
  is_dry_run ? device.dispatch(work) : runner->dispatch_shader(work, shader);
  device.count_dispatch(bytes_read, size);
  return {extents, module.result.size, std::move(output)};
}

}  // namespace sheen::detail
