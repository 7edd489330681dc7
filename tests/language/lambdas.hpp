// Local lambdas, and callables as parameters.
#pragma once

#include <functional>
#include <utility>

#include "language/probe.hpp"

namespace language_test::lambdas {

struct account {
  int balance;
  int by_pointer(int amount) {
    const auto add = [this](int more) { balance += more; };
    add(amount);
    return [&] { return doubled(); }();
  }
  int by_copy() {
    const auto old = [*this] { return balance; };
    balance = 0;
    return old();
  }
  int doubled() const { return 2 * balance; }
};

inline int constness(int&) { return 1; }
inline int constness(const int&) { return 2; }

[[= sheen::stage]] inline probe captures(probe p) {
  int a = p.a, b = p.b;
  int cells[2] = {a, b};
  int& alias = b;
  const auto by_value = [a, cells, alias] { return a + cells[1] + alias; };
  const auto by_reference = [&a, &alias] { return a + alias; };
  const auto mixed = [=, &b](int scale) { return a * scale + b; };
  const auto initialised = [a = a * 2, &other = a] { return a - other; };
  a += 7, b -= 3, cells[1] = 0;
  SAME(by_value()), SAME(by_reference()), SAME(mixed(3)), SAME(initialised());
  auto next = [a]() mutable { return a++; };
  next();
  auto fork = next;
  SAME(next()), SAME(next()), SAME(fork()), SAME(a);
  [&] { [&] { a += b; }(); }();
  [=]() mutable { [&] { a = 0; }(); }();
  SAME(a);
  SAME([=] { return constness(a); }() * 10 + [&] { return constness(a); }());
  constexpr int uncaptured = 4;
  SAME([](int value, int more = 2) -> short { return value * uncaptured + more; }(a));
  const int found = [&] {
    for (int i = 0; i < 8; ++i)
      if (i * i > b) return i;
    return -1;
  }();
  SAME(found);
  for (int i = 0; i < 2; ++i) SAME([i, by_value] { return by_value() * i; }());
  account mine{p.a};
  SAME(mine.by_pointer(p.b));
  SAME(mine.by_copy()), SAME(mine.balance);
  return p;
}

inline int negated(int value) { return -value; }
struct multiplier {
  int factor;
  int operator()(int value) const { return value * factor; }
};
constexpr auto cubed = [](auto value) { return value * value * value; };

template <class F> auto apply_twice(F function, int value) { return function(function(value)); }
template <class F> void repeat(int count, F&& action) {
  for (int i = 0; i < count; ++i) std::forward<F>(action)(i);
}
template <int (*Function)(int)> int through_template(int value) { return Function(value); }
inline int through_pointer(int (*function)(int), int value) { return function(value); }
template <class... F> struct overloaded : F... {
  using F::operator()...;
};
inline auto adder(int amount) {
  return [amount](int value) { return value + amount; };
}
template <class F> struct boxed {
  F function;
};
template <class F> boxed<F> box(F function) { return {function}; }
inline auto twice_boxed_adder(int amount) {
  return box(box([=](int value) { return value + amount; }));
}
template <class F, class G> auto compose(F outer, G inner) {
  return [=](auto value) { return outer(inner(value)); };
}

[[= sheen::stage]] inline probe callables(probe p) {
  SAME(apply_twice([&](int value) { return value * p.n + 1; }, p.a));
  SAME(apply_twice(multiplier{p.b}, p.a));
  SAME(apply_twice(negated, p.a));
  SAME(apply_twice(std::negate<>{}, p.a));
  SAME(apply_twice(adder(p.b), p.a));
  SAME(apply_twice(twice_boxed_adder(p.b).function.function, p.a));
  SAME(through_template<negated>(p.a));
  SAME(through_pointer([](int value) { return value * 3; }, p.a));
  SAME(through_pointer(p.n > 3 ? negated : through_template<negated>, p.a));
  const auto pointer = +[](int value) { return value - 1; };
  SAME(pointer(p.a));
  const overloaded either{[&](int value) { return value + p.n; }, [](auto value) { return -value; }};
  SAME(either(p.a)), SAME(either(p.x));
  SAME(compose(adder(1), multiplier{3})(p.a));
  SAME(cubed(p.a)), SAME(cubed(p.x));
  auto sum = [total = 0](int value) mutable { return total += value; };
  repeat(p.n, sum);
  apply_twice(sum, 50);
  SAME(sum(0));
  const auto size = []<class T>(T) { return sizeof(T); };
  SAME(size(p.w) + size('c'));
  SAME([](auto... values) { return (values + ...); }(p.a, p.x, 1));
  const auto pick = [&](bool first) -> int& { return first ? p.a : p.b; };
  pick(p.n > 3) = 0;
  SAME(p.a - p.b);
  return p;
}

}  // namespace language_test::lambdas
