// Functions that call themselves on the device.
#pragma once

#include <span>

#include "language/probe.hpp"

namespace language_test::recursion {

inline int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
inline std::uint64_t divisor(std::uint64_t a, std::uint64_t b) { return b == 0 ? a : divisor(b, a % b); }
inline int ackermann(int m, int n) {
  if (m == 0) return n + 1;
  return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

inline bool is_odd(unsigned n);
inline bool is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
inline bool is_odd(unsigned n) { return n > 5 ? is_odd(n - 2) : n != 0 && is_even(n - 1); }

inline void sort(int* first, int* last) {
  if (last - first < 2) return;
  int* middle = first;
  for (int* at = first; at != last; ++at) {
    const int kept = *at;
    if (kept > last[-1]) continue;
    *at = *middle;
    *middle++ = kept;
  }
  sort(first, middle - 1);
  sort(middle, last);
}

/// It recurses in a loop, and keeps an array across the call.
inline int paths(int depth, int seed) {
  int weights[3] = {seed, seed + 1, 2};
  int sum = 0;
  for (int i = 0; i < 3 && depth > 0; ++i) {
    if (i == seed % 4) continue;
    weights[(i + 1) % 3] += paths(depth - 1, weights[i] % 5) % 7;
    sum += weights[i];
  }
  return sum + weights[depth % 3];
}

struct ray {
  float origin, direction;
};

struct link {
  int value;
  const link* next;
};

inline float trace(const ray& given, int depth, unsigned& random) {
  if (depth == 0) return given.origin;
  random = random * 1664525 + 1013904223;
  const ray scattered{given.origin + given.direction, float(random >> 28)};
  return given.direction + (0.5f * trace(scattered, depth - 1, random)) + scattered.origin;
}

inline int chain(int n, const link* rest) {
  const link own{n * n, rest};
  if (n > 0) return chain(n - 1, &own);
  int sum = 0;
  for (const link* at = &own; at; at = at->next) sum = sum * 3 + at->value;
  return sum;
}

inline const int& largest(std::span<const int> all) {
  if (all.size() == 1) return all[0];
  const int& left = largest(all.first(all.size() / 2));
  const int& right = largest(all.subspan(all.size() / 2));
  return left < right ? right : left;
}

inline ray halve(ray given, int n) {
  if (n == 0) return given;
  const ray inner = halve({given.direction, given.origin * 0.5f}, n - 1);
  return {inner.origin + given.origin, inner.direction};
}

[[= sheen::stage]] inline probe calls(probe p) {
  SAME(fibonacci(p.n + 2)), SAME(divisor(p.w, p.u)), SAME(ackermann(2, p.n & 3));
  SAME(is_even(p.u & 31)), SAME(is_odd(p.n)), SAME(paths(p.n & 3, p.a & 7));
  int numbers[7] = {p.a, p.b, 3, p.n, -p.a, 0, 50};
  SAME(&largest(numbers) - numbers);
  sort(numbers, numbers + 7);
  SAME(numbers[p.n % 7]);
  unsigned random = p.u;
  SAME(trace({p.x, p.y}, p.n, random)), SAME(random), SAME(chain(p.n, nullptr)), SAME(halve({p.x, p.y}, p.n).origin);
  const auto power = [](this auto self, int base, int n) -> int { return n == 0 ? 1 : base * self(base, n - 1); };
  SAME(power(3, p.n));
  return p;
}

inline int count_down(int n) { return n == 0 ? 0 : 1 + count_down(n - 1); }

[[ = sheen::stage, = sheen::recursion_depth(201) ]] inline probe deep(probe p) {
  SAME(count_down(p.a + 100)), SAME(count_down(200));
  return p;
}

}  // namespace language_test::recursion
