// How the `glsl` baseline launches a shader for each stage.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "glsl/runner.hpp"
#include "glsl/shaders.hpp"

namespace bench::glsl {

/// A compiled shader with its arguments, waiting for buffers.
struct stage {
  shader program;
  arguments values;
  groups count;

  dispatch operator()(const buffer& in, const buffer& out) const { return {program, in, out, values, count}; }
};

inline shader compile_stage(std::string_view body, std::string_view main) {
  return shader(std::string(shaders::preamble).append(body).append(main));
}

inline stage element_wise(std::string_view body, arguments values) {
  const std::uint32_t total = groups_for(values.rows * values.columns, 256);
  const std::uint32_t across = std::min(total, 32768u);
  return {compile_stage(body, shaders::element_wise), values, {across, groups_for(total, across)}};
}

inline stage tiled(std::string_view body, arguments values) {
  return {compile_stage(body, shaders::tiled), values, {groups_for(values.columns, 32), groups_for(values.rows, 8)}};
}

}  // namespace bench::glsl
