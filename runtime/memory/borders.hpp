// What a window finds beyond the edge of an array.
#pragma once

#include <algorithm>
#include <cstddef>

#include <sheen/abi/window_shape.hpp>

namespace sheen::detail {

inline constexpr std::ptrdiff_t outside = -1;

/// The arithmetic of `kernel_abi::apply_border`, for numbers that are known.
struct host_arithmetic {
  using integer = std::ptrdiff_t;

  static integer number(integer a) { return a; }
  static integer add(integer a, integer b) { return a + b; }
  static integer plus(integer a, integer b) { return a + b; }
  static integer subtract(integer a, integer b) { return a - b; }
  static integer remainder(integer a, integer b) { return a % b; }
  static integer abs(integer a) { return a < 0 ? -a : a; }
  static integer signed_min(integer a, integer b) { return std::min(a, b); }
  static integer signed_max(integer a, integer b) { return std::max(a, b); }
  static integer is_negative(integer a) { return a < 0 ? 1 : 0; }
  static integer below(integer a, integer b) { return a < b ? 1 : 0; }
  static integer select(integer holds, integer a, integer b) { return holds != 0 ? a : b; }
};

/// The coordinate that is read for `at`, or `outside` for a zero.
inline std::ptrdiff_t source_of(std::ptrdiff_t at, std::ptrdiff_t extent, kernel_abi::border edge) {
  if (at >= 0 && at < extent) return at;
  const host_arithmetic with;
  return edge == kernel_abi::border::zero ? outside : kernel_abi::apply_border(with, at, extent, edge);
}

}  // namespace sheen::detail
