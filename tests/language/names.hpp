// Scopes, namespaces, using, aliases and deduced types.
#pragma once

#include <utility>

#include "language/probe.hpp"

namespace language_test::names {

constexpr int value = 1;
inline int pick(int) { return 1; }

namespace outer {
constexpr int value = 2;
inline int pick(double) { return 2; }
inline int hides() { return pick(0) * 10 + value; }
namespace inner {
constexpr int depth = 3;
inline int sees_outwards() { return value * 10 + names::value; }
}  // namespace inner
inline namespace current {
inline int versioned() { return 4; }
}  // namespace current
}  // namespace outer

namespace outer::inner {
inline int reopened() { return depth + versioned(); }
}  // namespace outer::inner

namespace {
constexpr int unnamed = 5;
}

namespace gathered {
using names::pick;
using outer::pick;
using namespace outer::inner;
inline int both() { return pick(0) * 10 + pick(0.0) + depth; }
}  // namespace gathered

namespace near {
using namespace outer;
inline int pick(long) { return 6; }
namespace {
inline int pick(int) { return 7; }
}  // namespace
}  // namespace near

namespace through {
using namespace near;
}

namespace shortcut = outer::inner;

[[= sheen::stage]] inline probe lookup(probe p) {
  SAME(value + outer::value + ::language_test::names::outer::inner::depth + unnamed);
  SAME(outer::hides()), SAME(shortcut::sees_outwards()), SAME(shortcut::reopened());
  SAME(outer::versioned() + outer::current::versioned());
  SAME(near::pick(0)), SAME(through::pick(0.0));
  SAME(gathered::both()), SAME(gathered::pick(p.x)), SAME(gathered::depth);
  {
    using outer::pick, outer::value;
    SAME(pick(p.a) * 10 + value);
  }
  {
    using namespace outer;
    SAME(pick(p.a) * 10 + pick(p.x));
    namespace near = inner;
    SAME(near::depth);
  }
  SAME(pick(p.x));
  int value = names::value + p.a;
  {
    SAME(value);
    char value[sizeof(value)] = {};
    SAME(sizeof value);
  }
  for (int value = 0; value < 2; ++value) SAME(value);
  if (float value = p.x; value > 0) SAME(value);
  int outer = 6;
  SAME(outer::value + outer + value);
  return p;
}

typedef unsigned char byte, quad[4];
typedef struct {
  byte low;
} record;
using real = float;
template <int N> constexpr int ladder = N * 2;

[[= sheen::stage]] inline probe types_and_ambiguities(probe p) {
  typedef short local;
  using wide = long long;
  const quad bytes = {1, 2, 3, byte(p.a)};
  SAME(local(p.u) + wide(bytes[3]) + record{7}.low);
  long unsigned const int spelled = p.a;
  SAME(spelled);
  int a = p.a, b = p.b, *at = &a, &alias = b;
  auto copy = alias;
  auto& again = alias;
  decltype(a) plain = a;
  decltype((a)) reference = a;
  decltype(*at) pointee = b;
  decltype(auto) follows = (b);
  ++copy, ++again, ++plain, ++reference, ++pointee, ++follows;
  SAME(a * 1000 + b), SAME(copy * 1000 + plain);
  SAME(decltype(bytes[0] + p.x)(1));
  auto braced{p.u};
  SAME(braced);
  SAME((real)-a);
  SAME(ladder<2> > a);
  {
    const int real = 3, ladder = 1;
    SAME((real)-a);
    SAME(ladder<2> a);
  }
  return p;
}

#define FOUR_LOCALS(name) const int name##0 = p.a, name##1 = p.b, name##2 = p.n, name##3 = name##0 - name##1;
#define SIXTEEN_LOCALS(name) FOUR_LOCALS(name##0) FOUR_LOCALS(name##1) FOUR_LOCALS(name##2) FOUR_LOCALS(name##3)

enum class mode { early = 7 };

/// Past some dozens of locals, names are found through an index.
[[= sheen::stage]] inline probe many_locals(probe p) {
  int early = p.a, hidden = 1;
  SIXTEEN_LOCALS(first) SIXTEEN_LOCALS(second) SIXTEEN_LOCALS(third);
  const auto before = [&](auto scale) { return hidden * scale + value; };
  {
    float hidden = p.x;
    int value = 9;
    SIXTEEN_LOCALS(first);
    SAME(hidden + value + first23);
    SAME(before(2));
    SAME([=](int early) { return early + hidden + third33; }(4));
  }
  SAME(hidden + value + early + second13);
  {
    using namespace outer::inner;
    using enum mode;
    int between = depth;
    SAME(between + int(early));
  }
  using outer::pick;
  SAME(pick(early) + before(0.5));
  return p;
}

}  // namespace language_test::names
