// The commonest functions, in a small file so that reading them is cheap.
#pragma once

#include <sheen/generator/library/default_comparisons.hpp>
#include <sheen/generator/library/initializer_list.hpp>

namespace sheen::generator::library {

template <class T> const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T, class Less> const T& min(const T& a, const T& b, Less less) { return less(b, a) ? b : a; }
template <class T, class Less> const T& max(const T& a, const T& b, Less less) { return less(a, b) ? b : a; }

template <class T> const T& clamp(const T& x, const T& low, const T& high) {
  return library::min(library::max(x, low), high);
}
template <class T, class Less> const T& clamp(const T& x, const T& low, const T& high, Less less) {
  return library::min(library::max(x, low, less), high, less);
}

template <class T, class Less> T min(initializer_list<T> list, Less less) {
  T best = list.first[0];
  for (int i = 1; i < list.count; ++i)
    if (less(list.first[i], best)) best = list.first[i];
  return best;
}
template <class T, class Less> T max(initializer_list<T> list, Less less) {
  T best = list.first[0];
  for (int i = 1; i < list.count; ++i)
    if (less(best, list.first[i])) best = list.first[i];
  return best;
}
template <class T> T min(initializer_list<T> list) { return library::min(list, detail::by_less{}); }
template <class T> T max(initializer_list<T> list) { return library::max(list, detail::by_less{}); }

}  // namespace sheen::generator::library
