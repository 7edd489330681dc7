// The algorithms that search a sorted range.
#pragma once

#include <sheen/generator/library/default_comparisons.hpp>
#include <sheen/generator/library/pair.hpp>

namespace sheen::generator::library {

template <class In, class Test> In partition_point(In first, In last, Test test) {
  for (int count = int(last - first); count > 0;) {
    int half = count >> 1;
    bool before = bool(test(first[half]));
    first += before ? half + 1 : 0;
    count = before ? count - half - 1 : half;
  }
  return first;
}

template <class In, class T, class Less> In lower_bound(In first, In last, const T& value, Less less) {
  return library::partition_point(first, last, [&](auto& element) { return bool(less(element, value)); });
}
template <class In, class T, class Less> In upper_bound(In first, In last, const T& value, Less less) {
  return library::partition_point(first, last, [&](auto& element) { return !less(value, element); });
}
template <class In, class T, class Less> pair<In, In> equal_range(In first, In last, const T& value, Less less) {
  return pair<In, In>(library::lower_bound(first, last, value, less), library::upper_bound(first, last, value, less));
}
template <class In, class T, class Less> bool binary_search(In first, In last, const T& value, Less less) {
  In found = library::lower_bound(first, last, value, less);
  return found != last && !less(value, *found);
}

template <class In, class T> In lower_bound(In first, In last, const T& value) {
  return library::lower_bound(first, last, value, detail::by_less{});
}
template <class In, class T> In upper_bound(In first, In last, const T& value) {
  return library::upper_bound(first, last, value, detail::by_less{});
}
template <class In, class T> pair<In, In> equal_range(In first, In last, const T& value) {
  return library::equal_range(first, last, value, detail::by_less{});
}
template <class In, class T> bool binary_search(In first, In last, const T& value) {
  return library::binary_search(first, last, value, detail::by_less{});
}

}  // namespace sheen::generator::library
