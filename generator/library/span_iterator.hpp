// The mirror of std::span<T, Extent>::iterator. It is a class, as the host's is, since overloads can tell.
#pragma once

#include <sheen/generator/library/contiguous.hpp>

#include <compare>
#include <cstddef>
#include <iterator>
#include <type_traits>

namespace sheen::generator::library {

template <class T, std::size_t Extent> struct span_iterator {
  using self = span_iterator;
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

  // These take their object by value, and have forms for `int`. A perfect match spares the search for free operators,
  // which would read much of the library.
  T& operator*(this self at) { return *at.current; }
  T* operator->(this self at) { return at.current; }
  template <class Index> T& operator[](Index i) const { return current[int(i)]; }

  self& operator++() {
    ++current;
    return *this;
  }
  self& operator--() {
    --current;
    return *this;
  }
  self operator++(int) { return self(current++); }
  self operator--(int) { return self(current--); }
  self& operator+=(int count) {
    current += count;
    return *this;
  }
  self operator+(this self at, int count) { return self(at.current + count); }
  self operator-(this self at, int count) { return self(at.current - count); }
  template <detail::offset Count> self& operator+=(Count count) { return *this += int(count); }
  template <detail::offset Count> self& operator-=(Count count) { return *this += -int(count); }
  template <detail::offset Count> self operator+(this self at, Count count) { return at + int(count); }
  template <detail::offset Count> self operator-(this self at, Count count) { return at - int(count); }
  template <detail::offset Count> friend self operator+(Count count, self at) { return at + int(count); }
  std::ptrdiff_t operator-(this self a, self b) { return a.current - b.current; }

  bool operator==(this self a, self b) { return a.current == b.current; }
  bool operator!=(this self a, self b) { return a.current != b.current; }
  bool operator<(this self a, self b) { return a.current < b.current; }
  bool operator>(this self a, self b) { return a.current > b.current; }
  bool operator<=(this self a, self b) { return a.current <= b.current; }
  bool operator>=(this self a, self b) { return a.current >= b.current; }
  auto operator<=>(this self a, self b) { return int(a.current - b.current) <=> 0; }
};

}  // namespace sheen::generator::library
