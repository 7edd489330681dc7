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
