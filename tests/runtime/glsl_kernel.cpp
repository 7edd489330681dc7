#include "glsl_kernel.hpp"

#include <shaderc/shaderc.hpp>

#include <array>
#include <stdexcept>
#include <utility>

#include <sheen/detail/runtime/operation.hpp>
#include <sheen/detail/runtime/recipe.hpp>

#include "runtime/backend.hpp"

namespace sheen::test {
namespace {

constexpr const char* adding_source = R"(
layout(local_size_x = 64, local_size_x_id = 1) in;
layout(buffer_reference, std430, buffer_reference_align = 16) buffer ints { int at[]; };
#define BLOCK uint first_invocation; uint element_count; ints result; int result_size; ints given; int given_size; \
              layout(offset = OFFSET) int addend;
#if OFFSET < 128
layout(push_constant) uniform block { BLOCK } arguments;
#else
layout(buffer_reference, std430, buffer_reference_align = 16) buffer block { BLOCK };
layout(push_constant) uniform address { block arguments; };
#endif
void main() {
  uint first = 2 * (arguments.first_invocation + gl_GlobalInvocationID.x);
  if (first >= arguments.element_count) return;
  // The second store may fall in the spare bytes.
  for (uint at = first; at < first + 2; ++at) arguments.result.at[at] = arguments.given.at[at] + arguments.addend;
})";

const kernel_abi::kernel_description*& current_description() {
  static const kernel_abi::kernel_description* description = nullptr;
  return description;
}

constexpr detail::element_type integers{.size = sizeof(int)};
constexpr detail::kernel_entry kernel{
    .describe = []() -> const kernel_abi::kernel_description& { return *current_description(); },
    .outputs = {&integers, 1}};

}  // namespace

std::vector<std::uint32_t> compile_glsl(const std::string& source) {
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  const auto result = shaderc::Compiler().CompileGlslToSpv(
      "#version 460\n#extension GL_EXT_buffer_reference : require\n" + source, shaderc_compute_shader, "test", options);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    throw std::runtime_error(result.GetErrorMessage());
  }
  return {result.begin(), result.end()};
}

adding_kernel::adding_kernel(bool spilled) {
  using enum kernel_abi::parameter_kind;
  const std::uint32_t offset = spilled ? 200 : 36;
  words = compile_glsl("#define OFFSET " + std::to_string(offset) + adding_source);
  parameters = {{.kind = output, .name = "result", .offset = 8, .size = 4, .rank = 1},
                {.kind = input, .name = "given", .offset = 24, .size = 4, .rank = 1},
                {.kind = value, .name = "addend", .offset = offset, .size = 4, .rank = 0}};
  description = {.name = "add",
                 .words = words,
                 .parameters = parameters,
                 .features = {},
                 .block_size = offset + 4,
                 .group_size = 64,
                 .elements_per_invocation = 2};
  current_description() = &description;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it runs this object's description.
array<int> adding_kernel::run(const device& target, array<int> input, int addend, int repetitions) const {
  using detail::recipe;

  using kind = kernel_abi::node_kind;
  const std::array<kernel_abi::edge, 4> edges{{{.node = 1}, {.node = 2}, {.node = 3}, {.node = 4}}};
  const std::array<detail::operation, 6> operations{
      {{},
       {.node = {.kind = kind::array, .step = 1}},
       {.node = {.kind = kind::repeat, .step = 2, .input_count = 1, .partner = 4}},
       {.node = {.kind = kind::stage,
                 .step = 3,
                 .element_size = sizeof(int),
                 .first_edge = 1,
                 .input_count = 1,
                 .stored = kernel_abi::stored_for::repeat,
                 .launched_by = 3,
                 .first_fused = 3},
        .kernel = &kernel},
       {.node = {.kind = kind::end_repeat, .step = 2, .first_edge = 2, .input_count = 1, .partner = 2}},
       {.node = {.kind = kind::result, .first_edge = 3, .input_count = 1}}}};

  recipe steps = recipe::of_array(detail::access::unwrap(std::move(input)));
  steps.append(recipe::of_repeat(repetitions));
  steps.append(recipe::of_step());
  steps.bind(&addend, sizeof addend);
  detail::untyped_array result;
  std::move(steps).run({.step_count = 3, .usual = {.operations = operations, .edges = edges.data()}},
                       *detail::access::unwrap(target), &result);
  return detail::access::wrap<array<int>>(std::move(result));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
array<int> adding_kernel::run_on_part(const device& target, const array<int>& input, int addend,
                                      std::size_t skipped_before, std::size_t skipped_after) const {
  detail::backend& device = *detail::access::unwrap(target);
  const detail::untyped_array& given = detail::access::unwrap(input);
  const auto output = device.allocate(input.size() * sizeof(int));
  const std::array<detail::launch_argument, 2> arguments{
      {{.array = given.buffer_on(device), .extents = given.extents(), .element_size = sizeof(int), .value = {}},
       {.array = nullptr, .extents = {}, .value = std::as_bytes(std::span(&addend, 1))}}};
  device.dispatch({.kernel = &kernel,
                   .extents = given.extents(),
                   .outputs = {{.array = output,
                                .extents = given.extents(),
                                .element = kernel.outputs.front(),
                                .start = detail::output_start::zeros}},
                   .arguments = arguments,
                   .skipped_before = skipped_before,
                   .skipped_after = skipped_after});
  return detail::access::wrap<array<int>>(detail::untyped_array(given.extents(), sizeof(int), output));
}

}  // namespace sheen::test
