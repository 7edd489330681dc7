// The functions that take a whole tuple or array apart.
#pragma once

#include <sheen/generator/library/get.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace sheen::generator::library {

namespace detail {

template <class Function, class Tuple, std::size_t... I>
decltype(auto) call_with(Function& function, Tuple&& from, std::index_sequence<I...>) {
  return function(library::get<I>(static_cast<Tuple&&>(from))...);
}

template <class T, std::size_t... I>
array<std::remove_cv_t<T>, sizeof...(I)> gather(T* elements, std::index_sequence<I...>) {
  return {{static_cast<T&&>(elements[int(I)])...}};
}

template <class Result, class A, class B, std::size_t... I, std::size_t... J>
Result join(A&& a, B&& b, std::index_sequence<I...>, std::index_sequence<J...>) {
  return Result(library::get<I>(static_cast<A&&>(a))..., library::get<J>(static_cast<B&&>(b))...);
}

template <class... A, class... B> tuple<A..., B...> joined(const tuple<A...>&, const tuple<B...>&);

}  // namespace detail

template <class Function, class... Arguments> decltype(auto) invoke(Function&& function, Arguments&&... arguments) {
  return function(static_cast<Arguments&&>(arguments)...);
}

template <class Function, class Tuple> decltype(auto) apply(Function&& function, Tuple&& from) {
  return detail::call_with(function, static_cast<Tuple&&>(from),
                           std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<Tuple>>>{});
}

template <class T, std::size_t N> array<std::remove_cv_t<T>, N> to_array(const T (&elements)[N]) {
  return detail::gather(elements, std::make_index_sequence<N>{});
}
template <class T, std::size_t N> array<std::remove_cv_t<T>, N> to_array(T (&&elements)[N]) {
  return detail::gather(elements, std::make_index_sequence<N>{});
}

template <class A, class B> decltype(detail::joined(std::declval<A>(), std::declval<B>())) tuple_cat(A&& a, B&& b) {
  return detail::join<decltype(detail::joined(a, b))>(
      static_cast<A&&>(a), static_cast<B&&>(b), std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<A>>>{},
      std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<B>>>{});
}

}  // namespace sheen::generator::library
