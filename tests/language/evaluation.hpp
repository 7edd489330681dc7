// Where `if consteval` is true, and the order in which globals are initialised.
#pragma once

#include <array>
#include <initializer_list>
#include <type_traits>

#include "language/probe.hpp"

namespace language_test::evaluation {

constexpr int asked(int value = 0) { return value + (std::is_constant_evaluated() ? 100 : 0); }
constexpr int through(const int* value) { return asked(*value); }
inline int not_constexpr(int value) { return asked(value); }
constexpr int summed(int n) { return n == 0 ? asked() : n + summed(n - 1); }
constexpr int checked_sum(int n) { return n < 0 ? throw 1 : n == 0 ? 0 : n + checked_sum(n - 1); }
consteval int immediate(int value) { return asked(value); }
constexpr int with_local(int n) {
  const int inner = asked(1);
  return n == 0 ? inner + asked() : with_local(n - 1);
}
constexpr int either(int value) {
  if !consteval {
    return value;
  } else {
    return immediate(value);
  }
}

struct stamped {
  int value;
  constexpr stamped() : value(asked()) {}
  consteval explicit stamped(int start) : value(asked(start)) {}
};
struct referring {
  const int& value;
};
constexpr int table[2] = {1, 2};

[[= sheen::stage]] inline probe locals(probe p) {
  const int integer = asked(1), chained = asked(integer), pointed = through(table + 1);
  const int varying = asked(p.a), called = not_constexpr(1), after = asked(called);
  const float real = asked(1);
  static const float kept = asked(1);
  const int cells[5] = {1, asked(2), 3, 4, 5};
  const stamped object;
  SAME(integer), SAME(chained), SAME(pointed), SAME(varying), SAME(called), SAME(after);
  SAME(real), SAME(kept), SAME(cells[p.n % 5]), SAME(object.value);
  SAME(std::array<int, asked(1)>().size()), SAME(sizeof(char[asked(2)]));
  SAME([&] { return integer + varying; }());
  const int abandoned = std::is_constant_evaluated() ? p.a : 1, completed = std::is_constant_evaluated() ? 2 : p.a;
  SAME(abandoned), SAME(completed);
  return p;
}

[[= sheen::stage]] inline probe calls(probe p) {
  constexpr int required = summed(3);
  const int tried = summed(3);
  SAME(required), SAME(tried), SAME(summed(3)), SAME(with_local(2)), SAME(checked_sum(4));
  SAME(immediate(1)), SAME(stamped(2).value), SAME(either(p.a));
  SAME([](int value) consteval { return asked(value); }(3));
  return p;
}

[[= sheen::stage]] inline probe temporaries(probe p) {
  const int& bound = asked(1);
  const stamped& object = stamped();
  const int& varying = asked(p.a);
  const referring inside{asked(2)};
  const std::initializer_list<int> list = {asked(3)};
  const auto [copied] = stamped();
  SAME(bound), SAME(object.value), SAME(varying), SAME(inside.value), SAME(*list.begin()), SAME(copied);
  for (const int each : {asked(4), 5}) SAME(each);
  for (const int each : {asked(4), p.a}) SAME(each);
  return p;
}

const float constant_real = asked(1);
const float dynamic_real = not_constexpr(1);
const int dynamic_integer = not_constexpr(2);
const stamped constant_object;

inline float three() { return 3; }
extern const float later_constant, later_dynamic;
const float early_dynamic = three();
inline float scaled() { return early_dynamic * later_constant; }
const float from_both = scaled();
const float& alias = later_dynamic;
const float later_constant = 2.5f;
const float later_dynamic = three();
const float through_alias = alias + 1;
template <class T> const T unordered_constant = 1.5;
template <class T> const T unordered_dynamic = three() * later_constant;
const float from_template = unordered_constant<float> * three();

[[= sheen::stage]] inline probe globals(probe p) {
  SAME(constant_real), SAME(dynamic_real), SAME(dynamic_integer), SAME(constant_object.value);
  SAME(from_both), SAME(alias), SAME(through_alias), SAME(from_template), SAME(unordered_dynamic<float>);
  return p;
}

}  // namespace language_test::evaluation
