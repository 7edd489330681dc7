// The elements in `array<T>{1, 2, 3}`. A list takes braces from every other constructor, so where an integer converts
// to `T`, it has to tell an extent from an element itself.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include <sheen/detail/runtime/shape.hpp>
#include <sheen/error.hpp>

namespace sheen::detail {

template <class T> struct number_or_extent {
  template <extent Integer> number_or_extent(Integer given)
      : value(static_cast<T>(given)), integer(static_cast<long long>(given)), is_integer(true) {}

  template <class Other>
    requires(!extent<Other> && std::is_convertible_v<Other, T> &&
             !(std::is_integral_v<T> && std::is_floating_point_v<Other>))
  number_or_extent(const Other& given) : value(static_cast<T>(given)) {}

  template <class... Parts>
    requires(sizeof...(Parts) > 1 && std::is_constructible_v<T, Parts...>)
  number_or_extent(const Parts&... parts) : value(parts...) {}

  /// Throws `error` where a list of plain `T` would not compile.
  explicit operator T() const {
    if constexpr (std::is_integral_v<T>) {
      if (is_integer && static_cast<long long>(value) != integer)
        throw error("sheen: " + std::to_string(integer) + " does not fit the elements of this array");
    }
    return value;
  }

  T value;
  long long integer = 0;
  bool is_integer = false;
};

template <class T> using listed_element = std::conditional_t<std::is_convertible_v<int, T>, number_or_extent<T>, T>;

template <class Array, class Element> Array from_list(std::initializer_list<Element> values) {
  using type = Array::value_type;
  if constexpr (std::is_same_v<Element, type>) {
    return Array(std::span(values));
  } else {
    if (values.size() == 1 && values.begin()->is_integer) return Array(values.begin()->integer);
    Array made(values.size());
    const auto elements = made.edit();
    for (std::size_t at = 0; const Element& each : values) elements[at++] = each.operator type();
    return made;
  }
}

}  // namespace sheen::detail
