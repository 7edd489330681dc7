// The mirror of std::array.
#pragma once

#include <sheen/generator/library/reverse_iterator.hpp>
#include <sheen/generator/library/subscripts.hpp>
#include <sheen/generator/library/swap.hpp>
#include <sheen/generator/library/three_way.hpp>

#include <cstddef>
#include <cstdint>

namespace sheen::generator::library {

template <class T, std::size_t N> struct array {
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using pointer = T*;
  using const_pointer = const T*;
  using iterator = T*;
  using const_iterator = const T*;

  T elements[N];

  // Templates, so that an `int` index needs no 64-bit integers.
  template <class Index> T& operator[](Index i) { return elements[detail::index_type<Index>(i)]; }
  template <class Index> const T& operator[](Index i) const { return elements[detail::index_type<Index>(i)]; }
  template <class Index> T& at(Index i) { return elements[detail::checked_index(i, int(N))]; }
  template <class Index> const T& at(Index i) const { return elements[detail::checked_index(i, int(N))]; }
  T& front() { return elements[0]; }
  const T& front() const { return elements[0]; }
  T& back() { return elements[int(N) - 1]; }
  const T& back() const { return elements[int(N) - 1]; }
  T* data() { return elements; }
  const T* data() const { return elements; }
  T* begin() { return elements; }
  const T* begin() const { return elements; }
  const T* cbegin() const { return elements; }
  T* end() { return elements + int(N); }
  const T* end() const { return elements + int(N); }
  const T* cend() const { return elements + int(N); }
  auto rbegin() { return reverse_iterator<T*>(end()); }
  auto rbegin() const { return reverse_iterator<const T*>(end()); }
  auto rend() { return reverse_iterator<T*>(elements); }
  auto rend() const { return reverse_iterator<const T*>(elements); }
  constexpr std::size_t size() const { return N; }
  constexpr std::size_t max_size() const { return N; }
  constexpr bool empty() const { return false; }

  void fill(const T& value) {
    for (int i = 0; i < int(N); ++i) elements[i] = value;
  }
  void swap(array& other) { library::swap(elements, other.elements); }

  bool operator==(const array& other) const {
    for (int i = 0; i < int(N); ++i)
      if (!(elements[i] == other.elements[i])) return false;
    return true;
  }
  template <class U> detail::order_of<T, U> operator<=>(const array<U, N>& other) const {
    for (int i = 0; i < int(N); ++i)
      if (auto order = detail::three_way(elements[i], other.elements[i]); !(order == 0)) return order;
    return 0 <=> 0;
  }
};

template <class T> struct array<T, 0> {
  using value_type = T;
  using size_type = std::size_t;

  struct nothing {
  } elements;

  constexpr std::size_t size() const { return 0; }
  constexpr bool empty() const { return true; }
};

}  // namespace sheen::generator::library
