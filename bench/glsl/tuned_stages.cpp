// The `glsl_tuned` baseline of the workloads of stages.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "glsl/stage_shaders.hpp"
#include "glsl/streamed.hpp"
#include "glsl/tuning.hpp"
#include "workloads/workloads.hpp"

namespace bench::glsl {
namespace {

struct tuned_filter {
  int rows, columns;
  int threads = shaped(8, 128), strip = shaped(rows % 128 == 0 ? 128 : 48, rows % 16 == 0 ? 16 : 8);
  shader program = compile(stage_shaders::sobel, {{"FLOATS", 0}, {"THREADS", threads}, {"ROWS", strip}});

  [[nodiscard]] std::vector<command> operator()(const buffer& image, const buffer& edges) const {
    const groups count{groups_for(columns / 16 * groups_for(rows, strip), threads), 1};
    return {addressed_dispatch{program, {edges, image}, count, {rows, columns}}};
  }
};

resident<std::uint8_t> prepare(const sobel& job) {
  const buffer edges(job.image.size(), memory::device);
  return {edges, batch(tuned_filter{job.rows, job.columns}(buffer(job.image), edges))};
}

resident<cell> prepare(const latbol& job) {
  const int threads = shaped(8, 128);
  const int columns = shaped(16, 4);
  const auto variant = [&](bool streams, bool collides) {
    return compile(
        stage_shaders::latbol,
        {{"FLOATS", 1}, {"THREADS", threads}, {"COLUMNS", columns}, {"STREAMS", streams}, {"COLLIDES", collides}});
  };
  const std::array programs{variant(false, true), variant(true, true), variant(true, false)};
  // Planes that are a power of two apart would share their sets of the cache.
  const int plane = (job.size * job.size) + 80;
  const std::array planes{words(9 * plane), words(9 * plane)};
  const buffer end(job.start.size() * sizeof(cell), memory::device);

  buffer last(job.start);
  std::vector<command> commands;
  for (int launch = 0; launch <= latbol::steps; ++launch) {
    const bool is_last = launch == latbol::steps;
    const buffer& next = is_last ? end : planes[launch % 2];
    commands.emplace_back(addressed_dispatch{programs[is_last ? 2 : std::min(launch, 1)],
                                             {next, last},
                                             {groups_for(job.size * job.size, threads * columns), 1},
                                             {job.size, job.size, 0, plane},
                                             {latbol::rate, latbol::lid_speed}});
    last = next;
  }
  return {end, batch(commands)};
}

template <class Result, class Element> resident<Result> element_wise(std::string_view compute,
                                                                     const std::vector<Element>& values, int columns,
                                                                     std::array<float, 6> numbers) {
  const int threads = shaped(8, 256);
  const int turns = shaped(64, 1);
  const shader program = compile(std::string(compute).append(stage_shaders::element_wise),
                                 {{"FLOATS", 1}, {"THREADS", threads}, {"COLUMNS", columns}, {"TURNS", turns}});
  const buffer out(values.size() * sizeof(Result), memory::device);
  return {
      out,
      batch({addressed_dispatch{
          program, {out, buffer(values)}, {groups_for(values.size(), threads * columns * turns), 1}, {}, numbers}})};
}

resident<float> prepare(const chain& job) {
  return element_wise<float>(stage_shaders::chain, job.values, shaped(16, 4),
                             {chain::gain, chain::offset, chain::ceiling});
}

resident<prices> prepare(const black_scholes& job) {
  constexpr market conditions = black_scholes::conditions;
  return element_wise<prices>(stage_shaders::black_scholes, job.options, shaped(8, 4),
                              {conditions.interest, conditions.volatility});
}

const entry<sobel, prepared<sobel, std::uint8_t, prepare>> sobel_entry("glsl_tuned");
const entry<sobel_stream, streamed<tuned_filter>> sobel_stream_entry("glsl_tuned");
const entry<latbol, prepared<latbol, cell, prepare>> latbol_entry("glsl_tuned");
const entry<chain, prepared<chain, float, prepare>> chain_entry("glsl_tuned");
const entry<black_scholes, prepared<black_scholes, prices, prepare>> black_scholes_entry("glsl_tuned");

}  // namespace
}  // namespace bench::glsl
