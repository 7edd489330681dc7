// Stages that read an array at other positions than their own.
#pragma once

#include <mdspan>
#include <span>

#include <sheen/algorithms/kernels/placement.hpp>
#include <sheen/index.hpp>

namespace sheen::algorithm_kernels {

template <class T, class Position> struct gather {
  T operator()(std::span<const T> values, Position position) const {
    return values[checked_position(position, static_cast<int>(values.size()))];
  }
};

/// The same along one axis, such as whole rows. The `Axes` of the positions take its place.
template <class T, int Rank, class Position, int Axes> struct gather_along {
  using places = std::mdspan<const Position, std::dims<Axes, int>>;

  int along;

  [[= trusted]] T operator()(index<Rank + Axes - 1> at, std::mdspan<const T, std::dims<Rank, int>> in,
                             places positions) const {
    int row = 0;
    for (int axis = 0; axis < Rank - 1; ++axis)
      row = (row * in.extent(axis)) + place_on(axis, at, in.extent(axis), positions);
    // Rows are plain loads for a vector of elements.
    if (along != Rank - 1) return in.data_handle()[(row * in.extent(Rank - 1)) + at.x];
    return in.data_handle()[(row * in.extent(Rank - 1)) + place_on(Rank - 1, at, in.extent(Rank - 1), positions)];
  }

  [[= trusted]] int place_on(int axis, index<Rank + Axes - 1> at, int length, places positions) const {
    if (axis != along) return axis < along ? at[axis] : at[axis + Axes - 1];
    int own = 0;
    for (int each = 0; each < Axes; ++each) own = (own * positions.extent(each)) + at[axis + each];
    const Position position = positions.data_handle()[own];
    const int place = checked_position(position, length);
    return is_within(position, length) ? place : 0;
  }
};

template <class KeyOf, class Less> struct search_order {
  [[no_unique_address]] KeyOf key_of;
  [[no_unique_address]] Less less;
};

/// Where a value belongs among sorted elements. Every search takes as many steps, so lanes stay together.
template <bool IsUpper, class KeyOf, class Less, class T, class Value> struct bisect {
  [[no_unique_address]] search_order<KeyOf, Less> order;

  [[= trusted]] int operator()(std::span<const T> sorted, const Value& value) const {
    int first = 0;
    for (int left = static_cast<int>(sorted.size()); left > 0; left /= 2) {
      const auto key = order.key_of(sorted[first + (left / 2)]);
      bool is_before = false;
      if constexpr (IsUpper)
        is_before = !order.less(value, key);
      else
        is_before = static_cast<bool>(order.less(key, value));
      first += is_before ? left - (left / 2) : 0;
    }
    return first;
  }
};

template <class T> struct first_elements {
  [[= trusted]] T operator()(index<1> at, std::span<const T> values) const { return values[at.x]; }
};

template <class Less, class T> struct in_order {
  [[no_unique_address]] Less less;
  [[= trusted]] bool operator()(index<1> at, std::span<const T> values) const {
    return !less(values[at.x + 1], values[at.x]);
  }
};

struct axis_offset {
  int axis, first;
};

template <class T, int Rank> struct slice {
  axis_offset kept;

  [[= trusted]] T operator()(index<Rank> at, std::mdspan<const T, std::dims<Rank, int>> in) const {
    int place = 0;
    for (int axis = 0; axis < Rank; ++axis)
      place = (place * in.extent(axis)) + at[axis] + (axis == kept.axis ? kept.first : 0);
    return in.data_handle()[place];
  }
};

/// A slice of one element along the axis, without that axis.
template <class T, int Rank> struct section {
  axis_offset kept;

  [[= trusted]] T operator()(index<Rank - 1> at, std::mdspan<const T, std::dims<Rank, int>> in) const {
    int place = 0;
    for (int axis = 0; axis < Rank; ++axis) {
      const int before = at[least(axis, Rank - 2)], after = at[axis > 0 ? axis - 1 : 0];
      place = (place * in.extent(axis)) + (axis < kept.axis ? before : axis > kept.axis ? after : kept.first);
    }
    return in.data_handle()[place];
  }
};

template <class T> struct section<T, 1> {
  axis_offset kept;
  [[= trusted]] T operator()(std::span<const T> in) const { return in[kept.first]; }
};

}  // namespace sheen::algorithm_kernels
