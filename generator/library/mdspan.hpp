// The mirror of std::mdspan. The generator builds one from a buffer, and relies on the order of the data members.
#pragma once

#include <sheen/generator/library/array.hpp>
#include <sheen/generator/library/subscripts.hpp>

#include <cstddef>
#include <cstdint>
#include <mdspan>
#include <type_traits>

namespace sheen::generator::library {

template <class T, class Extents, class Layout = std::layout_right, class Accessor = std::default_accessor<T>>
  requires(Extents::rank() > 0 && std::is_same_v<Accessor, std::default_accessor<T>> &&
           (std::is_same_v<Layout, std::layout_right> || std::is_same_v<Layout, std::layout_left>))
struct mdspan {
  using extents_type = Extents;
  using layout_type = Layout;
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using index_type = typename Extents::index_type;
  using size_type = typename Extents::size_type;
  using rank_type = std::size_t;
  using data_handle_type = T*;
  using reference = T&;

  static constexpr int axes = Extents::rank();
  static constexpr bool last_is_fastest = std::is_same_v<Layout, std::layout_right>;

  T* start;
  std::int32_t sizes[axes];  ///< The static ones too.

  mdspan(T* from, const Extents& shape) : start(from) {
    for (int axis = 0; axis < axes; ++axis) sizes[axis] = static_cast<std::int32_t>(shape.extent(axis));
  }
  template <class... Size>
    requires(std::is_convertible_v<Size, index_type> && ...)
  explicit mdspan(T* from, Size... size) : mdspan(from, Extents(size...)) {}
  template <class U, class Other>
    requires(std::is_convertible_v<U (*)[], T (*)[]> && std::is_constructible_v<Extents, Other>)
  explicit(!std::is_convertible_v<Other, Extents>) mdspan(const mdspan<U, Other, Layout>& other) : start(other.start) {
    for (int axis = 0; axis < axes; ++axis) sizes[axis] = other.sizes[axis];
  }

  // Templates, so that `int` indices need no 64-bit integers. The common ranks are spared a loop.
  template <class X> T& operator[](X x) const { return start[detail::subscript(detail::index_type<X>(x), sizes[0])]; }
  template <class Y, class X> T& operator[](Y y, X x) const {
    const int row = detail::subscript(detail::index_type<Y>(y), sizes[0]);
    const int column = detail::subscript(detail::index_type<X>(x), sizes[1]);
    if constexpr (last_is_fastest)
      return start[row * sizes[1] + column];
    else
      return start[column * sizes[0] + row];
  }
  template <class Z, class Y, class X> T& operator[](Z z, Y y, X x) const {
    const int layer = detail::subscript(detail::index_type<Z>(z), sizes[0]);
    const int row = detail::subscript(detail::index_type<Y>(y), sizes[1]);
    const int column = detail::subscript(detail::index_type<X>(x), sizes[2]);
    if constexpr (last_is_fastest)
      return start[(layer * sizes[1] + row) * sizes[2] + column];
    else
      return start[(column * sizes[1] + row) * sizes[0] + layer];
  }
  template <class A, class B, class C, class D, class... Rest> T& operator[](A a, B b, C c, D d, Rest... rest) const {
    return (*this)[array<int, axes>{int(a), int(b), int(c), int(d), int(rest)...}];
  }
  template <class Index, std::size_t N> T& operator[](const array<Index, N>& at) const {
    int offset = 0;
    for (int i = 0; i < axes; ++i) {
      int axis = last_is_fastest ? i : axes - 1 - i;
      offset = offset * sizes[axis] + detail::subscript(detail::index_type<Index>(at[axis]), sizes[axis]);
    }
    return start[offset];
  }

  static constexpr std::size_t rank() { return axes; }
  static constexpr std::size_t rank_dynamic() { return Extents::rank_dynamic(); }
  static constexpr std::size_t static_extent(std::size_t axis) { return Extents::static_extent(axis); }
  template <class Axis> index_type extent(Axis axis) const { return static_cast<index_type>(sizes[int(axis)]); }
  template <class Axis> index_type stride(Axis axis) const {
    return static_cast<index_type>(last_is_fastest ? product(int(axis) + 1, axes) : product(0, int(axis)));
  }
  size_type size() const { return static_cast<size_type>(product(0, axes)); }
  bool empty() const { return product(0, axes) == 0; }
  T* data_handle() const { return start; }
  Extents extents() const { return completed(); }

  template <class... Size> Extents completed(Size... known) const {
    if constexpr (sizeof...(Size) == axes)
      return Extents(known...);
    else
      return completed(known..., sizes[int(sizeof...(Size))]);
  }

  int product(int first, int last) const {
    int result = 1;
    for (int axis = first; axis < last; ++axis) result *= sizes[axis];
    return result;
  }
};

}  // namespace sheen::generator::library
