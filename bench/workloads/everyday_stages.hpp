// Ordinary functions of six kinds. The host and Sheen both call this code, and ispc/stages.ispc says the same.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace bench {

/// A loop that each element leaves at its own time.
inline int escape_time(int y, int x, int size, int limit) {
  const float cx = -2 + 2.6f * float(x) / float(size), cy = -1.3f + 2.6f * float(y) / float(size);
  float zx = 0, zy = 0;
  int count = 0;
  for (; count < limit; ++count) {
    if (zx * zx + zy * zy > 4) break;
    const float next = zx * zx - zy * zy + cx;
    zy = 2 * zx * zy + cy;
    zx = next;
  }
  return count;
}

/// In radians.
struct place {
  float latitude, longitude;
};

/// Trigonometry: the angle between two places on a sphere.
inline float great_circle(place from, place to) {
  const float north = std::sin(0.5f * (to.latitude - from.latitude)),
              east = std::sin(0.5f * (to.longitude - from.longitude));
  const float chord = north * north + std::cos(from.latitude) * std::cos(to.latitude) * east * east;
  return 2 * std::atan2(std::sqrt(chord), std::sqrt(1 - chord));
}

struct particle {
  float x, y, z, mass;
};

struct force {
  float x, y, z;
};

/// A loop over all pairs.
inline force pull_on(particle own, std::span<const particle> all) {
  force sum{};
  for (const particle& other : all) {
    const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
    const float square = dx * dx + dy * dy + dz * dz + 0.01f;
    const float strength = other.mass / (square * std::sqrt(square));
    sum = {sum.x + dx * strength, sum.y + dy * strength, sum.z + dz * strength};
  }
  return sum;
}

/// Bilinear sampling of a square image that is turned about its centre.
inline float turned(int y, int x, std::span<const float> image, int size, float cosine, float sine) {
  const float half = 0.5f * float(size), last = float(size - 2);
  const float u = std::clamp(cosine * (float(x) - half) - sine * (float(y) - half) + half, 0.0f, last);
  const float v = std::clamp(sine * (float(x) - half) + cosine * (float(y) - half) + half, 0.0f, last);
  const int column = int(u), row = int(v), at = row * size + column;
  const float across = u - float(column), down = v - float(row);
  const float top = image[at] + across * (image[at + 1] - image[at]);
  const float bottom = image[at + size] + across * (image[at + size + 1] - image[at + size]);
  return top + down * (bottom - top);
}

/// To the nearest of a ball, a ring and the floor.
inline float clearance(float x, float y, float z) {
  const float ball = std::sqrt(x * x + y * y + z * z) - 0.7f;
  const float around = std::sqrt(x * x + z * z) - 1.3f;
  return std::min(std::min(ball, std::sqrt(around * around + y * y) - 0.2f), y + 1);
}

/// Ray marching: the brightness of a pixel.
inline float shade(int row, int column, int size) {
  float dx = float(column) / float(size) - 0.5f, dy = 0.2f - float(row) / float(size), dz = 1;
  const float length = std::sqrt(dx * dx + dy * dy + dz * dz);
  dx /= length;
  dy /= length;
  dz /= length;
  float travelled = 0;
  for (int step = 0; step < 96 && travelled < 20; ++step) {
    const float x = travelled * dx, y = 1.2f + travelled * dy, z = travelled * dz - 4;
    const float free = clearance(x, y, z);
    if (free < 0.001f) return std::max(0.1f, (clearance(x + 0.006f, y + 0.008f, z) - free) * 100);
    travelled += free;
  }
  return 0;
}

/// Integer hashing: rounds of multiplications, shifts and rotations.
inline std::uint32_t scrambled(std::uint32_t key, int rounds) {
  std::uint32_t state = 0x9E3779B9;
  for (int round = 0; round < rounds; ++round) {
    key = (key ^ key >> 16) * 0x7FEB352D;
    key = (key ^ key >> 15) * 0x846CA68B;
    state = (state << 13 | state >> 19) * 5 + (key ^ key >> 16);
  }
  return state;
}

}  // namespace bench
