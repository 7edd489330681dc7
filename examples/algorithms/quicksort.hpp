// Quicksort as its definition reads. It shows `filter` and contracts over arrays: `sheen::sort` is far quicker.
#pragma once

#include <sheen/sheen.hpp>

namespace examples {

/// `side` is -1, 0 or 1. A NaN would count as equal to everything.
inline bool lies(float x, int side, float pivot) pre(x == x) { return (x > pivot) - (x < pivot) == side; }

inline sheen::array<float> quicksort(const sheen::array<float>& values, const sheen::device& device)
    post(sorted : sorted.size() == values.size()) post(sorted : sheen::is_sorted(sorted)) {
  if (values.size() < 2) return values;
  const sheen::array<float, 0> pivot = sheen::at(values, values.size() / 2).run(device);
  const auto part = [&](int side) { return sheen::filter<lies>(values, side, pivot).run(device); };
  return sheen::concatenate(quicksort(part(-1), device), part(0), quicksort(part(1), device)).run(device);
}

}  // namespace examples
