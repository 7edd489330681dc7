// What counts as a failed substitution, and what deduction accepts.
#pragma once

#include <array>
#include <concepts>
#include <tuple>
#include <utility>

#include "language/probe.hpp"

namespace language_test::substitution {

enum class scoped { only };
struct pinned {
  pinned() = default;
  pinned(const pinned&) = delete;
  pinned& operator=(const pinned&) = delete;
  int size() const { return 1; }
};
struct no_default {
  no_default() = delete;
};
struct only_explicit {
  explicit only_explicit(int) {}
};
void take(only_explicit);

template <class T> int operators(T value) {
  return requires { value++; } + 2 * requires { value < 0; } + 4 * requires { !value; } +
         8 * requires { value ? 1 : 2; } + 16 * requires { -value; } + 32 * requires { value && value; };
}
template <class To, class From> int conversions(From from) {
  return requires { To{from}; } + 2 *
           requires(To to)
  {
    to = from;
  };
}
template <class T> int copies(T& value) {
  return requires { T(value); } + 2 * requires { value = value; };
}
template <class T> bool has_default() {
  return requires { T(); };
}
template <class T> bool takes_braces(T value) {
  return requires { take({value}); };
}
template <class T> int members(T& value) {
  return requires { value.size; } + 2 * requires { T::size(); } + 4 * requires { value.size(); };
}
template <unsigned char N> int fits(int) { return 1; }
template <int N> int fits(long) { return 2; }

[[= sheen::stage]] inline probe validity(probe p) {
  SAME(operators(true)), SAME(operators(&p.a)), SAME(operators(scoped::only)), SAME(operators(p.x));
  SAME(conversions<int>(p.x)), SAME(conversions<int>(p.w)), SAME(conversions<long>(p.a));
  SAME(conversions<scoped>(1.5)), SAME(conversions<int>(scoped::only));
  SAME(conversions<bool>(&p.a)), SAME(conversions<int*>(0));
  pinned fixed;
  SAME(copies(fixed)), SAME(copies(p.a));
  SAME(has_default<no_default>()), SAME(has_default<pinned>());
  SAME(takes_braces(1));
  SAME(members(fixed));
  SAME(fits<300>(0)), SAME(fits<200>(0));
  return p;
}

template <auto Value> struct constant {};
template <int Value> int holds_int(constant<Value>) { return 1; }
template <int N> int holds_int(std::array<int, N>) { return 3; }
template <class T> int holds_int(T) { return 2; }

template <class T> int ordered(const T&) { return 1; }
template <class T, int N> int ordered(const T (&)[N]) { return 2; }
template <class T> int ordered(T, T) { return 3; }
template <class T, class U> int ordered(T, U) { return 4; }

template <class T> struct wrapped {
  T inside;
  int depth() const {
    if constexpr (requires { inside.depth(); }) {
      return 1 + inside.depth();
    } else {
      return 1;
    }
  }
};

template <class T> struct specialised {
  template <class U> int member(U);
  static const float weight;
};
template <class T> struct specialised<T*> {
  int size();
};
template <class T> template <class U> int specialised<T>::member(U) { return 1; }
template <> template <class U> int specialised<int>::member(U) { return 2; }
template <> template <> inline int specialised<char>::member(char) { return 3; }
template <class U> int specialised<U*>::size() { return sizeof(U); }
template <class T> const float specialised<T>::weight = 1;
template <> inline const float specialised<int>::weight = 2;

template <class T> int inherits_default(T, int extra = 3) { return extra; }
template <> inline int inherits_default(int, int extra) { return extra + 10; }

template <class... T> int sum(T... values) { return (values + ...); }
template <class... T> int nested(T... values) {
  return sum(sum(values...) * values...) + sum([&] { return values + (values * ...); }()...);
}

[[= sheen::stage]] inline probe deduction(probe p) {
  const int cells[2] = {};
  SAME(holds_int(constant<1>{})), SAME(holds_int(constant<1l>{}));
  SAME(holds_int(std::array<int, 2>{}));
  SAME(ordered(cells)), SAME(ordered(1, 1)), SAME(ordered(1, 1u));
  wrapped once{p.a};
  wrapped copied{once};
  SAME(copied.depth());
  SAME(std::tuple_size_v<decltype(std::tuple(std::pair(1, 2)))>);
  SAME(specialised<long>().member(1)), SAME(specialised<int>().member(1));
  SAME(specialised<char>().member('c')), SAME(specialised<char>().member(1));
  SAME(specialised<short*>().size());
  SAME(specialised<int>::weight), SAME(specialised<char>::weight);
  SAME(inherits_default(p.a)), SAME(inherits_default(p.x));
  SAME(nested(p.a, 2, 3));
  return p;
}

}  // namespace language_test::substitution
