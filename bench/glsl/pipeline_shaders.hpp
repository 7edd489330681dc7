// The shaders of `blur` and `heat`. The plain ones follow the preamble of shaders.hpp, and the tuned ones that of
// tuned_shaders.hpp.
#pragma once

#include <string_view>

namespace bench::glsl::pipeline_shaders {

/// STEP is the direction of the blur.
inline constexpr std::string_view five_taps = R"glsl(
BUFFERS(float, float)
float tap(int y, int x, int i) {
  return source[clamp(y + i * STEP.y, 0, rows - 1) * columns + clamp(x + i * STEP.x, 0, columns - 1)];
}
void stage(int y, int x) {
  float sum = tap(y, x, -2) + 4 * tap(y, x, -1) + 6 * tap(y, x, 0) + 4 * tap(y, x, 1) + tap(y, x, 2);
  target[y * columns + x] = sum / 16;
}
)glsl";

/// `first` is the level.
inline constexpr std::string_view threshold = R"glsl(
BUFFERS(float, uint8_t)
void stage(uint i) { target[i] = uint8_t(source[i] > first ? 255 : 0); }
)glsl";

/// `rows` counts the planes, which are square. `first` is the rate.
inline constexpr std::string_view diffuse = R"glsl(
BUFFERS(float, float)
layout(local_size_x = 32, local_size_y = 8) in;
float cell(ivec3 at) {
  at = clamp(at, ivec3(0), ivec3(columns, columns, rows) - 1);
  return source[(at.z * columns + at.y) * columns + at.x];
}
void main() {
  const ivec2 d = ivec2(1, 0);
  ivec3 at = ivec3(gl_GlobalInvocationID);
  if (at.x >= columns || at.y >= columns) return;
  float around = cell(at - d.yyx) + cell(at + d.yyx) + cell(at - d.yxy) + cell(at + d.yxy) + cell(at - d.xyy) +
                 cell(at + d.xyy);
  target[(at.z * columns + at.y) * columns + at.x] = cell(at) + first * (around - 6 * cell(at));
}
)glsl";

/// A thread goes down ROWS rows of COLUMNS pixels. It blurs each row as it reads it, and keeps the last four.
inline constexpr std::string_view fused_blur = R"glsl(
#define PIXELS UNROLLED for (int j = 0; j < COLUMNS; ++j)
void main() {
  int number = GROUP.x * THREADS + THREAD, across = DIVIDED(columns, COLUMNS);
  int x = MODULO(number, across) * COLUMNS, top = DIVIDED(number, across) * ROWS;
  float kept[4][COLUMNS];
  int to_west = x > 0 ? WIDTH : 0, to_east = x + COLUMNS < columns ? COLUMNS : 0;
  for (int y = top - 2; y < top + ROWS + 2; ++y) {
    int first = clamp(y, 0, rows - 1) * columns + x;
    float own[COLUMNS], west[WIDTH], east[WIDTH], row[COLUMNS + 4], mask[COLUMNS / 4];
    READ(own, COLUMNS, source, first)
    READ(west, WIDTH, source, first - to_west)
    READ(east, WIDTH, source, first + to_east)
    PIXELS row[j + 2] = own[j];
    UNROLLED for (int j = 0; j < 2; ++j) {
      row[j] = x > 0 ? west[WIDTH - 2 + j] : own[0];
      row[COLUMNS + 2 + j] = x + COLUMNS < columns ? east[j] : own[COLUMNS - 1];
    }
    uint word;
    PIXELS {
      float newest = row[j] + row[j + 4] + 4 * (row[j + 1] + row[j + 3]) + 6 * row[j + 2];
      float sum = kept[0][j] + newest + 4 * (kept[1][j] + kept[3][j]) + 6 * kept[2][j];
      kept[0][j] = kept[1][j], kept[1][j] = kept[2][j], kept[2][j] = kept[3][j], kept[3][j] = newest;
      word = (j % 4 == 0 ? 0 : word) | (sum > 256 * numbers[0] ? 255u << 8 * (j % 4) : 0);
      mask[j / 4] = NUMBER(word);
    }
    if (y < top + 2) continue;
#if COLUMNS == 4
    RESULT(DIVIDED((y - 2) * columns + x, 4)) = word;
#else
    WRITE(mask, COLUMNS / 4, ((y - 2) * columns + x) / 4)
#endif
  }
}
)glsl";

/// A thread takes a patch of ROWS x COLUMNS cells through PLANES planes, and keeps two of them in registers.
inline constexpr std::string_view marching_heat = R"glsl(
#define PATCH_ROWS UNROLLED for (int i = 0; i < ROWS; ++i)
void main() {
  int number = GROUP.x * THREADS + THREAD, across = DIVIDED(columns, COLUMNS), plane = columns * columns;
  int x = MODULO(number, across) * COLUMNS, y = DIVIDED(number, across) * ROWS, front = GROUP.y * PLANES;
  float near[ROWS][COLUMNS], level[ROWS][COLUMNS];
  PATCH_ROWS READ(near[i], COLUMNS, source, max(front - 1, 0) * plane + (y + i) * columns + x)
  PATCH_ROWS READ(level[i], COLUMNS, source, front * plane + (y + i) * columns + x)
  int to_north = y > 0 ? columns : 0, to_south = (y + ROWS < columns ? ROWS : ROWS - 1) * columns;
  int to_west = int(x > 0), to_east = COLUMNS - int(x + COLUMNS == columns), in_plane = y * columns + x;
  for (int z = front; z < front + PLANES; ++z) {
    int corner = z * plane + in_plane;
    float north[COLUMNS], south[COLUMNS];
    READ(north, COLUMNS, source, corner - to_north)
    READ(south, COLUMNS, source, corner + to_south)
    PATCH_ROWS {
      int first = corner + i * columns;
      float far[COLUMNS], next[COLUMNS], west = AT(source, first - to_west);
      float beyond = AT(source, first + to_east);
      READ(far, COLUMNS, source, first + (z + 1 < rows ? plane : 0))
      UNROLLED for (int j = 0; j < COLUMNS; ++j) {
        float own = level[i][j], east = j == COLUMNS - 1 ? beyond : level[i][min(j + 1, COLUMNS - 1)];
        float below = i == ROWS - 1 ? south[j] : level[min(i + 1, ROWS - 1)][j];
        next[j] = numbers[1] * own + numbers[0] * (near[i][j] + far[j] + north[j] + below + west + east);
        near[i][j] = north[j] = west = own;
        level[i][j] = far[j];
      }
      WRITE(next, COLUMNS, first)
    }
  }
}
)glsl";

}  // namespace bench::glsl::pipeline_shaders
