// The functions of workloads/everyday_stages.hpp and option_pricing.hpp, as an ISPC user writes them. Each computes the rows or
// the elements from `first` up to `last`.

export void mandelbrot(uniform int first, uniform int last, uniform int out[], uniform int size, uniform int limit) {
  for (uniform int y = first; y < last; ++y) {
    foreach (x = 0 ... size) {
      float cx = -2 + 2.6f * (float)x / (float)size;
      uniform float cy = -1.3f + 2.6f * (float)y / (float)size;
      float zx = 0, zy = 0;
      int count = 0;
      for (; count < limit; ++count) {
        if (zx * zx + zy * zy > 4) break;
        float next = zx * zx - zy * zy + cx;
        unmasked {
          zy = 2 * zx * zy + cy;
          zx = next;
        }
      }
      out[y * size + x] = count;
    }
  }
}

export void haversine(uniform int first, uniform int last, uniform float out[], const uniform float places[],
                      uniform float home_latitude, uniform float home_longitude) {
  foreach (i = first ... last) {
    float latitude = places[2 * i], longitude = places[2 * i + 1];
    float north = sin(0.5f * (home_latitude - latitude)), east = sin(0.5f * (home_longitude - longitude));
    float chord = north * north + cos(latitude) * cos(home_latitude) * east * east;
    out[i] = 2 * atan2(sqrt(chord), sqrt(1 - chord));
  }
}

struct particle {
  float x, y, z, mass;
};

export void n_body(uniform int first, uniform int last, uniform float out[], const uniform particle all[], uniform int count) {
  foreach (i = first ... last) {
    float x = all[i].x, y = all[i].y, z = all[i].z, sum_x = 0, sum_y = 0, sum_z = 0;
    for (uniform int j = 0; j < count; ++j) {
      float dx = all[j].x - x, dy = all[j].y - y, dz = all[j].z - z;
      float square = dx * dx + dy * dy + dz * dz + 0.01f;
      float strength = all[j].mass / (square * sqrt(square));
      sum_x += dx * strength;
      sum_y += dy * strength;
      sum_z += dz * strength;
    }
    out[3 * i] = sum_x;
    out[3 * i + 1] = sum_y;
    out[3 * i + 2] = sum_z;
  }
}

export void bilinear(uniform int first, uniform int last, uniform float out[], const uniform float image[], uniform int size,
                     uniform float cosine, uniform float sine) {
  uniform float middle = 0.5f * size, edge = size - 2;
  for (uniform int y = first; y < last; ++y) {
    foreach (x = 0 ... size) {
      float u = clamp(cosine * (x - middle) - sine * (y - middle) + middle, 0.0f, edge);
      float v = clamp(sine * (x - middle) + cosine * (y - middle) + middle, 0.0f, edge);
      int column = (int)u, row = (int)v;
      int at = row * size + column;
      float across = u - column, down = v - row;
      float top = image[at] + across * (image[at + 1] - image[at]);
      float bottom = image[at + size] + across * (image[at + size + 1] - image[at + size]);
      out[y * size + x] = top + down * (bottom - top);
    }
  }
}

static inline float clearance(float x, float y, float z) {
  float ball = sqrt(x * x + y * y + z * z) - 0.7f;
  float around = sqrt(x * x + z * z) - 1.3f;
  return min(min(ball, sqrt(around * around + y * y) - 0.2f), y + 1);
}

static inline float shade(uniform int row, int column, uniform int size) {
  float dx = (float)column / size - 0.5f, dy = 0.2f - (float)row / size, dz = 1;
  float length = sqrt(dx * dx + dy * dy + dz * dz);
  dx /= length;
  dy /= length;
  dz /= length;
  float travelled = 0;
  for (uniform int step = 0; step < 96 && travelled < 20; ++step) {
    float x = travelled * dx, y = 1.2f + travelled * dy, z = travelled * dz - 4;
    float free = clearance(x, y, z);
    if (free < 0.001f) return max(0.1f, (clearance(x + 0.006f, y + 0.008f, z) - free) * 100);
    travelled += free;
  }
  return 0;
}

export void ray_march(uniform int first, uniform int last, uniform float out[], uniform int size) {
  for (uniform int y = first; y < last; ++y) {
    foreach (x = 0 ... size) out[y * size + x] = shade(y, x, size);
  }
}

export void hashing(uniform int first, uniform int last, uniform unsigned int out[], const uniform unsigned int keys[],
                    uniform int rounds) {
  foreach (i = first ... last) {
    unsigned int key = keys[i], state = 0x9E3779B9u;
    for (uniform int turn = 0; turn < rounds; ++turn) {
      key = (key ^ key >> 16) * 0x7FEB352Du;
      key = (key ^ key >> 15) * 0x846CA68Bu;
      state = (state << 13 | state >> 19) * 5 + (key ^ key >> 16);
    }
    out[i] = state;
  }
}

static inline float normal_distribution(float x) {
  float k = 1 / (1 + 0.2316419f * abs(x));
  float series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.39894228f * exp(-0.5f * x * x) * series;
  return x > 0 ? 1 - tail : tail;
}

export void black_scholes(uniform int first, uniform int last, uniform float out[], const uniform float options[],
                          uniform float interest, uniform float volatility) {
  foreach (i = first ... last) {
    float spot = options[3 * i], strike = options[3 * i + 1], years = options[3 * i + 2];
    float spread = volatility * sqrt(years);
    float d1 = (log(spot / strike) + (interest + 0.5f * volatility * volatility) * years) / spread;
    float discounted = strike * exp(-interest * years);
    float call = spot * normal_distribution(d1) - discounted * normal_distribution(d1 - spread);
    out[2 * i] = call;
    out[2 * i + 1] = call - spot + discounted;
  }
}
