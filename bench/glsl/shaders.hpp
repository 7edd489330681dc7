// The baseline's shaders: one for each stage, and one element for each invocation.
#pragma once

#include <string_view>

namespace bench::glsl::shaders {

/// Precedes each shader.
inline constexpr std::string_view preamble = R"glsl(#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_control_flow_attributes : require
layout(push_constant) uniform Arguments { int rows; int columns; float first; float second; };
#define BUFFERS(In, Out) \
  layout(binding = 0, scalar) restrict readonly buffer Source { In source[]; }; \
  layout(binding = 1, scalar) restrict writeonly buffer Target { Out target[]; };
)glsl";

/// Calls `stage(i)`. Groups are laid out in rows, because one dimension may hold only 65,535.
inline constexpr std::string_view element_wise = R"glsl(
layout(local_size_x = 256) in;
void main() {
  uint i = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 256 + gl_GlobalInvocationID.x;
  if (i < rows * columns) stage(i);
}
)glsl";

/// Calls `stage(y, x)`.
inline constexpr std::string_view tiled = R"glsl(
layout(local_size_x = 32, local_size_y = 8) in;
void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (at.x < columns && at.y < rows) stage(at.y, at.x);
}
)glsl";

inline constexpr std::string_view luma = R"glsl(
BUFFERS(u8vec3, uint8_t)
void stage(uint i) {
  uvec3 p = uvec3(source[i]);
  target[i] = uint8_t((77 * p.r + 150 * p.g + 29 * p.b + 128) >> 8);
}
)glsl";

inline constexpr std::string_view edges = R"glsl(
BUFFERS(uint8_t, uint8_t)
int grey(int y, int x) { return int(source[clamp(y, 0, rows - 1) * columns + clamp(x, 0, columns - 1)]); }
void stage(int y, int x) {
  int a = grey(y - 1, x - 1), b = grey(y - 1, x), c = grey(y - 1, x + 1);
  int d = grey(y, x - 1), e = grey(y, x + 1);
  int f = grey(y + 1, x - 1), g = grey(y + 1, x), h = grey(y + 1, x + 1);
  int gx = c + 2 * e + h - a - 2 * d - f;
  int gy = f + 2 * g + h - a - 2 * b - c;
  target[y * columns + x] = uint8_t(uint(min(255.0, sqrt(float(gx * gx + gy * gy)) + 0.5)));
}
)glsl";

inline constexpr std::string_view lattice = R"glsl(
struct Cell { float f[9]; };
BUFFERS(Cell, Cell)
const ivec2 heading[9] = {{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
const int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
const float weight[9] = {4. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 36, 1. / 36, 1. / 36, 1. / 36};
)glsl";

/// `first` is the relaxation rate.
inline constexpr std::string_view collide = R"glsl(
void stage(uint at) {
  Cell c = source[at];
  float density = 0;
  vec2 u = vec2(0);
  [[unroll]] for (int i = 0; i < 9; ++i) {
    density += c.f[i];
    u += vec2(heading[i]) * c.f[i];
  }
  u /= density;
  [[unroll]] for (int i = 0; i < 9; ++i) {
    float along = dot(vec2(heading[i]), u);
    float equilibrium = weight[i] * density * (1 + 3 * along + 4.5 * along * along - 1.5 * dot(u, u));
    target[at].f[i] = c.f[i] + first * (equilibrium - c.f[i]);
  }
}
)glsl";

/// `first` is the lid's speed.
inline constexpr std::string_view stream = R"glsl(
void stage(int y, int x) {
  int at = y * columns + x;
  [[unroll]] for (int i = 0; i < 9; ++i) {
    ivec2 from = ivec2(x, y) - heading[i];
    float arriving;
    if (from.x >= 0 && from.x < columns && from.y >= 0 && from.y < rows) {
      arriving = source[from.y * columns + from.x].f[i];
    } else {
      arriving = source[at].f[opposite[i]] + (from.y == rows ? 6 * weight[i] * heading[i].x * first : 0);
    }
    target[at].f[i] = arriving;
  }
}
)glsl";

/// `first` is the interest rate, and `second` the volatility.
inline constexpr std::string_view black_scholes = R"glsl(
BUFFERS(vec3, vec2)
float normal_distribution(float x) {
  float k = 1 / (1 + 0.2316419 * abs(x));
  float series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
  float tail = 0.39894228 * exp(-0.5 * x * x) * series;
  return x > 0 ? 1 - tail : tail;
}
void stage(uint i) {
  vec3 option = source[i];
  float spot = option.x, strike = option.y, years = option.z;
  float spread = second * sqrt(years);
  float d1 = (log(spot / strike) + (first + 0.5 * second * second) * years) / spread;
  float discounted = strike * exp(-first * years);
  float call = spot * normal_distribution(d1) - discounted * normal_distribution(d1 - spread);
  target[i] = vec2(call, call - spot + discounted);
}
)glsl";

}  // namespace bench::glsl::shaders
