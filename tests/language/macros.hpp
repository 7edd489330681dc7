// Macros and conditionals, and the standard macros.
#pragma once

#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>

#include "language/probe.hpp"

namespace language_test::macros {

#define SCALE 3
#define UNGUARDED 1 + 2
#define SQUARE(x) ((x) * (x))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define JOIN(a, b) a##b
#define EXPAND_AND_JOIN(a, b) JOIN(a, b)
#define SUM(first, ...) (first __VA_OPT__(+sum_of(__VA_ARGS__)))
#define EXCHANGE(type, a, b) \
  do {                       \
    type held = a;           \
    a = b;                   \
    b = held;                \
  } while (0)
#define FORCE_INLINE static inline __attribute__((always_inline))
#define CHANNELS(each) each(red, 1) each(green, 2) each(blue, 4)

FORCE_INLINE int sum_of(int a, int b = 0) { return a + b; }

#define OVERLOADS(first, second)                    \
  inline int width(first) { return sizeof(first); } \
  inline int width(second) { return sizeof(second); }
OVERLOADS(char, long)

#define TWINS(name)               \
  struct name##_one {             \
    int get() const { return 1; } \
  };                              \
  struct name##_two {             \
    int get() const { return 2; } \
  };
TWINS(twin)

#define ELEMENT float
#define BOX float_box
#include "language/for_each_type.inl"
#undef ELEMENT
#undef BOX
#define ELEMENT int
#define BOX int_box
#include "language/for_each_type.inl"

#define LEVEL 1
inline int early_level() { return LEVEL; }
#undef LEVEL
#define LEVEL 2

#if LEVEL > 1 && defined(SCALE)
inline int chosen() { return 1; }
#else
inline int chosen() { return 2; }
#endif

constexpr int shadowed = 10;
inline int before_macro() { return shadowed; }
#define shadowed (shadowed + 1)

[[= sheen::stage]] inline probe expansion(probe p) {
  int a = p.a, b = p.b;
  SAME(a * SCALE);
  SAME(a * UNGUARDED);
  SAME(SQUARE(SQUARE(p.n + 1)));
  SAME(LARGER(a++, b)), SAME(a);
  SAME(JOIN(0x, 1F) + EXPAND_AND_JOIN(SCALE, u));
  SAME(SUM(a) + SUM(a, b, 1));
  EXCHANGE(int, a, b);
  SAME(a - b);
#define DECLARE(name, bit) const int name = p.n & bit;
  CHANNELS(DECLARE)
  SAME(red * 100 + green * 10 + blue);
  const int SQUARE = 5;
  SAME(SQUARE + SQUARE(2));
  SAME(early_level() * 10 + LEVEL + chosen() * 100);
  SAME(width('c') * 10 + width(1l));
  SAME(twin_one().get() * 10 + twin_two().get());
  SAME(grown(p.x)), SAME(grown(p.a));
  SAME(float_box{p.x}.half()), SAME(int_box{p.a}.half());
  SAME(before_macro() * 100 + shadowed);
#if SCALE == 2
  SAME(1);
#elif SCALE * LEVEL == 6
#ifndef LEVEL
  this is never read
#endif
      SAME(2);
#else
  SAME(3);
#endif
#if __cplusplus >= 201703L
  SAME(4);
#endif
  return p;
}

#undef shadowed

[[= sheen::stage]] inline probe standard(probe p) {
  SAME(M_PI * p.x), SAME(M_SQRT2);
  SAME(INT_MAX), SAME(INT_MIN), SAME(UINT_MAX), SAME(CHAR_BIT), SAME(LLONG_MIN);
  SAME(UINT8_MAX), SAME(INT64_MAX), SAME(SIZE_MAX), SAME(UINT64_C(1) << 40);
  SAME(FLT_MAX), SAME(FLT_EPSILON), SAME(DBL_MIN), SAME(INFINITY), SAME(NAN), SAME(HUGE_VAL);
  assert(p.b != 0 && "b is never zero");
  contract_assert(p.n >= 0);
  return p;
}

}  // namespace language_test::macros
