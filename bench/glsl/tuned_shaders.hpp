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
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#define UNROLLED [[unroll]]
#if WIDTH == 2
layout(buffer_reference, buffer_reference_align = 8) buffer Run { uint64_t words; };
#define InputRun Run
#define PART uvec2
#define SPLIT unpack32
#define JOIN(array, i) pack64(uvec2(BITS(array[i]), BITS(array[i + 1])))
#else
layout(buffer_reference, buffer_reference_align = 16) buffer Run { uvec4 words; };
layout(buffer_reference, buffer_reference_align = 16) restrict readonly buffer InputRun { uvec4 words; };
layout(buffer_reference, buffer_reference_align = 4) restrict readonly buffer Input { uint words[]; };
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
#if FOR_GPU && SCALES_INDICES
#define ADDRESS(buffer, index) (uint64_t(buffer) + 4 * uint64_t(uint(index)))
#else
#define ADDRESS(buffer, index) (uint64_t(buffer) + 4 * uint(index))
#endif
#if FOR_GPU
#define AT(buffer, index) NUMBER(Input(ADDRESS(buffer, index)).words[0])
#define RESULT(index) Words(ADDRESS(target, index)).words[0]
#define DIVIDED(a, b) int(uint(a) / uint(b))
#define MODULO(a, b) int(uint(a) % uint(b))
#else
#define AT(buffer, index) NUMBER(buffer.words[index])
#define RESULT(index) target.words[index]
#define DIVIDED(a, b) ((a) / (b))
#define MODULO(a, b) ((a) % (b))
#endif
#define READ(array, count, buffer, index) { \
    InputRun first_run = InputRun(ADDRESS(buffer, index)); \
    UNROLLED for (int w = 0; w < count; w += WIDTH) { \
      PART part = SPLIT(first_run[w / WIDTH].words); \
      UNROLLED for (int v = 0; v < WIDTH; ++v) array[w + v] = NUMBER(part[v]); \
    } \
  }
#define WRITE(array, count, index) { \
    Run first_run = Run(ADDRESS(target, index)); \
    UNROLLED for (int w = 0; w < count; w += WIDTH) first_run[w / WIDTH].words = JOIN(array, w); \
  }
layout(local_size_x = THREADS) in;
#define THREAD int(gl_LocalInvocationID.x)
#define GROUP ivec2(gl_WorkGroupID.xy)
)glsl";

/// For a shader that names LANES. On some GPUs, `gl_SubgroupSize` is only the most that a subgroup may have.
inline constexpr std::string_view fixed_subgroups = R"glsl(
layout(constant_id = 0) const int LANES = 32;
#undef THREAD
#define THREAD int(gl_SubgroupID * LANES + gl_SubgroupInvocationID)
)glsl";

inline constexpr std::string_view any_subgroups = "#define LANES min(int(gl_SubgroupSize), THREADS)\n";

/// A thread moves TURNS runs of COLUMNS elements.
inline constexpr std::string_view reverse = R"glsl(
void main() {
#if FOR_GPU
  int start = (GROUP.x * TURNS * THREADS + THREAD) * 4;
  InputRun from = InputRun(ADDRESS(source, columns - 4 - start - (TURNS - 1) * THREADS * 4));
  Run to = Run(ADDRESS(target, start));
  UNROLLED for (int turn = 0; turn < TURNS; ++turn) {
    uvec4 run = from[(TURNS - 1 - turn) * THREADS].words;
    to[turn * THREADS].words = run.wzyx;
  }
#else
  for (int turn = 0; turn < TURNS; ++turn) {
    int first = ((GROUP.x * TURNS + turn) * THREADS + THREAD) * COLUMNS;
    int run[COLUMNS], turned[COLUMNS];
    READ(run, COLUMNS, source, columns - COLUMNS - first)
    UNROLLED for (int j = 0; j < COLUMNS; ++j) turned[j] = run[COLUMNS - 1 - j];
    WRITE(turned, COLUMNS, first)
  }
#endif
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
shared float left_tile[DEPTH][DOWN * ROWS + 4], right_tile[DEPTH][ACROSS * COLUMNS];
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
    UNROLLED for (int first = 0; first < DOWN * ROWS * DEPTH; first += THREADS * WIDTH) {
      int e = first + THREAD * WIDTH;
      READ(run, WIDTH, source, (top + e / DEPTH) * columns + front + e % DEPTH)
      UNROLLED for (int j = 0; j < WIDTH; ++j) left_tile[e % DEPTH + j][e / DEPTH] = run[j];
    }
    UNROLLED for (int first = 0; first < DEPTH * ACROSS * COLUMNS; first += THREADS * WIDTH) {
      int e = first + THREAD * WIDTH, k = e / (ACROSS * COLUMNS), column = e % (ACROSS * COLUMNS);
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
  int column = min(mirrored(x, columns), mirrored(x + COLUMNS - 1, columns));
  bool turned = x < 0 || x >= columns, writes = x >= left && x < min(left + lanes * COLUMNS - 2 * STEPS, columns);
  int west_lane = max(lane - 1, 0), east_lane = min(lane + 1, lanes - 1);
  float above[STEPS][COLUMNS], here[STEPS][COLUMNS], heat[STEPS][COLUMNS];
  UNROLLED for (int s = 0; s < STEPS; ++s) UNROLLED for (int j = 0; j < COLUMNS; ++j)
    above[s][j] = here[s][j] = heat[s][j] = 0;
  for (int y = top - STEPS; y < top + ROWS + STEPS; ++y) {
    int from = mirrored(y, rows) * columns + column;
    float run[COLUMNS], power[COLUMNS], below[COLUMNS], added[COLUMNS];
    READ(run, COLUMNS, source, from)
    READ(power, COLUMNS, second, from)
    UNROLLED for (int j = 0; j < COLUMNS; ++j) {
      below[j] = turned ? run[COLUMNS - 1 - j] : run[j];
      added[j] = numbers[3] * (turned ? power[COLUMNS - 1 - j] : power[j]) + numbers[4];
    }
    UNROLLED for (int s = 0; s < STEPS; ++s) {
      float west = subgroupShuffle(here[s][COLUMNS - 1], west_lane);
      float beyond = subgroupShuffle(here[s][0], east_lane);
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
    if (y - STEPS >= top && writes) WRITE(below, COLUMNS, (y - STEPS) * columns + x)
  }
}

void main() {
  int lanes = LANES, width = lanes * COLUMNS - 2 * STEPS, count = THREADS / lanes;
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
  int west_thread = max(THREAD - 1, 0), east_thread = min(THREAD + 1, THREADS - 1);
  bool is_first = x == 0, is_last = x + COLUMNS == columns;
  if (stage > 0) READ(costs, COLUMNS, source, from)
  for (int row = stage; row < stage + STEPS; ++row) {
    ends[row & 1][0][THREAD] = costs[0];
    ends[row & 1][1][THREAD] = costs[COLUMNS - 1];
    barrier();
    int west = mix(ends[row & 1][1][west_thread], costs[0], is_first);
    int beyond = mix(ends[row & 1][0][east_thread], costs[COLUMNS - 1], is_last);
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
/// on its left, whose last score it finds in `edge`. `extra` is the penalty for a gap.
inline constexpr std::string_view nw = R"glsl(
shared int rewards[LETTERS * LETTERS], down[ROWS], edge[ROWS];
int score(int y, int x) { return y < 0 || x < 0 ? -extra * (y + x + 2) : AT(target, y * columns + x); }
void main() {
  int block = GROUP.x + max(0, stage - (rows / ROWS - 1));
  int top = (stage - block) * ROWS, x = (block * THREADS + THREAD) * COLUMNS;
  int above[COLUMNS], letters[COLUMNS], corner = score(top - 1, x - 1);
  for (int i = THREAD; i < LETTERS * LETTERS; i += THREADS) rewards[i] = AT(third, i);
  for (int y = THREAD; y < ROWS; y += THREADS) {
    down[y] = AT(source, top + y) * LETTERS;
    edge[y] = score(top + y, block * THREADS * COLUMNS - 1);
  }
  READ(letters, COLUMNS, second, x)
  UNROLLED for (int j = 0; j < COLUMNS; ++j) above[j] = score(top - 1, x + j);
  for (int turn = 0; turn < ROWS + THREADS - 1; ++turn) {
    barrier();
    int y = turn - THREAD;
    if (uint(y) < ROWS) {
      int west = edge[y], diagonal = corner, row = down[y];
      corner = west;
      UNROLLED for (int j = 0; j < COLUMNS; ++j) {
        west = max(diagonal + rewards[row + letters[j]], max(west, above[j]) - extra);
        diagonal = above[j];
        above[j] = west;
      }
      edge[y] = west;
      WRITE(above, COLUMNS, (top + y) * columns + x)
    }
  }
}
)glsl";

}  // namespace bench::glsl::tuned_shaders
