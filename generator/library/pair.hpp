// The mirror of std::pair.
#pragma once

#include <sheen/generator/library/swap.hpp>
#include <sheen/generator/library/three_way.hpp>

#include <type_traits>

namespace sheen::generator::library {

template <class A, class B> struct pair {
  using first_type = A;
  using second_type = B;

  A first;
  B second;

  pair() : first(), second() {}
  // Braced arguments take the default types.
  template <class U = A, class V = B>
    requires(std::is_constructible_v<A, U> && std::is_constructible_v<B, V>)
  explicit(!std::is_convertible_v<U, A> || !std::is_convertible_v<V, B>) pair(U&& a, V&& b)
      : first(static_cast<U&&>(a)), second(static_cast<V&&>(b)) {}
  template <class U, class V>
    requires(std::is_constructible_v<A, const U&> && std::is_constructible_v<B, const V&>)
  explicit(!std::is_convertible_v<const U&, A> || !std::is_convertible_v<const V&, B>) pair(const pair<U, V>& other)
      : first(other.first), second(other.second) {}
  template <class U, class V>
    requires(std::is_constructible_v<A, U> && std::is_constructible_v<B, V>)
  explicit(!std::is_convertible_v<U, A> || !std::is_convertible_v<V, B>) pair(pair<U, V>&& other)
      : first(static_cast<U&&>(other.first)), second(static_cast<V&&>(other.second)) {}
  pair(const pair&) = default;
  pair(pair&&) = default;

  // Written out, because members that are references are assigned through.
  pair& operator=(const pair& other) { return assign(other); }
  template <class U, class V> pair& operator=(const pair<U, V>& other) { return assign(other); }
  template <class U, class V> pair& operator=(pair<U, V>&& other) {
    first = static_cast<U&&>(other.first);
    second = static_cast<V&&>(other.second);
    return *this;
  }
  template <class Other> pair& assign(const Other& other) {
    first = other.first;
    second = other.second;
    return *this;
  }

  void swap(pair& other) {
    library::iter_swap(&first, &other.first);
    library::iter_swap(&second, &other.second);
  }

  template <class U, class V> bool operator==(const pair<U, V>& other) const {
    return first == other.first && second == other.second;
  }
  template <class U, class V>
  std::common_comparison_category_t<detail::order_of<A, U>, detail::order_of<B, V>> operator<=>(
      const pair<U, V>& other) const {
    if (auto order = detail::three_way(first, other.first); !(order == 0)) return order;
    return detail::three_way(second, other.second);
  }
};

template <class A, class B> pair<std::decay_t<A>, std::decay_t<B>> make_pair(A&& a, B&& b) {
  return pair<std::decay_t<A>, std::decay_t<B>>(static_cast<A&&>(a), static_cast<B&&>(b));
}

}  // namespace sheen::generator::library
