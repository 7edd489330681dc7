// What C and older C++ do with unions, bytes and built-in functions.
#pragma once

#include <cstring>
#include <utility>

#include "language/probe.hpp"

namespace language_test::idioms {

template <class T> struct vector {
  union {
    struct {
      T x, y, z;
    };
    struct {
      T r, g, b;
    };
    T items[3];
  };
  vector() = default;
  constexpr vector(T first, T second, T third) : x(first), y(second), z(third) {}
  explicit vector(T all) : items{all, all, all} {}
  vector& operator+=(const vector& other) { return r += other.x, g += other.items[1], z += other.b, *this; }
  const T& operator[](int i) const { return items[i]; }
  T& operator[](int i) { return const_cast<T&>(std::as_const(*this)[i]); }
};

union cells {
  int one;
  int many[3];
};

struct defaulted {
  union {
    int first = 5;
    int alias;
  };
  int next = first + 1;
};

constexpr vector<float> up{0, 1, 2};
constexpr cells presets[2] = {{.many = {1, 2, 3}}, {.many = {4, 5, 6}}};

inline cells passed(cells value) { return value; }

[[= sheen::stage]] inline probe unions(probe p) {
  vector<float> at(p.x, 2, 3);
  at[p.n % 3] *= 2;
  at += up;
  at += vector<float>(p.y);
  SAME(at.r), SAME(at.y), SAME(at[2]);
  const float* walked = &at.x;
  SAME(walked[p.n % 3]);
  cells filled;
  for (int i = 0; i < 3; ++i) filled.many[i] = p.a + i;
  SAME(passed(filled).many[p.n % 3]);
  SAME(presets[p.n & 1].one + presets[1].many[p.n % 3]);
  SAME(defaulted().alias), SAME(defaulted{{p.a}}.next);
  return p;
}

struct matrix {
  float items[4];
  matrix() { std::memset(items, 0, sizeof items); }
  matrix(const matrix& from) { std::memcpy(items, from.items, sizeof items); }
  explicit matrix(const float* from) { std::memcpy(items, from, 4 * sizeof(float)); }
  void clear() { std::memset(this, 0, sizeof *this); }
};

[[= sheen::stage]] inline probe bytes(probe p) {
  std::uint32_t bits;
  memcpy(&bits, &p.x, sizeof bits);
  SAME(bits);
  bits = 0x3F800000 | p.u >> 9;
  float unit;
  std::memcpy(&unit, &bits, 4);
  SAME(unit);
  matrix original;
  original.items[1] = p.x;
  const matrix copy = original;
  original.clear();
  SAME(copy.items[p.n & 3]), SAME(original.items[1]);
  float reals[6] = {1, 2, p.x, 4, 5, 6};
  const matrix part(reals + p.n % 3);
  std::memset(reals + 1, 0, 8);
  SAME(part.items[1]), SAME(reals[p.n % 6]);
  std::uint8_t key[8] = {1, 2, 3};
  std::memcpy(key + 4, &p.y, 4);
  std::memcpy(&bits, key + p.n % 5, 4);
  SAME(bits);
  enum { rows = 2, columns = rows + 1, next };
  int grid[rows * columns] = {};
  SAME(sizeof grid + next * p.a);
  SAME(__builtin_fabsf(p.x)), SAME(__builtin_floor(p.x));
  SAME(__builtin_popcount(p.u)), SAME(__builtin_clzll(p.w | 1)), SAME(__builtin_ctz(p.u | 256));
  SAME(__builtin_bswap32(p.u)), SAME(__builtin_expect(p.a > 0, 1));
  return p;
}

}  // namespace language_test::idioms
