// A tuple's elements, laid out last first as in libstdc++, so that a tuple can be in a buffer.
#pragma once

#include <sheen/generator/library/swap.hpp>
#include <sheen/generator/library/three_way.hpp>

#include <type_traits>

namespace sheen::generator::library::detail {

template <class T> struct slot {
  T value;
};
template <class T>
  requires std::is_empty_v<T>
struct slot<T> {
  [[no_unique_address]] T value;
};

/// Marks the constructors that take one argument for each element.
struct by_element {};

template <class... T> struct cells {
  cells() = default;
  cells(by_element) {}
};

template <class Last> struct cells<Last> {
  [[no_unique_address]] slot<Last> head;

  cells() : head() {}
  template <class U> cells(by_element, U&& last) : head{static_cast<Last>(static_cast<U&&>(last))} {}
  template <class U> explicit cells(const cells<U>& other) : head{static_cast<Last>(other.head.value)} {}
  template <class U> explicit cells(cells<U>&& other) : cells(by_element{}, static_cast<U&&>(other.head.value)) {}
};

template <class First, class Second, class... Others> struct cells<First, Second, Others...> {
  [[no_unique_address]] cells<Second, Others...> tail;
  [[no_unique_address]] slot<First> head;

  cells() : tail(), head() {}
  template <class U, class... V> cells(by_element tag, U&& first, V&&... others)
      : tail(tag, static_cast<V&&>(others)...), head{static_cast<First>(static_cast<U&&>(first))} {}
  template <class... U> explicit cells(const cells<U...>& other)
      : tail(other.tail), head{static_cast<First>(other.head.value)} {}
  template <class U, class... V> explicit cells(cells<U, V...>&& other)
      : tail(static_cast<cells<V...>&&>(other.tail)), head{static_cast<First>(static_cast<U&&>(other.head.value))} {}
};

template <int I, class Cells> auto& cell(Cells& from) {
  if constexpr (I == 0)
    return from.head.value;
  else
    return detail::cell<I - 1>(from.tail);
}

template <class To, class First, class... Others> void move_cells(To& to, cells<First, Others...>& from) {
  to.head.value = static_cast<First&&>(from.head.value);
  if constexpr (sizeof...(Others) > 0) detail::move_cells(to.tail, from.tail);
}
template <class To> void move_cells(To&, cells<>&) {}

// These take the number of elements that are left.
template <int Count, class To, class From> void assign_cells(To& to, const From& from) {
  if constexpr (Count > 0) to.head.value = from.head.value;
  if constexpr (Count > 1) detail::assign_cells<Count - 1>(to.tail, from.tail);
}

template <int Count, class Cells> void swap_cells(Cells& a, Cells& b) {
  if constexpr (Count > 0) library::iter_swap(&a.head.value, &b.head.value);
  if constexpr (Count > 1) detail::swap_cells<Count - 1>(a.tail, b.tail);
}

template <int Count, class A, class B> bool equal_cells(const A& a, const B& b) {
  if constexpr (Count > 1)
    return a.head.value == b.head.value && detail::equal_cells<Count - 1>(a.tail, b.tail);
  else if constexpr (Count == 1)
    return a.head.value == b.head.value;
  else
    return true;
}

template <class Order, int Count, class A, class B> Order compare_cells(const A& a, const B& b) {
  if constexpr (Count > 1) {
    Order order = detail::three_way(a.head.value, b.head.value);
    return order == 0 ? detail::compare_cells<Order, Count - 1>(a.tail, b.tail) : order;
  } else if constexpr (Count == 1) {
    return detail::three_way(a.head.value, b.head.value);
  } else {
    return 0 <=> 0;
  }
}

}  // namespace sheen::generator::library::detail
