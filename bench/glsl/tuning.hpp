// What the parts of `glsl_tuned` share. The shapes for a processor are the fastest of those tried on lavapipe. The
// shapes for a GPU follow the usual rules, and have not been timed on one.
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

inline shader compile(std::string_view body, const constants& defined) {
  std::string text = "#version 460\n#define WIDTH " + std::to_string(shaped(2, 4)) + "\n";
  for (const auto& [name, value] : defined) text += "#define " + (name + (" " + std::to_string(value))) + "\n";
  // Lavapipe makes faster code from loops that it unrolls itself.
  return shader(text.append(tuned_shaders::preamble).append(body), current_settings().gpu_shapes);
}

inline buffer words(int count) { return {count * sizeof(std::uint32_t), memory::device}; }

}  // namespace bench::glsl
