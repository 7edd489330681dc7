// Binary heaps. Equal elements end where libstdc++ puts them.
#pragma once

#include <sheen/generator/library/contiguous.hpp>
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

template <detail::contiguous In, class Less> void push_heap(In first, In last, Less less) {
  auto value = library::move(last[-1]);
  detail::lift(detail::unwrap(first), int(last - first) - 1, 0, value, less);
}
template <detail::contiguous In, class Less> void pop_heap(In first, In last, Less less) {
  auto* heap = detail::unwrap(first);
  int rest = int(last - first) - 1;
  if (rest > 0) detail::trade_top(heap, rest, heap + rest, less);
}
template <detail::contiguous In, class Less> void make_heap(In first, In last, Less less) {
  auto* heap = detail::unwrap(first);
  int count = int(last - first);
  for (int top = count / 2 - 1; top >= 0; --top) detail::refill(heap, top, count, library::move(heap[top]), less);
}
template <detail::contiguous In, class Less> void sort_heap(In first, In last, Less less) {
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

template <detail::contiguous In, class Less> void partial_sort(In first, In middle, In last, Less less) {
  detail::select_least(detail::unwrap(first), detail::unwrap(middle), detail::unwrap(last), less);
  library::sort_heap(first, middle, less);
}

template <detail::contiguous In> void push_heap(In first, In last) {
  library::push_heap(first, last, detail::by_less{});
}
template <detail::contiguous In> void pop_heap(In first, In last) { library::pop_heap(first, last, detail::by_less{}); }
template <detail::contiguous In> void make_heap(In first, In last) {
  library::make_heap(first, last, detail::by_less{});
}
template <detail::contiguous In> void sort_heap(In first, In last) {
  library::sort_heap(first, last, detail::by_less{});
}
template <detail::contiguous In> void partial_sort(In first, In middle, In last) {
  library::partial_sort(first, middle, last, detail::by_less{});
}

}  // namespace sheen::generator::library
