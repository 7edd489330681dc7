// What the parts of `glsl_tuned` share. The shapes for a processor are the fastest of those tried on lavapipe. The
// shapes for a GPU are judged by ./dev isa, and have not been timed on one.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "glsl/runner.hpp"
#include "glsl/tuned_shaders.hpp"
#include "harness/registry.hpp"

namespace bench::glsl {

using constants = std::vector<std::pair<const char*, int>>;

inline int shaped(int processor, int gpu) { return current_settings().gpu_shapes ? gpu : processor; }

inline shader compile(std::string_view body, constants defined, int lanes = traits().lanes) {
  defined.insert(defined.end(),
                 {{"FOR_GPU", shaped(0, 1)}, {"WIDTH", shaped(2, 4)}, {"SCALES_INDICES", traits().scales_indices}});
  std::string text = "#version 460\n";
  for (const auto& [name, value] : defined) text += "#define " + (name + (" " + std::to_string(value))) + "\n";
  text.append(tuned_shaders::preamble);
  if (body.contains("LANES"))
    text.append(shaped(0, 1) == 1 ? tuned_shaders::fixed_subgroups : tuned_shaders::any_subgroups);
  // Lavapipe makes faster code from loops that it unrolls itself.
  return shader(text.append(body), current_settings().gpu_shapes, lanes);
}

inline buffer words(int count) { return {count * sizeof(std::uint32_t), memory::device}; }

}  // namespace bench::glsl
