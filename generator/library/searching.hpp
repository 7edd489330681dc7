// The algorithms that read a range from its start.
#pragma once

#include <sheen/generator/library/default_comparisons.hpp>
#include <sheen/generator/library/pair.hpp>

#include <cstddef>

namespace sheen::generator::library {

template <class In, class Test> In find_if(In first, In last, Test test) {
  while (first != last && !test(*first)) ++first;
  return first;
}
template <class In, class Test> In find_if_not(In first, In last, Test test) {
  while (first != last && test(*first)) ++first;
  return first;
}
template <class In, class T> In find(In first, In last, const T& value) {
  while (first != last && !(*first == value)) ++first;
  return first;
}

template <class In, class Test> bool all_of(In first, In last, Test test) {
  return library::find_if_not(first, last, test) == last;
}
template <class In, class Test> bool any_of(In first, In last, Test test) {
  return library::find_if(first, last, test) != last;
}
template <class In, class Test> bool none_of(In first, In last, Test test) {
  return !library::any_of(first, last, test);
}

template <class In, class Test> std::ptrdiff_t count_if(In first, In last, Test test) {
  int found = 0;
  for (; first != last; ++first)
    if (test(*first)) ++found;
  return found;
}
template <class In, class T> std::ptrdiff_t count(In first, In last, const T& value) {
  int found = 0;
  for (; first != last; ++first)
    if (*first == value) ++found;
  return found;
}

template <class In, class Function> Function for_each(In first, In last, Function function) {
  for (; first != last; ++first) function(*first);
  return function;
}

template <class In, class Same> In adjacent_find(In first, In last, Same same) {
  if (first == last) return last;
  for (In next = first; ++next != last; first = next)
    if (same(*first, *next)) return first;
  return last;
}
template <class In> In adjacent_find(In first, In last) {
  return library::adjacent_find(first, last, detail::by_equality{});
}

template <class In, class Less> In is_sorted_until(In first, In last, Less less) {
  if (first == last) return last;
  In next = first;
  while (++next != last && !less(*next, *first)) first = next;
  return next;
}
template <class In> In is_sorted_until(In first, In last) {
  return library::is_sorted_until(first, last, detail::by_less{});
}
template <class In, class Less> bool is_sorted(In first, In last, Less less) {
  return library::is_sorted_until(first, last, less) == last;
}
template <class In> bool is_sorted(In first, In last) { return library::is_sorted_until(first, last) == last; }

}  // namespace sheen::generator::library
