// Constants that the host compiler laid out, and those whose initialisers are read.
#pragma once

#include <array>
#include <complex>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "language/probe.hpp"

namespace language_test::constants {

struct empty {};
struct padded {
  double weight;
  char unit;
};

constexpr std::tuple<char, double, short> mixed{1, 2.5, 3};
constexpr std::tuple<empty, int, empty> sparse{empty{}, 4, empty{}};
constexpr std::optional<padded> maybe[2] = {padded{1.5, 2}, {}};
constexpr std::complex<float> root{1, 2};

constexpr int table[3] = {1, 2, 3};
constexpr const int* middle = table + 1;
constexpr const int& last = table[2];
constexpr std::span<const int> view = table;
constexpr struct {
  const int* first;
  int count;
} slices[2] = {{table, 3}, {table + 2, 1}};

#pragma pack(push, 1)
struct packed {
  char tag;
  int value;
  short rest;
};
#pragma pack(pop)
constexpr packed unaligned[2] = {{1, 70000, 3}, {4, -5, 6}};

[[= sheen::stage]] inline probe laid_out(probe p) {
  const auto [small, real, count] = mixed;
  SAME(small + real * count);
  SAME(std::get<1>(sparse));
  SAME(maybe[p.n & 1] ? maybe[p.n & 1]->unit : 9);
  SAME(root.imag());
  SAME(*middle + last + view[p.n % 3]);
  SAME(middle == table + 1), SAME(view.data() == table);
  SAME(*slices[p.n & 1].first);
  packed copy = unaligned[p.n & 1];
  copy.value += p.a;
  SAME(copy.value + copy.rest + sizeof copy);
  return p;
}

const float first = 1.5f, row[] = {first, first * 2}, after = row[1] + 1;
static const double direct(2), braced{3};
float const elided[2][2] = {1, 2, 3};

struct filled {
  int cells[3];
  filled() {
    for (int next = 0; int& cell : cells) cell = ++next;
  }
  static const float gain;
  static float doubled() { return gain * 2; }
};
const filled at_start_up;

extern "C" {
inline int language_test_with_c_linkage(int value) { return value * table[1]; }
}

[[= sheen::stage]] inline probe read(probe p) {
  SAME(first + row[p.n & 1] + after);
  SAME(direct * braced);
  SAME(elided[1][p.n & 1]);
  SAME(at_start_up.cells[p.n % 3]);
  SAME(filled::doubled());
  SAME(language_test_with_c_linkage(p.a));
  const float third = 1.0f / 3;
  SAME(third);
  return p;
}

inline const float filled::gain = 2.5f;

constexpr int by_statement(int value) {
  if consteval {
    return value + 1;
  } else {
    return value + 2;
  }
}
constexpr int by_function(int value) { return value + (std::is_constant_evaluated() ? 1 : 2); }
constexpr int power(int base, int exponent) { return exponent == 0 ? 1 : base * power(base, exponent - 1); }

[[= sheen::stage]] inline probe evaluated(probe p) {
  constexpr int required = by_statement(0) * 10 + by_function(0);
  const int failed = by_statement(p.a) * 10 + by_function(0);
  int plain = by_statement(0) * 10 + by_function(0);
  SAME(required), SAME(failed), SAME(plain);
  SAME(by_statement(p.a)), SAME(by_function(p.a));
  SAME(p.a * power(2, 5));
  return p;
}

}  // namespace language_test::constants
