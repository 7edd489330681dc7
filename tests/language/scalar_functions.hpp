// How calls reach the scalar functions of the standard library. tests/library measures the functions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "language/probe.hpp"

namespace language_test::scalar_functions {

namespace own {
inline float floor(float value) { return value - 1; }
inline int min(int a, int b) { return a + b; }
inline float lowered(float value) { return floor(value); }

struct number {
  float value;
};
inline number abs(number of) { return {of.value + 100}; }
}  // namespace own

template <class T> T magnitude(T value) {
  using std::abs;
  return abs(value);
}

[[= sheen::stage]] inline probe calls(probe p) {
  SAME(std::abs(p.a)), SAME(std::abs(p.x)), SAME(std::abs(short(p.a))), SAME(std::abs(long(p.a)));
  SAME(std::floor(p.x)), SAME(std::floor(p.a)), SAME(std::round(p.x)), SAME(std::lround(p.x));
  SAME(floorf(p.x)), SAME(::fabs(double(p.x))), SAME(abs(p.a));
  SAME(abs(p.x)), SAME(floor(p.x));
  SAME(std::fmod(p.x, p.y)), SAME(std::copysign(p.a, p.x));
  NEAR(std::sqrt(float(p.u))), NEAR(std::sqrt(p.u));
  NEAR(std::exp(p.x)), NEAR(std::pow(p.x, 2));
  SAME(std::min(p.x, p.y)), SAME(std::max<long>(p.a, p.u)), SAME(std::clamp(p.a, -5, 5));
  SAME(std::min({p.a, p.b, p.n}));
  SAME((std::max)(p.a, p.b));
  const int& least = std::min(p.a, p.b);
  p.a -= 200;
  SAME(least);
  std::swap(p.x, p.y);
  SAME(p.x);
  SAME(own::lowered(p.x) + own::min(p.a, p.b));
  SAME(magnitude(p.x)), SAME(magnitude(own::number{p.x}).value);
  {
    using namespace std;
    SAME(abs(p.x)), SAME(floor(p.x)), SAME(max(p.a, p.b));
  }
  return p;
}

}  // namespace language_test::scalar_functions
