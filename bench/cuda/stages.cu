// The workloads of stages, each fused into one kernel for a pass.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <future>
#include <thread>
#include <vector>

#include "runner.cuh"

namespace bench::nvidia {
namespace {

constexpr int threads = 128;
constexpr int strip = 16;  // The rows or planes that a thread walks through.

/// Of the pixel in a word's three lower bytes, or with a `shift` of 8 in its upper ones.
__device__ int luma(unsigned word, int shift = 0) {
  return __dp4a(word, (77u | 150u << 8 | 29u << 16) << shift, 128u) >> 8;
}

/// A thread goes down a strip of eight columns, and so reads and converts each pixel about once.
__global__ void find_edges(const unsigned* __restrict__ image, uint2* __restrict__ edges, int rows, int columns) {
  const int across = columns / 8, x = thread_number() % across, top = thread_number() / across * strip;
  if (top >= rows) return;
  int sums[2][8] = {}, slopes[2][8] = {};
#pragma unroll 6
  for (int turn = 0; turn < strip + 2; ++turn) {
    const unsigned* first = image + 6 * (clamped(top + turn - 1, rows) * across + x);
    const uint2* pairs = reinterpret_cast<const uint2*>(first);
    const uint2 a = pairs[0], b = pairs[1], c = pairs[2];
    const int grey[10] = {x > 0 ? luma(first[-1], 8) : luma(a.x),
                          luma(a.x),
                          luma(__byte_perm(a.x, a.y, 0x543)),
                          luma(__byte_perm(a.y, b.x, 0x432)),
                          luma(b.x, 8),
                          luma(b.y),
                          luma(__byte_perm(b.y, c.x, 0x543)),
                          luma(__byte_perm(c.x, c.y, 0x432)),
                          luma(c.y, 8),
                          x + 1 < across ? luma(first[6]) : luma(c.y, 8)};
    unsigned words[2] = {};
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      const int sum = grey[j] + 2 * grey[j + 1] + grey[j + 2], slope = grey[j + 2] - grey[j];
      const int gx = slopes[0][j] + 2 * slopes[1][j] + slope, gy = sum - sums[0][j];
      // Adding 2^23 rounds, and leaves the integer in the lowest byte.
      const float length = fminf(sqrtf(static_cast<float>(gx * gx + gy * gy)), 255) + 0x1p23f;
      words[j / 4] = __byte_perm(words[j / 4], __float_as_uint(length), 0x4321);
      sums[0][j] = sums[1][j], sums[1][j] = sum, slopes[0][j] = slopes[1][j], slopes[1][j] = slope;
    }
    if (turn >= 2) edges[(top + turn - 2) * across + x] = make_uint2(words[0], words[1]);
  }
}

struct sobel_filter {
  int rows, columns;
  std::size_t pixels = std::size_t{1} * rows * columns;
  device_array<unsigned> image{3 * pixels / 4};
  device_array<uint2> edges{pixels / 8};

  void operator()(const stream& on) const {
    on.launch(find_edges, blocks_for(pixels / 8 / strip, threads), threads, image.data(), edges.data(), rows, columns);
  }
};

/// Takes frames from ordinary memory through pinned buffers. Several lanes run at once, because one thread copies more
/// slowly than the bus does.
struct frame_lane {
  sobel_filter filter;
  std::shared_ptr<std::byte> upload = pinned<std::byte>(3 * filter.pixels), download = pinned<std::byte>(filter.pixels);
  stream on{};

  void pass(const std::byte* frame, std::byte* edges) const {
    std::memcpy(upload.get(), frame, 3 * filter.pixels);
    check(cudaMemcpyAsync(filter.image.data(), upload.get(), 3 * filter.pixels, cudaMemcpyHostToDevice, on.get()));
    filter(on);
    check(cudaMemcpyAsync(download.get(), filter.edges.data(), filter.pixels, cudaMemcpyDeviceToHost, on.get()));
    on.wait();
    std::memcpy(edges, download.get(), filter.pixels);
  }
};

/// Streams into a cell and collides it. Between the first and the last launch, each direction has a plane.
template <bool Streams, bool Collides> __global__ void advance_lattice(const float* __restrict__ from,
                                                                       float* __restrict__ to, int size, float rate,
                                                                       float lid_speed) {
  constexpr int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  constexpr int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
  constexpr float weight[9] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
  const int x = thread_number(), y = blockIdx.y, at = y * size + x, plane = size * size;
  if (x >= size) return;
  float f[9], density = 0;
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    if constexpr (Streams) {
      const int from_x = x - step_x[i], from_y = y - step_y[i];
      const bool inside = from_x >= 0 && from_x < size && from_y >= 0 && from_y < size;
      f[i] = from[inside ? i * plane + from_y * size + from_x : opposite[i] * plane + at];
      if (from_y == size) f[i] += 6 * weight[i] * step_x[i] * lid_speed;
    } else {
      f[i] = from[9 * at + i];
    }
    density += f[i];
  }
  const float u = (f[1] - f[3] + f[5] - f[6] - f[7] + f[8]) / density;
  const float v = (f[2] - f[4] + f[5] + f[6] - f[7] - f[8]) / density;
  const float base = 1 - 1.5f * (u * u + v * v);
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    if constexpr (Collides) {
      const float along = step_x[i] * u + step_y[i] * v;
      to[i * plane + at] = f[i] + rate * (weight[i] * density * (base + along * (3 + 4.5f * along)) - f[i]);
    } else {
      to[9 * at + i] = f[i];
    }
  }
}

__global__ void five_stages(const float* __restrict__ in, float* __restrict__ out, float gain, float offset,
                            float ceiling) {
  quad<float> values = load_quad(in + 4 * thread_number());
#pragma unroll
  for (float& x : values.at) x = fminf((x * gain + offset) * (x * gain + offset), ceiling);
  store_quad(out + 4 * thread_number(), values);
}

__device__ float normal_distribution(float x) {
  const float k = 1 / (1 + 0.2316419f * fabsf(x));
  const float series =
      k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = 0.39894228f * exp2f(-0.72134752f * x * x) * series;
  return x > 0 ? 1 - tail : tail;
}

/// Two options for a thread, so that a warp's stores are contiguous.
__global__ void price(const float2* __restrict__ options, float* __restrict__ prices, float interest,
                      float volatility) {
  const float2* first = options + 3 * thread_number();
  const float2 a = first[0], b = first[1], c = first[2];
  const float spot[2] = {a.x, b.y}, strike[2] = {a.y, c.x}, years[2] = {b.x, c.y};
  quad<float> made;
#pragma unroll
  for (int j = 0; j < 2; ++j) {
    const float spread = volatility * sqrtf(years[j]), discounted = strike[j] * expf(-interest * years[j]);
    const float d1 = logf(spot[j] / discounted) / spread + 0.5f * spread;
    made.at[2 * j] = spot[j] * normal_distribution(d1) - discounted * normal_distribution(d1 - spread);
    made.at[2 * j + 1] = made.at[2 * j] - spot[j] + discounted;
  }
  store_quad(prices + 4 * thread_number(), made);
}

/// A thread goes down two strips of four columns. It blurs each row as it reads it, and keeps the last four.
__global__ void blur_and_threshold(const float* __restrict__ image, unsigned* __restrict__ mask, int rows, int columns,
                                   float level) {
  const int x = 4 * thread_number(), top = 2 * strip * blockIdx.y;
  float kept[4][4] = {};
#pragma unroll 4
  for (int turn = 0; turn < 2 * strip + 4; ++turn) {
    const float* first = image + clamped(top + turn - 2, rows) * columns + x;
    const quad<float> own = load_quad(first);
    const float2* pairs = reinterpret_cast<const float2*>(first);
    const float2 west = x > 0 ? pairs[-1] : make_float2(own.at[0], own.at[0]);
    const float2 east = x + 4 < columns ? pairs[2] : make_float2(own.at[3], own.at[3]);
    const float row[8] = {west.x, west.y, own.at[0], own.at[1], own.at[2], own.at[3], east.x, east.y};
    unsigned word = 0;
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      const float newest = row[j] + row[j + 4] + 4 * (row[j + 1] + row[j + 3]) + 6 * row[j + 2];
      const float sum = kept[0][j] + newest + 4 * (kept[1][j] + kept[3][j]) + 6 * kept[2][j];
      kept[0][j] = kept[1][j], kept[1][j] = kept[2][j], kept[2][j] = kept[3][j], kept[3][j] = newest;
      if (sum > 256 * level) word |= 255u << 8 * j;
    }
    if (turn >= 4) mask[((top + turn - 4) * columns + x) / 4] = word;
  }
}

/// A thread takes four cells through a strip of planes, and keeps two planes in registers. The rows beside come from
/// the cache, since the block's other warps read them too.
__global__ void diffuse(const float* __restrict__ from, float* __restrict__ to, int planes, int size, float rate) {
  const int x = 4 * thread_number(), y = blockIdx.y * blockDim.y + threadIdx.y, front = blockIdx.z * strip;
  const int plane = size * size;
  int at = front * plane + y * size + x;
  quad<float> before = load_quad(from + at - (front > 0 ? plane : 0)), own = load_quad(from + at);
#pragma unroll 4
  for (int z = front; z < front + strip; ++z, at += plane) {
    const quad<float> after = load_quad(from + at + (z + 1 < planes ? plane : 0));
    const quad<float> north = load_quad(from + at - (y > 0 ? size : 0));
    const quad<float> south = load_quad(from + at + (y + 1 < size ? size : 0));
    const float row[6] = {from[at - (x > 0)], own.at[0], own.at[1],
                          own.at[2],          own.at[3], from[at + 3 + (x + 4 < size)]};
    quad<float> next;
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      const float around = before.at[j] + after.at[j] + north.at[j] + south.at[j] + row[j] + row[j + 2];
      next.at[j] = (1 - 6 * rate) * own.at[j] + rate * around;
    }
    store_quad(to + at, next);
    before = own;
    own = after;
  }
}

}  // namespace

prepared sobel(const job& given) {
  const sobel_filter filter{.rows = given.integer("rows"),
                            .columns = given.integer("columns"),
                            .image = device_array<unsigned>(given.inputs.at("image"))};
  return resident(filter.edges, filter);
}

prepared sobel_stream(const job& given) {
  const auto frames = std::make_shared<const bytes>(given.inputs.at("frames"));
  const auto edges = std::make_shared<bytes>(frames->size() / 3);
  std::vector<frame_lane> lanes;
  while (lanes.size() < std::clamp(std::thread::hardware_concurrency(), 2u, 8u))
    lanes.push_back({{given.integer("rows"), given.integer("columns")}});

  const auto run = [frames, edges, lanes] {
    const std::size_t pixels = lanes.front().filter.pixels;
    std::vector<std::future<void>> running;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      running.push_back(std::async(std::launch::async, [&, lane] {
        for (std::size_t first = lane * pixels; first < edges->size(); first += lanes.size() * pixels)
          lanes[lane].pass(&(*frames)[3 * first], &(*edges)[first]);
      }));
    }
    for (std::future<void>& each : running) each.get();
  };
  return {run, [edges] { return *edges; }};
}

prepared latbol(const job& given) {
  const int size = given.integer("size"), steps = given.integer("steps");
  const float rate = given.real("rate"), lid_speed = given.real("lid_speed");
  const device_array<float> start(given.inputs.at("start"));
  const std::array states{device_array<float>(start.size()), device_array<float>(start.size())};
  return resident(states[steps % 2], [=](const stream& on) {
    for (int pass = 0; pass <= steps; ++pass) {
      void (*kernel)(const float*, float*, int, float, float) = advance_lattice<true, true>;
      if (pass == 0) kernel = advance_lattice<false, true>;
      if (pass == steps) kernel = advance_lattice<true, false>;
      on.launch(kernel, dim3(blocks_for(size, 256), size), 256, (pass == 0 ? start : states[(pass + 1) % 2]).data(),
                states[pass % 2].data(), size, rate, lid_speed);
    }
  });
}

prepared chain(const job& given) {
  const float gain = given.real("gain"), offset = given.real("offset"), ceiling = given.real("ceiling");
  const device_array<float> in(given.inputs.at("values")), out(in.size());
  return resident(out, [=](const stream& on) {
    on.launch(five_stages, blocks_for(in.size(), 4 * 256), 256, in.data(), out.data(), gain, offset, ceiling);
  });
}

prepared black_scholes(const job& given) {
  const int count = given.integer("count");
  const float interest = given.real("interest"), volatility = given.real("volatility");
  const device_array<float2> options(given.inputs.at("options"));
  const device_array<float> prices(2 * count);
  return resident(prices, [=](const stream& on) {
    on.launch(price, blocks_for(count, 2 * 256), 256, options.data(), prices.data(), interest, volatility);
  });
}

prepared blur(const job& given) {
  const int rows = given.integer("rows"), columns = given.integer("columns");
  const float level = given.real("level");
  const device_array<float> image(given.inputs.at("image"));
  const device_array<unsigned> mask(image.size() / 4);
  return resident(mask, [=](const stream& on) {
    on.launch(blur_and_threshold, dim3(columns / 4 / threads, rows / 2 / strip), threads, image.data(), mask.data(),
              rows, columns, level);
  });
}

prepared heat(const job& given) {
  const int planes = given.integer("planes"), size = given.integer("size"), steps = given.integer("steps");
  const float rate = given.real("rate");
  const device_array<float> start(given.inputs.at("start"));
  const std::array states{device_array<float>(start.size()), device_array<float>(start.size())};
  return resident(states[steps % 2], [=](const stream& on) {
    for (int step = 0; step < steps; ++step) {
      on.launch(diffuse, dim3(size / 4 / 32, size / 8, planes / strip), dim3(32, 8),
                (step == 0 ? start : states[step % 2]).data(), states[(step + 1) % 2].data(), planes, size, rate);
    }
  });
}

}  // namespace bench::nvidia
