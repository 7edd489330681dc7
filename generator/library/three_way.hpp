// How the containers compare two elements: with `<=>` where they have it, and otherwise with `<`.
#pragma once

#include <compare>
#include <type_traits>

namespace sheen::generator::library::detail {

template <class A, class B> struct order_type {
  using type = std::weak_ordering;
};
template <class A, std::three_way_comparable_with<A> B> struct order_type<A, B> {
  using type = std::compare_three_way_result_t<A, B>;
};
template <class A, class B> using order_of = typename order_type<std::remove_cvref_t<A>, std::remove_cvref_t<B>>::type;

template <class A, class B> order_of<A, B> three_way(const A& a, const B& b) {
  if constexpr (std::three_way_comparable_with<A, B>)
    return a <=> b;
  else
    return (a < b ? -1 : b < a ? 1 : 0) <=> 0;
}

}  // namespace sheen::generator::library::detail
