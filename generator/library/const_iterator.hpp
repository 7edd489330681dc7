// The mirror of std::basic_const_iterator, which `cbegin` gives for a span of elements that are not const.
#pragma once

#include <sheen/generator/library/contiguous.hpp>

#include <compare>
#include <cstddef>
#include <iterator>

namespace sheen::generator::library {

template <detail::contiguous In> struct basic_const_iterator {
  using self = basic_const_iterator;
  using value_type = std::iter_value_t<In>;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;
  using iterator_concept = std::contiguous_iterator_tag;

  In current;

  basic_const_iterator() : current() {}
  basic_const_iterator(In at) : current(at) {}

  const In& base() const { return current; }
  const value_type& operator*() const { return *current; }
  const value_type* operator->() const { return detail::unwrap(current); }
  template <class Index> const value_type& operator[](Index i) const { return current[int(i)]; }

  self& operator++() { return *this += 1; }
  self& operator--() { return *this -= 1; }
  self operator++(int) { return self(current++); }
  self operator--(int) { return self(current--); }
  template <detail::offset Count> self& operator+=(Count count) {
    current += int(count);
    return *this;
  }
  template <detail::offset Count> self& operator-=(Count count) { return *this += -int(count); }
  template <detail::offset Count> self operator+(Count count) const { return self(current + int(count)); }
  template <detail::offset Count> self operator-(Count count) const { return self(current - int(count)); }
  template <detail::offset Count> friend self operator+(Count count, self at) { return at + count; }

  // Friends, so that either operand may be a plain iterator.
  friend std::ptrdiff_t operator-(self a, self b) { return a.current - b.current; }
  friend bool operator==(self a, self b) { return a.current == b.current; }
  friend auto operator<=>(self a, self b) { return int(a.current - b.current) <=> 0; }
};

}  // namespace sheen::generator::library
