// Stages inside a host function, whose local names hide those around it.
#pragma once

#include <array>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "language/compare.hpp"

namespace language_test::enclosing {

constexpr int scale = 1;
constexpr int shift = 1;
constexpr std::pair<int, std::array<int, 1>> nested{1, {1}};
using real = double;
struct point {
  int x;
};
inline int pick(long) { return 1; }

namespace other {
inline int pick(int) { return 2; }
enum class mode { scale = 7 };
}  // namespace other

template <int shift> std::string in_template() {
  using enum other::mode;
  constexpr auto stage = [][[= sheen::stage]](probe p) {
    SAME(int(scale) + shift);
    return p;
  };
  return differences_of<stage>("in_template");
}

template <class Real> struct nesting {
  template <int shift> std::string operator()(std::integral_constant<int, shift> /*tag*/) const {
    return [](auto name) {
      constexpr auto stage = [][[= sheen::stage]](probe p) {
        SAME(Real(p.a) / shift);
        return p;
      };
      return differences_of<stage>(name);
    }("nesting");
  }
};

inline std::string in_function() {
  constexpr int scale = 3;
  constexpr std::pair<int, std::array<int, 1>> nested{4, {5}};
  using real = float;
  using other::pick;
  {
    constexpr int shift = 6;
  }
  // None of these declares a name that is in scope below.
  auto pick_from = [](int shift, std::span<const point> all) { return all[shift]; };
  std::tuple<int, point, std::span<const point>> tuple;
  for (int shift = 0; shift < 2; ++shift) std::get<0>(tuple) += shift;
  if (const int shift = 2; shift > 0) {
  }
  constexpr auto stage = [][[= sheen::stage]](probe p) {
    SAME(point{p.a}.x);
    SAME(p.a * scale + shift);
    SAME(nested.first);
    SAME(real(p.a));
    SAME(pick(0l));
    return p;
  };
  return differences_of<stage>("in_function");
}

}  // namespace language_test::enclosing
