// Every overload of `swap`. Elements are swapped by an unqualified call, which finds a user's own `swap` as std does.
#pragma once

#include <cstddef>

namespace sheen::generator::library {

template <class T> void swap(T& a, T& b) {
  T old = static_cast<T&&>(a);
  a = static_cast<T&&>(b);
  b = static_cast<T&&>(old);
}

template <class T, std::size_t N> void swap(T (&a)[N], T (&b)[N]) {
  for (int i = 0; i < int(N); ++i) swap(a[i], b[i]);
}

// The containers swap element by element, which for references is not the same as swapping wholes.
template <class T, std::size_t N> struct array;
template <class A, class B> struct pair;
template <class... T> struct tuple;
template <class T, std::size_t N> void swap(array<T, N>& a, array<T, N>& b) { a.swap(b); }
template <class A, class B> void swap(pair<A, B>& a, pair<A, B>& b) { a.swap(b); }
template <class... T> void swap(tuple<T...>& a, tuple<T...>& b) { a.swap(b); }

template <class A, class B> void iter_swap(A a, B b) { swap(*a, *b); }

}  // namespace sheen::generator::library
