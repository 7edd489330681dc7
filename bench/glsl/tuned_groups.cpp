// The `glsl_tuned` baseline of the workgroup kernels.
#include <algorithm>
#include <array>
#include <utility>

#include "glsl/tuning.hpp"
#include "workloads/group_workloads.hpp"

namespace bench::glsl {
namespace {

resident<int> prepare(const reverse& job) {
  const int threads = shaped(8, 256);
  const int columns = 4;
  const int turns = shaped(2048, 8);
  const shader program =
      compile(tuned_shaders::reverse, {{"FLOATS", 0}, {"THREADS", threads}, {"COLUMNS", columns}, {"TURNS", turns}});
  const buffer out = words(job.count);
  const groups count{groups_for(job.count, threads * columns * turns), 1};
  return {out, batch({addressed_dispatch{program, {out, buffer(job.values)}, count, {1, job.count}}})};
}

resident<int> prepare(const transpose& job) {
  const int tile = shaped(256, 64);
  const shader program = compile(tuned_shaders::transpose, {{"FLOATS", 0},
                                                            {"THREADS", shaped(8, 128)},
                                                            {"ACROSS", shaped(1, 8)},
                                                            {"ROWS", shaped(2, 4)},
                                                            {"COLUMNS", shaped(16, 4)},
                                                            {"TILE", tile}});
  const buffer out = words(job.size * job.size);
  const groups count{groups_for(job.size, tile), groups_for(job.size, tile)};
  return {out, batch({addressed_dispatch{program, {out, buffer(job.values)}, count, {job.size, job.size}}})};
}

resident<float> prepare(const matmul& job) {
  const int across = shaped(8, 16);
  const int down = shaped(1, 16);
  const int rows = shaped(16, 8);
  const int columns = shaped(8, 4);
  const shader program = compile(tuned_shaders::matmul, {{"FLOATS", 1},
                                                         {"THREADS", across * down},
                                                         {"ACROSS", across},
                                                         {"ROWS", rows},
                                                         {"COLUMNS", columns},
                                                         {"DEPTH", shaped(2, 16)}});
  const buffer out = words(job.size * job.size);
  const groups count{groups_for(job.size, across * columns), groups_for(job.size, down * rows)};
  return {
      out,
      batch({addressed_dispatch{program, {out, buffer(job.left), buffer(job.right)}, count, {job.size, job.size}}})};
}

resident<float> prepare(const hotspot& job) {
  const int threads = shaped(8, std::max(traits().lanes, 32));
  const int columns = shaped(8, 4);
  const int steps = shaped(8, 4);
  const int rows = shaped(512, 128);
  const shader program =
      compile(tuned_shaders::hotspot,
              {{"FLOATS", 1}, {"THREADS", threads}, {"COLUMNS", columns}, {"STEPS", steps}, {"ROWS", rows}},
              traits().fewest_lanes);
  const groups count{groups_for(job.size, threads * columns - 2 * steps), groups_for(job.size, rows)};
  constexpr examples::kernels::chip chip = hotspot::chip;
  const std::array<float, 6> weights{1 - 2 * chip.vertical - 2 * chip.horizontal - chip.cooling, chip.vertical,
                                     chip.horizontal, chip.heating, chip.cooling * chip.ambient};

  const buffer power(job.power);
  const std::array states{words(job.size * job.size), words(job.size * job.size)};
  buffer last(job.temperature);
  std::vector<command> commands;
  for (int launch = 0; launch < hotspot::steps / steps; ++launch) {
    const buffer& next = states[launch % 2];
    commands.emplace_back(addressed_dispatch{program, {next, last, power}, count, {job.size, job.size}, weights});
    last = next;
  }
  return {last, batch(commands)};
}

resident<int> prepare(const pathfinder& job) {
  const int threads = 256;
  const int columns = shaped(32, 4);
  const int steps = shaped(128, 32);
  const shader program =
      compile(tuned_shaders::pathfinder, {{"FLOATS", 0}, {"THREADS", threads}, {"COLUMNS", columns}, {"STEPS", steps}});
  const groups count{groups_for(job.columns, threads * columns - 2 * steps), 1};

  const buffer wall(job.wall);
  buffer last = words(job.columns);
  buffer next = words(job.columns);
  std::vector<command> commands;
  for (int row = 0; row < pathfinder::rows; row += steps) {
    commands.emplace_back(addressed_dispatch{program, {next, last, wall}, count, {pathfinder::rows, job.columns, row}});
    std::swap(last, next);
  }
  return {last, batch(commands)};
}

resident<int> prepare(const nw& job) {
  const int threads = shaped(8, 32);
  const int columns = shaped(32, 4);
  const int rows = shaped(256, 128);
  const shader program =
      compile(tuned_shaders::nw,
              {{"FLOATS", 0}, {"THREADS", threads}, {"COLUMNS", columns}, {"ROWS", rows}, {"LETTERS", nw::letters}});
  const int down = job.length / rows;
  const int across = job.length / (threads * columns);

  const std::vector buffers{words(job.length * job.length), buffer(job.down), buffer(job.across),
                            buffer(job.similarity)};
  std::vector<command> commands;
  for (int diagonal = 0; diagonal < down + across - 1; ++diagonal) {
    const std::uint32_t blocks = std::min(diagonal + 1, across) - std::max(0, diagonal + 1 - down);
    commands.emplace_back(
        addressed_dispatch{program, buffers, {blocks, 1}, {job.length, job.length, diagonal, nw::gap}});
  }
  return {buffers[0], batch(commands)};
}

const entry<reverse, prepared<reverse, int, prepare>> reverse_entry("glsl_tuned");
const entry<transpose, prepared<transpose, int, prepare>> transpose_entry("glsl_tuned");
const entry<matmul, prepared<matmul, float, prepare>> matmul_entry("glsl_tuned");
const entry<hotspot, prepared<hotspot, float, prepare>> hotspot_entry("glsl_tuned");
const entry<pathfinder, prepared<pathfinder, int, prepare>> pathfinder_entry("glsl_tuned");
const entry<nw, prepared<nw, int, prepare>> nw_entry("glsl_tuned");

}  // namespace
}  // namespace bench::glsl
