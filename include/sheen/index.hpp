#pragma once

#include <cstdint>

namespace sheen {

/// The position of the element that a stage computes. `at[0]` is the slowest axis, and `at.x` the fastest.
template <int Rank = 1> struct index;

template <> struct index<1> {
  std::int32_t x;
  constexpr std::int32_t operator[](int /*axis*/) const { return x; }
  constexpr operator std::int32_t() const noexcept { return x; }
};

template <> struct index<2> {
  std::int32_t y, x;
  constexpr std::int32_t operator[](int axis) const { return axis == 0 ? y : x; }
};

template <> struct index<3> {
  std::int32_t z, y, x;
  constexpr std::int32_t operator[](int axis) const { return axis == 0 ? z : axis == 1 ? y : x; }
};

template <> struct index<4> {
  std::int32_t w, z, y, x;
  constexpr std::int32_t operator[](int axis) const { return axis == 0 ? w : axis == 1 ? z : axis == 2 ? y : x; }
};

}  // namespace sheen
