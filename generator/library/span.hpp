// The mirror of std::span. The generator builds one from a buffer, and relies on the order of the data members.
#pragma once

#include <sheen/generator/library/array.hpp>
#include <sheen/generator/library/const_iterator.hpp>
#include <sheen/generator/library/reverse_iterator.hpp>
#include <sheen/generator/library/span_iterator.hpp>
#include <sheen/generator/library/subscripts.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace sheen::generator::library {

template <class T, std::size_t Extent = std::dynamic_extent> struct span {
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using iterator = span_iterator<T, Extent>;
  using const_iterator = std::conditional_t<std::is_const_v<T>, iterator, basic_const_iterator<iterator>>;
  using reverse_iterator = library::reverse_iterator<iterator>;
  static constexpr std::size_t extent = Extent;

  /// Whether a span of these elements converts to this one. Overloads on a user's spans are chosen by it.
  template <class U, std::size_t N> static constexpr bool views =
      std::is_convertible_v<U (*)[], T (*)[]> && (Extent == N || Extent == std::dynamic_extent);

  T* start;
  std::int32_t count;

  span() : start(nullptr), count(0) {}
  template <class Count>
    requires std::is_convertible_v<Count, std::size_t>
  span(T* from, Count size) : start(from), count(static_cast<std::int32_t>(size)) {}
  span(T* from, const T* to) : start(from), count(static_cast<std::int32_t>(to - from)) {}
  template <class In, class End>
    requires detail::wraps<In, T>
  span(In from, End end) : start(detail::unwrap(from)) {
    if constexpr (detail::offset<End>)
      count = static_cast<std::int32_t>(end);
    else
      count = static_cast<std::int32_t>(end - from);
  }
  template <class U, std::size_t N>
    requires views<U, N>
  span(U (&elements)[N]) : start(elements), count(int(N)) {}
  template <class U, std::size_t N>
    requires views<U, N>
  span(array<U, N>& other) : start(other.elements), count(int(N)) {}
  template <class U, std::size_t N>
    requires views<const U, N>
  span(const array<U, N>& other) : start(other.elements), count(int(N)) {}
  template <class U, std::size_t N>
    requires views<U, N>
  span(const span<U, N>& other) : start(other.start), count(other.count) {}
  template <class U>
    requires(views<U, Extent> && Extent != std::dynamic_extent)
  explicit span(const span<U, std::dynamic_extent>& other) : start(other.start), count(other.count) {}

  // A template, so that an `int` index needs no 64-bit integers.
  template <class Index> T& operator[](Index i) const {
    return start[detail::subscript(detail::index_type<Index>(i), count)];
  }
  template <class Index> T& at(Index i) const { return start[detail::checked_index(i, count)]; }
  T& front() const { return start[detail::subscript(0, count)]; }
  T& back() const { return start[detail::subscript(count - 1, count)]; }
  T* data() const { return start; }
  iterator begin() const { return iterator(start); }
  iterator end() const { return iterator(start + count); }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  reverse_iterator rbegin() const { return reverse_iterator(end()); }
  reverse_iterator rend() const { return reverse_iterator(begin()); }
  std::size_t size() const { return count; }
  std::size_t size_bytes() const { return count * sizeof(T); }
  bool empty() const { return count == 0; }

  template <class Count> span<T> first(Count size) const {
    contract_assert(0 <= int(size) && int(size) <= count);
    return span<T>(start, size);
  }
  template <class Count> span<T> last(Count size) const {
    contract_assert(0 <= int(size) && int(size) <= count);
    return span<T>(start + (count - int(size)), size);
  }
  template <class Offset> span<T> subspan(Offset offset) const { return last(count - int(offset)); }
  template <class Offset, class Count> span<T> subspan(Offset offset, Count size) const {
    contract_assert(0 <= int(offset) && int(offset) <= count && -1 <= int(size) && int(size) <= count - int(offset));
    // std::dynamic_extent, which means all the rest, is -1 in 32 bits.
    return span<T>(start + int(offset), int(size) == -1 ? count - int(offset) : int(size));
  }
  template <std::size_t N> span<T, N> first() const {
    contract_assert(int(N) <= count);
    return span<T, N>(start, int(N));
  }
  template <std::size_t N> span<T, N> last() const {
    contract_assert(int(N) <= count);
    return span<T, N>(start + (count - int(N)), int(N));
  }

  template <std::size_t Offset, std::size_t N> using part =
      span<T, N != std::dynamic_extent || Extent == std::dynamic_extent ? N : Extent - Offset>;
  template <std::size_t Offset, std::size_t N = std::dynamic_extent> part<Offset, N> subspan() const {
    contract_assert(int(Offset) <= count && int(N) <= count - int(Offset));
    return part<Offset, N>(start + int(Offset), int(N) == -1 ? count - int(Offset) : int(N));
  }
};

}  // namespace sheen::generator::library
