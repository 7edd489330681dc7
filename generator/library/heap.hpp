// Binary heaps. Equal elements end where libstdc++ puts them.
#pragma once

#include <sheen/generator/library/default_comparisons.hpp>
#include <sheen/generator/library/forward.hpp>

namespace sheen::generator::library {

namespace detail {

template <class T, class Less> void lift(T* heap, int hole, int top, T& value, Less& less) {
  for (; hole > top && less(heap[(hole - 1) >> 1], value); hole = (hole - 1) >> 1)
    heap[hole] = library::move(heap[(hole - 1) >> 1]);
  heap[hole] = library::move(value);
}

/// Sinks a hole to a leaf, and lifts the value from there.
template <class T, class Less> void refill(T* heap, int top, int count, T value, Less& less) {
  int hole = top;
  for (int child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
    if (child + 1 < count && !less(heap[child + 1], heap[child])) ++child;
    heap[hole] = library::move(heap[child]);
    hole = child;
  }
  detail::lift(heap, hole, top, value, less);
}

/// Exchanges the top for an element outside the heap.
template <class T, class Less> void trade_top(T* heap, int count, T* outside, Less& less) {
  T value = library::move(*outside);
  *outside = library::move(*heap);
  detail::refill(heap, 0, count, library::move(value), less);
}

}  // namespace detail

template <class T, class Less> void push_heap(T* first, T* last, Less less) {
  T value = library::move(last[-1]);
  detail::lift(first, int(last - first) - 1, 0, value, less);
}
template <class T, class Less> void pop_heap(T* first, T* last, Less less) {
  if (int(last - first) > 1) detail::trade_top(first, int(last - first) - 1, last - 1, less);
}
template <class T, class Less> void make_heap(T* first, T* last, Less less) {
  int count = int(last - first);
  for (int top = count / 2 - 1; top >= 0; --top) detail::refill(first, top, count, library::move(first[top]), less);
}
template <class T, class Less> void sort_heap(T* first, T* last, Less less) {
  for (; first != last; --last) library::pop_heap(first, last, less);
}

namespace detail {

/// Leaves the least elements before `middle`, as a heap.
template <class T, class Less> void select_least(T* first, T* middle, T* last, Less& less) {
  library::make_heap(first, middle, less);
  for (T* at = middle; at != last; ++at)
    if (less(*at, *first)) detail::trade_top(first, int(middle - first), at, less);
}

}  // namespace detail

template <class T, class Less> void partial_sort(T* first, T* middle, T* last, Less less) {
  detail::select_least(first, middle, last, less);
  library::sort_heap(first, middle, less);
}

template <class T> void push_heap(T* first, T* last) { library::push_heap(first, last, detail::by_less{}); }
template <class T> void pop_heap(T* first, T* last) { library::pop_heap(first, last, detail::by_less{}); }
template <class T> void make_heap(T* first, T* last) { library::make_heap(first, last, detail::by_less{}); }
template <class T> void sort_heap(T* first, T* last) { library::sort_heap(first, last, detail::by_less{}); }
template <class T> void partial_sort(T* first, T* middle, T* last) {
  library::partial_sort(first, middle, last, detail::by_less{});
}

}  // namespace sheen::generator::library
