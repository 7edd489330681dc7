// The mirror of std::reverse_iterator, for pointers and the iterators of spans.
#pragma once

#include <sheen/generator/library/contiguous.hpp>

#include <cstddef>

namespace sheen::generator::library {

template <detail::contiguous In> struct reverse_iterator {
  using iterator_type = In;
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::iter_value_t<In>;
  using difference_type = std::ptrdiff_t;

  In current;

  reverse_iterator() : current() {}
  explicit reverse_iterator(In after) : current(after) {}

  In base() const { return current; }
  auto& operator*() const { return current[-1]; }
  auto* operator->() const { return &current[-1]; }
  template <class Index> auto& operator[](Index i) const { return current[-1 - int(i)]; }

  reverse_iterator& operator++() { return *this += 1; }
  reverse_iterator& operator--() { return *this -= 1; }
  reverse_iterator operator++(int) { return reverse_iterator(current--); }
  reverse_iterator operator--(int) { return reverse_iterator(current++); }
  template <class Count> reverse_iterator& operator+=(Count count) {
    current -= int(count);
    return *this;
  }
  template <class Count> reverse_iterator& operator-=(Count count) { return *this += -int(count); }
  template <class Count> reverse_iterator operator+(Count count) const {
    return reverse_iterator(current - int(count));
  }
  template <class Count> reverse_iterator operator-(Count count) const {
    return reverse_iterator(current + int(count));
  }
  std::ptrdiff_t operator-(reverse_iterator other) const { return other.current - current; }

  bool operator==(reverse_iterator other) const { return current == other.current; }
  bool operator<(reverse_iterator other) const { return current > other.current; }
  bool operator>(reverse_iterator other) const { return current < other.current; }
  bool operator<=(reverse_iterator other) const { return current >= other.current; }
  bool operator>=(reverse_iterator other) const { return current <= other.current; }
};

template <class T, std::size_t N> auto rbegin(T (&elements)[N]) { return reverse_iterator<T*>(elements + int(N)); }
template <class T, std::size_t N> auto rend(T (&elements)[N]) { return reverse_iterator<T*>(elements); }
template <class Range> auto rbegin(Range& range) -> decltype(range.rbegin()) { return range.rbegin(); }
template <class Range> auto rend(Range& range) -> decltype(range.rend()) { return range.rend(); }

}  // namespace sheen::generator::library
