// The access functions and comparisons of std::ranges. Like all its functions they are objects, as on the host, so that
// argument-dependent lookup cannot replace them.
#pragma once

#include <sheen/generator/library/functional.hpp>
#include <sheen/generator/library/iterator.hpp>
#include <sheen/generator/library/swap.hpp>

namespace sheen::generator::library {

namespace detail {

struct ranges_begin {
  template <class Range> auto operator()(Range&& range) const { return library::begin(range); }
};
struct ranges_end {
  template <class Range> auto operator()(Range&& range) const { return library::end(range); }
};
struct ranges_data {
  template <class Range> auto operator()(Range&& range) const { return library::data(range); }
};
struct ranges_size {
  template <class Range> constexpr auto operator()(const Range& range) const { return library::size(range); }
};
struct ranges_ssize {
  template <class Range> constexpr auto operator()(const Range& range) const { return library::ssize(range); }
};
struct ranges_empty {
  template <class Range> constexpr bool operator()(const Range& range) const { return library::empty(range); }
};
struct ranges_swap {
  template <class T> void operator()(T& a, T& b) const { swap(a, b); }
};

/// Compares two elements by their keys.
template <class Compare, class Key> struct by_keys {
  Compare compare;
  Key key;

  template <class A, class B> bool operator()(A&& a, B&& b) { return compare(key(a), key(b)); }
};

/// Tests an element by its key.
template <class Test, class Key> struct of_key {
  Test test;
  Key key;

  template <class T> bool operator()(T& element) { return test(key(element)); }
};

}  // namespace detail

namespace ranges {

inline constexpr detail::ranges_begin begin{};
inline constexpr detail::ranges_end end{};
inline constexpr detail::ranges_data data{};
inline constexpr detail::ranges_size size{};
inline constexpr detail::ranges_ssize ssize{};
inline constexpr detail::ranges_empty empty{};
inline constexpr detail::ranges_swap swap{};

struct less {
  template <class A, class B> auto operator()(const A& a, const B& b) const -> decltype(bool(a < b)) {
    return bool(a < b);
  }
};
struct greater {
  template <class A, class B> bool operator()(const A& a, const B& b) const { return bool(b < a); }
};

}  // namespace ranges
}  // namespace sheen::generator::library
