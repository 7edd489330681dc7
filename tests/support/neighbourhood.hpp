// What a window sees, worked out in the plainest way.
#pragma once

#include <array>
#include <cstddef>

#include <sheen/window.hpp>

namespace sheen::test {

/// Walks back into the array one reflection or period at a time. -1 stands for a zero.
inline int source_of(int at, int extent, border edge) {
  while (at < 0 || at >= extent) {
    if (edge == zero) return -1;
    if (edge == wrap) at += at < 0 ? extent : -extent;
    if (edge == clamp || extent == 1) return at < 0 || extent == 1 ? 0 : extent - 1;
    if (edge == mirror) at = at < 0 ? -at : (2 * (extent - 1)) - at;
  }
  return at;
}

/// The elements around one position of an array, as a window's constructor takes them.
template <class Window, std::size_t Rank>
auto neighbourhood_of(const auto& elements, const std::array<int, Rank>& lengths, int position) {
  std::array<int, Rank> centre{};
  for (int axis = Rank - 1; axis >= 0; position /= lengths[axis--]) centre[axis] = position % lengths[axis];
  std::array<typename Window::value_type, Window::size> found{};
  for (int neighbour = 0; neighbour < static_cast<int>(Window::size); ++neighbour) {
    int from = 0;
    int stride = 1;
    for (int axis = Rank - 1, rest = neighbour; axis >= 0 && from >= 0; stride *= lengths[axis--]) {
      const int radius = Window::shape.radius[axis];
      const int source =
          source_of(centre[axis] + (rest % ((2 * radius) + 1)) - radius, lengths[axis], Window::shape.edge);
      from = source < 0 ? -1 : from + (source * stride);
      rest /= (2 * radius) + 1;
    }
    if (from >= 0) found[neighbour] = elements[from];
  }
  return found;
}

}  // namespace sheen::test
