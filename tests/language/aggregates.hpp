// Structs, arrays, constant tables, and the ways to initialise and take them apart.
#pragma once

#include <array>
#include <cstddef>
#include <tuple>
#include <utility>

#include "language/probe.hpp"

namespace language_test::aggregates {

struct pixel {
  std::uint8_t r, g, b;
};

struct padded {
  bool flag;
  double weight;
  pixel corners[2];
  struct {
    short low;
    std::int64_t high;
  } range;
  alignas(16) char tail;
};

struct settings {
  int width = 4;
  int height = width * 2;
  float scale{1.5f};
  pixel tint = {1, 2, 3};
};

inline pixel swapped(pixel from) {
  const std::uint8_t red = from.r;
  from.r = from.b;
  from.b = red;
  return from;
}

[[= sheen::stage]] inline probe structs(probe p) {
  padded one{p.a > 0, p.x, {{1, 2, 3}, {4}}, {-5, p.a}, 'z'};
  padded elided = {true, 2, 3, 4, 5, 6, 7, 8, 9};
  padded copy = one;
  one.corners[p.n & 1].g += p.a;
  SAME(one.corners[0].g * 256 + one.corners[1].g);
  SAME(copy.corners[1].g + copy.range.high + copy.tail + copy.flag);
  SAME(elided.corners[1].r + elided.range.low + elided.range.high);
  SAME((p.n > 3 ? one : elided).weight);
  SAME(swapped(one.corners[0]).r);
  SAME(one.corners[0].r);
  one.corners[0] = {one.corners[0].b, one.corners[0].r};
  SAME(one.corners[0].r * 100 + one.corners[0].g * 10 + one.corners[0].b);
  one = {};
  SAME(one.weight + one.tail);
  SAME(sizeof(padded) * 100 + alignof(padded) + sizeof one.corners + sizeof(padded::range));
  SAME(settings{}.height);
  SAME(settings{p.a}.height);
  SAME(settings{.height = p.b}.width);
  SAME(settings{.width = p.a, .tint{.g = 9}}.tint.r);
  SAME(settings(p.a, p.x).height);
  settings plain;
  SAME(plain.scale * plain.tint.b);
  return p;
}

constexpr int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
constexpr std::int8_t steps[2][4] = {{1, -1}, {-128, 127, 3}};
constexpr settings presets[2] = {{}, {.width = 7, .scale = -0.0f}};
constexpr auto squares = [] {
  std::array<std::uint16_t, 256> table{};
  for (int i = 0; i < 256; ++i) table[i] = i * i;
  return table;
}();
const int old_style = 12;

constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
consteval int bits_for(int n) { return n < 2 ? 0 : 1 + bits_for(n / 2); }
constexpr int six_factorial = factorial(6);

inline int sum_of(const int (&values)[8]) {
  int sum = 0;
  for (int value : values) sum = sum * 2 + value;
  return sum;
}

[[= sheen::stage]] inline probe arrays(probe p) {
  int local[8] = {p.a, p.b};
  int deduced[] = {1, p.a, 3};
  float grid[3][2]{{p.x}, {1, p.y}};
  local[p.n] += 5;
  local[local[7] & 1]++;
  SAME(sum_of(local));
  SAME(sum_of(primes));
  SAME(p.n[local]);
  SAME(sizeof deduced / sizeof deduced[0] + std::size(grid));
  SAME(grid[p.n % 3][p.n & 1]);
  SAME(steps[p.n / 4][p.n % 4]);
  SAME(presets[p.n & 1].scale);
  SAME(presets[p.n & 1].tint.b + presets[1].height);
  SAME(squares[p.u & 255]);
  constexpr int count = old_style / primes[1];
  const int also_constant = count + 1;
  static constexpr short weights[also_constant] = {1, -4, 6, -4, 1};
  static const float gains[] = {0.5f, 0.25f};
  char word[8] = "abc";
  SAME(weights[p.n % also_constant] * gains[p.n & 1]);
  SAME(word[p.n]);
  SAME(sizeof weights + six_factorial + bits_for(256));
  static_assert(count == 4);
  return p;
}

struct interval {
  int low, high;
  template <std::size_t I> int get() const { return I == 0 ? high - low : high + low; }
};

}  // namespace language_test::aggregates

template <> struct std::tuple_size<language_test::aggregates::interval> : std::integral_constant<std::size_t, 2> {};
template <std::size_t I> struct std::tuple_element<I, language_test::aggregates::interval> {
  using type = int;
};

namespace language_test::aggregates {

struct countdown {
  struct end_mark {};
  struct cursor {
    int at;
    int operator*() const { return at * at; }
    cursor& operator++() { return --at, *this; }
    bool operator!=(end_mark) const { return at > 0; }
  };
  int from;
  cursor begin() const { return {from}; }
  end_mark end() const { return {}; }
};

struct triple {
  int items[3];
};
inline const int* begin(const triple& of) { return of.items; }
inline const int* end(const triple& of) { return of.items + 3; }

[[= sheen::stage]] inline probe bindings_and_ranges(probe p) {
  pixel colour{std::uint8_t(p.a), 2, 3};
  auto [r, g, b] = colour;
  auto& [red, green, blue] = colour;
  r += 1, green = 20;
  SAME(r), SAME(g), SAME(red), SAME(colour.g + b + blue);
  int ends[2] = {p.a, p.b};
  auto [first, last] = ends;
  ends[0] = 0;
  SAME(first - last);
  const auto [width, sum] = interval{p.a, p.b};
  SAME(width * 1000 + sum);
  auto [alias, value] = std::pair<int&, float>(ends[1], p.x);
  alias = 9;
  SAME(ends[1] + value);
  int total = 0;
  pixel row[3] = {colour, {4, 5, 6}};
  for (pixel each : row) each.r = 0;
  for (auto& each : row) each.g += p.n;
  for (const auto& [x, y, z] : row) total = total * 3 + x + y - z;
  SAME(total);
  for (int i = 0; float each : {p.a, p.b, 3}) SAME(each * ++i);
  for (int square : countdown{p.n}) {
    if (square == 16) continue;
    if (square == 1) break;
    total += square;
  }
  for (auto&& item : triple{p.a, 1, p.b}) total = total * 2 + item;
  for (const auto& line : steps)
    for (int step : line) total += step;
  SAME(total);
  return p;
}

}  // namespace language_test::aggregates
