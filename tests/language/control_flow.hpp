// Branches, loops, switches and early exits.
#pragma once

#include <sheen/spirv.hpp>

#include "language/probe.hpp"

namespace language_test::control_flow {

inline bool count(int& calls, bool result) {
  calls = calls * 2 + 1;
  return result;
}

inline int sign_class(int value) {
  if (value < -50) return -2;
  if (value < 0)
    return -1;
  else if (value == 0)
    return 0;
  return value > 50 ? 2 : 1;
}

[[= sheen::stage]] inline probe branches(probe p) {
  int calls = 0;
  SAME(p.a > 0 && count(calls, p.b > 0));
  SAME(p.a > 0 || count(calls, p.b > 0) && count(calls, p.n > 3));
  SAME(calls);
  SAME(p.a != 0 && 100 / p.a > 3);
  SAME(p.a == 0 ? 0 : p.b % p.a);
  p.n & 1 ? void(calls += 5) : void();
  (p.n & 2 ? calls : p.a) += 10;
  SAME(calls * 1000 + p.a);
  SAME(sign_class(p.b));
  if (int rest = p.a % 3)
    SAME(rest);
  else
    SAME(rest - 9);
  if (int twice = 2 * p.a; twice > p.b) {
    SAME(twice);
  } else if (int more = twice + 30; more > p.b) [[unlikely]] {
    SAME(more + twice);
  }
  if (p.n > 2)
    if (p.n > 5)
      calls = 1;
    else
      calls = 2;
  SAME(calls);
  if (p.x < 0) return p;
  SAME(p.x);
  return p;
}

inline int first_pair(int product) {
  for (int i = 1; i < 10; ++i) {
    int j = i;
    while (true) {
      if (i * j == product) return i * 10 + j;
      if (++j == 10) break;
    }
  }
  return -1;
}

[[= sheen::stage]] inline probe loops(probe p) {
  int sum = 0;
  for (int i = 0, j = 9; i < j; ++i, j -= 2) sum += i * j;
  SAME(sum);
  for (int i = 0; i < p.n; ++i) {
    if (i == 2) continue;
    int fresh = 1;
    int table[2] = {};
    table[i & 1] += fresh += i;
    sum += table[0] - table[1];
    if (sum > 28) break;
  }
  SAME(sum);
  int left = p.n;
  do {
    if (left & 1) continue;
    sum += left;
  } while (left-- > 0);
  SAME(sum * 10 + left);
  do {
    if (p.a < 0) break;
    ++sum;
  } while (false);
  while (int digit = p.a % 10) p.a /= 10, sum += digit;
  SAME(sum);
  for (left = 0; int room = p.n - left; left += room > 3 ? 2 : 1) sum += room;
  SAME(sum);
  for (; left < 20 && count(sum, left != p.b); left += 3);
  SAME(sum + left);
  for (std::uint8_t wrapping = 250; wrapping != p.n; ++wrapping) ++sum;
  for (unsigned down = p.n; down-- > 0;) SAME(down);
  for (float t = 0; t < 1; t += 0.1f) ++sum;
  int previous = 0, current = 1;
  for (;;) {
    const int next = previous + current;
    if (next > p.b) break;
    previous = current, current = next;
  }
  SAME(previous * 1000 + current);
  SAME(first_pair(p.b));
  SAME(sum);
  return p;
}

inline int days(int month) {
  switch (month) {
    case 2: return 28;
    case 4:
    case 6: return 30;
    default: return 31;
  }
}

[[= sheen::stage]] inline probe switches(probe p) {
  int trace = 0;
  switch (p.n) {
    case 0: trace += 1; [[fallthrough]];
    case 1: trace += 10; break;
    default: trace += 100; [[fallthrough]];
    case 2 + 3: {
      if (p.a > 0) break;
      trace += 1000;
    }
      [[fallthrough]];
    case 7: trace += 10000;
  }
  SAME(trace);
  for (int i = 0; i < 6; ++i) {
    switch (int key = (i + p.n) % 5; key - 1) {
      case -1: continue;
      case 0:
        int late;
        late = key + i;
        trace += late;
        break;
      case 1:
        switch (i) {
          case 0: continue;
          case 1: break;
          default: trace ^= 5;
        }
        for (int j = 0; j < 9; ++j)
          if (++trace % 3 == 0) break;
        break;
    }
    trace *= 2;
  }
  SAME(trace);
  switch (std::int8_t(p.u)) {
    case -1: SAME(1); break;
    case -128: SAME(2); break;
  }
  switch (p.w) {
    case 0: SAME(3); break;
    case 0x1'0000'00FF: SAME(4); break;
    case 0xFF: SAME(5); break;
  }
  switch (trace++) {}
  switch (p.n)
  case 3:
    trace = 0;
  SAME(trace + days(p.n));
  return p;
}

[[= sheen::stage]] probe counters_with_steps_of_other_types(probe p) {
  constexpr float pace = 10;
  int trips = 0;
  for (std::size_t i = 0; i < unsigned(p.n); i += 2.0f) ++trips;
  SAME(trips);
  for (long i = 0; i < 1000; i += pace) ++trips;
  SAME(trips);
  for (unsigned long i = 0; i < std::uint16_t(p.u); i += 1000.5f) ++trips;
  SAME(trips);
  for (long i = 0; i < std::uint8_t(p.u); i += 2.5) ++trips;
  SAME(trips);
  for (long i = 0; i < std::uint8_t(p.u); i += std::int8_t(3)) ++trips;
  SAME(trips);
  for (std::size_t i = 9; i < 12u + p.n; i += -1) ++trips;
  SAME(trips);
  for (short i = 0; i < 10.5f + p.n; i += 3ul) ++trips;
  SAME(trips);
  return p;
}

[[= sheen::stage]] probe counters_that_wrap_around(probe p) {
  unsigned k = -3u, trips = 0;
  do k += 2, ++trips;
  while (k > 14);
  SAME(k + trips);
  for (unsigned i = -9u; i >= 100; i += 4) trips += p.u;
  SAME(trips);
  for (unsigned i = -5u;; i += 3) {
    if (i < 7) break;
    trips ^= i;
  }
  SAME(trips);
  return p;
}

template <int Depth> unsigned tree(unsigned x) { return tree<Depth - 1>(x) + tree<Depth - 1>(x + 1); }
template <> inline unsigned tree<0>(unsigned x) { return x * x; }

// Inlining each of these tiny functions would double the module at every level.
constexpr auto deep_tree = [][[= sheen::stage]](unsigned x) { return tree<16>(x); };
static_assert(sheen::spirv<deep_tree>.size() < 20000);

[[= sheen::stage]] probe tree_of_tiny_functions(probe p) {
  SAME(tree<9>(p.u));
  return p;
}

}  // namespace language_test::control_flow
