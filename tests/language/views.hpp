// What code can find out about the iterators of a span, and about the sizes of views and closures.
#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <mdspan>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "language/probe.hpp"

namespace language_test::views {

inline int kind(const int*) { return 1; }
inline int kind(int*) { return 2; }
template <class In> int kind(In) { return 3; }

inline int owner(std::span<int>::iterator at) { return *at; }
inline int owner(std::span<int, 4>::iterator at) { return -*at; }
inline int owner(std::span<int>::const_iterator at) { return 1000 + *at; }

template <class In> struct cursor {
  In at;
  static constexpr bool is_raw = std::is_pointer_v<In>;
  typename std::iterator_traits<In>::value_type next() { return *at++; }
};

[[= sheen::stage]] inline probe iterators(probe p) {
  std::array<int, 4> items{p.a, p.b, p.n, 7};
  const std::span<int> all = items;
  const std::span<int, 4> four = items;
  const std::span<const int> fixed = items;
  SAME(kind(items.begin())), SAME(kind(all.data())), SAME(kind(all.begin())), SAME(kind(fixed.cend()));
  SAME(owner(all.begin())), SAME(owner(four.begin() + 1)), SAME(owner(2 + all.cbegin()));
  SAME(std::is_pointer_v<decltype(all.begin())>), SAME(std::contiguous_iterator<decltype(all.end())>);
  SAME(std::is_same_v<decltype(fixed.cbegin()), std::span<const int>::iterator>);
  SAME(std::is_same_v<decltype(all.rbegin()), std::span<int>::reverse_iterator>);
  cursor walker{fixed.begin()};
  SAME(walker.is_raw), SAME(walker.next()), SAME(walker.next());
  SAME(all.end() - all.cbegin()), SAME(all.begin() < all.cend()), SAME(all.begin() + p.n % 5 == all.cend());
  auto at = all.begin();
  at += 2U;
  std::advance(at, -1L);
  SAME(*(at + 2UL) + at[1]);
  SAME(all.rbegin()[p.n & 3]), SAME(*all.rend().base()), SAME((all.begin() <=> all.end()) < 0);
  SAME(std::span(all.begin() + 1, all.end()).size()), SAME(std::span<const int>(all.cbegin(), 2).back());
  return p;
}

[[= sheen::stage]] inline probe algorithms(probe p) {
  int items[5] = {p.a, p.b, p.n, 7, -3};
  const std::span<int> all = items;
  SAME(std::accumulate(all.begin(), all.end(), 0)), SAME(std::reduce(all.cbegin(), all.cend()));
  SAME(std::distance(all.begin(), std::max_element(all.begin(), all.end())));
  std::nth_element(all.begin(), std::next(all.begin(), 2), all.end());
  SAME(items[2]);
  std::partial_sum(all.begin(), all.end(), all.begin());
  sort(all.rbegin(), all.rend());
  SAME(*std::prev(all.end())), SAME(*std::ranges::find(all, items[1]));
  return p;
}

using grid = std::mdspan<int, std::extents<int, 2, 2>>;
using strip = std::mdspan<int, std::extents<short, std::dynamic_extent, 2>>;

struct holder {
  std::span<int, 3> row;
  int count;
  grid cells;
  char tag;
};

template <class T> constexpr auto bytes = sizeof(T);
template <class T> int measured(const T&) { return sizeof(T) * 100 + alignof(T); }

[[= sheen::stage]] inline probe sizes(probe p) {
  int items[4] = {p.a, p.b, p.n, 7};
  holder held[2] = {{std::span<int, 3>(items, 3), 11, grid(items), 'a'},
                    {std::span<int, 3>(items + 1, 3), 12, grid(items), 'b'}};
  SAME(sizeof(std::span<int, 3>)), SAME(sizeof(std::span<int>)), SAME(sizeof(grid)), SAME(sizeof(strip));
  SAME(sizeof(std::mdspan<int, std::dims<3>>)), SAME(sizeof(std::span<int, 3>[2])), SAME(sizeof held);
  SAME(bytes<grid>), SAME(measured(held[0].row)), SAME(measured(held[0]));
  held[0].count += p.a;
  holder copy = held[1];
  SAME(held[0].row.size()), SAME(held[0].count), SAME(copy.row.back()), SAME(copy.cells[1, p.n & 1]), SAME(copy.tag);
  const std::pair<std::span<int, 3>, int> both(copy.row, p.b);
  const std::optional<std::span<int, 3>> maybe = copy.row;
  SAME(both.first.size() + both.second), SAME(sizeof both), SAME(maybe->size()), SAME(sizeof maybe);
  return p;
}

template <class F> struct wrapper {
  F function;
  int extra;
  using result = decltype(function());
  static constexpr int arity = 0;
};
template <class F>
concept nullary = std::is_invocable_v<F>;
template <class F> constexpr bool is_stateless = std::is_empty_v<F>;

[[= sheen::stage]] inline probe closures(probe p) {
  int items[3] = {p.a, p.b, p.n};
  const std::span<int, 3> row = items;
  const char letter = 'x';
  const auto none = [] { return 1; };
  const auto listed = [letter, &p, row, half = short(p.a)] { return letter + p.b + row[1] + half; };
  SAME(bytes<decltype(none)>), SAME(bytes<decltype(listed)>), SAME(measured(listed)), SAME(sizeof none);
  SAME(is_stateless<decltype(none)>), SAME(is_stateless<decltype(listed)>);
  const wrapper<decltype(listed)> known{listed, 5};
  SAME(known.function() + known.extra), SAME(sizeof known);
  // The size of this one is not known, and nothing here depends on it.
  const auto implicit = [&] { return items[0] + p.b; };
  const wrapper<decltype(implicit)> unknown{implicit, 6};
  SAME(unknown.function() + unknown.extra + unknown.arity), SAME(nullary<decltype(implicit)>);
  return p;
}

}  // namespace language_test::views
