// The rarer types: 128-bit integers, vectors, local classes, pointers to members, `volatile`, `mutable`, `long double`.
#pragma once

#include <algorithm>
#include <array>

#ifdef __SSE2__
// As Eigen includes it.
extern "C" {
#include <emmintrin.h>
}
#endif

#include "language/probe.hpp"

namespace language_test::types {

using wide = unsigned __int128;

inline std::uint64_t folded(wide x) { return std::uint64_t(x) ^ (std::uint64_t(x >> 64) * 3); }

constexpr wide multiplier = wide(2549297995355413924) << 64 | 4865540595714422341;

[[= sheen::stage]] inline probe wide_integers(probe p) {
  wide a = wide(p.w) * p.w + p.u;
  const __int128 b = __int128(p.a) << (p.u % 100);
  SAME(folded(a * multiplier)), SAME(folded(a - b)), SAME(folded(-b)), SAME(folded(~a & b | 5)),
      SAME(folded(b >> (p.u & 127)));
  SAME(folded(a / (p.u | 1))), SAME(folded(a % multiplier)), SAME(folded(b / p.b)), SAME(folded(b % p.b));
  SAME(a < multiplier), SAME(b < p.b), SAME(!b), SAME(float(a)), SAME(double(b)), SAME(folded(__int128(p.x * 1e20)));
  a <<= p.n;
  SAME(folded(a++)), SAME(folded(a ^= b)), SAME(int(a)), SAME(sizeof a);
  int sum;
  std::uint64_t product;
  SAME(__builtin_add_overflow(p.u, p.a, &sum)), SAME(sum),
      SAME(__builtin_mul_overflow(p.w >> (8 * p.n), p.u, &product)), SAME(product);
  SAME(__builtin_sub_overflow(p.w, p.a, &product)),
      SAME(__builtin_ffs(p.a) + __builtin_parityll(p.w) + __builtin_clzg(a, -1));
  wide large;
  __int128 signed_large;
  SAME(__builtin_mul_overflow(a >> (16 * p.n), b, &large)), SAME(folded(large));
  SAME(__builtin_sub_overflow(b, a, &signed_large)), SAME(folded(signed_large));
  return p;
}

using floats = float __attribute__((vector_size(16)));
using ints = int __attribute__((vector_size(16)));

[[= sheen::stage]] inline probe vectors(probe p) {
  floats a = {p.x, p.y, 1};
  const floats b = a * 2 - floats{1, 2, 3, 4};
  a += b;
  a[p.n & 3] = 7;
  const ints less = a < b;
  SAME(a[0] + a[3]), SAME(less[p.n >> 1]), SAME((ints(a) >> 20 & ~less)[1]), SAME((-b)[2]);
  SAME(__builtin_shuffle(a, b, ints{p.n, 5, 0, 1})[0]), SAME(__builtin_shufflevector(a, b, 6, 1)[p.n & 1]);
  SAME((less ? a : b)[p.n & 3]), SAME((!less)[0]), SAME(__builtin_convertvector(b, ints)[1]);
  return p;
}

#ifdef __SSE2__
[[= sheen::stage]] inline probe intrinsics(probe p) {
  const __m128i a = _mm_set_epi64x(p.w, p.w * p.u), b = _mm_set_epi32(p.u, p.a, ~p.u, p.u * 77);
  const auto mix = [](__m128i x) { return (x[0] * 3ULL) + x[1]; };
  SAME(mix(_mm_adds_epu8(a, b) ^ _mm_subs_epi16(a, b))), SAME(mix(_mm_avg_epu8(a, b))), SAME(mix(_mm_sad_epu8(a, b)));
  SAME(mix(_mm_packus_epi16(a, b))), SAME(mix(_mm_unpackhi_epi8(a, b))), SAME(mix(_mm_madd_epi16(a, b)));
  SAME(mix(_mm_mulhi_epu16(a, b))), SAME(mix(_mm_srli_si128(a, 5))), SAME(mix(_mm_srai_epi16(a, p.n))),
      SAME(_mm_movemask_epi8(b));
  const __m128 x = _mm_set_ps(p.x, p.y, 1, -2);
  SAME(_mm_cvtss_f32(_mm_max_ps(_mm_shuffle_ps(x, x, 0x1B), _mm_cvtepi32_ps(b)))), SAME(_mm_movemask_ps(x));
  return p;
}
#endif

struct body {
  float mass;
  int charge, spin;
  mutable int reads = 0;
  int twice(int extra) const { return ++reads, (2 * charge) + extra; }
  int thrice(int extra) const { return (3 * spin) + extra; }
};

template <int body::* Member> int get(const body& of) { return of.*Member; }

inline int total(const body* all, int count, int body::* which) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += all[i].*which;
  return sum;
}

[[= sheen::stage]] inline probe members(probe p) {
  body all[2] = {{p.x, p.a, p.b}, {p.y, 4, p.n}};
  int body::* which = p.n & 1 ? &body::charge : &body::spin;
  for (int i = 0; i < p.n; ++i) which = which == &body::spin && i != 2 ? &body::charge : &body::spin;
  (all + 1)->*which += 5;
  SAME(total(all, 2, which)), SAME(get<&body::spin>(all[1])), SAME(which != nullptr);
  int (body::*method)(int) const = p.a > 0 ? &body::twice : &body::thrice;
  const body fixed = all[0];
  SAME((fixed.*method)(1)), SAME(fixed.reads);
  SAME(std::ranges::max_element(all, {}, &body::mass)->charge);
  volatile int counter = p.a;
  counter = counter + 2;
  SAME(int(counter) * 2);
  return p;
}

[[= sheen::stage]] inline probe local_types(probe p) {
  enum { rows = 3, columns };
  enum class side : char { left = -1, right = 1 };
  enum colour { red, green = 5, blue };
  struct pair {
    int key;
    float value = 1.5f;
    bool operator<(const pair& other) const { return key < other.key; }
    float scaled(side by) const { return value * int(by); }
  };
  struct counter {
    int* count;
    explicit counter(int& to) : count(&to) { ++*count; }
    ~counter() { *count *= 2; }
  };
  pair all[rows] = {{p.a, p.x}, {p.b}, {columns, p.y}};
  std::sort(all, all + rows);
  int count = p.n;
  {
    const counter guard(count);
  }
  const colour paint = p.n > 3 ? blue : red;
  SAME(all[0].key), SAME(all[2].scaled(p.n & 1 ? side::left : side::right)), SAME(count), SAME(paint + green),
      SAME(sizeof(pair));
  return p;
}

constexpr long double third = 1.0L / 3;
template <class T> T root_two() { return static_cast<T>(1.41421356237309504880168872420969808L); }
inline long double cube(long double x) { return x * x * x; }

static int lacks_const[] = {2, 7, 1, 8, 2, 8, 1, 8};

struct shapes {
  static constexpr short sides[] = {3, 4, 5, 6};
};

inline int digit(int n) {
  static unsigned char digits[8] = {3, 1, 4, 1, 5, 9, 2, 6};
  return digits[n];
}

__attribute((always_inline)) static __inline__ int first(const int* __restrict from) {
  return __builtin_expect(*from, 1);
}

[[= sheen::stage]] inline probe constants(probe p) {
  long double scale = cube(third);
  scale *= 2;
  SAME(p.x * float(third * 2)), SAME(root_two<double>() * p.y), SAME(double(scale)), SAME(third > 0.3333333333333333);
  SAME(lacks_const[p.n] + digit(p.n) + shapes::sides[p.n & 3] + first(&p.a));
  return p;
}

}  // namespace language_test::types
