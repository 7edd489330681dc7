#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>

#include <sheen/detail/runtime/shape.hpp>
#include <sheen/generator/marks.hpp>

namespace sheen {

/// What a window reads outside the array.
using border = kernel_abi::border;
inline constexpr border clamp = border::clamp;    ///< The nearest element.
inline constexpr border wrap = border::wrap;      ///< The array repeats.
inline constexpr border mirror = border::mirror;  ///< The array is reflected, and its edge is not repeated.
inline constexpr border zero = border::zero;      ///< An element whose bytes are all zero.

namespace detail {

inline constexpr std::size_t window_size_limit = std::size_t{1} << 20;

template <auto Radius, int Rank> consteval kernel_abi::window_shape window_shape_of(border edge) {
  static_assert(Rank >= 1 && Rank <= kernel_rank, "sheen: a window has 1 to 3 axes");
  static_assert(extent_list<decltype(Radius)> && (extent<decltype(Radius)> || rank_of<decltype(Radius)> == Rank),
                "sheen: a window's radius is an integer, or a std::array with one for each axis");
  kernel_abi::window_shape shape{Rank, {}, edge};
  for (int axis = 0; axis < Rank; ++axis) {
    if constexpr (extent<decltype(Radius)>) {
      shape.radius[axis] = static_cast<int>(Radius);
    } else {
      shape.radius[axis] = static_cast<int>(Radius[static_cast<std::size_t>(axis)]);
    }
  }
  return shape;
}

/// The number of elements that a window spans on the axes from `first` on.
consteval std::size_t window_size(const kernel_abi::window_shape& shape, int first) {
  std::size_t size = 1;
  for (int axis = first; axis < shape.rank; ++axis) size *= (2 * static_cast<std::size_t>(shape.radius[axis])) + 1;
  return size;
}

[[noreturn]] void throw_outside_window(int offset, int radius);

struct window_access;

}  // namespace detail

/// The neighbours of a stage's own element: `w[dy, dx]`, with each offset in `[-radius, radius]`. `Radius` is an
/// integer, or one for each axis, as in `window<float, std::array{0, 3}>`.
template <class T, auto Radius, int Rank = 2, border Border = clamp> class[[= generator::window_mark{}]] window {
 public:
  using value_type = T;
  static constexpr kernel_abi::window_shape shape = detail::window_shape_of<Radius, Rank>(Border);

  /// The number of elements in view.
  static constexpr std::size_t size = detail::window_size(shape, 0);

  static_assert(shape.radius[0] >= 0 && shape.radius[1] >= 0 && shape.radius[2] >= 0,
                "sheen: a window's radius cannot be negative");
  static_assert(size <= detail::window_size_limit,
                "sheen: a window spans at most 2^20 elements; read a larger region through an mdspan");

  /// Views a neighbourhood in row-major order, so that a test can call a stage.
  constexpr explicit window(std::span<const T, size> neighbourhood)
      : window(neighbourhood.data() + (size / 2), detail::window_size(shape, Rank - 2 < 0 ? Rank : Rank - 2),
               detail::window_size(shape, Rank - 1)) {}

  [[= generator::intrinsic::window_read]] constexpr const T& operator[](int dx) const
    requires(Rank == 1)
  {
    return centre_[within(dx, shape.radius[0])];
  }

  [[= generator::intrinsic::window_read]] constexpr const T& operator[](int dy, int dx) const
    requires(Rank == 2)
  {
    return centre_[(within(dy, shape.radius[0]) * row_stride_) + within(dx, shape.radius[1])];
  }

  [[= generator::intrinsic::window_read]] constexpr const T& operator[](int dz, int dy, int dx) const
    requires(Rank == 3)
  {
    return centre_[(within(dz, shape.radius[0]) * plane_stride_) + (within(dy, shape.radius[1]) * row_stride_) +
                   within(dx, shape.radius[2])];
  }

 private:
  friend detail::window_access;

  constexpr window(const T* centre, std::ptrdiff_t plane_stride, std::ptrdiff_t row_stride)
      : centre_(centre), plane_stride_(plane_stride), row_stride_(row_stride) {}

  // The optimiser removes this check for constant offsets, and for loops over the radius.
  static constexpr std::ptrdiff_t within(int offset, int radius) {
    if (offset < -radius || offset > radius) detail::throw_outside_window(offset, radius);
    return offset;
  }

  const T* centre_;
  std::ptrdiff_t plane_stride_;
  std::ptrdiff_t row_stride_;
};

namespace detail {

struct window_access {
  template <class Window>
  static Window make(const typename Window::value_type* centre, std::ptrdiff_t plane, std::ptrdiff_t row) {
    return Window(centre, plane, row);
  }
};

}  // namespace detail

}  // namespace sheen
