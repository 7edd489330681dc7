// Reflection shows the whole translation unit at once. A body sees only what was declared before it.
#pragma once

#include "language/probe.hpp"

namespace language_test::visibility {

constexpr int limit = 1;
inline int bucket(double) { return 1; }
inline int promised(double) { return 1; }
inline int promised(int);

template <class T> int promised(T*);

namespace other {
inline int bucket(int) { return 3; }
struct tag {};
}  // namespace other

struct factor {
  int value;
  friend factor operator*(const factor&, const factor&);
  friend factor operator*(int, const factor&);
  factor squared_twice() const { return 2 * (*this * *this); }
};
inline factor operator*(const factor& a, const factor& b) { return {a.value * b.value}; }
inline factor operator*(int a, const factor& b) { return {a * b.value + 1}; }

namespace nested {
inline int before() { return limit * 10 + bucket(0); }
constexpr int limit = 2;
inline int bucket(long) { return 4; }
inline int before_alias() { return other::bucket(0); }
namespace other = visibility;
inline int after() { return limit * 10 + bucket(0); }
}  // namespace nested

template <class T> int two_phase(T value) { return bucket(value); }
inline int bucket(const other::tag*) { return 5; }
template <class T> int found_late(T value) { return describe(value); }
namespace other {
inline int describe(tag) { return 6; }
}  // namespace other

inline int helper() { return 7; }
template <class T> struct dependent_base {
  int helper() const { return 8; }
  static constexpr int limit = 9;
};
template <class T> struct derived : dependent_base<T> {
  int unqualified() const { return helper() * 10 + limit; }
  int qualified() const { return this->helper() * 10 + derived::limit; }
};

template <class T> struct family {
  struct parent {
    int helper() const { return 13; }
  };
  struct child : parent {
    int unqualified() const { return helper(); }
  };
};

struct befriends {
  int value;
  friend befriends operator+(befriends, befriends);
  befriends twice() const { return *this + *this; }
};
inline befriends operator+(befriends a, befriends b) { return {a.value + b.value}; }

struct complete_class {
  int early() const { return bucket(0) * 100 + limit; }
  static int bucket(char) { return 10; }
  int limit = 11;
};

[[= sheen::stage]] inline probe declared_later(probe p) {
  SAME(bucket(p.a));
  SAME(promised(p.a)), SAME(promised(&p.a));
  SAME(nested::before()), SAME(nested::after()), SAME(nested::before_alias());
  SAME(two_phase(p.a));
  SAME(found_late(other::tag{}));
  SAME(derived<int>{}.unqualified()), SAME(derived<int>{}.qualified());
  SAME(family<int>::child{}.unqualified());
  SAME(factor{p.a}.squared_twice().value);
  SAME(befriends{p.a}.twice().value);
  SAME(complete_class{}.early());
  return p;
}

inline int bucket(int) { return 2; }
inline int promised(int) { return 2; }
template <class T> int promised(T*) { return 3; }

namespace directed {
inline int before() { return bucket(short(0)); }
using other::bucket;
inline int after() { return bucket(short(0)); }
}  // namespace directed

inline auto enclosing() {
  constexpr int limit = 12;
  return [] { return limit; };
}

[[= sheen::stage]] inline probe enclosed(probe p) {
  SAME(bucket(p.a));
  SAME(directed::before()), SAME(directed::after());
  SAME(enclosing()());
  return p;
}

}  // namespace language_test::visibility
