// The algorithms that compare two ranges.
#pragma once

#include <sheen/generator/library/default_comparisons.hpp>
#include <sheen/generator/library/pair.hpp>

#include <type_traits>

namespace sheen::generator::library {

template <class A, class B, class Same> pair<A, B> mismatch(A a, A a_last, B b, B b_last, Same same) {
  for (; a != a_last && b != b_last && same(*a, *b); ++a) ++b;
  return pair<A, B>(a, b);
}
/// The fourth argument ends the second range, or is a predicate.
template <class A, class B, class Fourth> pair<A, B> mismatch(A a, A a_last, B b, Fourth fourth) {
  if constexpr (std::is_same_v<B, Fourth>) {
    return library::mismatch(a, a_last, b, fourth, detail::by_equality{});
  } else {
    for (; a != a_last && fourth(*a, *b); ++a) ++b;
    return pair<A, B>(a, b);
  }
}
template <class A, class B> pair<A, B> mismatch(A a, A a_last, B b) {
  return library::mismatch(a, a_last, b, detail::by_equality{});
}

template <class A, class B, class Same> bool equal(A a, A a_last, B b, B b_last, Same same) {
  return int(a_last - a) == int(b_last - b) && library::mismatch(a, a_last, b, same).first == a_last;
}
template <class A, class B, class Fourth> bool equal(A a, A a_last, B b, Fourth fourth) {
  if constexpr (std::is_same_v<B, Fourth>)
    return library::equal(a, a_last, b, fourth, detail::by_equality{});
  else
    return library::mismatch(a, a_last, b, fourth).first == a_last;
}
template <class A, class B> bool equal(A a, A a_last, B b) { return library::mismatch(a, a_last, b).first == a_last; }

template <class A, class B, class Less> bool lexicographical_compare(A a, A a_last, B b, B b_last, Less less) {
  for (; a != a_last && b != b_last; ++a, ++b) {
    if (less(*a, *b)) return true;
    if (less(*b, *a)) return false;
  }
  return b != b_last;
}
template <class A, class B> bool lexicographical_compare(A a, A a_last, B b, B b_last) {
  return library::lexicographical_compare(a, a_last, b, b_last, detail::by_less{});
}

}  // namespace sheen::generator::library
