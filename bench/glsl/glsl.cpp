// The `glsl` baseline: resident data, and one submission of commands that were recorded beforehand.
#include <string>

#include "glsl/stages.hpp"
#include "glsl/streamed.hpp"
#include "workloads/workloads.hpp"

namespace bench::glsl {
namespace {

// `expression` may use the element `x` and the argument `first`.
stage float_stage(const std::string& expression, const std::vector<float>& values, float first = 0) {
  const std::string body =
      "BUFFERS(float, float) void stage(uint i) { float x = source[i]; target[i] = " + expression + "; }";
  return element_wise(body, {1, static_cast<int>(values.size()), first});
}

struct sobel_filter {
  int rows, columns;
  stage luma = element_wise(shaders::luma, {rows, columns});
  stage edges = tiled(shaders::edges, {rows, columns});

  [[nodiscard]] std::vector<command> operator()(const buffer& image, const buffer& result) const {
    const buffer grey(result.size, memory::device);
    return {luma(image, grey), edges(grey, result)};
  }
};

resident<std::uint8_t> prepare(const sobel& job) {
  const buffer edges(job.image.size(), memory::device);
  return {edges, batch(sobel_filter{job.rows, job.columns}(buffer(job.image), edges))};
}

resident<cell> prepare(const latbol& job) {
  const std::string lattice(shaders::lattice);
  const stage collide = element_wise(lattice + shaders::collide, {job.size, job.size, latbol::rate});
  const stage stream = tiled(lattice + shaders::stream, {job.size, job.size, latbol::lid_speed});
  const buffer start(job.start);
  const buffer collided(start.size, memory::device);
  const buffer state(start.size, memory::device);
  std::vector<command> commands;
  for (int step = 0; step < latbol::steps; ++step) {
    commands.emplace_back(collide(step == 0 ? start : state, collided));
    commands.emplace_back(stream(collided, state));
  }
  return {state, batch(commands)};
}

resident<float> prepare(const chain& job) {
  const buffer input(job.values);
  const buffer odd(input.size, memory::device);
  const buffer even(input.size, memory::device);
  return {odd, batch({
                   float_stage("x * first", job.values, chain::gain)(input, odd),
                   float_stage("x + first", job.values, chain::offset)(odd, even),
                   float_stage("abs(x)", job.values)(even, odd),
                   float_stage("x * x", job.values)(odd, even),
                   float_stage("min(x, first)", job.values, chain::ceiling)(even, odd),
               })};
}

resident<prices> prepare(const black_scholes& job) {
  constexpr market conditions = black_scholes::conditions;
  const stage pricing = element_wise(
      shaders::black_scholes, {1, static_cast<int>(job.options.size()), conditions.interest, conditions.volatility});
  const buffer priced(job.options.size() * sizeof(prices), memory::device);
  return {priced, batch({pricing(buffer(job.options), priced)})};
}

resident<float> prepare(const launch& job) {
  const buffer output(sizeof(float), memory::device);
  return {output, batch({float_stage("x * first", job.values, launch::gain)(buffer(job.values), output)})};
}

const entry<sobel, prepared<sobel, std::uint8_t, prepare>> sobel_entry("glsl");
const entry<sobel_stream, streamed<sobel_filter>> sobel_stream_entry("glsl");
const entry<latbol, prepared<latbol, cell, prepare>> latbol_entry("glsl");
const entry<chain, prepared<chain, float, prepare>> chain_entry("glsl");
const entry<black_scholes, prepared<black_scholes, prices, prepare>> black_scholes_entry("glsl");
const entry<launch, prepared<launch, float, prepare>> launch_entry("glsl");

}  // namespace
}  // namespace bench::glsl
