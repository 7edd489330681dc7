// `get`, and what else makes the mirrors tuple-like.
#pragma once

#include <sheen/generator/library/array.hpp>
#include <sheen/generator/library/complex.hpp>
#include <sheen/generator/library/pair.hpp>
#include <sheen/generator/library/tuple.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace sheen::generator::library {

namespace detail {

template <std::size_t I, class... T> struct nth_type {
  using type = T...[I];
};
template <std::size_t I, class... T> using nth = typename nth_type<I, T...>::type;

template <class Wanted, class... T> inline constexpr std::size_t position_of = [] {
  std::size_t position = 0;
  static_cast<void>(((std::is_same_v<Wanted, T> || (++position, false)) || ...));
  return position;
}();

template <std::size_t I, class A, class B> nth<I, A, B>& first_or_second(A& first, B& second) {
  if constexpr (I == 0)
    return first;
  else
    return second;
}

}  // namespace detail

template <std::size_t I, class T, std::size_t N> T& get(array<T, N>& from) { return from.elements[int(I)]; }
template <std::size_t I, class T, std::size_t N> const T& get(const array<T, N>& from) { return from.elements[int(I)]; }
template <std::size_t I, class T, std::size_t N> T&& get(array<T, N>&& from) {
  return static_cast<T&&>(from.elements[int(I)]);
}

template <std::size_t I, class A, class B> detail::nth<I, A, B>& get(pair<A, B>& from) {
  return detail::first_or_second<I>(from.first, from.second);
}
template <std::size_t I, class A, class B> const detail::nth<I, A, B>& get(const pair<A, B>& from) {
  return detail::first_or_second<I>(from.first, from.second);
}
template <std::size_t I, class A, class B> detail::nth<I, A, B>&& get(pair<A, B>&& from) {
  return static_cast<detail::nth<I, A, B>&&>(library::get<I>(from));
}

template <std::size_t I, class... T> detail::nth<I, T...>& get(tuple<T...>& from) {
  return detail::cell<I>(from.elements);
}
template <std::size_t I, class... T> const detail::nth<I, T...>& get(const tuple<T...>& from) {
  return detail::cell<I>(from.elements);
}
template <std::size_t I, class... T> detail::nth<I, T...>&& get(tuple<T...>&& from) {
  return static_cast<detail::nth<I, T...>&&>(detail::cell<I>(from.elements));
}

template <std::size_t I, class T> T& get(complex<T>& from) { return detail::first_or_second<I>(from.x, from.y); }
template <std::size_t I, class T> const T& get(const complex<T>& from) {
  return detail::first_or_second<I>(from.x, from.y);
}
template <std::size_t I, class T> T&& get(complex<T>&& from) { return static_cast<T&&>(library::get<I>(from)); }

template <class Wanted, class... T> Wanted& get(tuple<T...>& from) {
  return library::get<detail::position_of<Wanted, T...>>(from);
}
template <class Wanted, class... T> const Wanted& get(const tuple<T...>& from) {
  return library::get<detail::position_of<Wanted, T...>>(from);
}
template <class Wanted, class A, class B> Wanted& get(pair<A, B>& from) {
  return library::get<detail::position_of<Wanted, A, B>>(from);
}
template <class Wanted, class A, class B> const Wanted& get(const pair<A, B>& from) {
  return library::get<detail::position_of<Wanted, A, B>>(from);
}

}  // namespace sheen::generator::library

template <class T, std::size_t N> struct std::tuple_size<sheen::generator::library::array<T, N>>
    : std::integral_constant<std::size_t, N> {};
template <class A, class B> struct std::tuple_size<sheen::generator::library::pair<A, B>>
    : std::integral_constant<std::size_t, 2> {};
template <class... T> struct std::tuple_size<sheen::generator::library::tuple<T...>>
    : std::integral_constant<std::size_t, sizeof...(T)> {};
template <class T> struct std::tuple_size<sheen::generator::library::complex<T>>
    : std::integral_constant<std::size_t, 2> {};

template <std::size_t I, class T, std::size_t N> struct std::tuple_element<I, sheen::generator::library::array<T, N>>
    : std::type_identity<T> {};
template <std::size_t I, class A, class B> struct std::tuple_element<I, sheen::generator::library::pair<A, B>>
    : std::conditional<I == 0, A, B> {};
template <std::size_t I, class... T> struct std::tuple_element<I, sheen::generator::library::tuple<T...>>
    : sheen::generator::library::detail::nth_type<I, T...> {};
template <std::size_t I, class T> struct std::tuple_element<I, sheen::generator::library::complex<T>>
    : std::type_identity<T> {};
