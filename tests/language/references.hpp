// References, and pointers whose target is known.
#pragma once

#include <utility>

#include "language/probe.hpp"

namespace language_test::references {

struct point {
  int x, y;
};

inline void exchange(int& a, int& b) { a ^= b, b ^= a, a ^= b; }
inline int add_then_read(int& to, const int& from) { return to += 1, from; }
inline int& larger(int& a, int& b) { return a < b ? b : a; }
inline int& coordinate(point& of, int axis) {
  if (axis == 0) return of.x;
  return of.y;
}
inline void transpose(point& to, const point& from) { to.x = from.y, to.y = from.x; }

struct tally {
  int& total;
  void add(int amount) const { total += amount; }
};

[[= sheen::stage]] inline probe aliases(probe p) {
  int a = p.a, b = p.b;
  exchange(a, b);
  SAME(a * 1000 + b);
  SAME(add_then_read(a, a));
  SAME(add_then_read(a, +a));
  larger(a, b) = 0;
  SAME(a * 1000 + b);
  int cells[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  int at = p.n;
  int& cell = cells[at];
  at = 0;
  cell = -cell;
  exchange(cells[p.n], cells[p.u & 7]);
  SAME(cells[p.n] * 10 + cells[at]);
  point where{p.a, p.b};
  coordinate(where, p.n & 1) += 7;
  transpose(where, where);
  SAME(where.x * 1000 + where.y);
  const long& converted = a;
  const int& same = a;
  int&& temporary = a + 1;
  int&& moved = std::move(a);
  a = 55;
  SAME(converted), SAME(same), SAME(++temporary), SAME(moved);
  const int& extended = point{p.b, 1}.x;
  int& chosen = p.n > 3 ? a : where.y;
  chosen += extended;
  SAME(a * 1000 + where.y);
  const tally counter{b};
  counter.add(3);
  tally(counter).add(4);
  SAME(b);
  return p;
}

constexpr int weights[6] = {1, 4, 6, 4, 1, 0};

inline int dot(const int* left, const int right[], int count) {
  int sum = 0;
  while (count--) sum += *left++ * *right++;
  return sum;
}

inline void split(int value, int* tens, int* ones = nullptr) {
  *tens = value / 10;
  if (ones) *ones = value % 10;
}

inline int* find(int* first, int* last, int value) {
  for (; first != last; ++first)
    if (*first == value) return first;
  return nullptr;
}

inline void advance(const int*& cursor) { cursor += 2; }

[[= sheen::stage]] inline probe pointers(probe p) {
  int values[8] = {p.a, p.b, 3, 4, 5, 6, 7, 8};
  int* at = values + p.n;
  int* const end = values + 8;
  SAME(*at);
  SAME(end - at);
  SAME(values - at);
  SAME(end[-1 - p.n]);
  SAME((at < end) + 2 * (at == values) + 4 * (at >= &values[4]));
  *at++ = 20;
  ++*--at;
  (*at)++;
  SAME(*(p.n + values));
  SAME(dot(values, weights, 5));
  SAME(dot(weights + 1, &values[p.n / 2], 3));
  split(p.a, &values[1], values);
  int tens;
  split(p.b, &tens);
  SAME(values[0] + values[1] * 10 + tens * 100);
  if (int* found = find(values, end, 5)) SAME(found - values);
  SAME(find(values, end, p.a) == nullptr);
  const int* cursor = weights;
  advance(cursor);
  SAME(*cursor + sizeof cursor);
  point path[3] = {{1, 2}, {p.a, p.b}, {5, 6}};
  for (point* each = path + 1; each < path + 3; ++each) each->x += (each - 1)->y + (*each).y;
  int* member = &path[p.n % 3].x;
  SAME(*member);
  int grid[2][3] = {{1, 2, 3}, {4, 5, p.a}};
  int (*row)[3] = grid + (p.n & 1);
  SAME((*row)[2] + **grid + *row[0]);
  return p;
}

struct scaled : point {
  scaled& operator*=(const int& by) { return x *= by, y *= by, *this; }
  int watch(int* changed) const {
    const int before = x;
    *changed += 2;
    return x - before;
  }
  int operator[](int axis) const { return (&x)[axis]; }
};

struct checked {
  int value;
  checked& operator=(const checked& from) {
    if (this != &from) value = from.value + 1;
    return *this;
  }
};

struct both : checked, point {};

inline void redirect(int& target, int& index) { index = 0, target = 50; }

[[= sheen::stage]] inline probe hidden_aliases(probe p) {
  scaled size{p.a, 3};
  size *= size.x;
  SAME(size[p.n & 1]);
  SAME(size.watch(&size.x));
  int cells[4] = {2, 1, 3, 0};
  redirect(cells[cells[0]], cells[0]);
  SAME(cells[0] + cells[2] * 10);
  checked pair[2] = {{1}, {5}};
  pair[p.n & 1] = pair[0];
  SAME(pair[0].value * 10 + pair[1].value);
  both whole{};
  const point* base = p.n > 3 ? &whole : static_cast<both*>(nullptr);
  SAME(base == nullptr);
  int* at = cells;
  const int* const& follows = at;
  ++at;
  SAME(*follows);
  for (int i = 0; i < 4; ++i) [&] { i += p.n & 1, p.a += i; }();
  SAME(p.a);
  return p;
}

}  // namespace language_test::references
