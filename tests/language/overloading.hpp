// Overload resolution, default arguments and argument-dependent lookup.
#pragma once

#include <initializer_list>
#include <utility>

#include "language/probe.hpp"

namespace language_test::overloading {

enum plain { zero, one };
enum narrow : std::uint8_t { small };
struct base {};
struct middle : base {};
struct leaf : middle {};
struct from_int {
  from_int(int) {}
};

inline int rank(int) { return 1; }
inline int rank(unsigned) { return 2; }
inline int rank(long) { return 3; }
inline int rank(double) { return 4; }
inline int rank(std::uint8_t) { return 5; }
inline int rank(const base&) { return 6; }
inline int rank(const middle&) { return 7; }
inline int rank(const int*) { return 8; }

inline int category(int&) { return 1; }
inline int category(const int&) { return 2; }
inline int category(int&&) { return 3; }

inline int built_in_first(from_int) { return 1; }
inline int built_in_first(bool) { return 2; }

inline int generic(int) { return 1; }
template <class T> int generic(T) { return 2; }
template <class T> int generic(T*) { return 3; }
template <class T> int generic(const T*) { return 4; }

inline int listed(int) { return 1; }
inline int listed(std::initializer_list<int> list) { return 10 + int(list.size()); }

inline int guarded(int) { return 1; }
int guarded(double) = delete;

[[= sheen::stage]] inline probe ranking(probe p) {
  int a = p.a;
  const int fixed = p.b;
  int cells[2] = {};
  SAME(rank(short(a)));
  SAME(rank('c'));
  SAME(rank(a > 0));
  SAME(rank(p.x));
  SAME(rank(p.u));
  SAME(rank(std::uint8_t(a)));
  SAME(rank(+std::uint8_t(a)));
  SAME(rank(char32_t(a)));
  SAME(rank(one));
  SAME(rank(small));
  SAME(rank(leaf{}));
  SAME(rank(cells));
  SAME(rank(cells + 1 - cells));
  SAME(category(a));
  SAME(category(fixed));
  SAME(category(a + 0));
  SAME(category(++a));
  SAME(category(a++));
  SAME(category(p.x));
  SAME(category(std::move(a)));
  SAME(category(std::move(fixed)));
  SAME(category(p.n ? a : fixed));
  SAME(category(p.n ? a : 0));
  SAME(category((void(), a)));
  SAME(category(std::pair(1, 2).first));
  SAME(built_in_first(a));
  SAME(generic(a));
  SAME(generic(short(a)));
  SAME(generic<>(a));
  SAME(generic(cells));
  SAME(generic(&fixed));
  SAME(listed(a));
  SAME(listed({a}));
  SAME(listed({a, 2, 3}));
  SAME(guarded(short(a)));
  return p;
}

constexpr int offset = 3;
inline int scaled(int value, int factor = 2, int shift = offset) { return value * factor + shift; }
inline int declared_first(int value, int extra = 40);
inline int declared_first(int renamed, int more) { return renamed - more; }
template <class T> T defaulted(T value, T step = T(1.5)) { return value + step; }

namespace geometry {
struct size {
  int side;
  friend int hidden(size of) { return of.side + 1; }
};
enum class axis { x, y };
template <class T> struct box {
  T item;
  friend int hidden(const box&, int scale) { return scale * int(sizeof(T)); }
};
inline int area(size of) { return of.side * of.side; }
inline int area(axis along) { return 500 + int(along); }
inline int area(const size* of) { return -of->side; }
template <int N> int times(size of) { return N * of.side; }
template <class T> int unpack(const T&) { return 1; }
}  // namespace geometry

struct square : geometry::size {};
template <class T> struct wrapper {};
template <class T> int area(T) { return -1; }

[[= sheen::stage]] inline probe defaults_and_arguments(probe p) {
  const int offset = 100;
  SAME(scaled(p.a) + offset);
  SAME(scaled(p.a, p.x));
  SAME(declared_first(p.a));
  SAME(defaulted(p.a));
  SAME(defaulted(p.x));
  const geometry::size side{p.a};
  SAME(area(side));
  SAME((area)(side));
  SAME(overloading::area(side));
  SAME(area(&side));
  SAME(area(geometry::axis::y));
  SAME(area(square{side}));
  SAME(hidden(side));
  SAME(hidden(square{side}));
  SAME(hidden(geometry::box<double>{}, p.b));
  SAME(times<3>(side));
  SAME(unpack(wrapper<geometry::axis>{}));
  return p;
}

namespace far {
inline namespace versioned {
struct inner {};
}  // namespace versioned
struct base {};
template <class> struct family {};
inline int takes_base(base) { return 0; }
inline auto closure() {
  return [] {};
}
template <class T> int found(T, int) { return 1; }
}  // namespace far

struct enclosing : far::base {
  struct nested {};
};
template <template <class> class> struct of_family {};
template <class T> int found(T, long) { return 2; }

struct two_ways {
  int value;
  operator const int&() const { return value; }
  operator int() { return 5; }
};

struct explicit_copy {
  int way = 0;
  explicit_copy() = default;
  explicit explicit_copy(explicit_copy&) : way(1) {}
  explicit_copy(const explicit_copy&) : way(2) {}
  int constness() { return 1; }
  int constness() const { return 2; }
};
inline const explicit_copy constant_result() { return {}; }

/// Code from before C++20, whose `!=` keeps its `==` from being reversed.
struct old_equality {
  int value;
  bool operator==(const old_equality& other) { return value == other.value; }
  bool operator!=(const old_equality& other) { return value != other.value; }
};

inline int null_or_user(const int*) { return 1; }
inline int null_or_user(from_int) { return 2; }

using constant_int = const int;
inline int through_alias(constant_int value) { return category(value); }

[[= sheen::stage]] inline probe corners(probe p) {
  SAME(found(far::inner{}, 0));
  SAME(found(far::closure(), 0));
  SAME(found(far::takes_base, 0));
  SAME(found(of_family<far::family>{}, 0));
  SAME(found(enclosing{}, 0)), SAME(found(enclosing::nested{}, 0));
  two_ways source{p.a};
  const int& bound = source;
  source.value = 8;
  SAME(bound);
  explicit_copy original, copied = original, direct(original);
  SAME(copied.way), SAME(direct.way);
  using constant_class = const explicit_copy;
  SAME(constant_result().constness()), SAME(constant_class().constness());
  old_equality left{p.a}, right{1};
  SAME(left == right);
  SAME(null_or_user(0)), SAME(null_or_user(int(0))), SAME(null_or_user(+0)), SAME(null_or_user(true ? 0 : 0));
  SAME(through_alias(p.a));
  return p;
}

}  // namespace language_test::overloading
