// The algorithms that move a range's elements about.
#pragma once

#include <sheen/generator/library/default_comparisons.hpp>
#include <sheen/generator/library/forward.hpp>
#include <sheen/generator/library/swap.hpp>

namespace sheen::generator::library {

template <class A, class B> B swap_ranges(A a, A a_last, B b) {
  for (; a != a_last; ++a, ++b) library::iter_swap(a, b);
  return b;
}

template <class In> void reverse(In first, In last) {
  for (; first != last && first != --last; ++first) library::iter_swap(first, last);
}

template <class In> In rotate(In first, In middle, In last) {
  library::reverse(first, middle);
  library::reverse(middle, last);
  library::reverse(first, last);
  return first + int(last - middle);
}

template <class In, class Test> In remove_if(In first, In last, Test test) {
  In out = first;
  for (; first != last; ++first) {
    if (test(*first)) continue;
    if (out != first) *out = library::move(*first);
    ++out;
  }
  return out;
}
template <class In, class T> In remove(In first, In last, const T& value) {
  return library::remove_if(first, last, [&](auto& element) { return element == value; });
}

template <class In, class Same> In unique(In first, In last, Same same) {
  if (first == last) return last;
  In kept = first;
  while (++first != last)
    if (!same(*kept, *first) && ++kept != first) *kept = library::move(*first);
  return ++kept;
}
template <class In> In unique(In first, In last) { return library::unique(first, last, detail::by_equality{}); }

/// Works inward from both ends, which gives the host's order.
template <class In, class Test> In partition(In first, In last, Test test) {
  for (; first != last; ++first) {
    if (test(*first)) continue;
    --last;
    while (first != last && !test(*last)) --last;
    if (first == last) break;
    library::iter_swap(first, last);
  }
  return first;
}

template <class In, class Less> bool next_permutation(In first, In last, Less less) {
  if (first == last) return false;
  In tail = last - 1;
  while (tail != first && !less(tail[-1], *tail)) --tail;
  if (tail != first) {
    In successor = last - 1;
    while (!less(tail[-1], *successor)) --successor;
    library::iter_swap(tail - 1, successor);
  }
  library::reverse(tail, last);
  return tail != first;
}
template <class In, class Less> bool prev_permutation(In first, In last, Less less) {
  return library::next_permutation(first, last, [&](auto& a, auto& b) { return bool(less(b, a)); });
}
template <class In> bool next_permutation(In first, In last) {
  return library::next_permutation(first, last, detail::by_less{});
}
template <class In> bool prev_permutation(In first, In last) {
  return library::prev_permutation(first, last, detail::by_less{});
}

}  // namespace sheen::generator::library
