// What a window finds beyond the edge of an array.
#pragma once

#include <algorithm>
#include <cstddef>

#include <sheen/generator/marks.hpp>

namespace sheen::detail {

inline constexpr std::ptrdiff_t outside = -1;

/// The coordinate that is read for `at`, or `outside` for a zero. A radius may exceed the extent many times over.
inline std::ptrdiff_t source_of(std::ptrdiff_t at, std::ptrdiff_t extent, generator::border edge) {
  if (at >= 0 && at < extent) return at;
  switch (edge) {
    case generator::border::clamp: return at < 0 ? 0 : extent - 1;
    case generator::border::wrap: return ((at % extent) + extent) % extent;
    case generator::border::mirror: {
      const std::ptrdiff_t period = std::max<std::ptrdiff_t>((2 * extent) - 2, 1);
      const std::ptrdiff_t phase = (at < 0 ? -at : at) % period;
      return phase < extent ? phase : period - phase;
    }
    case generator::border::zero: break;
  }
  return outside;
}

}  // namespace sheen::detail
