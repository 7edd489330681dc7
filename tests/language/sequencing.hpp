// The order of side effects, wherever C++ fixes it, and among the arguments of a call, where the host compiler does.
#pragma once

#include "language/probe.hpp"

namespace language_test::sequencing {

inline int mark(int& trace, int digit) {
  trace = trace * 10 + digit;
  return digit;
}

struct braced {
  int first, second;
  braced(int a, int b) : first(a), second(b) {}
  braced& append(int digit) { return first = first * 10 + digit, *this; }
};

inline int digits(int a, const int& b, long c) { return a * 100 + b * 10 + c; }

struct point {
  int x, y;
};

inline int reset(int& value) { return value = 1; }
inline int by_value(point copy, point& original) { return original.x = 0, copy.x; }
inline point crossed(const point& from) {
  point result;
  result.x = from.y;
  result.y = from.x;
  return result;
}

[[= sheen::stage]] inline probe order(probe p) {
  int trace = 0;
  int cells[4] = {};
  cells[mark(trace, 1)] = mark(trace, 2);
  cells[mark(trace, 3)] += mark(trace, 4);
  SAME(trace), trace = 0;
  SAME(mark(trace, 1) << mark(trace, 2));
  SAME((mark(trace, 3), cells)[mark(trace, 1)]);
  SAME(braced{mark(trace, 4), mark(trace, 5)}.append(mark(trace, 6)).append(mark(trace, 7)).first);
  SAME(trace);
  trace = 0;
  SAME(digits(mark(trace, 1), mark(trace, 2), mark(trace, 3))), SAME(trace);
  int i = p.n & 1;
  cells[i++] += 5;
  cells[i++]++;
  SAME(i * 100 + cells[1]);
  i = i++ + 1;
  SAME(i);
  i = p.a;
  i += reset(i);
  SAME(i);
  const int listed[] = {i, ++i, i++, i};
  SAME(listed[p.n & 3]);
  const point early{i, reset(i)};
  SAME(early.x);
  point where{p.a, p.b};
  where = {where.y, where.x};
  SAME(where.x * 1000 + where.y);
  where = crossed(where);
  SAME(where.x * 1000 + where.y);
  SAME(by_value(where, where));
  point growing{p.a, growing.x + 1};
  SAME(growing.y);
  return p;
}

struct generator {
  unsigned state;
  int scale = 100;
  int next() { return (state = state * 1664525 + 1013904223) >> 24; }
  int jitter() { return scale * next() + scale; }
};

inline point operator+(point a, point b) { return {a.x + b.x * 3, a.y + b.y}; }

/// C++ leaves these open, and code that draws random numbers is full of them.
[[= sheen::stage]] inline probe draws(probe p) {
  generator random{p.u};
  SAME(random.next() - random.next());
  SAME((2 * random.next() - 1) * (3 * random.next() - 1));
  SAME(random.next() << 8 | random.next());
  SAME(random.jitter());
  SAME(braced(random.next(), random.next()).first);
  SAME((point{random.next(), 0} + point{random.next(), 0}).x);
  return p;
}

}  // namespace language_test::sequencing
