// The workloads for workgroup kernels.
#include <algorithm>
#include <array>
#include <stdexcept>

#include "runner.cuh"

namespace bench::nvidia {
namespace {

__global__ void reverse_quads(const int* __restrict__ in, int* __restrict__ out, int count) {
  const int first = 4 * thread_number();
  const quad<int> run = load_quad(in + count - 4 - first);
  store_quad(out + first, {{run.at[3], run.at[2], run.at[1], run.at[0]}});
}

/// Blocks of 32 x 8 threads move squares of 64. The odd pitch keeps a column in different banks.
__global__ void transpose_tiles(const int* __restrict__ in, int* __restrict__ out, int size) {
  __shared__ int tile[64][65];
  const int top = 64 * blockIdx.y, left = 64 * blockIdx.x, lane = threadIdx.x;
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    const int y = i / 2 * 8 + threadIdx.y, x = i % 2 * 32 + lane;
    tile[y][x] = in[(top + y) * size + left + x];
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    const int y = i / 2 * 8 + threadIdx.y, x = i % 2 * 32 + lane;
    out[(left + y) * size + top + x] = tile[x][y];
  }
}

/// 256 threads sum a square of 128, each 8 x 8 of it in four quarters, which keeps their reads of shared memory in
/// different banks. The next slices of the factors are fetched while these are multiplied.
__global__ __launch_bounds__(256, 2) void multiply(const float* __restrict__ left, const float* __restrict__ right,
                                                   float* __restrict__ product, int size) {
  constexpr int depth = 8;
  __shared__ __align__(16) float lefts[2][depth][132];
  __shared__ __align__(16) float rights[2][depth][128];
  const int t = threadIdx.x, warp = t / 32, lane = t % 32;
  const int y = 4 * (warp / 2 * 4 + lane / 8), x = 4 * (warp % 2 * 8 + lane % 8);
  left += (128 * blockIdx.y + t / 2) * size + 4 * (t % 2);
  right += warp * size + 128 * blockIdx.x + 4 * lane;

  float sums[8][8] = {};
  quad<float> next_left = load_quad(left), next_right = load_quad(right);
  for (int front = 0; front < size; front += depth) {
    const int side = front / depth % 2;
#pragma unroll
    for (int j = 0; j < 4; ++j) lefts[side][4 * (t % 2) + j][t / 2] = next_left.at[j];
    store_quad(&rights[side][warp][4 * lane], next_right);
    __syncthreads();
    if (front + depth < size) {
      next_left = load_quad(left + front + depth);
      next_right = load_quad(right + (front + depth) * size);
    }
#pragma unroll
    for (int k = 0; k < depth; ++k) {
      const quad<float> a[2] = {load_quad(&lefts[side][k][y]), load_quad(&lefts[side][k][y + 64])};
      const quad<float> b[2] = {load_quad(&rights[side][k][x]), load_quad(&rights[side][k][x + 64])};
#pragma unroll
      for (int n = 0; n < 64; ++n) sums[n / 8][n % 8] += a[n / 32].at[n / 8 % 4] * b[n % 8 / 4].at[n % 4];
    }
  }
#pragma unroll
  for (int n = 0; n < 16; ++n) {
    const int i = n / 2, j = n % 2 * 4;
    store_quad(product + (128 * blockIdx.y + y + i / 4 * 64 + i % 4) * size + 128 * blockIdx.x + x + 16 * j,
               {{sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]}});
  }
}

struct chip {
  static constexpr int steps = 4, rows = 128, width = 32 * 4 - 2 * steps;
  float own, vertical, horizontal, heating, air;
};

__device__ int mirrored(int i, int count) { return i < 0 ? ~i : i >= count ? max(2 * count - 1 - i, 0) : i; }

/// A warp walks down a strip, and holds two rows of each of several time steps in registers. Its outer lanes are
/// ghosts. A mirror image beyond the border makes the border insulate.
__global__ void heat_chip(const float* __restrict__ from, const float* __restrict__ power, float* __restrict__ to,
                          int size, chip model) {
  const int lane = threadIdx.x % 32, left = thread_number() / 32 * chip::width, top = blockIdx.y * chip::rows;
  if (left >= size) return;
  const int x = left - chip::steps + 4 * lane, column = min(mirrored(x, size), mirrored(x + 3, size));
  const bool turned = x < 0 || x >= size;
  quad<float> above[chip::steps] = {}, here[chip::steps] = {}, warmth[chip::steps] = {};
#pragma unroll 4
  for (int turn = 0; turn < chip::rows + 2 * chip::steps; ++turn) {
    const int y = top + turn - chip::steps, first = mirrored(y, size) * size + column;
    const quad<float> run = load_quad(from + first), supplied = load_quad(power + first);
    quad<float> below, added;
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      below.at[j] = turned ? run.at[3 - j] : run.at[j];
      added.at[j] = model.heating * (turned ? supplied.at[3 - j] : supplied.at[j]) + model.air;
    }
#pragma unroll
    for (int s = 0; s < chip::steps; ++s) {
      const float row[6] = {
          __shfl_up_sync(whole_warp, here[s].at[3], 1),  here[s].at[0], here[s].at[1], here[s].at[2], here[s].at[3],
          __shfl_down_sync(whole_warp, here[s].at[0], 1)};
      const quad<float> own = warmth[s];
      quad<float> next;
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        next.at[j] = own.at[j] + model.own * row[j + 1] + model.vertical * (above[s].at[j] + below.at[j]) +
                     model.horizontal * (row[j] + row[j + 2]);
      }
      above[s] = here[s], here[s] = below, below = next;
      warmth[s] = added, added = own;
    }
    if (turn >= 2 * chip::steps && x >= left && x < min(left + chip::width, size))
      store_quad(to + (y - chip::steps) * size + x, below);
  }
}

struct descent {
  static constexpr int threads = 256, steps = 32, width = 4 * threads - 2 * steps;
};

/// A block takes some rows from `top` on, with as many ghost columns on each side. A thread holds four costs in
/// registers and shares the two at its ends. It fetches eight rows at a time, so that no barrier waits for memory.
__global__ void descend(const int* __restrict__ from, const int* __restrict__ wall, int* __restrict__ to, int columns,
                        int top) {
  __shared__ int ends[2][2][descent::threads];
  const int t = threadIdx.x, place = 4 * t - descent::steps, x = blockIdx.x * descent::width + place;
  const int column = min(max(x, 0), columns - 4);
  quad<int> costs = top > 0 ? load_quad(from + column) : quad<int>{};
  for (int first = top; first < top + descent::steps; first += 8) {
    quad<int> rows[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) rows[i] = load_quad(wall + (first + i) * columns + column);
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      ends[i % 2][0][t] = costs.at[0];
      ends[i % 2][1][t] = costs.at[3];
      __syncthreads();
      const int west = x == 0 ? costs.at[0] : ends[i % 2][1][max(t - 1, 0)];
      const int east = x + 4 == columns ? costs.at[3] : ends[i % 2][0][min(t + 1, descent::threads - 1)];
      const int old[6] = {west, costs.at[0], costs.at[1], costs.at[2], costs.at[3], east};
#pragma unroll
      for (int j = 0; j < 4; ++j) costs.at[j] = rows[i].at[j] + min(min(old[j], old[j + 1]), old[j + 2]);
    }
  }
  if (place >= 0 && place < descent::width && x < columns) store_quad(to + x, costs);
}

struct alignment {
  static constexpr int tile = 128, most_letters = 32;
  const int *down, *across, *similarity;
  int* scores;
  int length, letters, gap;

  __device__ int score(int y, int x) const { return y < 0 || x < 0 ? -gap * (y + x + 2) : scores[y * length + x]; }
};

/// A warp fills a tile on an anti-diagonal. A thread walks down four columns, one row behind the thread on its left.
/// All that the walk reads is in shared memory or registers before it starts.
__global__ void align_tiles(alignment given, int diagonal) {
  constexpr int tile = alignment::tile;
  __shared__ int similarity[alignment::most_letters * alignment::most_letters], edge[tile], table_rows[tile];
  const int lane = threadIdx.x, block = blockIdx.x + max(0, diagonal - (given.length / tile - 1));
  const int top = (diagonal - block) * tile, x = block * tile + 4 * lane;
#pragma unroll 6
  for (int i = lane; i < given.letters * given.letters; i += 32) similarity[i] = given.similarity[i];
#pragma unroll
  for (int i = 0; i < tile; i += 32) {
    edge[i + lane] = given.score(top + i + lane, block * tile - 1);
    table_rows[i + lane] = given.down[top + i + lane] * given.letters;
  }
  const quad<int> letters = load_quad(given.across + x);
  quad<int> above;
#pragma unroll
  for (int j = 0; j < 4; ++j) above.at[j] = given.score(top - 1, x + j);
  int corner = given.score(top - 1, x - 1);
  __syncthreads();

#pragma unroll 4
  for (int turn = 0; turn < tile + 32; ++turn) {
    const int y = turn - lane, row = clamped(y, tile), border = edge[row];
    quad<int> matches;
#pragma unroll
    for (int j = 0; j < 4; ++j) matches.at[j] = similarity[table_rows[row] + letters.at[j]];
    int west = __shfl_up_sync(whole_warp, above.at[3], 1);
    if (lane == 0) west = border;
    if (y != row) continue;
    int behind = corner;
    corner = west;
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      west = max(max(behind + matches.at[j], above.at[j] - given.gap), west - given.gap);
      behind = above.at[j];
      above.at[j] = west;
    }
    store_quad(given.scores + (top + y) * given.length + x, above);
  }
}

}  // namespace

prepared reverse(const job& given) {
  const int count = given.integer("count");
  const device_array<int> in(given.inputs.at("values")), out(count);
  return resident(out, [=](const stream& on) {
    on.launch(reverse_quads, blocks_for(count, 4 * 256), 256, in.data(), out.data(), count);
  });
}

prepared transpose(const job& given) {
  const int size = given.integer("size");
  const device_array<int> in(given.inputs.at("values")), out(in.size());
  return resident(out, [=](const stream& on) {
    on.launch(transpose_tiles, dim3(size / 64, size / 64), dim3(32, 8), in.data(), out.data(), size);
  });
}

prepared matmul(const job& given) {
  const int size = given.integer("size");
  const device_array<float> left(given.inputs.at("left")), right(given.inputs.at("right")), product(left.size());
  return resident(product, [=](const stream& on) {
    on.launch(multiply, dim3(size / 128, size / 128), 256, left.data(), right.data(), product.data(), size);
  });
}

prepared hotspot(const job& given) {
  const int size = given.integer("size"), passes = given.integer("steps") / chip::steps;
  const float vertical = given.real("vertical"), horizontal = given.real("horizontal"), cooling = given.real("cooling");
  const chip model{1 - 2 * vertical - 2 * horizontal - cooling, vertical, horizontal, given.real("heating"),
                   cooling * given.real("ambient")};
  const device_array<float> start(given.inputs.at("temperature")), power(given.inputs.at("power"));
  const std::array states{device_array<float>(start.size()), device_array<float>(start.size())};
  return resident(states[passes % 2], [=](const stream& on) {
    for (int pass = 0; pass < passes; ++pass) {
      on.launch(heat_chip, dim3(blocks_for(size, 2 * chip::width), size / chip::rows), 64,
                (pass == 0 ? start : states[pass % 2]).data(), power.data(), states[(pass + 1) % 2].data(), size,
                model);
    }
  });
}

prepared pathfinder(const job& given) {
  const int columns = given.integer("columns"), passes = given.integer("rows") / descent::steps;
  const device_array<int> wall(given.inputs.at("wall"));
  const std::array costs{device_array<int>(columns), device_array<int>(columns)};
  return resident(costs[passes % 2], [=](const stream& on) {
    for (int pass = 0; pass < passes; ++pass) {
      on.launch(descend, blocks_for(columns, descent::width), descent::threads, costs[pass % 2].data(), wall.data(),
                costs[(pass + 1) % 2].data(), columns, pass * descent::steps);
    }
  });
}

prepared nw(const job& given) {
  const int length = given.integer("length"), letters = given.integer("letters"), gap = given.integer("gap");
  if (letters > alignment::most_letters) throw std::runtime_error("the table of similarities exceeds shared memory");
  const device_array<int> down(given.inputs.at("down")), across(given.inputs.at("across"));
  const device_array<int> similarity(given.inputs.at("similarity")), scores(length * length);
  return resident(scores, [=](const stream& on) {
    const alignment all{down.data(), across.data(), similarity.data(), scores.data(), length, letters, gap};
    const int tiles = length / alignment::tile;
    for (int diagonal = 0; diagonal < 2 * tiles - 1; ++diagonal)
      on.launch(align_tiles, std::min(diagonal + 1, 2 * tiles - 1 - diagonal), 32, all, diagonal);
  });
}

}  // namespace bench::nvidia
