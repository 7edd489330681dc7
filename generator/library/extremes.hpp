// The least and greatest of a range. Of equals, the first is found, except for the greatest of `minmax_element`.
#pragma once

#include <sheen/generator/library/default_comparisons.hpp>
#include <sheen/generator/library/initializer_list.hpp>
#include <sheen/generator/library/pair.hpp>

namespace sheen::generator::library {

template <class In, class Less> In min_element(In first, In last, Less less) {
  In best = first;
  if (first != last)
    while (++first != last)
      if (less(*first, *best)) best = first;
  return best;
}
template <class In, class Less> In max_element(In first, In last, Less less) {
  In best = first;
  if (first != last)
    while (++first != last)
      if (less(*best, *first)) best = first;
  return best;
}

/// Takes elements two at a time, as the host does, which decides what a NaN hides.
template <class In, class Less> pair<In, In> minmax_element(In first, In last, Less less) {
  In least = first, greatest = first;
  for (bool opening = true; first != last; opening = false) {
    In low = first, high = first;
    if (++first != last) {
      if (less(*first, *low))
        low = first;
      else
        high = first;
      ++first;
    }
    bool lower = opening || less(*low, *least);
    if (lower) least = low;
    if (opening || (!(lower && low == high) && !less(*high, *greatest))) greatest = high;
  }
  return pair<In, In>(least, greatest);
}

template <class In> In min_element(In first, In last) { return library::min_element(first, last, detail::by_less{}); }
template <class In> In max_element(In first, In last) { return library::max_element(first, last, detail::by_less{}); }
template <class In> pair<In, In> minmax_element(In first, In last) {
  return library::minmax_element(first, last, detail::by_less{});
}

template <class T, class Less> pair<const T&, const T&> minmax(const T& a, const T& b, Less less) {
  bool reversed = bool(less(b, a));
  return pair<const T&, const T&>(reversed ? b : a, reversed ? a : b);
}
template <class T> pair<const T&, const T&> minmax(const T& a, const T& b) {
  return library::minmax(a, b, detail::by_less{});
}
template <class T, class Less> pair<T, T> minmax(initializer_list<T> list, Less less) {
  pair<const T*, const T*> found = library::minmax_element(list.begin(), list.end(), less);
  return pair<T, T>(*found.first, *found.second);
}
template <class T> pair<T, T> minmax(initializer_list<T> list) { return library::minmax(list, detail::by_less{}); }

}  // namespace sheen::generator::library
