// The shaders of `glsl_tuned` for the workgroup kernels. Their constants, in capitals, are chosen in tuned_groups.cpp.
// Unlike Sheen's kernels, they may assume the benchmark's sizes to be multiples of their tiles.
#pragma once

#include <string_view>

namespace bench::glsl::tuned_shaders {

/// READ and WRITE move `count` words between a local array and a buffer, WIDTH at a time. Lavapipe moves a vector
/// component by component, and a 64-bit integer at once.
inline constexpr std::string_view preamble = R"glsl(
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#define UNROLLED [[unroll]]
#if WIDTH == 2
layout(buffer_reference, buffer_reference_align = 8) buffer Run { uint64_t words; };
#define PART uvec2
#define SPLIT unpack32
#define JOIN(array, i) pack64(uvec2(BITS(array[i]), BITS(array[i + 1])))
#else
layout(buffer_reference, buffer_reference_align = 16) buffer Run { uvec4 words; };
#define PART uvec4
#define SPLIT uvec4
#define JOIN(array, i) uvec4(BITS(array[i]), BITS(array[i + 1]), BITS(array[i + 2]), BITS(array[i + 3]))
#endif
#if FLOATS
#define NUMBER uintBitsToFloat
#define BITS floatBitsToUint
#else
#define NUMBER int
#define BITS uint
#endif
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint words[]; };
layout(push_constant) uniform Arguments {
  Words target, source, second, third;
  int rows, columns, stage, extra;
  float numbers[6];
};
#define AT(buffer, index) NUMBER(buffer.words[index])
#define RUN(buffer, index) Run(uint64_t(buffer) + 4 * uint(index))
#define READ(array, count, buffer, index) { \
    Run first_run = RUN(buffer, index); \
    UNROLLED for (int w = 0; w < count; w += WIDTH) { \
      PART part = SPLIT(first_run[w / WIDTH].words); \
      UNROLLED for (int v = 0; v < WIDTH; ++v) array[w + v] = NUMBER(part[v]); \
    } \
  }
#define WRITE(array, count, index) { \
    Run first_run = RUN(target, index); \
    UNROLLED for (int w = 0; w < count; w += WIDTH) first_run[w / WIDTH].words = JOIN(array, w); \
  }
layout(local_size_x = THREADS) in;
#define THREAD int(gl_LocalInvocationID.x)
#define GROUP ivec2(gl_WorkGroupID.xy)
)glsl";

/// A thread moves TURNS runs of COLUMNS elements.
inline constexpr std::string_view reverse = R"glsl(
void main() {
  for (int turn = 0; turn < TURNS; ++turn) {
    int first = ((GROUP.x * TURNS + turn) * THREADS + THREAD) * COLUMNS;
    int run[COLUMNS], turned[COLUMNS];
    READ(run, COLUMNS, source, columns - COLUMNS - first)
    UNROLLED for (int j = 0; j < COLUMNS; ++j) turned[j] = run[COLUMNS - 1 - j];
    WRITE(turned, COLUMNS, first)
  }
}
)glsl";

/// A group moves a square of TILE. Its threads stand in rows of ACROSS, and turn blocks of ROWS x COLUMNS in registers.
inline constexpr std::string_view transpose = R"glsl(
void main() {
  for (int top = 0; top < TILE; top += THREADS / ACROSS * ROWS) {
    for (int left = 0; left < TILE; left += ACROSS * COLUMNS) {
      int y = GROUP.y * TILE + top + THREAD / ACROSS * ROWS, x = GROUP.x * TILE + left + THREAD % ACROSS * COLUMNS;
      int block[ROWS][COLUMNS];
      UNROLLED for (int i = 0; i < ROWS; ++i) READ(block[i], COLUMNS, source, (y + i) * columns + x)
      UNROLLED for (int j = 0; j < COLUMNS; ++j) {
        int run[ROWS];
        UNROLLED for (int i = 0; i < ROWS; ++i) run[i] = block[i][j];
        WRITE(run, ROWS, (x + j) * rows + y)
      }
    }
  }
}
)glsl";

/// A thread sums ROWS x COLUMNS products in registers, and the threads stand in rows of ACROSS. With several rows of
/// threads, DEPTH of both factors at a time pass through shared memory. With one, all read the same left factor.
inline constexpr std::string_view matmul = R"glsl(
#define DOWN (THREADS / ACROSS)
#if DOWN > 1
shared float left_tile[DEPTH][DOWN * ROWS], right_tile[DEPTH][ACROSS * COLUMNS];
#endif
void main() {
  int top = GROUP.y * DOWN * ROWS, left = GROUP.x * ACROSS * COLUMNS;
  int y = DOWN > 1 ? THREAD / ACROSS * ROWS : 0, x = THREAD % ACROSS * COLUMNS;
  float sums[ROWS][COLUMNS];
  UNROLLED for (int i = 0; i < ROWS; ++i) UNROLLED for (int j = 0; j < COLUMNS; ++j) sums[i][j] = 0;
  for (int front = 0; front + DEPTH <= columns; front += DEPTH) {
#if DOWN > 1
    float run[WIDTH];
    barrier();
    for (int e = THREAD * WIDTH; e < DOWN * ROWS * DEPTH; e += THREADS * WIDTH) {
      READ(run, WIDTH, source, (top + e / DEPTH) * columns + front + e % DEPTH)
      UNROLLED for (int j = 0; j < WIDTH; ++j) left_tile[e % DEPTH + j][e / DEPTH] = run[j];
    }
    for (int e = THREAD * WIDTH; e < DEPTH * ACROSS * COLUMNS; e += THREADS * WIDTH) {
      int k = e / (ACROSS * COLUMNS), column = e % (ACROSS * COLUMNS);
      READ(run, WIDTH, second, (front + k) * columns + left + column)
      UNROLLED for (int j = 0; j < WIDTH; ++j) right_tile[k][column + j] = run[j];
    }
    barrier();
    UNROLLED for (int k = 0; k < DEPTH; ++k) UNROLLED for (int i = 0; i < ROWS; ++i)
      UNROLLED for (int j = 0; j < COLUMNS; ++j) sums[i][j] += left_tile[k][y + i] * right_tile[k][x + j];
#else
    float right[DEPTH][COLUMNS];
    UNROLLED for (int k = 0; k < DEPTH; ++k) READ(right[k], COLUMNS, second, (front + k) * columns + left + x)
    UNROLLED for (int i = 0; i < ROWS; ++i) {
      // Lavapipe makes the uniform loads of one more trip, which must not pass the buffer's end.
      int first = min(top + i, rows - 1) * columns + min(front, columns - DEPTH);
      float row[DEPTH];
      UNROLLED for (int k = 0; k < DEPTH; ++k) row[k] = AT(source, first + k);
      UNROLLED for (int k = 0; k < DEPTH; ++k) UNROLLED for (int j = 0; j < COLUMNS; ++j)
        sums[i][j] += row[k] * right[k][j];
    }
#endif
  }
  UNROLLED for (int i = 0; i < ROWS; ++i) WRITE(sums[i], COLUMNS, (top + y + i) * columns + left + x)
}
)glsl";

/// A subgroup walks down a strip of ROWS, and holds two rows of each of STEPS time steps in registers. Its outer STEPS
/// columns are ghosts. A mirror image beyond the border makes the border insulate.
inline constexpr std::string_view hotspot = R"glsl(
int mirrored(int i, int count) { return i < 0 ? ~i : i >= count ? max(2 * count - 1 - i, 0) : i; }

void walk(int left, int lane, int lanes) {
  int x = left - STEPS + lane * COLUMNS, top = GROUP.y * ROWS;
  float above[STEPS][COLUMNS], here[STEPS][COLUMNS], heat[STEPS][COLUMNS];
  UNROLLED for (int s = 0; s < STEPS; ++s) UNROLLED for (int j = 0; j < COLUMNS; ++j)
    above[s][j] = here[s][j] = heat[s][j] = 0;
  for (int y = top - STEPS; y < top + ROWS + STEPS; ++y) {
    int from = mirrored(y, rows) * columns + min(mirrored(x, columns), mirrored(x + COLUMNS - 1, columns));
    float run[COLUMNS], power[COLUMNS], below[COLUMNS], added[COLUMNS];
    READ(run, COLUMNS, source, from)
    READ(power, COLUMNS, second, from)
    UNROLLED for (int j = 0; j < COLUMNS; ++j) {
      bool turned = x < 0 || x >= columns;
      below[j] = turned ? run[COLUMNS - 1 - j] : run[j];
      added[j] = numbers[3] * (turned ? power[COLUMNS - 1 - j] : power[j]) + numbers[4];
    }
    UNROLLED for (int s = 0; s < STEPS; ++s) {
      float west = subgroupShuffle(here[s][COLUMNS - 1], max(lane - 1, 0));
      float beyond = subgroupShuffle(here[s][0], min(lane + 1, lanes - 1));
      UNROLLED for (int j = 0; j < COLUMNS; ++j) {
        float old = here[s][j], east = j == COLUMNS - 1 ? beyond : here[s][min(j + 1, COLUMNS - 1)], own = heat[s][j];
        float next = numbers[0] * old + numbers[1] * (above[s][j] + below[j]) + numbers[2] * (west + east) + own;
        above[s][j] = west = old;
        here[s][j] = below[j];
        heat[s][j] = added[j];
        below[j] = next;
        added[j] = own;
      }
    }
    if (y - STEPS >= top && x >= left && x < min(left + lanes * COLUMNS - 2 * STEPS, columns))
      WRITE(below, COLUMNS, (y - STEPS) * columns + x)
  }
}

void main() {
  int lanes = min(int(gl_SubgroupSize), THREADS), width = lanes * COLUMNS - 2 * STEPS, count = THREADS / lanes;
  for (int left = (GROUP.x * count + int(gl_SubgroupID)) * width; left < columns;
       left += int(gl_NumWorkGroups.x) * count * width)
    walk(left, int(gl_SubgroupInvocationID), lanes);
}
)glsl";

/// A group takes STEPS rows from `stage` on, with as many ghost columns on each side. A thread holds COLUMNS costs in
/// registers, and shares the two at its ends.
inline constexpr std::string_view pathfinder = R"glsl(
shared int ends[2][2][THREADS];
void main() {
  int place = THREAD * COLUMNS - STEPS, x = GROUP.x * (THREADS * COLUMNS - 2 * STEPS) + place;
  int from = clamp(x, 0, columns - COLUMNS), costs[COLUMNS], wall[COLUMNS];
  UNROLLED for (int j = 0; j < COLUMNS; ++j) costs[j] = 0;
  if (stage > 0) READ(costs, COLUMNS, source, from)
  for (int row = stage; row < stage + STEPS; ++row) {
    ends[row & 1][0][THREAD] = costs[0];
    ends[row & 1][1][THREAD] = costs[COLUMNS - 1];
    barrier();
    int west = x == 0 ? costs[0] : ends[row & 1][1][max(THREAD - 1, 0)];
    int beyond = x + COLUMNS == columns ? costs[COLUMNS - 1] : ends[row & 1][0][min(THREAD + 1, THREADS - 1)];
    READ(wall, COLUMNS, second, row * columns + from)
    UNROLLED for (int j = 0; j < COLUMNS; ++j) {
      int old = costs[j];
      costs[j] = wall[j] + min(min(west, old), j == COLUMNS - 1 ? beyond : costs[min(j + 1, COLUMNS - 1)]);
      west = old;
    }
  }
  if (place >= 0 && place < THREADS * COLUMNS - 2 * STEPS && x < columns) WRITE(costs, COLUMNS, x)
}
)glsl";

/// A group fills a block of ROWS on anti-diagonal `stage`. A thread walks down COLUMNS of it, one row behind the thread
/// on its left, whose last score comes by a shuffle if the group is one subgroup. `extra` is the penalty for a gap.
inline constexpr std::string_view nw = R"glsl(
int score(int y, int x) { return y < 0 || x < 0 ? -extra * (y + x + 2) : AT(target, y * columns + x); }
void main() {
  int block = GROUP.x + max(0, stage - (rows / ROWS - 1));
  int top = (stage - block) * ROWS, x = (block * THREADS + THREAD) * COLUMNS;
  int above[COLUMNS], letters[COLUMNS], corner = score(top - 1, x - 1);
  READ(letters, COLUMNS, second, x)
  UNROLLED for (int j = 0; j < COLUMNS; ++j) above[j] = score(top - 1, x + j);
  for (int turn = 0; turn < ROWS + THREADS - 1; ++turn) {
    int y = top + turn - THREAD, west = subgroupShuffle(above[COLUMNS - 1], max(gl_SubgroupInvocationID, 1) - 1);
    if (y >= top && y < top + ROWS) {
      if (THREAD == 0 || gl_SubgroupSize < THREADS) west = score(y, x - 1);
      int diagonal = corner, row = AT(source, y) * LETTERS;
      corner = west;
      UNROLLED for (int j = 0; j < COLUMNS; ++j) {
        west = max(diagonal + AT(third, row + letters[j]), max(west, above[j]) - extra);
        diagonal = above[j];
        above[j] = west;
      }
      WRITE(above, COLUMNS, y * columns + x)
    }
    if (gl_SubgroupSize < THREADS) {
      controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    }
  }
}
)glsl";

}  // namespace bench::glsl::tuned_shaders
