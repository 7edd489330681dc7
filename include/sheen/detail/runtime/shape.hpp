#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>

namespace sheen::detail {

inline constexpr int max_rank = 4;

/// Of a kernel's positions, and of a window. The two slowest axes of an array with more count as one there.
inline constexpr int kernel_rank = 3;

/// The extents of an array of any rank, slowest axis first. Those past the rank are zero.
struct shape {
  int rank = 0;
  int extents[max_rank] = {};

  [[nodiscard]] std::size_t count() const;
  bool operator==(const shape&) const = default;
};

/// Throws `error` if an extent is negative, or if there are more elements than a position can count.
shape checked_shape(std::span<const long long> extents);

template <class T>
concept extent = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <extent... Extents> shape shape_of(Extents... extents) {
  static_assert(sizeof...(Extents) <= max_rank, "sheen: an array has at most 4 axes");
  return checked_shape(std::array<long long, sizeof...(Extents)>{static_cast<long long>(extents)...});
}

template <extent Extent, std::size_t Rank> shape shape_of(const std::array<Extent, Rank>& extents) {
  const auto& [... each] = extents;
  return shape_of(each...);
}

/// How many axes the arguments of `shape_of` describe.
template <class... Extents> inline constexpr int rank_of = sizeof...(Extents);
template <class Extent, std::size_t Rank> inline constexpr int rank_of<std::array<Extent, Rank>> = Rank;

/// One integer for each axis, or a `std::array` of them.
template <class... Extents>
concept extent_list = sizeof...(Extents) > 0 && requires(const Extents&... extents) { detail::shape_of(extents...); };

}  // namespace sheen::detail
