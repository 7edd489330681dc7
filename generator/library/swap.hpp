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

template <class A, class B> void iter_swap(A a, B b) { swap(*a, *b); }

}  // namespace sheen::generator::library
