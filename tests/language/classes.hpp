// Member functions, constructors, static members and inheritance.
#pragma once

#include "language/probe.hpp"

namespace language_test::classes {

class counter {
 public:
  static constexpr int limit = 50;
  static constexpr int steps[2] = {1, 10};
  static const int old_limit = 9;
  enum { capacity = 4 };
  using value_type = short;

  counter() = default;
  explicit counter(int start) : total(start), twice(total * 2) {}
  counter(int start, int bonus) : counter(start + bonus) { ++total; }
  counter(float) : twice{-1} {}

  static counter at_limit() { return counter(limit); }
  counter& add(int total) {
    this->total += total + later();
    return *this;
  }
  int get() const { return total; }
  int get() { return -total; }
  int kind() & { return 1; }
  int kind() && { return 2; }
  value_type outside(value_type by = limit) const;
  int by_value(this counter self) { return self.add(1).total; }
  friend int peek(const counter& at) { return at.twice; }

 private:
  static int later() { return capacity; }
  int total = 7;
  int twice = total + 1;
};

inline counter::value_type counter::outside(value_type by) const { return twice * by + steps[by & 1]; }

struct declared_order {
  int first, second, cells[3];
  declared_order(int& next) : cells{next++, 5}, second(next++), first(next++) {}
};

/// Counts how it came to be.
struct tracked {
  int history;
  tracked(int start = 1) : history(start) {}
  tracked(const tracked& from) : history(from.history * 10 + 2) {}
  tracked(tracked&& from) : history(from.history * 10 + 3) { from.history = 0; }
  tracked& operator=(const tracked& from) { return history = from.history * 10 + 4, *this; }
  tracked& operator=(tracked&& from) { return history = from.history * 10 + 5, *this; }
};

struct holder {
  tracked items[2];
};

inline tracked made(int start) { return tracked(start); }
inline const tracked made_constant() { return tracked(7); }
inline tracked named_result(int start) {
  tracked result(start);
  ++result.history;
  return result;
}
inline tracked passed(tracked value) { return value; }

[[= sheen::stage]] inline probe members(probe p) {
  counter plain, given(p.a), delegated{p.a, p.b}, converted = p.x;
  const counter& view = given;
  SAME(peek(plain)), SAME(peek(given)), SAME(peek(converted));
  SAME(delegated.get());
  SAME(view.get());
  SAME(given.add(1).add(p.b).get());
  SAME(given.kind() * 10 + counter().kind());
  SAME(view.outside() + view.outside(p.n));
  SAME(given.by_value() + view.get());
  SAME(counter::at_limit().get() + given.limit + counter::old_limit + view.capacity);
  SAME(given.add(1).at_limit().get());
  SAME((&view)->get());
  counter several[3] = {counter(1)};
  SAME(several[p.n % 3].get());
  int next = p.a;
  declared_order order(next);
  SAME(order.first * 100 + order.second * 10 + order.cells[p.n % 3]);
  return p;
}

[[= sheen::stage]] inline probe copies(probe p) {
  tracked first(p.n + 1);
  tracked copy = first, elided = tracked(made(p.n));
  SAME(copy.history), SAME(elided.history);
  SAME(passed(first).history);
  SAME(passed(made(1)).history);
  SAME((copy = first).history);
  SAME((copy = made_constant()).history);
  SAME(named_result(p.n).history);
  SAME((copy = 7).history);
  SAME((p.a > 0 ? first : made(1)).history);
  tracked moved = static_cast<tracked&&>(first);
  SAME(moved.history + first.history);
  holder one{{moved}};
  holder two = one;
  SAME(two.items[p.n & 1].history);
  two = holder();
  SAME(two.items[1].history);
  return p;
}

struct named {
  int id = 1;
  int describe() const { return id; }
  int scale(int by) const { return id * by; }
  static int family() { return 10; }
};

struct weighted {
  float weight;
  char unit = 'g';
  explicit weighted(float initial) : weight(initial) {}
  void grow() { weight += 1; }
};

struct empty {
  int nothing() const { return 0; }
};

struct parcel : empty, named, weighted {
  char in_tail_padding = 't';
  int id;
  parcel(int own, float initial) : named{own + 1}, weighted(initial), id(own) {}
  int describe() const { return named::describe() * 1000 + id + nothing(); }
  using named::scale;
  int scale(float) const { return -1; }
};

struct inheriting : weighted {
  using weighted::weighted;
  int extra = 6;
};

struct left : named {};
struct right : named {};
struct diamond : left, right {
  int both() const { return static_cast<const left&>(*this).id * 10 + static_cast<const right*>(this)->describe(); }
};

struct labelled : named {
  int label;
};

template <class Derived> struct doubling {
  int doubled() const { return 2 * static_cast<const Derived&>(*this).value(); }
  void reset() { static_cast<Derived*>(this)->held = 4; }
};

struct concrete : named, doubling<concrete> {
  int held;
  int value() const { return held + id; }
};

[[= sheen::stage]] inline probe inheritance(probe p) {
  parcel box(p.a, p.x);
  SAME(box.describe());
  SAME(box.named::describe() + box.named::id + parcel::family());
  SAME(box.scale(p.b) + box.scale(p.y));
  box.grow();
  weighted& part = box;
  SAME(part.weight);
  part = weighted(p.y);
  SAME(box.weight), SAME(box.in_tail_padding);
  named sliced = box;
  SAME(sliced.describe());
  SAME(static_cast<parcel&>(part).id);
  inheriting heir(p.x);
  SAME(heir.weight + heir.extra + heir.unit);
  SAME(labelled{{p.a}, p.b}.scale(2) + labelled{}.id + labelled{3, 4}.label);
  diamond twice{{{p.a}}, {{p.b}}};
  static_cast<right&>(twice).id += 1;
  SAME(twice.both());
  concrete thing{{}, {}, p.a};
  SAME(thing.doubled());
  thing.reset();
  SAME(thing.doubled() + sizeof box);
  return p;
}

}  // namespace language_test::classes
