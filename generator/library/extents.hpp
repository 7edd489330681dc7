// The mirror of std::extents, which stores only the sizes that its type does not give.
#pragma once

#include <sheen/generator/library/array.hpp>

#include <cstddef>
#include <span>
#include <type_traits>

namespace sheen::generator::library {

template <class Index, std::size_t... Sizes> struct extents {
  using index_type = Index;
  using size_type = std::make_unsigned_t<Index>;
  using rank_type = std::size_t;

  static constexpr int axes = sizeof...(Sizes);
  static constexpr int dynamic_axes = (0 + ... + (Sizes == std::dynamic_extent));
  /// -1 where the size is stored.
  static constexpr int fixed[] = {static_cast<int>(Sizes)..., 0};

  array<Index, dynamic_axes> stored;

  extents() : stored{} {}
  /// Takes all the sizes, or the dynamic ones.
  template <class... Size>
    requires(std::is_convertible_v<Size, Index> && ...)
  explicit extents(Size... sizes) : extents(array<Index, sizeof...(Size)>{static_cast<Index>(sizes)...}) {}
  template <class Size, std::size_t N> extents(const array<Size, N>& sizes) : stored{} {
    if constexpr (dynamic_axes > 0)
      for (int axis = 0, slot = 0; axis < axes; ++axis)
        if (fixed[axis] < 0) {
          stored[slot] = static_cast<Index>(sizes[int(N) == axes ? axis : slot]);
          ++slot;
        }
  }

  static constexpr std::size_t rank() { return axes; }
  static constexpr std::size_t rank_dynamic() { return dynamic_axes; }
  static constexpr std::size_t static_extent(std::size_t axis) { return static_cast<std::size_t>(fixed[axis]); }

  template <class Axis> Index extent(Axis axis) const {
    if constexpr (dynamic_axes == axes) {
      return stored[axis];
    } else if constexpr (dynamic_axes == 0) {
      return static_cast<Index>(fixed[axis]);
    } else {
      int slot = 0;
      for (int before = 0; before < int(axis); ++before) slot += fixed[before] < 0 ? 1 : 0;
      return fixed[axis] < 0 ? stored[slot] : static_cast<Index>(fixed[axis]);
    }
  }

  template <class Other, std::size_t... Others> bool operator==(const extents<Other, Others...>& other) const {
    bool same = int(sizeof...(Others)) == axes;
    for (int axis = 0; same && axis < axes; ++axis) same = int(extent(axis)) == int(other.extent(axis));
    return same;
  }
};

}  // namespace sheen::generator::library
