// The mirror of std::span<T, Extent>::iterator. It is a class, as the host's is, since overloads can tell.
#pragma once

#include <sheen/generator/library/contiguous.hpp>

#include <compare>
#include <cstddef>
#include <iterator>
#include <type_traits>

namespace sheen::generator::library {

template <class T, std::size_t Extent> struct span_iterator {
  using value_type = std::remove_cv_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;
  using iterator_category = std::random_access_iterator_tag;
  using iterator_concept = std::contiguous_iterator_tag;

  T* current;

  span_iterator() : current(nullptr) {}
  explicit span_iterator(T* at) : current(at) {}

  T* const& base() const { return current; }
  T& operator*() const { return *current; }
  T* operator->() const { return current; }
  template <class Index> T& operator[](Index i) const { return current[int(i)]; }

  span_iterator& operator++() {
    ++current;
    return *this;
  }
  span_iterator& operator--() {
    --current;
    return *this;
  }
  span_iterator operator++(int) { return span_iterator(current++); }
  span_iterator operator--(int) { return span_iterator(current--); }
  template <detail::offset Count> span_iterator& operator+=(Count count) {
    current += int(count);
    return *this;
  }
  template <detail::offset Count> span_iterator& operator-=(Count count) {
    current -= int(count);
    return *this;
  }
  template <detail::offset Count> span_iterator operator+(Count count) const {
    return span_iterator(current + int(count));
  }
  template <detail::offset Count> span_iterator operator-(Count count) const {
    return span_iterator(current - int(count));
  }
  template <detail::offset Count> friend span_iterator operator+(Count count, span_iterator at) { return at + count; }
  std::ptrdiff_t operator-(span_iterator other) const { return current - other.current; }

  bool operator==(span_iterator other) const { return current == other.current; }
  bool operator!=(span_iterator other) const { return current != other.current; }
  bool operator<(span_iterator other) const { return current < other.current; }
  bool operator>(span_iterator other) const { return current > other.current; }
  bool operator<=(span_iterator other) const { return current <= other.current; }
  bool operator>=(span_iterator other) const { return current >= other.current; }
  auto operator<=>(span_iterator other) const { return int(current - other.current) <=> 0; }
};

}  // namespace sheen::generator::library
