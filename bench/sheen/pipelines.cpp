// `blur` and `heat`, as their definitions read.
#include <array>
#include <cstdint>
#include <sheen/sheen.hpp>

#include "entries.hpp"
#include "workloads/pipeline_workloads.hpp"

namespace bench {
namespace {

using sheen::step;
using along_row = sheen::window<float, std::array{0, 2}>;
using along_column = sheen::window<float, std::array{2, 0}>;

[[= sheen::stage]] float across(along_row w) {
  return (w[0, -2] + 4 * w[0, -1] + 6 * w[0, 0] + 4 * w[0, 1] + w[0, 2]) / 16;
}

[[= sheen::stage]] float down(along_column w) {
  return (w[-2, 0] + 4 * w[-1, 0] + 6 * w[0, 0] + 4 * w[1, 0] + w[2, 0]) / 16;
}

[[= sheen::stage]] std::uint8_t threshold(float x, float level) { return x > level ? 255 : 0; }

[[= sheen::stage]] float diffuse(sheen::window<float, 1, 3> w, float rate) {
  float around = w[-1, 0, 0] + w[1, 0, 0] + w[0, -1, 0] + w[0, 1, 0] + w[0, 0, -1] + w[0, 0, 1];
  return w[0, 0, 0] + rate * (around - 6 * w[0, 0, 0]);
}

[[ = sheen::stage, = sheen::fast_math ]] float fast_across(along_row w) { return across(w); }
[[ = sheen::stage, = sheen::fast_math ]] float fast_down(along_column w) { return down(w); }
[[ = sheen::stage, = sheen::fast_math ]] std::uint8_t fast_threshold(float x, float level) {
  return threshold(x, level);
}
[[ = sheen::stage, = sheen::fast_math ]] float fast_diffuse(sheen::window<float, 1, 3> w, float rate) {
  return diffuse(w, rate);
}

template <auto Across, auto Down, auto Threshold> auto masked(const blur& job) {
  return sheen::array<float, 2>(job.image, job.rows, job.columns) | step<Across>() | step<Down>() |
         step<Threshold>(blur::level);
}

template <auto Diffuse> auto diffused(const heat& job) {
  return sheen::array<float, 3>(job.start, job.planes, job.size, job.size) |
         sheen::repeat(heat::steps, step<Diffuse>(heat::rate));
}

const resident_entries<blur, masked<across, down, threshold>, masked<fast_across, fast_down, fast_threshold>>
    blur_entries;
const resident_entries<heat, diffused<diffuse>, diffused<fast_diffuse>> heat_entries;

}  // namespace
}  // namespace bench
