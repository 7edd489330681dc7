// The mirror of sheen::array, which device code can only read. The generator builds one from a buffer, and relies on
// the order of the data members.
#pragma once

#include <sheen/generator/library/mdspan.hpp>
#include <sheen/generator/library/span.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <mdspan>
#include <span>

namespace sheen::generator::library {

template <class T, int Rank = 1> struct[[= record_role::array]] device_array {
  using value_type = T;
  static constexpr int rank = Rank;

  const T* start;
  std::int32_t lengths[Rank > 0 ? Rank : 1];

  // A template, so that `int` indices need no 64-bit integers.
  template <class... Index>
    requires(Rank > 0 && sizeof...(Index) == Rank)
  const T& operator[](Index... at) const {
    int offset = 0, axis = 0;
    ((offset = (offset * lengths[axis]) + detail::subscript(detail::index_type<Index>(at), lengths[axis]), ++axis),
     ...);
    return start[offset];
  }

  int count() const {
    int product = lengths[0];
    for (int axis = 1; axis < Rank; ++axis) product *= lengths[axis];
    return product;
  }

  std::size_t size() const { return count(); }
  bool empty() const { return count() == 0; }
  int extent(int axis) const { return lengths[detail::checked_index(axis, Rank)]; }

  std::array<int, Rank> extents() const {
    std::array<int, Rank> all{};
    for (int axis = 0; axis < Rank; ++axis) all[axis] = lengths[axis];
    return all;
  }

  std::span<const T> host() const { return std::span<const T>(start, count()); }

  template <class... Known> auto view(Known... known) const {
    if constexpr (sizeof...(Known) == Rank)
      return std::mdspan<const T, std::dims<Rank, int>>(start, known...);
    else
      return view(known..., lengths[int(sizeof...(Known))]);
  }

  T value() const { return *start; }
};

}  // namespace sheen::generator::library
