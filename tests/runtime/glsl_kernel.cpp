#include "glsl_kernel.hpp"

#include <shaderc/shaderc.hpp>

#include <array>
#include <stdexcept>
#include <utility>

#include <sheen/detail/operation.hpp>
#include <sheen/detail/recipe.hpp>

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

const generator::kernel_description*& current_description() {
  static const generator::kernel_description* description = nullptr;
  return description;
}

constexpr detail::kernel_entry kernel{
    .describe = []() -> const generator::kernel_description& { return *current_description(); },
    .host_loop = nullptr,
    .element_size = sizeof(int),
    .element = nullptr};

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
  using enum generator::parameter_kind;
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

  std::array<detail::operation, 3> plan;
  plan[0].kind = detail::step_kind::array;
  plan[1].kind = detail::step_kind::repeat;
  plan[1].body_length = 1;
  plan[2].kind = detail::step_kind::stage;
  plan[2].input_count = 1;
  plan[2].kernel = &kernel;

  recipe steps = recipe::of_array(detail::access::unwrap(std::move(input)));
  steps.append(recipe::of_repeat(repetitions));
  steps.append(recipe::of_stage());
  steps.bind(&addend, sizeof addend);
  return detail::access::wrap<array<int>>(std::move(steps).run(plan, *detail::access::unwrap(target)));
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
                   .output = output.get(),
                   .extents = given.extents(),
                   .arguments = arguments,
                   .start = detail::output_start::zeros,
                   .skipped_before = skipped_before,
                   .skipped_after = skipped_after});
  return detail::access::wrap<array<int>>(detail::untyped_array(given.extents(), sizeof(int), output));
}

}  // namespace sheen::test
