// Comparisons of optionals, each by the elements' operator of the same name. An empty one is the least.
#pragma once

#include <sheen/generator/library/optional.hpp>

#include <optional>
#include <type_traits>

namespace sheen::generator::library {

namespace detail {

/// Neither an optional nor `nullopt`.
template <class T>
concept bare = !std::is_convertible_v<T, nullopt_t> && !std::is_convertible_v<T, std::nullopt_t> && !optional_like<T>;

}  // namespace detail

template <class A, class B> bool operator==(const optional<A>& a, const optional<B>& b) {
  return a.engaged && b.engaged ? bool(a.held == b.held) : a.engaged == b.engaged;
}
template <class A, detail::bare B> bool operator==(const optional<A>& a, const B& b) {
  return a.engaged && a.held == b;
}
template <detail::bare A, class B> bool operator==(const A& a, const optional<B>& b) {
  return b.engaged && a == b.held;
}

template <class A, class B> bool operator!=(const optional<A>& a, const optional<B>& b) {
  return a.engaged && b.engaged ? bool(a.held != b.held) : a.engaged != b.engaged;
}
template <class A, detail::bare B> bool operator!=(const optional<A>& a, const B& b) {
  return !a.engaged || a.held != b;
}
template <detail::bare A, class B> bool operator!=(const A& a, const optional<B>& b) {
  return !b.engaged || a != b.held;
}

template <class A, class B> bool operator<(const optional<A>& a, const optional<B>& b) {
  return a.engaged && b.engaged ? bool(a.held < b.held) : a.engaged < b.engaged;
}
template <class A, detail::bare B> bool operator<(const optional<A>& a, const B& b) { return !a.engaged || a.held < b; }
template <detail::bare A, class B> bool operator<(const A& a, const optional<B>& b) { return b.engaged && a < b.held; }

template <class A, class B> bool operator>(const optional<A>& a, const optional<B>& b) {
  return a.engaged && b.engaged ? bool(a.held > b.held) : a.engaged > b.engaged;
}
template <class A, detail::bare B> bool operator>(const optional<A>& a, const B& b) { return a.engaged && a.held > b; }
template <detail::bare A, class B> bool operator>(const A& a, const optional<B>& b) { return !b.engaged || a > b.held; }

template <class A, class B> bool operator<=(const optional<A>& a, const optional<B>& b) {
  return a.engaged && b.engaged ? bool(a.held <= b.held) : a.engaged <= b.engaged;
}
template <class A, detail::bare B> bool operator<=(const optional<A>& a, const B& b) {
  return !a.engaged || a.held <= b;
}
template <detail::bare A, class B> bool operator<=(const A& a, const optional<B>& b) {
  return b.engaged && a <= b.held;
}

template <class A, class B> bool operator>=(const optional<A>& a, const optional<B>& b) {
  return a.engaged && b.engaged ? bool(a.held >= b.held) : a.engaged >= b.engaged;
}
template <class A, detail::bare B> bool operator>=(const optional<A>& a, const B& b) {
  return a.engaged && a.held >= b;
}
template <detail::bare A, class B> bool operator>=(const A& a, const optional<B>& b) {
  return !b.engaged || a >= b.held;
}

}  // namespace sheen::generator::library
