// The `glsl` baseline's shaders in OpenCL C: a kernel for each stage, and one element for each work item.
#pragma once

namespace bench::opencl::kernels {

/// Precedes each of the others. The range of a launch is exact, so no kernel needs to check its position.
inline constexpr const char* preamble = R"opencl(
#define STAGE(name, In, Out, ...) \
  kernel void name(global const In* restrict source, global Out* restrict target, ##__VA_ARGS__)
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define Z ((int)get_global_id(2))
)opencl";

inline constexpr const char* sobel = R"opencl(
STAGE(luma, uchar, uchar) {
  global const uchar* p = source + 3 * get_global_id(0);
  target[X] = (77 * p[0] + 150 * p[1] + 29 * p[2] + 128) >> 8;
}
#define GREY(dy, dx) source[clamp(Y + dy, 0, rows - 1) * columns + clamp(X + dx, 0, columns - 1)]
STAGE(edges, uchar, uchar, int rows, int columns) {
  int a = GREY(-1, -1), b = GREY(-1, 0), c = GREY(-1, 1);
  int d = GREY(0, -1), e = GREY(0, 1);
  int f = GREY(1, -1), g = GREY(1, 0), h = GREY(1, 1);
  int gx = c + 2 * e + h - a - 2 * d - f;
  int gy = f + 2 * g + h - a - 2 * b - c;
  target[Y * columns + X] = min(255, (int)(sqrt((float)(gx * gx + gy * gy)) + 0.5f));
}
)opencl";

inline constexpr const char* latbol = R"opencl(
typedef struct { float f[9]; } cell;
constant int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
constant float weight[9] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
#define DIRECTIONS _Pragma("unroll") for (int i = 0; i < 9; ++i)
STAGE(collide, cell, cell, float rate) {
  cell c = source[X];
  float density = 0, u = 0, v = 0;
  DIRECTIONS {
    density += c.f[i];
    u += step_x[i] * c.f[i];
    v += step_y[i] * c.f[i];
  }
  u /= density;
  v /= density;
  DIRECTIONS {
    float along = step_x[i] * u + step_y[i] * v;
    float equilibrium = weight[i] * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (u * u + v * v));
    target[X].f[i] = c.f[i] + rate * (equilibrium - c.f[i]);
  }
}
STAGE(stream, cell, cell, int size, float lid_speed) {
  int at = Y * size + X;
  DIRECTIONS {
    int x = X - step_x[i], y = Y - step_y[i];
    if (x >= 0 && x < size && y >= 0 && y < size) {
      target[at].f[i] = source[y * size + x].f[i];
    } else {
      target[at].f[i] = source[at].f[opposite[i]] + (y == size ? 6 * weight[i] * step_x[i] * lid_speed : 0);
    }
  }
}
)opencl";

inline constexpr const char* chain = R"opencl(
STAGE(times, float, float, float gain) { target[X] = source[X] * gain; }
STAGE(plus, float, float, float offset) { target[X] = source[X] + offset; }
STAGE(absolute, float, float) { target[X] = fabs(source[X]); }
STAGE(square, float, float) { target[X] = source[X] * source[X]; }
STAGE(at_most, float, float, float ceiling) { target[X] = min(source[X], ceiling); }
)opencl";

inline constexpr const char* black_scholes = R"opencl(
float normal_distribution(float x) {
  float k = 1 / (1 + 0.2316419f * fabs(x));
  float series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.39894228f * exp(-0.5f * x * x) * series;
  return x > 0 ? 1 - tail : tail;
}
STAGE(price, float, float, float interest, float volatility) {
  float spot = source[3 * X], strike = source[3 * X + 1], years = source[3 * X + 2];
  float spread = volatility * sqrt(years);
  float d1 = (log(spot / strike) + (interest + 0.5f * volatility * volatility) * years) / spread;
  float discounted = strike * exp(-interest * years);
  float call = spot * normal_distribution(d1) - discounted * normal_distribution(d1 - spread);
  target[2 * X] = call;
  target[2 * X + 1] = call - spot + discounted;
}
)opencl";

inline constexpr const char* blur = R"opencl(
#define TAPS(tap) target[Y * columns + X] = (tap(-2) + 4 * tap(-1) + 6 * tap(0) + 4 * tap(1) + tap(2)) / 16
#define IN_ROW(i) source[Y * columns + clamp(X + i, 0, columns - 1)]
#define IN_COLUMN(i) source[clamp(Y + i, 0, rows - 1) * columns + X]
STAGE(across, float, float, int columns) { TAPS(IN_ROW); }
STAGE(down, float, float, int rows, int columns) { TAPS(IN_COLUMN); }
STAGE(threshold, float, uchar, float level) { target[X] = source[X] > level ? 255 : 0; }
)opencl";

inline constexpr const char* heat = R"opencl(
#define CELL(dz, dy, dx) \
  source[(clamp(Z + dz, 0, planes - 1) * size + clamp(Y + dy, 0, size - 1)) * size + clamp(X + dx, 0, size - 1)]
STAGE(diffuse, float, float, int planes, int size, float rate) {
  float around = CELL(-1, 0, 0) + CELL(1, 0, 0) + CELL(0, -1, 0) + CELL(0, 1, 0) + CELL(0, 0, -1) + CELL(0, 0, 1);
  target[(Z * size + Y) * size + X] = CELL(0, 0, 0) + rate * (around - 6 * CELL(0, 0, 0));
}
)opencl";

}  // namespace bench::opencl::kernels
