// The mirror of std::tuple, and the functions that make one.
#pragma once

#include <sheen/generator/library/pair.hpp>
#include <sheen/generator/library/tuple_cells.hpp>

#include <type_traits>

namespace sheen::generator::library {

template <class... T> struct tuple {
  detail::cells<T...> elements;

  template <class... U> static constexpr bool takes = [] {
    if constexpr (sizeof...(U) == sizeof...(T)) return sizeof...(T) > 0 && (std::is_constructible_v<T, U> && ...);
    return false;
  }();

  tuple() : elements() {}
  tuple(const tuple&) = default;
  tuple(tuple&&) = default;
  // This one takes braced arguments.
  tuple(const T&... values)
    requires(sizeof...(T) > 0)
      : elements(detail::by_element{}, values...) {}
  template <class... U>
    requires takes<U...>
  explicit(!(std::is_convertible_v<U, T> && ...)) tuple(U&&... values)
      : elements(detail::by_element{}, static_cast<U&&>(values)...) {}
  template <class... U>
    requires takes<const U&...>
  tuple(const tuple<U...>& other) : elements(other.elements) {}
  template <class U, class V>
    requires takes<const U&, const V&>
  tuple(const pair<U, V>& other) : elements(detail::by_element{}, other.first, other.second) {}
  template <class... U>
    requires takes<U...>
  tuple(tuple<U...>&& other) : elements(static_cast<detail::cells<U...>&&>(other.elements)) {}
  template <class U, class V>
    requires takes<U, V>
  tuple(pair<U, V>&& other)
      : elements(detail::by_element{}, static_cast<U&&>(other.first), static_cast<V&&>(other.second)) {}

  // Written out, because elements that are references are assigned through.
  tuple& operator=(const tuple& other) {
    detail::assign_cells<sizeof...(T)>(elements, other.elements);
    return *this;
  }
  template <class... U> tuple& operator=(const tuple<U...>& other) {
    detail::assign_cells<sizeof...(T)>(elements, other.elements);
    return *this;
  }
  template <class U, class V> tuple& operator=(const pair<U, V>& other) {
    elements.head.value = other.first;
    elements.tail.head.value = other.second;
    return *this;
  }
  template <class... U> tuple& operator=(tuple<U...>&& other) {
    detail::move_cells(elements, other.elements);
    return *this;
  }
  template <class U, class V> tuple& operator=(pair<U, V>&& other) {
    elements.head.value = static_cast<U&&>(other.first);
    elements.tail.head.value = static_cast<V&&>(other.second);
    return *this;
  }

  void swap(tuple& other) { detail::swap_cells<sizeof...(T)>(elements, other.elements); }

  template <class... U> bool operator==(const tuple<U...>& other) const {
    return detail::equal_cells<sizeof...(T)>(elements, other.elements);
  }
  template <class... U> auto operator<=>(const tuple<U...>& other) const {
    using order = std::common_comparison_category_t<detail::order_of<T, U>...>;
    return detail::compare_cells<order, sizeof...(T)>(elements, other.elements);
  }
};

namespace detail {
struct ignored {
  template <class T> const ignored& operator=(const T&) const { return *this; }
};
}  // namespace detail
inline constexpr detail::ignored ignore{};

template <class... T> tuple<std::decay_t<T>...> make_tuple(T&&... values) {
  return tuple<std::decay_t<T>...>(static_cast<T&&>(values)...);
}
template <class... T> tuple<T&...> tie(T&... places) { return tuple<T&...>(places...); }
template <class... T> tuple<T&&...> forward_as_tuple(T&&... values) {
  return tuple<T&&...>(static_cast<T&&>(values)...);
}

}  // namespace sheen::generator::library
