// Overloaded operators, comparisons, conversions and enumerations.
#pragma once

#include <compare>
#include <utility>

#include "language/probe.hpp"

namespace language_test::operators {

struct money {
  int cents;
  money(int amount = 0) : cents(amount) {}
  money operator-() const { return -cents; }
  money operator-(money other) const { return cents - other.cents; }
  money& operator+=(money other) { return cents += other.cents, *this; }
  money& operator++() { return *this += 100; }
  money operator++(int) { return std::exchange(cents, cents + 1); }
  bool operator!() const { return cents < 0; }
  int operator[](int digit) const { return cents >> digit & 1; }
  int operator[](int from, int count) const { return cents >> from & ((1 << count) - 1); }
  static int operator()(int a, int b) { return a - b; }
  friend money operator+(money a, money b) { return a += b; }
  friend money operator*(money, int);
};

inline money operator*(money a, int times) { return a.cents * times; }
inline money& operator<<(money& to, int digit) { return to = to * 10 + digit; }
inline bool operator&&(money a, money b) { return a.cents + b.cents > 0; }
constexpr int operator""_dozen(unsigned long long count) { return int(count) * 12; }
constexpr float operator""_dozen(long double count) { return float(count * 12); }

struct handle {
  money held;
  money* operator->() { return &held; }
  money& operator*() { return held; }
};

[[= sheen::stage]] inline probe overloaded(probe p) {
  money a = p.a, b(p.b);
  SAME((a + b * 3 - -a).cents);
  SAME((1 + a).cents);
  SAME((a - 2.9).cents);
  SAME((a++).cents), SAME((++a).cents);
  SAME(!a);
  SAME(a[p.n] + a[1, 3] + a(p.a, p.b));
  SAME(a.operator-(b).cents + operator*(a, 2).cents);
  int digit = 1;
  a << digit++ << digit++;
  SAME(a.cents);
  SAME(money(0) && ++b), SAME(b.cents);
  handle to{a};
  to->cents += 2_dozen;
  SAME(0.1_dozen);
  SAME((*to += 1).cents);
  return p;
}

struct version {
  std::int8_t major;
  int rest[2];
  auto operator<=>(const version&) const = default;
};

struct reading : version {
  float value;
  friend auto operator<=>(const reading&, const reading&) = default;
};

struct parity {
  int value;
  bool operator==(int other) const { return (value - other) % 2 == 0; }
  std::weak_ordering operator<=>(int other) const { return value / 2 <=> other / 2; }
};

template <class A, class B> int relations(const A& a, const B& b) {
  return (a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3 | (a == b) << 4 | (a != b) << 5;
}

[[= sheen::stage]] inline probe comparisons(probe p) {
  const version old{std::int8_t(p.n & 1), {p.n & 2, p.a}}, other{1, {2, p.b}};
  SAME(relations(old, other));
  SAME(relations(old, old));
  const float nan = p.y * 3e38f * 3e38f * 0;
  SAME(relations(reading{old, p.x}, reading{old, p.n > 5 ? nan : p.y}));
  SAME(relations(parity{p.a}, p.b));
  SAME(relations(p.b, parity{p.a}));
  SAME(p.a <=> p.b < 0);
  SAME((p.x <=> nan) == std::partial_ordering::unordered);
  return p;
}

struct ratio {
  int percent;
  operator float() const { return percent * 0.01f; }
  explicit operator bool() const { return percent > 50; }
  explicit operator int() const { return percent; }
};

struct slot {
  int held;
  operator int&() { return held; }
};

struct anything {
  template <class T> operator T() const { return T(sizeof(T)); }
};

struct to_money {
  operator money() const { return 77; }
};

[[= sheen::stage]] inline probe conversions(probe p) {
  const ratio part{p.a};
  SAME(part * 2);
  SAME(part + 0.5);
  SAME(-part);
  SAME(part < p.x);
  SAME(int(part));
  const int implicit = part;
  const bool copied = part, direct(part);
  SAME(implicit), SAME(copied), SAME(direct);
  SAME(part ? 1 : 2);
  SAME(!part || p.n > 6);
  SAME(p.n > 3 ? part : 1.0f);
  slot place{p.n};
  int& inside = place;
  inside ^= 1;
  const int table[8] = {5, 6, 7, 8};
  SAME(table[place] + (place << 1));
  const short two = anything{};
  const double eight = anything{};
  SAME(two + eight);
  SAME((money(p.a) + to_money{}).cents);
  return p;
}

enum colour { red, green = 5, blue };
enum { first = 3, second };
enum huge { big = 0x80000000 };
enum class access : std::uint8_t { none, read = 1, write = read << 1, all = 255 };
enum class trend : std::int8_t { down = -1, flat, up };

constexpr access operator|(access a, access b) { return access(std::to_underlying(a) | std::to_underlying(b)); }
inline colour& operator++(colour& value) { return value = value == red ? green : blue; }

[[= sheen::stage]] inline probe enumerations(probe p) {
  colour shade = p.a > 0 ? red : colour::green;
  SAME(shade + blue);
  SAME(int(++shade));
  SAME(big + p.a);
  SAME(-big);
  SAME(access(p.u) | access::write);
  SAME(access(p.u) < access::all);
  SAME(int(trend(p.n % 3 - 1)));
  SAME(trend(p.n % 3 - 1) < trend::flat);
  SAME(trend{} == trend::flat);
  switch (trend(p.n % 3 - 1)) {
    using enum trend;
    case down: SAME(1); break;
    case up: SAME(2); break;
    default: break;
  }
  SAME(p.a * second + first);
  return p;
}

}  // namespace language_test::operators
