// The `glsl` and `glsl_tuned` baselines of `blur` and `heat`.
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "glsl/pipeline_shaders.hpp"
#include "glsl/stages.hpp"
#include "glsl/tuning.hpp"
#include "workloads/pipeline_workloads.hpp"

namespace bench::glsl {
namespace {

resident<std::uint8_t> plain_blur(const blur& job) {
  const auto along = [&](const std::string& direction) {
    return tiled(("#define STEP " + direction).append(pipeline_shaders::five_taps), {job.rows, job.columns});
  };
  const buffer image(job.image), across(image.size, memory::device), down(image.size, memory::device);
  const buffer mask(job.image.size(), memory::device);
  return {mask, batch({along("ivec2(1, 0)")(image, across), along("ivec2(0, 1)")(across, down),
                       element_wise(pipeline_shaders::threshold, {job.rows, job.columns, blur::level})(down, mask)})};
}

resident<float> every_step(const heat& job, const std::function<command(const buffer& from, const buffer& to)>& step) {
  buffer last(job.start);
  const std::array states{buffer(last.size, memory::device), buffer(last.size, memory::device)};
  std::vector<command> commands;
  for (int i = 0; i < heat::steps; ++i) {
    commands.push_back(step(last, states[i % 2]));
    last = states[i % 2];
  }
  return {last, batch(commands)};
}

resident<float> plain_heat(const heat& job) {
  return every_step(job, stage{compile_stage(pipeline_shaders::diffuse, ""),
                               {job.planes, job.size, heat::rate},
                               {groups_for(job.size, 32), groups_for(job.size, 8), groups_for(job.planes, 1)}});
}

resident<std::uint8_t> tuned_blur(const blur& job) {
  const int threads = shaped(8, 128), columns = shaped(16, 4), rows = shaped(128, 16);
  const shader program = compile(pipeline_shaders::fused_blur,
                                 {{"FLOATS", 1}, {"THREADS", threads}, {"COLUMNS", columns}, {"ROWS", rows}});
  const buffer mask(job.image.size(), memory::device);
  const groups count{groups_for(job.rows / rows * job.columns / columns, threads), 1};
  return {
      mask,
      batch({addressed_dispatch{program, {mask, buffer(job.image)}, count, {job.rows, job.columns}, {blur::level}}})};
}

resident<float> tuned_heat(const heat& job) {
  const int threads = shaped(8, 128), columns = shaped(16, 4), rows = shaped(4, 2), planes = shaped(64, 16);
  const shader program =
      compile(pipeline_shaders::marching_heat,
              {{"FLOATS", 1}, {"THREADS", threads}, {"COLUMNS", columns}, {"ROWS", rows}, {"PLANES", planes}});
  const groups count{groups_for(job.size / rows * job.size / columns, threads), groups_for(job.planes, planes)};
  return every_step(job, [&](const buffer& from, const buffer& to) {
    return addressed_dispatch{program, {to, from}, count, {job.planes, job.size}, {heat::rate, 1 - 6 * heat::rate}};
  });
}

const entry<blur, prepared<blur, std::uint8_t, plain_blur>> blur_entry("glsl");
const entry<heat, prepared<heat, float, plain_heat>> heat_entry("glsl");
const entry<blur, prepared<blur, std::uint8_t, tuned_blur>> tuned_blur_entry("glsl_tuned");
const entry<heat, prepared<heat, float, tuned_heat>> tuned_heat_entry("glsl_tuned");

}  // namespace
}  // namespace bench::glsl
