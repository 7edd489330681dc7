// Destructors with effects, and `goto`.
#pragma once

#include <array>

#include "language/probe.hpp"

namespace language_test::lifetimes {

/// Adds its mark to a record of the order in which things end.
struct marker {
  unsigned* order;
  int mark;
  marker(unsigned& to, int given) : order(&to), mark(given) {}
  marker(const marker& other) : order(other.order), mark(other.mark + 10) {}
  ~marker() { *order = *order * 31 + mark; }
  [[nodiscard]] int get() const { return mark; }
};

struct whole : marker {
  marker parts[2];
  explicit whole(unsigned& to) : marker(to, 1), parts{{to, 2}, {to, 3}} {}
  ~whole() { *order += 1000; }
};

inline int takes(marker given) { return given.mark += 5; }

inline marker named(unsigned& to, int mark) {
  marker made(to, mark);
  const marker other(to, 7);
  return made;
}

inline int leaves(unsigned& to, int n) {
  const marker outer(to, 1);
  for (int i = 0; i < 6; ++i) {
    const marker trip(to, 2 + i);
    if (i == n) continue;
    const marker late(to, 20);
    if (i + n == 7) break;
    if (i * n == 6) return int(to & 255);
  }
  if (n == 0) return marker(to, 9).get();
  const marker last(to, 4);
  return -1;
}

/// The host builds a large result in place, so a destructor can still write to it.
template <int Size> std::array<unsigned, Size> finished(unsigned first) {
  std::array<unsigned, Size> made{first};
  const marker last(made[0], 3);
  return made;
}

[[= sheen::stage]] inline probe destructors(probe p) {
  SAME(finished<4>(p.u)[0]), SAME(finished<5>(p.u)[0]), SAME(finished<9>(p.u)[0]);
  unsigned order = 0;
  {
    const whole one(order);
  }
  SAME(order);
  SAME(leaves(order, p.n)), SAME(order);
  SAME(marker(order, 1).get() + (p.n > 3 ? marker(order, 2).get() : 0) + (p.a > 0 && marker(order, 3).get()));
  SAME(order);
  {
    const marker& extended = marker(order, 4);
    SAME(takes(extended));
    marker(order, 6);
    named(order, 5);
    const marker kept = named(order, p.n);
    SAME(order);
  }
  SAME(order);
  if (const marker tested(order, p.n); tested.get() > 4) order += 1;
  for (int i = 0; i < marker(order, 2).get(); ++i) order ^= 64;
  SAME(order);
  return p;
}

inline int find(const int (&grid)[3][3], int wanted) {
  int row, column;
  for (row = 0; row < 3; ++row)
    for (column = 0; column < 3; ++column)
      if (grid[row][column] == wanted) goto found;
  return -1;
found:
  return (row * 3) + column;
}

inline int clean_up(unsigned& order, int n) {
  int status = 0;
  const marker first(order, 1);
  if (n == 1) goto second;
  int late;
  late = n * 2;
  {
    const marker inner(order, 2);
    if (n == 2) goto done;
    switch (late) {
      case 6: goto second;
      case 8: status = 4; break;
    }
  }
  status += 10;
second:
  late = 100;
  status += late;
  if (n < 3) goto done;
  status *= 3;
done:
  return status;
}

[[= sheen::stage]] inline probe jumps(probe p) {
  const int grid[3][3] = {{1, p.a, 3}, {4, 2, 6}, {p.n + 1, 7, 0}};
  unsigned order = 0;
  SAME(find(grid, p.n)), SAME(clean_up(order, p.n)), SAME(clean_up(order, 1)), SAME(order);
  return p;
}

}  // namespace language_test::lifetimes
