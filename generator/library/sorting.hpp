// Sorting without recursion. C++ leaves the order of equal elements open, but a stage must give the host's result,
// so the pivots, the cut-offs and the fall back to a heap are those that libstdc++ chooses.
#pragma once

#include <sheen/generator/library/heap.hpp>
#include <sheen/generator/library/instructions.hpp>
#include <sheen/generator/library/rearranging.hpp>
#include <sheen/generator/library/reverse_iterator.hpp>
#include <sheen/generator/library/swap.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T, class Less> void insertion_sort(T* items, int count, Less& less) {
  for (int i = 1; i < count; ++i) {
    T value = library::move(items[i]);
    int hole = i;
    for (; hole > 0 && less(value, items[hole - 1]); --hole) items[hole] = library::move(items[hole - 1]);
    items[hole] = library::move(value);
  }
}

/// A part that is still to be sorted, and how many more times it may be split.
struct unsorted {
  int first, last, splits;
};

inline unsorted all_unsorted(int count) { return {0, count, 2 * highest_bit(std::uint32_t(count))}; }

/// Partitions around a median of three, and gives the start of the upper part.
template <class T, class Less> int split(T* items, unsorted part, Less& less) {
  int a = part.first + 1, b = part.first + (part.last - part.first) / 2, c = part.last - 1;
  bool rising = bool(less(items[a], items[b]));
  int lower = rising ? a : b, upper = rising ? b : a;
  int median = less(items[upper], items[c]) ? upper : less(items[lower], items[c]) ? c : lower;
  library::iter_swap(items + part.first, items + median);
  for (;; ++a, --c) {
    while (less(items[a], items[part.first])) ++a;
    while (less(items[part.first], items[c])) --c;
    if (a >= c) return a;
    library::iter_swap(items + a, items + c);
  }
}

template <class T, class Less> void sort_roughly(T* items, int count, Less& less) {
  // The longer part waits, so each entry stands for a halving.
  unsorted waiting[28];
  waiting[0] = all_unsorted(count);
  for (int waits = 1; waits > 0;) {
    unsorted part = waiting[--waits];
    while (part.last - part.first > 16 && part.splits > 0) {
      int cut = detail::split(items, part, less);
      unsorted lower{part.first, cut, part.splits - 1}, upper{cut, part.last, part.splits - 1};
      bool lower_is_longer = cut - part.first > part.last - cut;
      waiting[waits++] = lower_is_longer ? lower : upper;
      part = lower_is_longer ? upper : lower;
    }
    if (part.last - part.first > 16)
      library::partial_sort(items + part.first, items + part.last, items + part.last, less);
  }
}

}  // namespace detail

template <detail::contiguous In, class Less> void sort(In first, In last, Less less) {
  auto* items = detail::unwrap(first);
  int count = int(last - first);
  if (count > 16) detail::sort_roughly(items, count, less);
  detail::insertion_sort(items, count, less);
}

/// Takes quadratic time, having no memory to merge into.
template <detail::contiguous In, class Less> void stable_sort(In first, In last, Less less) {
  detail::insertion_sort(detail::unwrap(first), int(last - first), less);
}

template <detail::contiguous In, class Less> void nth_element(In first, In nth, In last, Less less) {
  if (nth == last) return;
  auto* items = detail::unwrap(first);
  int wanted = int(nth - first);
  detail::unsorted part = detail::all_unsorted(int(last - first));
  for (; part.last - part.first > 3 && part.splits > 0; --part.splits) {
    int cut = detail::split(items, part, less);
    if (cut <= wanted)
      part.first = cut;
    else
      part.last = cut;
  }
  if (part.last - part.first > 3) {
    detail::select_least(items + part.first, items + wanted + 1, items + part.last, less);
    library::iter_swap(items + part.first, items + wanted);
  } else {
    detail::insertion_sort(items + part.first, part.last - part.first, less);
  }
}

template <class In, class Less> void sort(reverse_iterator<In> first, reverse_iterator<In> last, Less less) {
  library::reverse(last.current, first.current);
  library::sort(last.current, first.current, less);
  library::reverse(last.current, first.current);
}

template <class In> void sort(In first, In last) { library::sort(first, last, detail::by_less{}); }
template <detail::contiguous In> void stable_sort(In first, In last) {
  library::stable_sort(first, last, detail::by_less{});
}
template <detail::contiguous In> void nth_element(In first, In nth, In last) {
  library::nth_element(first, nth, last, detail::by_less{});
}

}  // namespace sheen::generator::library
