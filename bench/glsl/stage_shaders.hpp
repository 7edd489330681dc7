// The shaders of `glsl_tuned` for the workloads of stages, which follow the preamble of tuned_shaders.hpp.
#pragma once

#include <string_view>

namespace bench::glsl::stage_shaders {

/// A thread goes down ROWS rows of 16 pixels, and so reads and converts each pixel about once.
inline constexpr std::string_view sobel = R"glsl(
#define BYTE(word, n) int(bitfieldExtract(uint(word), 8 * (n), 8))
#define SAMPLE(n) BYTE(words[(n) / 4], (n) % 4)
#define PIXELS UNROLLED for (int j = 0; j < 16; ++j)
int luma(int r, int g, int b) { return (77 * r + 150 * g + 29 * b + 128) >> 8; }
// Adding 2^23 rounds, and leaves the integer in the low bits. Lavapipe's own conversion would double the shader's time.
int edge(float gx, float gy) { return min(255, floatBitsToInt(sqrt(gx * gx + gy * gy) + 8388608.0) - 0x4b000000); }
void main() {
  int number = GROUP.x * THREADS + THREAD, across = DIVIDED(columns, 16);
  int x = MODULO(number, across) * 16, top = DIVIDED(number, across) * ROWS;
  int kept[2][18];
  for (int y = top - 1; y <= top + ROWS; ++y) {
    int first = DIVIDED(clamp(y, 0, rows - 1) * columns + x, 4) * 3, words[12], grey[18], sums[18], slopes[18], edges[4];
    READ(words, 12, source, first)
    PIXELS grey[j + 1] = luma(SAMPLE(3 * j), SAMPLE(3 * j + 1), SAMPLE(3 * j + 2));
    int left = AT(source, first - int(x > 0)), right = AT(source, first + (x + 16 < columns ? 12 : 0));
    grey[0] = x > 0 ? luma(BYTE(left, 1), BYTE(left, 2), BYTE(left, 3)) : grey[1];
    grey[17] = x + 16 < columns ? luma(BYTE(right, 0), BYTE(right, 1), BYTE(right, 2)) : grey[16];
    UNROLLED for (int j = 0; j < 18; ++j) {
      sums[j] = kept[0][j] + 2 * kept[1][j] + grey[j], slopes[j] = grey[j] - kept[0][j];
      kept[0][j] = kept[1][j], kept[1][j] = grey[j];
    }
    PIXELS {
      int made = edge(sums[j + 2] - sums[j], slopes[j] + 2 * slopes[j + 1] + slopes[j + 2]);
      edges[j / 4] = j % 4 == 0 ? made : edges[j / 4] | made << 8 * (j % 4);
    }
    if (y > top && y <= rows) WRITE(edges, 4, DIVIDED((y - 1) * columns + x, 4))
  }
}
)glsl";

/// Between the first and the last launch, each direction has a plane, `extra` words after the one before. A thread
/// STREAMS and then COLLIDES COLUMNS cells. The numbers are the rate and the lid's speed.
inline constexpr std::string_view latbol = R"glsl(
const ivec2 heading[9] = {{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
const int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
const float weight[9] = {4. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 36, 1. / 36, 1. / 36, 1. / 36};
#define DIRECTIONS UNROLLED for (int i = 0; i < 9; ++i)
#define CELLS UNROLLED for (int j = 0; j < COLUMNS; ++j)
void main() {
  int at = (GROUP.x * THREADS + THREAD) * COLUMNS, y = DIVIDED(at, columns), x = at - y * columns;
  float f[9][COLUMNS];
#if STREAMS
  DIRECTIONS {
    int dx = heading[i].x, from_y = y - heading[i].y, first = i * extra + clamp(from_y, 0, rows - 1) * columns + x;
    int back = opposite[i] * extra + at;
    float run[COLUMNS];
    READ(run, COLUMNS, source, first)
    CELLS f[i][j] = run[clamp(j - dx, 0, COLUMNS - 1)];
    if (dx > 0) f[i][0] = AT(source, x > 0 ? first - 1 : back);
    if (dx < 0) f[i][COLUMNS - 1] = AT(source, x + COLUMNS < columns ? first + COLUMNS : back + COLUMNS - 1);
    if (heading[i].y != 0 && (from_y < 0 || from_y == rows)) {
      READ(run, COLUMNS, source, back)
      CELLS f[i][j] = run[j] + (heading[i].y < 0 ? 6 * weight[i] * dx * numbers[1] : 0);
    }
  }
#else
  float cells[9 * COLUMNS];
  READ(cells, 9 * COLUMNS, source, at * 9)
  DIRECTIONS CELLS f[i][j] = cells[j * 9 + i];
#endif
#if COLLIDES
  CELLS {
    float density = 0;
    DIRECTIONS density += f[i][j];
    vec2 u = vec2(f[1][j] - f[3][j] + f[5][j] - f[6][j] - f[7][j] + f[8][j],
                  f[2][j] - f[4][j] + f[5][j] + f[6][j] - f[7][j] - f[8][j]) * (1 / density);
    float base = 1 - 1.5 * dot(u, u);
    DIRECTIONS {
      float along = dot(vec2(heading[i]), u);
      f[i][j] += numbers[0] * (weight[i] * density * (base + along * (3 + 4.5 * along)) - f[i][j]);
    }
  }
  DIRECTIONS WRITE(f[i], COLUMNS, i * extra + at)
#else
  DIRECTIONS CELLS Words(ADDRESS(target, at * 9)).words[j * 9 + i] = BITS(f[i][j]);
#endif
}
)glsl";

/// A thread takes TURNS runs of COLUMNS elements, of IN words each, and `compute` makes OUT words of each.
inline constexpr std::string_view element_wise = R"glsl(
void main() {
  for (int turn = 0; turn < TURNS; ++turn) {
    int first = ((GROUP.x * TURNS + turn) * THREADS + THREAD) * COLUMNS;
    float given[COLUMNS * IN], made[COLUMNS * OUT];
    READ(given, COLUMNS * IN, source, first * IN)
    UNROLLED for (int j = 0; j < COLUMNS; ++j) COMPUTE;
    WRITE(made, COLUMNS * OUT, first * OUT)
  }
}
)glsl";

inline constexpr std::string_view chain = R"glsl(
#define IN 1
#define OUT 1
float square(float x) { return x * x; }
#define COMPUTE made[j] = min(square(given[j] * numbers[0] + numbers[1]), numbers[2])
)glsl";

/// The numbers are the interest rate and the volatility.
inline constexpr std::string_view black_scholes = R"glsl(
#define IN 3
#define OUT 2
float below(float x) {
  float k = 1 / (1 + 0.2316419 * abs(x));
  float series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
  float tail = 0.39894228 * exp2(-0.72134752 * x * x) * series;
  return x > 0 ? 1 - tail : tail;
}
void price(float spot, float strike, float years, out float call, out float put) {
  float spread = numbers[1] * sqrt(years), discounted = strike * exp(-numbers[0] * years);
  float d1 = log(spot / discounted) / spread + 0.5 * spread;
  call = spot * below(d1) - discounted * below(d1 - spread);
  put = call - spot + discounted;
}
#define COMPUTE price(given[3 * j], given[3 * j + 1], given[3 * j + 2], made[2 * j], made[2 * j + 1])
)glsl";

}  // namespace bench::glsl::stage_shaders
